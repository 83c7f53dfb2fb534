/** Removes all that notebench has kept of one notebook or deleted file. The file itself stays as it is. */
import { dirname, isAbsolute, join } from "node:path";
import type { Notebook } from "../common/notebook/notebook.ts";
import { countOf } from "../common/quantities.ts";
import { exists, ifExists } from "../files/stat.ts";
import { allCopies, FIGURES, takeCopies } from "./copies.ts";
import { discardKept } from "./deleted_files.ts";
import { lineFor, totalsOf, wholeRecord } from "./lines.ts";
import { editLog, logPathFor } from "./log.ts";
import { contentOf } from "./record.ts";
import { discardState } from "./saved_states.ts";
import { removeMarks } from "./review/marks.ts";

export interface Forgotten {
  readonly entries: number;
  readonly deletedCopies: number;
  /** Figures, and outputs that a run could not save. */
  readonly outputCopies: number;
  /** Changes to notes that were pinned from it. */
  readonly boardEntries?: number;
}

/** Figures from before copies were listed are known only by the cell's id in their names, under any root above. */
function unlistedFigures(key: string, cellIds: ReadonlySet<string>, listed: ReadonlySet<string>): string[] {
  const root = dirname(key);
  if (!isAbsolute(key) || root === key) return [];
  const folder = join(root, FIGURES);
  // A cloned folder's link could lead anywhere.
  const items = ifExists(() => Deno.realPathSync(folder)) === folder ? [...Deno.readDirSync(folder)] : [];
  const own = items.filter(({ name }) => cellIds.has(/^(.*)-[\da-f]{8}\.[a-z]+$/.exec(name)?.[1] ?? ""))
    .map(({ name }) => join(folder, name)).filter((path) => !listed.has(path));
  return [...own, ...unlistedFigures(root, cellIds, listed)];
}

/** `now` is the notebook as it is, if it can be read. */
export async function forget(key: string, who: string, now?: Notebook): Promise<Forgotten> {
  discardState(key);
  const log = logPathFor(key);
  const ids = new Set(now?.cells.map(({ id }) => id));
  let [entries, deletedCopies] = [0, 0];
  if (now || exists(log)) {
    await editLog(log, (lines) => {
      for (const line of lines) for (const { cell } of wholeRecord(line).cells ?? []) ids.add(cell.id);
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
  const copies = [...takeCopies(log), ...unlistedFigures(key, ids, allCopies(dirname(log)))];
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
