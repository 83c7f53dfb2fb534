/** The undo of an editor: the caller's own edits, one at a time. */
import type { Call } from "../clients/call.ts";
import type { Entry } from "../history/history.ts";
import { type CellRecord, isOnlyResults } from "../history/record.ts";
import { nextInStack } from "../history/undo_stack.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { undo } from "./undo.ts";

export interface OwnUndo {
  readonly done: boolean;
  readonly cellIds: string[];
  /** Those of them that are no longer in the notebook. */
  readonly removedIds: string[];
  /** Later typing in those cells went with them. */
  readonly withTyping: boolean;
}

const cellsOf = ({ records }: Entry): CellRecord[] => records.flatMap(({ cells = [] }) => cells);

/** The cell whose text is all that the entry changed, but for the outputs that went with the old text. */
function typedCellOf(entry: Entry): string | undefined {
  const cells = cellsOf(entry);
  const isTyping = cells.every(({ source, ...rest }) =>
    source && isOnlyResults(rest) && rest.cell.id === cells[0].cell.id
  );
  return isTyping ? cells[0]?.cell.id : undefined;
}

/**
 * With `skipTyping` it takes only operations on cells, as Z does in Jupyter. One that made or rewrote a cell cannot be
 * undone under later typing there, so that typing is undone first, and is redone after it.
 */
export async function undoOwn(
  notebook: LiveNotebook,
  call: Call,
  readEntries: () => Promise<Entry[]>,
  { redo = false, skipTyping = false },
): Promise<OwnUndo> {
  const next = async (redo: boolean, counts: (entry: Entry, original: Entry) => boolean): Promise<Entry | undefined> =>
    nextInStack(
      await readEntries(),
      redo,
      (entry, original) =>
        entry.who === call.client.name && cellsOf(entry).length > 0 && original.what !== "run" &&
        counts(entry, original),
    );
  const entry = await next(redo, (_, original) => !skipTyping || typedCellOf(original) === undefined);
  if (!entry) return { done: false, cellIds: [], removedIds: [], withTyping: false };

  const written = cellsOf(entry).filter(({ added, source }) => skipTyping && (added ?? source) !== undefined);
  const ids = new Set<string | undefined>((redo && skipTyping ? cellsOf(entry) : written).map(({ cell }) => cell.id));
  const stepThroughTyping = async (redo: boolean, most = Infinity): Promise<number> => {
    const since = redo && entry.undoes || entry.entry;
    for (let steps = 0;; steps++) {
      const typing = ids.size > 0 && steps < most &&
        await next(redo, (one, original) => one.entry > since && ids.has(typedCellOf(original)));
      // A refusal means that someone else has changed the cell, which is then for the operation's own undo to report.
      if (!typing || !await undo(notebook, call, typing).catch(() => false)) return steps;
    }
  };

  const steps = redo ? 0 : await stepThroughTyping(false);
  const undone = await undo(notebook, call, entry).catch(async (error) => {
    await stepThroughTyping(true, steps);
    throw error;
  });
  if (redo) await stepThroughTyping(true);
  const changes = "commit" in undone ? undone.commit.changes : [];
  return {
    done: true,
    cellIds: changes.map(({ id }) => id),
    removedIds: changes.filter(({ after }) => !after).map(({ id }) => id),
    withTyping: steps > 0,
  };
}
