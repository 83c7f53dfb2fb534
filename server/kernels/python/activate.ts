/** The environment variables that make `!python` and `!pip` in a cell mean the kernel's own. */
import { delimiter, dirname, join } from "node:path";
import { attempt, isFile, realPath, writeWhole } from "../../files/lenient.ts";
import { dataPath } from "../../system/home.ts";
import { digest } from "../../common/notebook/digest.ts";
import type { Interpreter } from "./interpreter.ts";
import { environmentOf } from "./layout.ts";
import { shellCommand, splitPaths, WINDOWS, without } from "./platform.ts";
import type { Env } from "./request.ts";

function programFolders(executable: string, isVenv: boolean): string[] {
  const folder = dirname(executable);
  if (!WINDOWS || isVenv) return [folder];
  return [folder, join(folder, "Library", "bin"), join(folder, "Scripts")];
}

/**
 * Scripts for the commands that the interpreter's own folder lacks or gives to another Python. Without them, `!pip` in
 * a uv environment would install into whichever Python comes next on PATH.
 */
function missingCommands(interpreter: Interpreter, folders: string[]): Record<string, string[]> {
  const { executable } = interpreter;
  const own = (name: string): string | undefined =>
    folders.map((folder) => join(folder, WINDOWS ? `${name}.exe` : name)).find(isFile);
  const isOwnPython = (name: string): boolean => realPath(own(name) ?? name) === realPath(executable);
  const commands: Record<string, string[]> = {};
  for (const suffix of WINDOWS ? [""] : ["", "3"]) {
    if (!isOwnPython(`python${suffix}`)) commands[`python${suffix}`] = [executable];
    if (!isOwnPython(`python${suffix}`) || !own(`pip${suffix}`)) commands[`pip${suffix}`] = [executable, "-m", "pip"];
  }
  return commands;
}

function commandFolder(commands: Record<string, string[]>): string[] {
  if (Object.keys(commands).length === 0) return [];
  const folder = dataPath("python", "commands", digest(JSON.stringify(commands), 20));
  for (const [name, words] of Object.entries(commands)) {
    const file = join(folder, WINDOWS ? `${name}.cmd` : name);
    const script = WINDOWS ? `@${shellCommand(words)} %*\r\n` : `#!/bin/sh\nexec ${shellCommand(words)} "$@"\n`;
    if (!isFile(file)) attempt(() => writeWhole(file, script, 0o700));
  }
  return [folder];
}

export function activatedEnv(interpreter: Interpreter): Env {
  const environment = environmentOf(interpreter.executable);
  // An inherited VIRTUAL_ENV would send `!uv pip install` to an environment that the kernel does not use.
  const env = without(interpreter.env, "NOTEBENCH_TOKEN", "VIRTUAL_ENV", "VIRTUAL_ENV_PROMPT");
  if (environment) {
    delete env.PYTHONHOME;
    env[environment.kind === "venv" ? "VIRTUAL_ENV" : "CONDA_PREFIX"] = environment.prefix;
  }
  if (environment?.kind === "conda" && interpreter.env.CONDA_PREFIX !== environment.prefix) {
    env.CONDA_DEFAULT_ENV = environment.prefix;
  }
  const folders = programFolders(interpreter.executable, environment?.kind === "venv");
  const commands = commandFolder(missingCommands(interpreter, folders));
  // Nothing in a virtual environment's folder belongs to another Python, so there the scripts need not come first.
  const first = environment?.kind === "venv" ? [...folders, ...commands] : [...commands, ...folders];
  const rest = splitPaths(env.PATH ?? (WINDOWS ? "" : "/usr/local/bin:/usr/bin:/bin"));
  env.PATH = [...new Set([...first, ...rest])].join(delimiter);
  return env;
}
