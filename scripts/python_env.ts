import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachePath, installOnce, WINDOWS } from "./project.ts";
import { run } from "./run.ts";

const VERSIONS = join(import.meta.dirname!, "python_versions.txt");

/** Holds pip and uv to those versions. It is a URL, since both would split a path at its spaces. */
export const PINNED_ENV: Record<string, string> = {
  PIP_CONSTRAINT: pathToFileURL(VERSIONS).href,
  UV_CONSTRAINT: pathToFileURL(VERSIONS).href,
};

/** The pins, less those of packages that are asked for with a version of their own. */
function pinsBeside(packages: readonly string[]): string {
  const isOverruled = (line: string): boolean => packages.some((one) => one.startsWith(`${line.split("=")[0]}==`));
  return readFileSync(VERSIONS, "utf8").split("\n").filter((line) => !isOverruled(line)).join("\n");
}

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
  const pins = pinsBeside(packages);
  await installOnce(venv, packages.join(), () => {
    console.error(`Making the Python environment .cache/${name}`);
    return run(basePython, ["-m", "venv", "--clear", venv]);
  });
  // A changed pin seldom concerns this environment, so pip gets to keep what already fits.
  const constraints = join(venv, "constraints.txt");
  if (!existsSync(constraints) || readFileSync(constraints, "utf8") !== pins) {
    const wanted = await Deno.makeTempFile({ dir: venv });
    await Deno.writeTextFile(wanted, pins);
    await run(python, ["-m", "pip", "install", "--quiet", "--constraint", wanted, ...packages]);
    await Deno.rename(wanted, constraints);
  }
  return python;
}
