/** Decides which notebench to run, and in what environment. */
import { accessSync, chmodSync, constants, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, isAbsolute, join } from "node:path";
import process from "node:process";

export const PLUGIN_FOLDER: string = import.meta.dirname!;

const EXE = process.platform === "win32" ? ".exe" : "";
/** What DSH keeps from its own shell commands, such as the model's API key. */
const PRIVATE_VARIABLE = /^DSH_|KEY|PASSWORD|SECRET|TOKEN/i;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function carriedCommand(): string[] {
  const runtime = `@deno/${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  let deno: string;
  try {
    deno = createRequire(import.meta.url).resolve(`${runtime}/deno${EXE}`);
  } catch {
    throw new Error(`its runtime, ${runtime}, is not installed. Add the plugin again, or set "binary" in its config.`);
  }
  // Some package managers drop the bit.
  if (!isProgram(deno)) chmodSync(deno, 0o755);
  return [deno, "run", "-A", "--no-config", join(PLUGIN_FOLDER, "server", "notebench.js")];
}

/** The configured executable, or else the one on PATH, or else the bundle in this package. */
export function findCommand(binary?: string): string[] {
  if (binary) return [binary];
  // A relative entry would run whatever a workspace has under that name.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const installed = folders.map((folder) => join(folder, `notebench${EXE}`)).find(isProgram);
  return installed ? [installed] : carriedCommand();
}

export function environmentWith(token: string): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !PRIVATE_VARIABLE.test(name));
  return { ...Object.fromEntries(inherited), NOTEBENCH_TOKEN: token, DENO_NO_UPDATE_CHECK: "1" };
}
