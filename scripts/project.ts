/** The repository's folder, and what scripts and tests keep in its .cache/. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";

export const PROJECT: string = join(import.meta.dirname!, "..");
export const WINDOWS: boolean = Deno.build.os === "windows";

export function cachePath(...parts: string[]): string {
  return join(PROJECT, ".cache", ...parts);
}

/** Has `install` fill a folder, unless it has finished doing so for this very `recipe`, such as a list of packages. */
export async function installOnce(folder: string, recipe: string, install: () => Promise<void>): Promise<void> {
  const stamp = join(folder, `made-${createHash("sha1").update(recipe).digest("hex")}`);
  if (existsSync(stamp)) return;
  await install();
  await Deno.writeTextFile(stamp, "");
}
