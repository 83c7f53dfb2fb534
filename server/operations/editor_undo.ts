/** VS Code makes an undo step of each execution count that it stores, so its own Undo cannot take back a run. */
import type { Client } from "../clients/client.ts";
import type { Workspace } from "../clients/workspace.ts";
import { Failure } from "../common/failure.ts";
import { OUTSIDE } from "../history/record.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { callForData } from "./mod.ts";

/** Takes back an agent's latest call that still stands, with its outputs, and says what that was. */
export async function undoAgentsLast(workspace: Workspace, person: Client, notebook: LiveNotebook): Promise<string> {
  const { sync, saver } = notebook;
  await saver.flush();
  const last = (await sync.exclusively(() => sync.history.entries())).find(({ who, undoes, undoneBy, records }) =>
    who !== person.name && who !== OUTSIDE && !undoes && !undoneBy && records[0].cells !== undefined
  );
  if (!last) throw new Failure("not_found", "No change by an agent is left to undo in this notebook.");
  const input = { path: person.show(notebook.path), entry: last.entry, restore: true };
  await callForData("notebook_history", input, { client: person, workspace, signal: new AbortController().signal });
  return `Undid "${last.what}" by ${last.who}.`;
}
