/** Windows and macOS take names that differ in case for one, and macOS also those whose accents are composed otherwise. */
import { basename, dirname } from "node:path";
import { namesIn } from "./lenient.ts";
import { renameDespiteScanners } from "./scanners.ts";
import { exists } from "./stat.ts";

export const foldedName = (name: string): string => name.normalize().toUpperCase();

/** Whether `other` is one more name for the very entry at `path`, to which it can be renamed at no loss. */
export function isOtherSpelling(path: string, other: string): boolean {
  const name = foldedName(basename(path));
  if (path === other || dirname(path) !== dirname(other) || name !== foldedName(basename(other))) return false;
  // Where the two are told apart, either the other is free or the folder lists both.
  return exists(other) && namesIn(dirname(path)).filter((one) => foldedName(one) === name).length === 1;
}

export async function respell(path: string, other: string): Promise<void> {
  await renameDespiteScanners(path, other);
  if (!namesIn(dirname(path)).includes(basename(path))) return;
  // Linux and Wine take that for a rename to the same name, and do nothing.
  const between = `${other}.${crypto.randomUUID()}`;
  await renameDespiteScanners(path, between);
  await renameDespiteScanners(between, other);
}
