/** Puts Deno, Python and the tests' environments on Wine's drive C:. All are downloaded from outside Wine. */
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ensureCondaPackages } from "../conda.ts";
import { installOnce } from "../project.ts";
import { ensureVenv, PINNED_ENV, venvProgram } from "../python_env.ts";
import { outputOf, run } from "../run.ts";
import { TEST_ENVIRONMENTS } from "../test_pythons.ts";
import { onDrive, runInWine } from "./wine.ts";

export const ENVIRONMENTS = "environments";
const PYTHON_VERSION = "3.11.16";
/** The version of esbuild that Deno would download, and the folder in which it looks for that. */
const [BUNDLER_VERSION, BUNDLER_FOLDER] = ["0.25.5", "esbuild-0.25.5-1"];

/** Unpacks one file of an npm package into a folder. */
function ensureNpmFile(specifier: string, name: string, folder: string, newName = name): Promise<void> {
  return installOnce(folder, specifier, async () => {
    mkdirSync(folder, { recursive: true });
    const archive = (await outputOf("npm", ["pack", "--silent", specifier], { cwd: folder })).trim();
    await run("tar", ["-xzf", archive, `--transform=s,.*,${newName},`, `package/${name}`], { cwd: folder });
    rmSync(join(folder, archive));
  });
}

export async function ensureDeno(): Promise<void> {
  await ensureNpmFile(`@deno/win32-x64@${Deno.version.deno}`, "deno.exe", onDrive("deno"));
  const bundlers = onDrive("deno", "cache", "dl", BUNDLER_FOLDER);
  await ensureNpmFile(`@esbuild/win32-x64@${BUNDLER_VERSION}`, "esbuild.exe", bundlers, "esbuild-win32-x64.exe");
}

export function ensurePython(): Promise<void> {
  // micromamba would put pip where Linux has it. A virtual environment gets its own.
  const env = { CONDA_SUBDIR: "win-64", CONDA_OVERRIDE_WIN: "10", CONDA_ADD_PIP_AS_PYTHON_DEPENDENCY: "false" };
  return ensureCondaPackages(onDrive("python"), [`python=${PYTHON_VERSION}`], env);
}

/** pip would choose dependencies for the system that it runs on, where uv can be told another. */
export async function ensureTestPython(name: string): Promise<void> {
  const [venv, packages] = [onDrive(ENVIRONMENTS, name), ["pip", ...TEST_ENVIRONMENTS[name]]];
  const pins = readFileSync(new URL(PINNED_ENV.UV_CONSTRAINT), "utf8");
  await installOnce(venv, [PYTHON_VERSION, packages, pins].join(), async () => {
    console.error(`Making the Python environment ${name} for Wine`);
    const python = await ensureVenv("uv", ["uv"]);
    const create = ["-m", "venv", "--clear", "--without-pip", `C:/${ENVIRONMENTS}/${name}`];
    await runInWine(["C:/python/python.exe", ...create]);
    const target = ["--target", join(venv, "Lib", "site-packages"), "--link-mode=copy"];
    const platform = ["--python", python, "--python-platform=windows", `--python-version=${PYTHON_VERSION}`];
    const uv = venvProgram(dirname(dirname(python)), "uv");
    await run(uv, ["pip", "install", "--quiet", ...target, ...platform, ...packages], { env: PINNED_ENV });
  });
  // With a target, uv puts ipykernel's kernelspec among the packages. pip would put it at the environment's top.
  const shared = join(venv, "Lib", "site-packages", "share");
  if (existsSync(shared)) await installOnce(venv, "share", () => cp(shared, join(venv, "share"), { recursive: true }));
}
