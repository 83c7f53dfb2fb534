/** The environment that notebench makes for a user who has none. */
import { join } from "node:path";
import { managedShelf } from "../built.ts";
import { type Interpreter, isPythonTooOld, lookAt } from "../interpreter.ts";
import { bundledPip, interpreterIn } from "../layout.ts";
import { shellCommand, WINDOWS } from "../platform.ts";
import { probe } from "../probe.ts";
import { type Env, type OnProgress, pythonSetting } from "../request.ts";
import { IPYTHON_REQUIREMENT } from "../requirements.ts";
import { findProgram, pythonsIn, searchFolders } from "../search_path.ts";
import { isInRange } from "../version_range.ts";
import { buildOnce } from "./build_once.ts";
import { findUv, type Install, installFailure, installWithPip, installWithUv, runStep } from "./installer.ts";

const PACKAGES = [IPYTHON_REQUIREMENT, "matplotlib", "pandas"];
const ANY_RECENT_PYTHON = ">=3.10";
const GOAL = "make a Python environment";

/** What the environment would be made with. uv needs no Python, since it can fetch one. */
export type Makings = ({ uv: string; python?: string } | { uv?: undefined; python: string }) & { range: string };

async function recentPythons(env: Env, workFolder: string): Promise<Interpreter[]> {
  // Where `python3` is too old, a newer one is often there under its full name, or behind Windows' launcher.
  const otherNames = WINDOWS ? ["py"] : [14, 13, 12, 11, 10].map((minor) => `python3.${minor}`);
  const folders = searchFolders(env);
  const executables = [
    ...pythonsIn(folders, env, workFolder),
    ...otherNames.flatMap((name) => findProgram(name, env, workFolder, folders) ?? []),
  ];
  const interpreters = await Promise.all(executables.map((executable) => {
    const interpreter = lookAt(executable, env, workFolder);
    return interpreter.layout ? interpreter : probe(interpreter).catch(() => interpreter);
  }));
  return interpreters.filter((interpreter) => interpreter.layout && !isPythonTooOld(interpreter));
}

/** Fails, saying what to install, where there is neither uv nor a recent Python. */
export async function findMakings(env: Env, workFolder: string, wanted?: string): Promise<Makings> {
  const uv = findUv(env, workFolder);
  const range = wanted ? `${ANY_RECENT_PYTHON},${wanted}` : ANY_RECENT_PYTHON;
  const pythons = (await recentPythons(env, workFolder)).filter(({ layout }) => isInRange(layout!.version, range));
  const python = (pythons.find(({ layout }) => uv || bundledPip(layout!)) ?? pythons.at(0))?.executable;
  if (uv) return { uv, python, range };
  if (python) return { python, range };
  throw installFailure({
    goal: GOAL,
    remedy: "Install Python (https://www.python.org/downloads/) or uv (https://docs.astral.sh/uv/), " +
      `or name an interpreter with ${pythonSetting(env)}.`,
  }, `PATH has neither uv nor a Python ${wanted ? range : "3.10 or newer"}.`);
}

/** The commands that make a `.venv` beside the notebook, which is then chosen before any other. */
function remedyFor({ uv, python }: Makings, workFolder: string): string {
  const venv = join(workFolder, ".venv");
  const venvPython = join(venv, WINDOWS ? "Scripts/python.exe" : "bin/python");
  const commands = uv
    ? [[uv, "venv", "--python", python ?? ANY_RECENT_PYTHON, venv], [uv, "pip", "install", "--python", venvPython]]
    : [[python!, "-m", "venv", venv], [venvPython, "-m", "pip", "install"]];
  return "Mend that and run again, or make an environment yourself, which notebench will then use:\n" +
    `  ${shellCommand(commands[0])}\n  ${shellCommand([...commands[1], ...PACKAGES])}`;
}

export async function makeEnvironment(install: Install, makings: Makings, packages: string[]): Promise<void> {
  const [{ folder }, { uv, python, range }] = [install, makings];
  if (uv) {
    await runStep(install, [uv, "venv", "--no-project", "--python", python ?? range, folder]);
    await installWithUv(install, uv, interpreterIn(folder)!, [...packages, "pip"]);
  } else {
    await runStep(install, [python!, "-m", "venv", folder]);
    await installWithPip(install, [interpreterIn(folder)!, "-m", "pip"], packages);
  }
}

/** Gives the managed environment's interpreter. */
export async function ensureManagedEnvironment(env: Env, workFolder: string, onProgress: OnProgress): Promise<string> {
  const prefix = await buildOnce(managedShelf(), onProgress, async (folder) => {
    const makings = await findMakings(env, workFolder);
    const { uv } = makings;
    const install = { goal: GOAL, remedy: remedyFor(makings, workFolder), folder, env, onProgress };
    onProgress(`Making a Python environment with IPython, matplotlib and pandas, once, using ${uv ? "uv" : "pip"}`);
    await makeEnvironment(install, makings, PACKAGES);
  });
  return interpreterIn(prefix)!;
}
