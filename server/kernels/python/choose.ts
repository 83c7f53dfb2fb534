/** The order in which a notebook's Python is chosen. Nothing here runs a program. */
import { basename } from "node:path";
import { Failure } from "../../failure.ts";
import { isRecord } from "../../notebook/format.ts";
import { managedInterpreter } from "./built.ts";
import {
  activeEnvironments,
  findKernelChoices,
  installedKernelspecs,
  namedInterpreter,
  projectEnvironments,
  workFolderOf,
} from "./environments.ts";
import { canRunUnaided, type Interpreter, lookAt } from "./interpreter.ts";
import { isPythonLanguage, type Kernelspec, kernelspecProgram, startsPythonDirectly } from "./kernelspecs.ts";
import { interpreterIn } from "./layout.ts";
import { normalizeEnv } from "./platform.ts";
import { rememberedKernel } from "./remembered.ts";
import type { PythonRequest } from "./request.ts";
import { pythonsOnPath } from "./search_path.ts";

/** As a tool's `kernel`, this sets a remembered choice aside. */
export const DEFAULT_KERNEL = "default";

export interface Choice {
  /** Undefined for the managed environment, until it has been made. */
  readonly interpreter?: Interpreter;
  /** Completes "It was chosen because ...". */
  readonly reason: string;
  readonly kernelspec?: Kernelspec;
  /** Set for a Python on PATH whose files do not tell if it has IPython. It counts only if a probe finds one. */
  readonly unconfirmed?: boolean;
}

/** Kernels that notebooks are known to name without stating a language. */
const OTHER_LANGUAGE_KERNEL = /^(ir|bash|deno|octave|matlab|gophernotes|(julia|xcpp|sagemath|\.net-)[\w.-]*)$/;

function choiceOf(executable: string, request: PythonRequest, reason: string, kernelspec?: Kernelspec): Choice {
  const env = { ...request.env, ...kernelspec?.env };
  return { interpreter: lookAt(executable, env, workFolderOf(request)), reason, kernelspec };
}

function otherLanguage(subject: string): Failure {
  return new Failure(
    "kernel_unavailable",
    `Cannot run ${subject}: notebench runs only Python, and never gives it code in another language. ` +
      "The notebook can still be read and edited; run it in Jupyter.",
  );
}

/** Undefined when the kernelspec has outlived its interpreter. */
function kernelspecChoice(spec: Kernelspec, request: PythonRequest, reason: string): Choice | undefined {
  if (!isPythonLanguage(spec.language)) throw otherLanguage(`the kernel "${spec.name}", which is for ${spec.language}`);
  if (!startsPythonDirectly(spec)) {
    throw new Failure(
      "kernel_unavailable",
      `Cannot run the kernel "${spec.name}": it starts "${spec.argv[0]}" and not a Python interpreter. ` +
        "Pass the path of its interpreter as `kernel`.",
    );
  }
  const executable = kernelspecProgram(spec, request.env, workFolderOf(request));
  return executable ? choiceOf(executable, request, reason, spec) : undefined;
}

/** The kernelspec that the notebook names, unless that is the generic one. Fails for another language's notebook. */
function ownKernelspec(request: PythonRequest): Kernelspec | undefined {
  const { kernelspec, language_info } = request.metadata;
  const { name, language } = isRecord(kernelspec) ? kernelspec : {};
  const notebook = `"${basename(request.notebookPath)}"`;
  const stated = [language, isRecord(language_info) && language_info.name]
    .filter((value): value is string => typeof value === "string" && value !== "");
  const foreign = [request.language, ...stated].find((value) => !isPythonLanguage(value));
  if (foreign) throw otherLanguage(`${notebook}, which is written in ${foreign}`);

  const wanted = typeof name === "string" ? name.toLowerCase() : "";
  if (wanted === "" || wanted === "python3") return undefined;
  const spec = installedKernelspecs(request).find(({ name }) => name === wanted);
  const isForeign = spec ? !isPythonLanguage(spec.language) : stated.length === 0 && OTHER_LANGUAGE_KERNEL.test(wanted);
  if (isForeign) throw otherLanguage(`${notebook}, which asks for the kernel "${wanted}"`);
  return spec;
}

/** Reads a tool's `kernel`, or fails with a list of what there is. */
export function namedChoice(kernel: string, request: PythonRequest, reason: string): Choice {
  const spec = installedKernelspecs(request).find(({ name }) => name === kernel.toLowerCase());
  const executable = spec ? undefined : namedInterpreter(kernel, request);
  const choice = spec ? kernelspecChoice(spec, request, reason) : executable && choiceOf(executable, request, reason);
  if (choice) return choice;
  const problem = spec
    ? `its interpreter "${spec.argv[0]}" is gone`
    : "there is no such kernelspec, interpreter or environment";
  const names = findKernelChoices(request)
    .filter(({ name, language }) => name !== spec?.name && isPythonLanguage(language))
    .map(({ name }) => `"${name}", `).slice(0, 30).join("");
  throw new Failure(
    "kernel_unavailable",
    `Cannot use the kernel "${kernel}", though ${reason}: ${problem}. ` +
      `Pass one of these as \`kernel\`: ${names}"${DEFAULT_KERNEL}" (notebench chooses).`,
  );
}

function givenPython(python: string, request: PythonRequest): Choice {
  const executable = namedInterpreter(python, request);
  if (executable) return choiceOf(executable, request, "--python names it");
  throw new Failure(
    "kernel_unavailable",
    `Cannot use the Python "${python}": there is no such program. Correct --python or NOTEBENCH_PYTHON, or leave it out.`,
  );
}

function environmentChoice(prefixes: string[], request: PythonRequest, reason: string): Choice | undefined {
  const executable = prefixes.map(interpreterIn).find(Boolean);
  return executable ? choiceOf(executable, request, reason) : undefined;
}

function definiteChoice(request: PythonRequest): Choice | undefined {
  const spec = ownKernelspec(request);
  const kernel = request.kernel || rememberedKernel(request.notebookPath);
  if (kernel && kernel !== DEFAULT_KERNEL) return namedChoice(kernel, request, "it was asked for on this notebook");
  if (request.python) return givenPython(request.python, request);
  return (spec && kernelspecChoice(spec, request, `the notebook names the kernel "${spec.name}"`)) ??
    environmentChoice(projectEnvironments(request), request, "it is the project's nearest environment") ??
    environmentChoice(activeEnvironments(request.env), request, "it is the active environment");
}

/** The choice is the first of these that is not `unconfirmed`, or that a probe confirms. There is always one. */
export function* candidates(given: PythonRequest): Generator<Choice> {
  const request = { ...given, env: normalizeEnv(given.env) };
  const definite = definiteChoice(request);
  if (definite) return yield definite;
  for (const executable of pythonsOnPath(request.env, workFolderOf(request))) {
    const choice = choiceOf(executable, request, "it is the first Python on PATH that has IPython");
    if (canRunUnaided(choice.interpreter!)) return yield choice;
    if (!choice.interpreter!.layout) yield { ...choice, unconfirmed: true };
  }
  const reason = "there is no project or active environment, and no Python on PATH has IPython";
  const managed = managedInterpreter();
  yield managed ? choiceOf(managed, request, reason) : { reason };
}
