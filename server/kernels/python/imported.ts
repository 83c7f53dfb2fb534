/** Which installed modules this user's code has imported on each interpreter, and so may be loaded before it asks. */
import { attempt, readText, writeWhole } from "../../files/lenient.ts";
import { dataPath } from "../../system/home.ts";
import { interpreterOf } from "../in_use.ts";
import type { Kernel } from "../kernel.ts";

function listFor(kernel: Kernel): string | undefined {
  const fingerprint = interpreterOf(kernel);
  return fingerprint && dataPath("python", "imported", fingerprint);
}

/** Empty for any kernel but a sidecar. */
export function importedBefore(kernel: Kernel): string[] {
  const list = listFor(kernel);
  return (list && readText(list)?.split("\n")) || [];
}

/** Never fails: with an unwritable home folder cells still run, only nothing is loaded ahead. */
export function noteImported(kernel: Kernel, modules: readonly string[]): void {
  const [list, known] = [listFor(kernel), new Set(importedBefore(kernel))];
  const all = known.union(new Set(modules));
  if (list && all.size > known.size) attempt(() => writeWhole(list, [...all].join("\n")));
}
