/** Finds a notebook's copies from before copies were listed. They name no notebook, so they are known by its cells. */
import { dirname, isAbsolute, join } from "node:path";
import { parseNotebook } from "../common/notebook/parse.ts";
import { attempt, namesIn } from "../files/lenient.ts";
import { ifExists } from "../files/stat.ts";
import { allCopies, FIGURES } from "./copies.ts";
import { readRecords } from "./log.ts";
import type { CellRef } from "./record.ts";
import { deletedPath, ORIGIN_ENDING } from "./retention.ts";

/** A figure has its cell's id in its name, under any root above. */
function figuresOf(key: string, cellIds: ReadonlySet<string>): string[] {
  const root = dirname(key);
  if (!isAbsolute(key) || root === key) return [];
  const folder = join(root, FIGURES);
  // A cloned folder's link could lead anywhere.
  const names = ifExists(() => Deno.realPathSync(folder)) === folder ? namesIn(folder) : [];
  const own = names.filter((name) => cellIds.has(/^(.*)-[\da-f]{8}\.[a-z]+$/.exec(name)?.[1] ?? ""));
  return [...own.map((name) => join(folder, name)), ...figuresOf(root, cellIds)];
}

/** Rescued outputs lie among the deleted notebooks. They have only this notebook's code, and no log names them. */
async function rescuesOf(revs: ReadonlySet<string>, logFolder: string): Promise<string[]> {
  const names = new Set(namesIn(deletedPath("")));
  const found = new Set([...names].filter((name) => {
    if (!name.endsWith(".ipynb") || names.has(name + ORIGIN_ENDING)) return false;
    return attempt(() => parseNotebook(Deno.readFileSync(deletedPath(name))))?.cells.every(({ rev }) => revs.has(rev));
  }));
  for (const log of namesIn(logFolder).filter((name) => name.endsWith(".jsonl"))) {
    if (found.size === 0) break;
    for (const { file } of await readRecords(join(logFolder, log))) found.delete(file?.deleted ?? "");
  }
  return [...found].map(deletedPath);
}

/** `cells` are all that the notebook is known to have had. */
export async function unlistedCopies(
  key: string,
  cells: readonly Pick<CellRef, "id" | "rev">[],
  logFolder: string,
): Promise<string[]> {
  const figures = figuresOf(key, new Set(cells.map(({ id }) => id)));
  const rescues = await rescuesOf(new Set(cells.map(({ rev }) => rev)), logFolder);
  const listed = allCopies(logFolder);
  return [...figures, ...rescues].filter((path) => !listed.has(path));
}
