/** From a request to a running kernel. Usually only files are read before it starts; the rest loads when needed. */
import { dirname } from "node:path";
import { startedFrom } from "../in_use.ts";
import type { Kernel } from "../kernel.ts";
import { startSidecar } from "../sidecar/launch.ts";
import { activatedEnv } from "./activate.ts";
import { readySupplement } from "./built.ts";
import { candidates, type Choice } from "./choose.ts";
import { type Interpreter, ipythonVersion, lookAt } from "./interpreter.ts";
import { markKnown } from "./known.ts";
import { normalizeEnv } from "./platform.ts";
import type { OnProgress, PythonRequest } from "./request.ts";
import { requireRecent } from "./requirements.ts";

export async function choosePython(request: PythonRequest): Promise<Choice> {
  for (const choice of candidates(request)) {
    if (!choice.unconfirmed) return choice;
    const interpreter = await (await import("./probe.ts")).confirm(choice.interpreter!);
    if (interpreter) return { ...choice, interpreter };
  }
  throw new Error("The candidates for a Python did not end with a definite one");
}

async function makeFor({ scriptBlock }: Choice, request: PythonRequest, onProgress: OnProgress): Promise<Interpreter> {
  const [env, workFolder] = [normalizeEnv(request.env), dirname(request.notebookPath)];
  const executable = scriptBlock === undefined
    ? (await import("./install/managed.ts")).ensureManagedEnvironment(env, workFolder, onProgress)
    : (await import("./install/declared.ts")).ensureDeclaredEnvironment(scriptBlock, request.notebookPath, {
      env,
      workFolder,
      onProgress,
    });
  return lookAt(await executable, env, workFolder);
}

function start(interpreter: Interpreter, { umask, startFolder }: PythonRequest, supplement?: string): Promise<Kernel> {
  const { executable, workFolder } = interpreter;
  return startSidecar({ executable, env: activatedEnv(interpreter), supplement, umask }, startFolder ?? workFolder);
}

async function supplyAndStart(
  interpreter: Interpreter,
  onProgress: OnProgress,
  request: PythonRequest,
): Promise<Kernel> {
  const { supply } = await import("./install/supplement.ts");
  const supplied = await supply(interpreter, onProgress);
  return start(supplied.interpreter, request, supplied.supplement);
}

async function startOn(interpreter: Interpreter, onProgress: OnProgress, request: PythonRequest): Promise<Kernel> {
  requireRecent(interpreter);
  const ready = readySupplement(interpreter);
  if (!ready) return supplyAndStart(interpreter, onProgress, request);
  try {
    return await start(interpreter, request, ready.supplement);
  } catch (failure) {
    // The files may have misled us: the interpreter may not look in the folder where we saw IPython.
    const probed = await (await import("./probe.ts")).probe(interpreter);
    requireRecent(probed);
    if (ipythonVersion(probed) === ipythonVersion(interpreter)) throw failure;
    return supplyAndStart(probed, onProgress, request);
  }
}

/** Chooses the notebook's kernel, supplies what it lacks, and starts it in the notebook's folder. */
export async function launchPython(given: PythonRequest, onProgress: OnProgress): Promise<Kernel> {
  // By this variable Jupyter tells a kernel which notebook it serves.
  const request = { ...given, env: { ...given.env, JPY_SESSION_NAME: given.notebookPath } };
  const choice = await choosePython(request);
  const kernelspec = choice.kernelspec?.name;
  if (choice.program) {
    const { launchBridged } = await import("../bridge/launch.ts");
    return startedFrom(await launchBridged(request, choice.kernelspec!, choice.program, onProgress), { kernelspec });
  }
  const interpreter = choice.interpreter ?? await makeFor(choice, request, onProgress);
  const kernel = await startOn(interpreter, onProgress, request);
  markKnown(interpreter, choice.kernelspec);
  return startedFrom(kernel, { kernelspec, executable: interpreter.executable, fingerprint: interpreter.fingerprint });
}
