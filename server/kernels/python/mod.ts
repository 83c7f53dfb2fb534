// deno-lint-ignore-file require-await -- these read files synchronously for speed, but must reject and never throw
import { attempt } from "../../files/lenient.ts";
import { readySupplement } from "./built.ts";
import { candidates, DEFAULT_KERNEL, namedChoice } from "./choose.ts";
import { findKernelChoices, type KernelChoice } from "./environments.ts";
import { isKnown } from "./known.ts";
import { normalizeEnv } from "./platform.ts";
import { rememberedKernel, setRememberedKernel } from "./remembered.ts";
import type { PythonRequest, SearchRequest } from "./request.ts";
import { requireRecent } from "./requirements.ts";

export { launchPython } from "./launch.ts";
export { DEFAULT_KERNEL, type KernelChoice, type PythonRequest };

/**
 * Whether `launchPython` would go straight to an interpreter that this user has run through notebench before, with
 * nothing to install. Runs nothing, and is false where launching would fail.
 */
export async function knownPython(request: PythonRequest): Promise<boolean> {
  const [choice] = attempt(() => [candidates(request).next().value]) ?? [];
  if (!choice?.interpreter || choice.unconfirmed) return false;
  return isKnown(choice.interpreter, choice.kernelspec) && readySupplement(choice.interpreter) !== undefined;
}

/** Checks `request.kernel` without running it, and keeps it for the notebook. "default" forgets the choice. */
export async function rememberKernel(request: PythonRequest): Promise<void> {
  const { kernel, notebookPath } = request;
  if (!kernel) return;
  if (kernel === DEFAULT_KERNEL) return setRememberedKernel(notebookPath, undefined);
  const env = normalizeEnv(request.env);
  const { interpreter, kernelspec } = namedChoice(kernel, { ...request, env }, "it was asked for");
  if (interpreter) requireRecent(interpreter);
  setRememberedKernel(notebookPath, kernelspec?.name ?? interpreter!.executable);
}

export async function moveRememberedKernel(from: string, to: string): Promise<void> {
  if (from === to) return;
  setRememberedKernel(to, rememberedKernel(from));
  setRememberedKernel(from, undefined);
}

/** The environments and kernelspecs that can be found. Runs nothing. */
export async function listKernels(request: SearchRequest): Promise<KernelChoice[]> {
  return findKernelChoices(request);
}
