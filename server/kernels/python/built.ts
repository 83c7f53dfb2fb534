/** The folders that notebench installs packages into, and whether they are ready. */
import { join } from "node:path";
import { digest } from "../../common/notebook/digest.ts";
import { isFile, readText } from "../../files/lenient.ts";
import { dataPath } from "../../system/home.ts";
import { hasPip, type Interpreter, ipythonVersion } from "./interpreter.ts";
import { bundledPip, interpreterIn } from "./layout.ts";

/** Holds one subfolder for each attempt to build the thing, and a file that names the attempt that finished. */
export interface Shelf {
  readonly folder: string;
  readonly pointer: string;
  /** Tells a finished build from one that has since been damaged or has lost its Python. */
  readonly isSound: (build: string) => boolean;
}

function shelf(name: string, isSound: Shelf["isSound"]): Shelf {
  const folder = dataPath("python", name);
  return { folder, pointer: join(folder, "current"), isSound };
}

export function finishedBuild({ folder, pointer, isSound }: Shelf): string | undefined {
  const name = readText(pointer);
  return name && isSound(join(folder, name)) ? join(folder, name) : undefined;
}

export function managedShelf(): Shelf {
  return shelf("managed", (build) => interpreterIn(build) !== undefined);
}

export function managedInterpreter(): string | undefined {
  const build = finishedBuild(managedShelf());
  return build && interpreterIn(build);
}

/** No two notebooks share one, so that one's `%pip install` cannot hide what another has not declared. */
export function declaredShelf(notebookPath: string, block: string): Shelf {
  return shelf(join("declared", digest(JSON.stringify([notebookPath, block]), 20)), managedShelf().isSound);
}

export function declaredInterpreter(notebookPath: string, block: string): string | undefined {
  const build = finishedBuild(declaredShelf(notebookPath, block));
  return build && interpreterIn(build);
}

/** IPython, what it depends on, and pip. */
export function ipythonShelf(tag: string): Shelf {
  return shelf(`ipython-${tag}`, (build) => isFile(join(build, "IPython", "__init__.py")));
}

/** What the bridge to installed kernelspecs runs on. */
export function jupyterClientShelf(tag: string): Shelf {
  return shelf(`jupyter-client-${tag}`, (build) => isFile(join(build, "jupyter_client", "__init__.py")));
}

/** pip alone, which is the same on every platform, for an interpreter that comes without even its wheel. */
export function pipShelf(version: string): Shelf {
  return shelf(`pip-${version.split(".", 2).join(".")}`, (build) => isFile(join(build, "pip", "__init__.py")));
}

/** The supplement that the interpreter needs, if any. Undefined when something has to be installed or asked first. */
export function readySupplement(interpreter: Interpreter): { supplement?: string } | undefined {
  const { layout, probe } = interpreter;
  if (!layout) return undefined;
  const hasIPython = ipythonVersion(interpreter) !== undefined;
  if (hasIPython && hasPip(interpreter)) return {};
  // Python imports from a wheel as it does from a folder, so pip alone usually takes no install.
  const supplement = hasIPython
    ? bundledPip(layout) ?? finishedBuild(pipShelf(layout.version))
    : probe && finishedBuild(ipythonShelf(probe.tag));
  return supplement ? { supplement } : undefined;
}
