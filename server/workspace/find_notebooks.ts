import { join } from "node:path";
import { delay } from "../delay.ts";
import type { Root } from "./root.ts";

/** Folders of other people's code, which can be huge and often ship example notebooks. */
const SKIPPED_FOLDERS = new Set(["node_modules", "site-packages", "__pycache__", "venv"]);
const TURN_MS = 10;

/** The notebooks at and below a folder, nearest first and then by name. Hidden and linked folders are passed over. */
export async function findNotebooks(root: Root, folder: string): Promise<string[]> {
  const found: string[] = [];
  const folders = [folder];
  let turnEnds = performance.now() + TURN_MS;
  for (const current of folders) {
    const entries = readFolder(current).filter(({ name, isDirectory }) =>
      !name.startsWith(".") && (isDirectory ? !SKIPPED_FOLDERS.has(name) : /\.ipynb$/i.test(name))
    );
    for (const { name, isDirectory, isFile } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
      const path = join(current, name);
      if (isDirectory) folders.push(path);
      else if (isFile || leadsToFileInside(root, path)) found.push(path);
    }
    if (performance.now() > turnEnds) {
      await delay();
      turnEnds = performance.now() + TURN_MS;
    }
  }
  return found;
}

function readFolder(path: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(path)];
  } catch {
    // One folder that is closed to this user, or has just gone, should not hide the others.
    return [];
  }
}

function leadsToFileInside(root: Root, link: string): boolean {
  try {
    return Deno.statSync(root.resolve(link)).isFile;
  } catch {
    return false;
  }
}
