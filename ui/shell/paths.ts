/**
 * Paths as the API writes them: from the root, with forward slashes. The root itself is ".". On a server they start
 * with its name, as in "lab://a.ipynb", and its top folder is "lab://".
 */
import { NAMED_PATH } from "../../server/common/named_path.ts";

export const ROOT = ".";
/** Stands for the note board among the tabs and in the address. No notebook can have this path. */
export const BOARD = ":board";
export const NOTEBOOK_ENDING = /\.ipynb$/i;

/** Nothing for a path under the root. */
export function serverOf(path: string): string | undefined {
  return NAMED_PATH.exec(path)?.[1];
}

export function topFolder(server?: string): string {
  return server === undefined ? ROOT : `${server}://`;
}

export function isTop(folder: string): boolean {
  return folder === topFolder(serverOf(folder));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isNotebook(path: string): boolean {
  return NOTEBOOK_ENDING.test(path);
}

export function titleOf(path: string): string {
  return nameOf(path).replace(NOTEBOOK_ENDING, "") || nameOf(path);
}

export function folderOf(path: string): string {
  const isNested = path.replace(NAMED_PATH, "").lastIndexOf("/") > 0;
  return isNested ? path.slice(0, path.lastIndexOf("/")) : topFolder(serverOf(path));
}

export function pathIn(folder: string, name: string): string {
  return folder === ROOT ? name : isTop(folder) ? folder + name : `${folder}/${name}`;
}

/** The top folder, each folder on the way, and `folder`. */
export function trailTo(folder: string): string[] {
  return isTop(folder) ? [folder] : [...trailTo(folderOf(folder)), folder];
}

/** A compressed file has two endings, and programs go by both. */
const ENDING = /(?<=.)((?:\.[a-z]\w{0,7})?\.(?:gz|bz2|xz|zst|lz4|lzma|br|zip|z)|\.[^.]*)?$/is;

/** "a" for "a.csv" and "a.tar.gz". */
export function stemOf(name: string): string {
  return name.replace(ENDING, "");
}

/** "a.csv" for 1, "a 2.csv" for 2, and so on. */
export function numbered(name: string, number: number): string {
  return number === 1 ? name : name.replace(ENDING, ` ${number}$1`);
}

/** So that one notebook gets one tab, however a link or another application spells its path. */
export function normalise(path: string, root?: string): string {
  const prefix = root && `${root.replaceAll("\\", "/")}/`;
  const isWindows = root?.includes("\\");
  const spelled = isWindows ? path.replaceAll("\\", "/") : path;
  const inner = prefix && spelled.startsWith(prefix) ? spelled.slice(prefix.length) : spelled;
  return inner.replace(/(?<=^|\/)\.\//g, "");
}
