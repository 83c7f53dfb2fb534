import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run.ts";

export const PROJECT: string = join(import.meta.dirname!, "..");

const WINDOWS = Deno.build.os === "windows";

export function venvProgram(venv: string, name: string): string {
  return WINDOWS ? join(venv, "Scripts", `${name}.exe`) : join(venv, "bin", name);
}

export function venvFolder(name: string): string {
  return join(PROJECT, ".cache", name);
}

/** Makes `.cache/<name>` hold the given packages, unless it does already, and gives its interpreter. */
export async function ensureVenv(
  name: string,
  packages: string[],
  basePython: string = WINDOWS ? "python" : "python3",
): Promise<string> {
  const venv = venvFolder(name);
  const python = venvProgram(venv, "python");
  const stamp = join(venv, `made-${createHash("sha1").update(packages.join()).digest("hex")}`);
  if (existsSync(stamp)) return python;
  console.error(`Making the Python environment .cache/${name}`);
  await run(basePython, ["-m", "venv", "--clear", venv]);
  await run(python, ["-m", "pip", "install", "--quiet", ...packages]);
  await Deno.writeTextFile(stamp, "");
  return python;
}
