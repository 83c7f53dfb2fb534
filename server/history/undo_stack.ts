/** Works out what an editor's undo takes next. Entries are always newest first. */
import type { LogRecord } from "./record.ts";

/** What undo or redo would take back. `counts` is given an entry, and the edit that its chain of undos began with. */
export function nextInStack<Entry extends LogRecord>(
  entries: readonly Entry[],
  redo: boolean,
  counts: (entry: Entry, original: Entry) => boolean,
): Entry | undefined {
  const byNumber = new Map(entries.map((entry) => [entry.entry, entry]));
  const undoneIn = ({ entry, undoes = entry }: Entry): Entry | undefined =>
    undoes < entry ? byNumber.get(undoes) : undefined;
  // An undo of an undo is a redo, and can be undone like the edit itself.
  const takesBack = (entry?: Entry): boolean => entry?.undoes !== undefined && !takesBack(undoneIn(entry));
  const original = (entry: Entry): Entry => undoneIn(entry) ? original(undoneIn(entry)!) : entry;
  const own = entries.filter((entry) => counts(entry, original(entry)));
  const replaced = new Set(entries.map(({ undoes }) => undoes));
  // A new edit ends the chance to redo.
  const candidates = redo ? own.slice(0, own.findIndex(({ undoes }) => !undoes) >>> 0) : own;
  return candidates.find((entry) => !replaced.has(entry.entry) && takesBack(entry) === redo);
}
