/** Looking at files that may well be absent. One that cannot be read counts as absent too. */
import { dirname } from "node:path";
import { makePrivateFolder } from "../system/home.ts";
import { isRecord } from "../common/is_record.ts";

export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return attempt(() => Deno.statSync(path).isFile) ?? false;
}

export function isFolder(path: string): boolean {
  return attempt(() => Deno.statSync(path).isDirectory) ?? false;
}

export function realPath(path: string): string {
  return attempt(() => Deno.realPathSync(path)) ?? path;
}

export function namesIn(folder: string): string[] {
  return attempt(() => [...Deno.readDirSync(folder)].map(({ name }) => name).sort()) ?? [];
}

/** Reads regular files only, since a cloned folder can link a name to a device that never ends. */
export function readText(path: string): string | undefined {
  return isFile(path) ? attempt(() => Deno.readTextFileSync(path)) : undefined;
}

export function readRecord(path: string): Record<string, unknown> | undefined {
  const value: unknown = attempt(() => JSON.parse(readText(path) ?? "null"));
  return isRecord(value) ? value : undefined;
}

/** Writes a file of notebench's own, so that another process finds either the old text or the new. */
export function writeWhole(path: string, text: string, mode = 0o600): void {
  makePrivateFolder(dirname(path));
  const temporary = `${path}.${Deno.pid}.tmp`;
  Deno.writeTextFileSync(temporary, text, { mode });
  Deno.renameSync(temporary, path);
}

/** The folder and each one above it, ending with `last` or else the top of the file system. */
export function foldersUp(folder: string, last?: string): string[] {
  return folder === last || dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder), last)];
}
