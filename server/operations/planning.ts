/** Tells what a call would do, and holds a call to the plan that a person approved. */
import type { Call } from "../clients/call.ts";
import type { CallPlan, PlannedCode } from "../common/call_plan.ts";
import { NAMED_PATH } from "../common/named_path.ts";
import { hasCodeToRun } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { planChanged, requireApproved } from "../live/runs/approval.ts";
import { PATH_ARGUMENTS } from "./addressing.ts";
import { effectOf, type Operation } from "./operation.ts";

type Input = Record<string, unknown>;

/** The code that a run of these cells would send to a kernel. */
export function plannedCode(snapshot: Notebook, ids: readonly string[], { honourSkipTag = false } = {}): PlannedCode[] {
  return ids.flatMap((id) => {
    const cell = snapshot.require(id);
    return hasCodeToRun(cell, { honourSkipTag }) ? { id, index: snapshot.indexOf(id), source: cell.source } : [];
  });
}

export async function planOf(operation: Operation, input: Input, call: Call): Promise<CallPlan> {
  const effect = effectOf(operation, input);
  const paths = PATH_ARGUMENTS.map((name) => input[name]).filter((path) => typeof path === "string");
  const isPlanned = effect !== "reads" && effect !== "looks" && effect !== "stops" && effect !== "writes";
  return {
    effect,
    path: call.addressed && call.client.show(call.addressed.notebook.path),
    remotePaths: paths.filter((path) => NAMED_PATH.test(path)),
    ...isPlanned && await operation.plan?.(input, call),
  };
}

/** A run checks each cell again when its turn comes. This keeps a call that is out of date from doing any of its work. */
export async function holdToApproval(operation: Operation, input: Input, call: Call): Promise<void> {
  const [approved, now] = [call.approved!, await planOf(operation, input, call)];
  const essence = ({ effect, path, restarts, kernel, variable, answer, server }: CallPlan): string =>
    JSON.stringify([effect, path, restarts, kernel, variable, answer?.prompt, answer?.text, server]);
  if (essence(approved) !== essence(now)) throw planChanged();
  if (!now.isUnderWay) requireApproved(approved, now.code ?? []);
}
