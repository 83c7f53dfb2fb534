import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PROJECT, WINDOWS } from "../project.ts";

export const DIST: string = join(PROJECT, "dist");
export const BUNDLE: string = join(DIST, "notebench.js");
export const SPLIT: string = join(DIST, "split");
export const EXE: string = WINDOWS ? ".exe" : "";

/** A reader sees the old file or the new one, and a program that runs from the old one goes on. */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${basename(path)}.${Deno.pid}`);
  writeFileSync(draft, content, { mode });
  renameSync(draft, path);
}

/** Writes the files, then removes the folder's others, but for those that another build is still writing. */
export function fillFolder(folder: string, files: ReadonlyMap<string, Uint8Array>): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of files) replaceFile(join(folder, name), content);
  for (const name of readdirSync(folder)) {
    if (!files.has(name) && !name.startsWith(".")) rmSync(join(folder, name), { force: true });
  }
}
