/** Removes all that notebench has kept of one notebook or deleted file. The file itself stays as it is. */
import { dirname } from "node:path";
import type { Notebook } from "../common/notebook/notebook.ts";
import { countOf } from "../common/quantities.ts";
import { exists, ifExists } from "../files/stat.ts";
import { takeCopies } from "./copies.ts";
import { discardKept } from "./deleted_files.ts";
import { lineFor, totalsOf, wholeRecord } from "./lines.ts";
import { editLog, logPathFor } from "./log.ts";
import { type CellRef, contentOf } from "./record.ts";
import { discardState } from "./saved_states.ts";
import { removeMarks } from "./review/marks.ts";
import { unlistedCopies } from "./unlisted_copies.ts";

export interface Forgotten {
  readonly entries: number;
  readonly deletedCopies: number;
  /** Figures, and outputs that a run could not save. */
  readonly outputCopies: number;
  /** Changes to notes that were pinned from it. */
  readonly boardEntries?: number;
}

/** `now` is the notebook as it is, if it can be read. */
export async function forget(key: string, who: string, now?: Notebook): Promise<Forgotten> {
  discardState(key);
  const log = logPathFor(key);
  const cells: Pick<CellRef, "id" | "rev">[] = [...now?.cells ?? []];
  let [entries, deletedCopies] = [0, 0];
  if (now || exists(log)) {
    await editLog(log, (lines) => {
      for (const line of lines) for (const { cell } of wholeRecord(line).cells ?? []) cells.push(cell);
      deletedCopies = lines.filter(({ record: { file } }) => file?.deleted && discardKept(file.deleted)).length;
      entries = new Set(lines.filter(({ record }) => !record.file?.forgotten).map(({ record }) => record.entry)).size;
      // Numbers go on from here, since a run or some typing may still add to an entry that it has begun.
      const entry = totalsOf(lines).latest + 1;
      return [
        lineFor({ who, what: "forget", entry, time: new Date().toISOString(), file: { forgotten: contentOf(now) } }),
      ];
    });
  }
  removeMarks(log);
  const copies = [...takeCopies(log), ...await unlistedCopies(key, cells, dirname(log))];
  // A run may have gone on in a rescued notebook, which then has a history of its own.
  for (const own of copies.map(logPathFor).filter(exists)) await editLog(own, () => []);
  const outputCopies = copies.filter((path) => ifExists(() => (Deno.removeSync(path), true))).length;
  return { entries, deletedCopies, outputCopies };
}

export function describeForgotten(path: string, forgotten: Forgotten): string {
  const { entries, deletedCopies, outputCopies, boardEntries = 0 } = forgotten;
  const parts = [
    entries > 0 && `${entries} ${entries === 1 ? "entry" : "entries"} of history`,
    deletedCopies > 0 && `${deletedCopies} deleted ${deletedCopies === 1 ? "copy" : "copies"}`,
    outputCopies > 0 && `${countOf(outputCopies, "file")} of figures or rescued outputs`,
    boardEntries > 0 && `${countOf(boardEntries, "change")} to its pins on the board`,
  ].filter(Boolean);
  return `${parts.length > 0 ? `Forgot ${path}: ${parts.join(", ")}.` : `Nothing was kept of ${path}.`} ` +
    "What the file itself, its kernel, exports, pinned notes and git hold is untouched.";
}
