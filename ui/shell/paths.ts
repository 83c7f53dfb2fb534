/** Paths as the API writes them: from the root, with forward slashes. The root itself is ".". */

export const ROOT = ".";
export const NOTEBOOK_ENDING = /\.ipynb$/i;

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function titleOf(path: string): string {
  return nameOf(path).replace(NOTEBOOK_ENDING, "") || nameOf(path);
}

export function folderOf(path: string): string {
  return path.includes("/") ? path.slice(0, path.lastIndexOf("/")) || ROOT : ROOT;
}

export function pathIn(folder: string, name: string): string {
  return folder === ROOT ? name : `${folder}/${name}`;
}

/** The root, each folder on the way, and `folder`. */
export function trailTo(folder: string): string[] {
  return folder === ROOT ? [ROOT] : [...trailTo(folderOf(folder)), folder];
}

/** "a.csv" for 1, "a 2.csv" for 2, and so on. */
export function numbered(name: string, number: number): string {
  return number === 1 ? name : name.replace(/(?<=.)(\.[^.]*)?$/s, ` ${number}$1`);
}

/** So that one notebook gets one tab, however a link or another application spells its path. */
export function normalise(path: string, root?: string): string {
  const prefix = root && `${root.replaceAll("\\", "/")}/`;
  const isWindows = root?.includes("\\");
  const spelled = isWindows ? path.replaceAll("\\", "/") : path;
  const inner = prefix && spelled.startsWith(prefix) ? spelled.slice(prefix.length) : spelled;
  return inner.replace(/(?<=^|\/)\.\//g, "");
}
