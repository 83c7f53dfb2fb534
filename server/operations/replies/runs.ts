/** Tells a model how runs went, with the outputs it has not seen yet. */
import type { Card } from "../../common/card.ts";
import { joinLines } from "../../common/outputs/clip.ts";
import { installHint } from "../../common/outputs/missing_module.ts";
import { cellFramesIn } from "../../common/outputs/traceback.ts";
import { countOf } from "../../common/quantities.ts";
import type { Rewound } from "../../common/rewound.ts";
import type { FailedFrame } from "../../live/variable_types.ts";
import { describeFailedFrame } from "./failed_frame.ts";
import { type Reply, suggestCall } from "./reply.ts";
import { describeResumed, describeRewound } from "./rewound.ts";
import { listNames, presentStaleNews, type StaleCell } from "./staleness.ts";
import { nameOf, namesOf, presentSteps, type StepContext, type StepReport } from "./steps.ts";

export interface RunReport {
  readonly path: string;
  readonly state: "finished" | "running" | "starting" | "queued" | "waiting for input";
  readonly steps: readonly StepReport[];
  readonly stoppedAt?: StepReport;
  readonly interrupted: boolean;
  /** The code that is running has been interrupted, and goes on. */
  readonly ignoresInterrupt?: boolean;
  /** What is being done to get a kernel. */
  readonly progress?: string;
  readonly prompt?: string;
  /** Each starts with its code. */
  readonly failures: readonly string[];
  /** The values in the first steps that raised. */
  readonly failedFrames?: readonly (FailedFrame & { readonly cellId?: string })[];
  /** News of the kernel. */
  readonly kernel?: string;
  /** What came back from the last kernel, told once to each client. */
  readonly resumed?: Rewound;
  readonly rewound?: readonly Rewound[];
  /** What a stale run took from checkpoints. */
  readonly restored?: readonly string[];
  /** The program whose own code keeps the shared kernel busy. */
  readonly heldBy?: string;
  readonly unapproved?: Card["unapproved"];
  /** Cells that have become stale. */
  readonly stale?: readonly StaleCell[];
}

const MOST_CALLEES = 5;

const isPending = ({ state }: StepReport): boolean => state === "queued" || state === "not run";

/** Whether each step is a cell of the edit, whose own line says that it ran. */
function isAllEdited({ steps }: RunReport, { changes = [] }: StepContext): boolean {
  const edited = new Set<string | undefined>(changes.map(({ id }) => id));
  return steps.every(({ cellId, state }) => state === "ok" && edited.has(cellId));
}

function headline(report: RunReport, context: StepContext): string {
  const { path, state, steps, stoppedAt, interrupted, progress, prompt, failures, heldBy } = report;
  const wait = suggestCall("wait_for_run", { path });
  const ran = steps.filter(({ cellId, seconds }) => cellId !== undefined && seconds !== undefined).length;
  const lost = steps.filter(({ cellId, at, seconds }) => cellId && seconds !== undefined && at?.cell.type !== "code");
  const unsaved = lost.length > 0
    ? ` The outputs of ${namesOf(lost)} are only here, since the notebook no longer has such a code cell.`
    : "";
  switch (state) {
    case "waiting for input":
      return `Waiting for input, at the prompt ${JSON.stringify(prompt)}. Answer with ` +
        `${suggestCall("wait_for_run", { path, input: "…" })}, or call interrupt_kernel.`;
    case "queued":
      return `Still running: this is queued behind an earlier run. Call ${wait}, or interrupt_kernel.`;
    case "starting":
      return `Still running: the kernel is starting${progress ? ` (${progress})` : ""}. Call ${wait}.`;
    case "running":
      if (heldBy) return `Still running: this waits behind code that ${heldBy} is running. Call ${wait}.`;
      if (report.ignoresInterrupt) {
        return `Still running: the code has ignored the interrupt so far. Call ${wait}. ` +
          "restart_kernel always stops it, but variables are lost.";
      }
      return `Still running. Call ${wait} for more output, or interrupt_kernel. Outputs are saved either way.`;
  }
  if (interrupted && failures.length === 0) {
    const hasBegun = steps.length === 0 || !steps.every(isPending);
    return hasBegun && !report.rewound ? `Interrupted. Variables are kept.${unsaved}` : "Interrupted.";
  }
  if (stoppedAt?.state === "ok") {
    const variables = stoppedAt.detail ? "gone with the kernel" : "kept";
    return `Ended: ${nameOf(stoppedAt)} exited with status 0. Variables are ${variables}.${unsaved}`;
  }
  if (stoppedAt) {
    return `Stopped: ${nameOf(stoppedAt)} failed with ${joinLines(stoppedAt.detail ?? "an error", 300)}.${unsaved}`;
  }
  if (failures.length > 0) return "";
  const errors = steps.filter(({ state }) => state === "error").length;
  if (report.rewound?.length) return "";
  if (steps.length === 0) return "Nothing is running, and there is no new output.";
  if (steps.every(({ cellId }) => cellId === undefined)) return "";
  if (!unsaved && isAllEdited(report, context)) return "";
  return `Ran ${countOf(ran, "cell")}${errors > 0 ? `, of which ${errors} failed` : ""}.${unsaved}`;
}

/** A traceback knows a cell only by its count, and the fault may lie in another cell than the one that failed. */
function describeCallees(steps: readonly StepReport[], { cellOf }: StepContext): string[] {
  const frames = steps.flatMap(({ outputs, executionCount }) =>
    cellFramesIn(outputs).filter(({ count }) => count !== executionCount)
  );
  const named = [...Map.groupBy(frames, ({ count }) => count)].slice(0, MOST_CALLEES).flatMap(([count, [frame]]) => {
    const at = cellOf(frame);
    return at ? `In[${count}] is ${nameOf({ cellId: at.cell.id, at })}.` : [];
  });
  return named.length > 0 ? [named.join(" ")] : [];
}

/** Whether a stale run found nothing to do. */
export function hadNothingToRun({ state, steps, failures }: RunReport): boolean {
  return state === "finished" && steps.length + failures.length === 0;
}

export function presentNothingToRun(reply: Reply, report: RunReport): void {
  for (const line of ["No cell needs to run.", ...variableNews(report)]) reply.add(line);
  presentStaleNews(reply, report.path, report.stale);
}

function variableNews({ path, resumed, rewound = [], restored = [] }: RunReport): string[] {
  return [
    ...resumed ? [describeResumed(resumed)] : [],
    ...rewound.map((one) => describeRewound(path, one)),
    ...restored.length > 0 ? [`Restored from a checkpoint, not computed again: ${listNames(restored)}.`] : [],
  ];
}

export async function presentRun(reply: Reply, report: RunReport, context: StepContext): Promise<void> {
  const { path, steps, failures, kernel } = report;
  await reply.card?.addChanges(context.changes ?? []);
  reply.card?.addRun(report);
  for (const failure of failures.toReversed()) reply.fail(failure);
  const hints = new Set(steps.map(({ outputs }) => installHint(outputs)));
  for (
    const line of [
      headline(report, context),
      ...[...hints].filter(Boolean).slice(0, 5),
      kernel,
      ...variableNews(report),
    ]
  ) {
    if (line) reply.add(line);
  }
  presentStaleNews(reply, path, report.stale);

  const values = await Array.fromAsync(report.failedFrames ?? [], (frame) => {
    const step = steps.find(({ cellId, state }) => cellId === frame.cellId && state === "error")!;
    return describeFailedFrame(frame, step === steps.findLast((one) => !isPending(one)) ? undefined : nameOf(step));
  });
  const unlisted = await presentSteps(reply, path, steps.filter((step) => !isPending(step)), context);
  for (const text of [...describeCallees(steps, context), ...values, ...unlisted]) reply.add(text);
  for (const [state, group] of Map.groupBy(steps.filter(isPending), ({ state }) => state)) {
    reply.add(`${state === "queued" ? "Queued" : "Not run"}: ${namesOf(group)}.`);
  }
}
