/** Asks a kernel what the user's code was working with when it raised. Loaded on first use. */
import { within } from "../common/delay.ts";
import { maskVariable } from "../common/secrets/variables.ts";
import type { Kernel } from "../kernels/kernel.ts";
import { PATIENCE_MS, probe } from "./variable_probes.ts";
import type { FailedFrame } from "./variable_types.ts";

/** Another program may have queued a long cell just behind the one that failed. */
const SHARED_PATIENCE_MS = 2_000;

/** For just after code has raised `ename`. It never fails, since the error is worth having without this. */
export async function failedFrame(kernel: Kernel, ename: string): Promise<FailedFrame | undefined> {
  if (kernel.isBusy) return undefined;
  const answer = probe.call<FailedFrame | null>(kernel, "variables_failure.failed_frame", { ename }).catch(() => null);
  const frame = await within(kernel.sharedWith ? SHARED_PATIENCE_MS : PATIENCE_MS, answer);
  return frame ? { ...frame, variables: frame.variables.map((one) => maskVariable(one, true)) } : undefined;
}
