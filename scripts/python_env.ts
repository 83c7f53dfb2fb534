import { join } from "node:path";
import { cachePath, installOnce, WINDOWS } from "./project.ts";
import { run } from "./run.ts";

export function venvProgram(venv: string, name: string): string {
  return WINDOWS ? join(venv, "Scripts", `${name}.exe`) : join(venv, "bin", name);
}

export function venvFolder(name: string): string {
  return cachePath(name);
}

/** Makes `.cache/<name>` hold the given packages, unless it does already, and gives its interpreter. */
export async function ensureVenv(
  name: string,
  packages: string[],
  basePython: string = WINDOWS ? "python" : "python3",
): Promise<string> {
  const venv = venvFolder(name);
  const python = venvProgram(venv, "python");
  await installOnce(venv, packages.join(), async () => {
    console.error(`Making the Python environment .cache/${name}`);
    await run(basePython, ["-m", "venv", "--clear", venv]);
    await run(python, ["-m", "pip", "install", "--quiet", ...packages]);
  });
  return python;
}
