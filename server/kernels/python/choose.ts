/** The order in which a notebook's kernel is chosen. Nothing here runs a program. */
import { Failure } from "../../common/failure.ts";
import { isPythonLanguage, kernelspecFor, namesNoKernel, requireFit } from "../language.ts";
import { declaredInterpreter, managedInterpreter } from "./built.ts";
import {
  activeEnvironments,
  findKernelChoices,
  installedKernelspecs,
  namedInterpreter,
  projectEnvironments,
  workFolderOf,
} from "./environments.ts";
import { canRunUnaided, hasIPykernel, type Interpreter, lookAt } from "./interpreter.ts";
import { isPlainPython, type Kernelspec, kernelspecProgram } from "./kernelspecs.ts";
import { interpreterIn } from "./layout.ts";
import { normalizeEnv } from "./platform.ts";
import { rememberedKernel } from "./remembered.ts";
import { type Env, type PythonRequest, pythonSetting } from "./request.ts";
import { pathFolders, pythonsIn } from "./search_path.ts";
import { usualFolders } from "./usual_places.ts";

/** As a tool's `kernel`, this sets a remembered choice aside. */
export const DEFAULT_KERNEL = "default";

export interface Choice {
  /** The sidecar's. Undefined for an environment that is yet to be made, and where there is a `program`. */
  readonly interpreter?: Interpreter;
  /** Completes "It was chosen because ...". */
  readonly reason: string;
  readonly kernelspec?: Kernelspec;
  /** What the environment is to be made from, unless it is the managed one. */
  readonly scriptBlock?: string;
  /** Set where the kernelspec runs as it is written, through the bridge. */
  readonly program?: string;
  /** Set for a Python on PATH whose files do not tell if it has IPython. It counts only if a probe finds one. */
  readonly unconfirmed?: boolean;
}

function choiceOf(executable: string, request: PythonRequest, reason: string, kernelspec?: Kernelspec): Choice {
  const env = { ...request.env, ...kernelspec?.env };
  return { interpreter: lookAt(executable, env, workFolderOf(request)), reason, kernelspec };
}

/**
 * Undefined when the kernelspec has outlived its program. The sidecar stands in for a plain ipykernel, unless that was
 * picked by name and is there to run.
 */
function kernelspecChoice(
  spec: Kernelspec,
  request: PythonRequest,
  reason: string,
  isPicked = false,
): Choice | undefined {
  const program = kernelspecProgram(spec, request.env, workFolderOf(request));
  if (!program) return undefined;
  const asWritten = { reason, kernelspec: spec, program };
  if (!isPlainPython(spec)) return asWritten;
  const choice = choiceOf(program, request, reason, spec);
  const canRun = spec.argv.includes("{connection_file}") &&
    (!choice.interpreter!.layout || hasIPykernel(choice.interpreter!));
  return isPicked && canRun ? asWritten : choice;
}

/** Reads a tool's `kernel`, or fails with a list of what there is. */
export function namedChoice(kernel: string, request: PythonRequest, reason: string): Choice {
  const specs = installedKernelspecs(request);
  const spec = specs.find(({ name }) => name === kernel.toLowerCase());
  const executable = spec ? undefined : namedInterpreter(kernel, request);
  if (spec || executable) requireFit(request, specs, kernel, spec?.language ?? "python");
  const choice = spec
    ? kernelspecChoice(spec, request, reason, true)
    : executable && choiceOf(executable, request, reason);
  if (choice) return choice;
  const problem = spec
    ? `its program "${spec.argv[0]}" is gone`
    : "there is no such kernelspec, interpreter or environment";
  const names = findKernelChoices(request).filter(({ name }) => name !== spec?.name)
    .map(({ name }) => `"${name}", `).slice(0, 30).join("");
  throw new Failure(
    "kernel_unavailable",
    `Cannot use the kernel "${kernel}", though ${reason}: ${problem}. ` +
      `Pass one of these as \`kernel\`: ${names}"${DEFAULT_KERNEL}" (notebench chooses).`,
    {
      forPerson: {
        en: `The kernel “${kernel}” was not found. Choose another.`,
        zh: `找不到内核“${kernel}”，请选择其他内核。`,
      },
    },
  );
}

/** The kernelspec that the notebook calls for, unless it is Python's and names no kernel but the generic one. */
function ownChoice(request: PythonRequest): Choice | undefined {
  const spec = kernelspecFor(request, installedKernelspecs(request), "on this machine");
  if (!spec) return undefined;
  const reason = `the notebook calls for the kernel "${spec.name}"`;
  // Only a Python that has lost its interpreter can be passed over.
  return isPythonLanguage(spec.language)
    ? kernelspecChoice(spec, request, reason)
    : namedChoice(spec.name, request, reason);
}

function givenPython(python: string, request: PythonRequest): Choice {
  const [executable, setting] = [namedInterpreter(python, request), pythonSetting(request.env)];
  if (executable) return choiceOf(executable, request, `${setting} names it`);
  throw new Failure(
    "kernel_unavailable",
    `Cannot use the Python "${python}": there is no such program. Correct ${setting}, or leave it out.`,
    {
      forPerson: {
        en: `There is no Python at “${python}”. Correct ${setting}, or choose a kernel.`,
        zh: `“${python}”处没有 Python。请修改 ${setting}，或选择一个内核。`,
      },
    },
  );
}

function environmentChoice(prefixes: string[], request: PythonRequest, reason: string): Choice | undefined {
  const executable = prefixes.map(interpreterIn).find(Boolean);
  return executable ? choiceOf(executable, request, reason) : undefined;
}

/** conda activates its base in every shell, which is nobody's choice for a project. */
export function isCondaBase(prefix: string, env: Env): boolean {
  return prefix === env.CONDA_PREFIX && env.CONDA_DEFAULT_ENV === "base";
}

function declaredChoice(request: PythonRequest): Choice | undefined {
  const { scriptBlock, notebookPath, env } = request;
  const isActive = activeEnvironments(env).some((prefix) => !isCondaBase(prefix, env));
  if (scriptBlock === undefined || isActive) return undefined;
  const [executable, reason] = [
    declaredInterpreter(notebookPath, scriptBlock),
    "the notebook declares its dependencies",
  ];
  return executable ? choiceOf(executable, request, reason) : { reason, scriptBlock };
}

/** What `notebench config` saw in the user's shell, for a client that is started without it. */
function defaultChoice(request: PythonRequest): Choice | undefined {
  const given = request.env.NOTEBENCH_DEFAULT_PYTHON;
  const executable = given && namedInterpreter(given, request);
  return executable ? choiceOf(executable, request, "NOTEBENCH_DEFAULT_PYTHON names it") : undefined;
}

function definiteChoice(request: PythonRequest): Choice | undefined {
  const kernel = request.kernel || rememberedKernel(request.notebookPath);
  if (kernel && kernel !== DEFAULT_KERNEL) return namedChoice(kernel, request, "it was asked for on this notebook");
  // Most notebooks name none, and are spared the search.
  const own = namesNoKernel(request) ? undefined : ownChoice(request);
  if (own && !isPythonLanguage(own.kernelspec!.language)) return own;
  if (request.python) return givenPython(request.python, request);
  return own ?? environmentChoice(projectEnvironments(request), request, "it is the project's nearest environment") ??
    declaredChoice(request) ??
    environmentChoice(activeEnvironments(request.env), request, "it is the active environment") ??
    defaultChoice(request);
}

function* withIPython(folders: string[], request: PythonRequest, reason: string): Generator<Choice> {
  for (const executable of pythonsIn(folders, request.env, workFolderOf(request))) {
    const choice = choiceOf(executable, request, reason);
    if (canRunUnaided(choice.interpreter!)) yield choice;
    else if (!choice.interpreter!.layout) yield { ...choice, unconfirmed: true };
  }
}

/** The choice is the first of these that is not `unconfirmed`, or that a probe confirms. There is always one. */
export function* candidates(given: PythonRequest): Generator<Choice> {
  const request = { ...given, env: normalizeEnv(given.env) };
  const definite = definiteChoice(request);
  if (definite) return yield definite;
  yield* withIPython(pathFolders(request.env), request, "it is the first Python on PATH that has IPython");
  const reason = "there is no project or active environment, and no Python on PATH has IPython";
  // Once it has been made, it has the packages that the user's notebooks have installed.
  const managed = managedInterpreter();
  if (managed) return yield choiceOf(managed, request, reason);
  yield* withIPython(usualFolders(request.env), request, "it is installed and has IPython, unlike any Python on PATH");
  yield { reason };
}
