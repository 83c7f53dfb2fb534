/** Lists the files outside a notebook's log that hold parts of it, such as figures, so that they can be forgotten too. */
import { dirname, join } from "node:path";
import { attempt } from "../files/lenient.ts";
import { exists, ifExists, removeIfExists } from "../files/stat.ts";
import { makePrivateFolder } from "../system/home.ts";

/** Where figures are kept under a root, for models that cannot be sent images. */
export const FIGURES = ".notebench/figures";

const ENDING = ".copies";

function read(list: string): string[] {
  const lines = ifExists(() => Deno.readTextFileSync(list))?.split("\n") ?? [];
  // A crash may have cut a line off.
  return [...new Set(lines.flatMap((line) => attempt(() => JSON.parse(line) as string) ?? []))];
}

function write(list: string, paths: readonly string[], append: boolean): void {
  makePrivateFolder(dirname(list));
  Deno.writeTextFileSync(list, paths.map((path) => `\n${JSON.stringify(path)}`).join(""), { append, mode: 0o600 });
}

function listsIn(folder: string): string[] {
  return (ifExists(() => [...Deno.readDirSync(folder)]) ?? []).filter(({ name }) => name.endsWith(ENDING))
    .map(({ name }) => join(folder, name));
}

export function noteCopies(log: string, paths: readonly string[]): void {
  if (paths.length > 0) write(log + ENDING, paths, true);
}

/** Empties the log's list, and gives what it had. */
export function takeCopies(log: string): string[] {
  const paths = read(log + ENDING);
  removeIfExists(log + ENDING);
  return paths;
}

/** Those of all notebooks whose logs are in the folder. */
export function allCopies(folder: string): Set<string> {
  return new Set(listsIn(folder).flatMap(read));
}

/** Takes the files that have gone off the lists. */
export function sweepCopies(folder: string): void {
  for (const list of listsIn(folder)) {
    const left = read(list).filter((path) => attempt(() => exists(path)));
    if (left.length > 0) write(list, left, false);
    else removeIfExists(list);
  }
}
