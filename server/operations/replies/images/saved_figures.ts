/** Keeps figures as files under the root, for models that cannot be sent images. */
import { join } from "node:path";
import { type Access, createEmpty } from "../../../files/access.ts";
import { ifExists, removeIfExists } from "../../../files/stat.ts";
import { FIGURES } from "../../../history/copies.ts";
import type { Root } from "../../../live/root.ts";
import { makeFolders } from "../../../system/umask.ts";

const MAX_FILES = 500;
const MAX_BYTES = 100_000_000;

/** Only files that are named like this are ever removed. */
const OWN_NAME = /-[\da-f]{8}\.[a-z]+$/;

export interface FigureFile {
  /** Ends in eight hex digits that follow the content, then the extension. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Gives the files' paths from the root. */
export function saveFigures(root: Root, figures: readonly FigureFile[], access?: Access, umask?: number): string[] {
  const folder = root.resolve(FIGURES);
  makeFolders(folder, umask);
  writeIfAbsent(join(root.resolve(".notebench"), ".gitignore"), new TextEncoder().encode("*\n"), undefined, umask);
  const paths = figures.map(({ name }) => join(folder, name));
  figures.forEach(({ bytes }, index) => writeIfAbsent(paths[index], bytes, access, umask));
  prune(folder, new Set(paths));
  return paths.map((path) => root.show(path));
}

/** Never writes through a link, which a cloned folder could have aimed anywhere. */
function writeIfAbsent(path: string, bytes: Uint8Array, access?: Access, umask?: number): void {
  const info = ifExists(() => Deno.lstatSync(path));
  // A full disk or a kill leaves a file cut short.
  if (info && !(info.isFile && info.size < bytes.length)) return;
  if (info) Deno.removeSync(path);
  createEmpty(path, access, umask);
  Deno.writeFileSync(path, bytes, { create: false });
}

function prune(folder: string, wanted: Set<string>): void {
  const files = [...Deno.readDirSync(folder)].flatMap(({ name, isFile }) => {
    const path = join(folder, name);
    const info = isFile && OWN_NAME.test(name) && ifExists(() => Deno.statSync(path));
    return info
      ? [{ path, size: info.size, time: wanted.has(path) ? Number.MAX_SAFE_INTEGER : Number(info.mtime) }]
      : [];
  });
  let total = 0;
  files.sort((a, b) => b.time - a.time).forEach(({ path, size }, rank) => {
    if (((total += size) > MAX_BYTES || rank >= MAX_FILES) && !wanted.has(path)) removeIfExists(path);
  });
}
