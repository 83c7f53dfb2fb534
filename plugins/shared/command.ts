/** Decides which notebench a plugin runs. */
import { accessSync, chmodSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import process from "node:process";

export const EXE: string = process.platform === "win32" ? ".exe" : "";

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string): string | undefined {
  // A relative entry would run whatever a workspace has under that name.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name + EXE)).find(isProgram);
}

/** Runs the bundle that a plugin carries in its folder. */
export function bundleCommand(deno: string, pluginFolder: string): string[] {
  // Some package managers drop the bit.
  if (!isProgram(deno)) chmodSync(deno, 0o755);
  return [deno, "run", "-A", "--no-config", join(pluginFolder, "server", "notebench.js")];
}

/** The configured executable, or else the one on PATH, or else what the plugin carries. */
export function findCommand(binary: string | undefined, carried: () => string[]): string[] {
  const installed = binary || findOnPath("notebench");
  return installed ? [installed] : carried();
}
