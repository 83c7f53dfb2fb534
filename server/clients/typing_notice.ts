import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Call } from "./call.ts";
import { PERSON } from "./client.ts";

/** The ids of the cells that a person has typed in and not yet left. The person is not told of themselves. */
function cellsBeingTyped({ client, workspace }: Call, notebook: LiveNotebook): string[] {
  if (client.name === PERSON) return [];
  const ids = [...workspace.clients].flatMap(({ selection }) =>
    selection?.isTyping && selection.notebook === notebook ? selection.cellId ?? [] : []
  );
  return [...new Set(ids)];
}

/** For an agent that reads a notebook. */
export function typingNotices(call: Call, notebook: LiveNotebook): string[] {
  return cellsBeingTyped(call, notebook).map((id) =>
    `The person is typing in cell ${id}. If you change it, keep their lines as they are.`
  );
}

/** For an agent that runs these cells. */
export function unfinishedNotices(call: Call, notebook: LiveNotebook, run: readonly { id: string }[]): string[] {
  return cellsBeingTyped(call, notebook).filter((id) => run.some((cell) => cell.id === id)).map((id) =>
    `The person is typing in cell ${id}, so it may be unfinished. If it fails, leave it to them.`
  );
}

/** For an agent that has changed these cells. */
export function typingWarnings(call: Call, notebook: LiveNotebook, changed: readonly { id: string }[]): string[] {
  return cellsBeingTyped(call, notebook).filter((id) => changed.some((cell) => cell.id === id)).map((id) =>
    `The person is typing in cell ${id}. If you changed lines that they typed, they will choose which text stays.`
  );
}
