/** Looks for a missing file where it most often is, after it or its notebook has been moved. */
import { posix, resolve } from "node:path";
import { attempt, isFile } from "../files/lenient.ts";

const MOST_ENTRIES = 200;

function subfoldersOf(folder: string): string[] {
  const entries = attempt(() => Iterator.from(Deno.readDirSync(folder)).take(MOST_ENTRIES).toArray()) ?? [];
  return entries.filter(({ isDirectory, name }) => isDirectory && !name.startsWith(".")).map(({ name }) => name).sort();
}

/** Gives a path from `folder`: the file's name alone, the same path from the folder above, or the name one folder down. */
export function findNearby(folder: string, missing: string, mayLookAt: (path: string) => boolean): string | undefined {
  const given = missing.replaceAll("\\", "/");
  const name = posix.basename(given);
  return [name, posix.join("..", given), ...subfoldersOf(folder).map((subfolder) => `${subfolder}/${name}`)]
    .find((path) => mayLookAt(resolve(folder, path)) && isFile(resolve(folder, path)));
}
