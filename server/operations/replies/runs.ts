/** Tells a model how runs went, with the outputs it has not seen yet. */
import type { Card } from "../../common/card.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { Output } from "../../common/notebook/format.ts";
import { clipWithNote, fairShare, fitEnds } from "../../common/outputs/budget.ts";
import { joinLines } from "../../common/outputs/clip.ts";
import { withoutLibraryNoise } from "../../common/outputs/library_noise.ts";
import { installHint } from "../../common/outputs/missing_module.ts";
import { outputTexts } from "../../common/outputs/texts.ts";
import { countOf } from "../../common/quantities.ts";
import type { Rewound } from "../../common/rewound.ts";
import { cellLabel } from "./cell_text.ts";
import { type Reply, suggestCall } from "./reply.ts";
import { describeResumed, describeRewound } from "./rewound.ts";
import { listNames, presentStaleNews, type StaleCell } from "./staleness.ts";

export interface StepReport {
  /** Absent for scratch code. */
  readonly cellId?: string;
  /** Absent also for a cell that has been deleted since. */
  readonly at?: { readonly index: number; readonly cell: Cell };
  /** The code that ran, where `at` does not have it. */
  readonly source?: string;
  readonly state: string;
  readonly detail?: string;
  readonly executionCount: number | null;
  readonly seconds?: number;
  readonly outputs: readonly Output[];
  /** Earlier outputs of this step were in an earlier reply, with about this many characters of text. */
  readonly continued: boolean;
  readonly earlier: number;
}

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
  /** News of the kernel. */
  readonly kernel?: string;
  /** What came back from the last kernel, told once to each client. */
  readonly resumed?: Rewound;
  readonly rewound?: readonly Rewound[];
  /** What a stale run took from checkpoints. */
  readonly restored?: readonly string[];
  /** The program whose own code keeps the shared kernel busy. */
  readonly heldBy?: string;
  /** An editor holds the outputs, and has not saved them. */
  readonly isUnsaved?: boolean;
  readonly unapproved?: Card["unapproved"];
  /** Cells that have become stale. */
  readonly stale?: readonly StaleCell[];
}

/** With more steps than this, those that simply worked and showed nothing are counted instead of listed. */
const MANY_STEPS = 20;
const LEAST_SHARE = 300;
const NOTE_LENGTH = 160;

const isPending = ({ state }: StepReport): boolean => state === "queued" || state === "not run";

function nameOf({ cellId, at }: StepReport): string {
  return cellId === undefined ? "the scratch code" : `cell ${at ? `[${at.index}] ` : ""}id=${cellId}`;
}

function headline(report: RunReport): string {
  const { path, state, steps, stoppedAt, interrupted, progress, prompt, failures, isUnsaved, heldBy } = report;
  const wait = suggestCall("wait_for_run", { path });
  const ran = steps.filter(({ cellId, seconds }) => cellId !== undefined && seconds !== undefined).length;
  const lost = steps.filter(({ cellId, at, seconds }) => cellId && seconds !== undefined && at?.cell.type !== "code");
  const saved = lost.length > 0
    ? ` The outputs of ${namesOf(lost)} are only here, since the notebook no longer has such a code cell.`
    : ran > 0 && failures.length === 0 && !isUnsaved
    ? " Outputs are saved."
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
    return hasBegun && !report.rewound ? `Interrupted. Variables are kept.${saved}` : "Interrupted.";
  }
  if (stoppedAt?.state === "ok") {
    const variables = stoppedAt.detail ? "gone with the kernel" : "kept";
    return `Ended: ${nameOf(stoppedAt)} exited with status 0. Variables are ${variables}.${saved}`;
  }
  if (stoppedAt) {
    return `Stopped: ${nameOf(stoppedAt)} failed with ${joinLines(stoppedAt.detail ?? "an error", 300)}.${saved}`;
  }
  if (failures.length > 0) return "";
  const errors = steps.filter(({ state }) => state === "error").length;
  if (report.rewound?.length) return "";
  if (steps.length === 0) return "Nothing is running, and there is no new output.";
  if (steps.every(({ cellId }) => cellId === undefined)) return "";
  return `Ran ${countOf(ran, "cell")}${errors > 0 ? `, of which ${errors} failed` : ""}.${saved}`;
}

function headingOf(step: StepReport): string {
  const { cellId, at, state, detail, executionCount, seconds, outputs, continued } = step;
  const label = cellId === undefined ? "scratch" : at ? cellLabel(at.index, at.cell) : `id=${cellId} (deleted since)`;
  const count = executionCount === null || cellId === undefined ? "" : ` count=${executionCount}`;
  const isExplained = outputs.some(({ output_type }) => output_type === "error");
  const notes = [
    detail && !isExplained ? `${state}: ${joinLines(detail, 200)}` : state,
    seconds !== undefined && seconds >= 0.5 && `${seconds.toFixed(1)} s`,
    at && step.source !== undefined && "from its code before an edit",
    continued
      ? outputs.length > 0 ? "output continued" : "no new output"
      : state === "ok" && outputs.length === 0 && "no output",
  ];
  return `${label}${count} (${notes.filter(Boolean).join(", ")})`;
}

export function variableNews({ path, resumed, rewound = [], restored = [] }: RunReport): string[] {
  return [
    ...resumed ? [describeResumed(resumed)] : [],
    ...rewound.map((one) => describeRewound(path, one)),
    ...restored.length > 0 ? [`Restored from a checkpoint, not computed again: ${listNames(restored)}.`] : [],
  ];
}

export async function presentRun(reply: Reply, report: RunReport): Promise<void> {
  const { path, steps, failures, kernel } = report;
  reply.card?.addRun(report);
  for (const failure of failures.toReversed()) reply.fail(failure);
  const hints = new Set(steps.map(({ outputs }) => installHint(outputs)));
  for (const line of [headline(report), ...[...hints].filter(Boolean).slice(0, 5), kernel, ...variableNews(report)]) {
    if (line) reply.add(line);
  }
  presentStaleNews(reply, path, report.stale);

  const started = steps.filter((step) => !isPending(step));
  const isQuiet = ({ state, outputs }: StepReport): boolean => state === "ok" && outputs.length === 0;
  const listed = started.length > MANY_STEPS ? started.filter((step) => !isQuiet(step)) : started;
  const blocks: { step: StepReport; heading: string; text: string }[] = [];
  for (const step of listed) {
    const texts = await outputTexts(step.outputs);
    for (const { figure } of texts) if (figure) reply.addFigure(figure, step.cellId ?? "scratch");
    blocks.push({ step, heading: headingOf(step), text: withoutLibraryNoise(texts).slice(0, -1) });
  }

  const overhead = ({ heading, text }: (typeof blocks)[number]): number =>
    heading.length + 2 + (text.length > LEAST_SHARE ? NOTE_LENGTH : 0);
  const room = Math.max(reply.room - 500, 4_000);
  const { head, tail } = fitEnds(
    blocks.map((block) => overhead(block) + Math.min(block.text.length, LEAST_SHARE)),
    room,
  );
  const omitted = blocks.splice(head, blocks.length - head - tail).map(({ step }) => step);
  const share = fairShare(
    blocks.map(({ text }) => text.length),
    blocks.reduce((left, block) => left - overhead(block), room),
  );

  blocks.forEach(({ step: { at, earlier }, heading, text }, position) => {
    if (position === head && omitted.length > 0) reply.add(omissionNote(path, omitted));
    const howToGet = (shown: number): string => {
      if (!at) return "to see them, show a smaller part";
      // read_notebook gives library frames and warnings whole, so it may begin a little before the cut.
      const offset = at.cell.source.length + earlier + shown;
      return `${suggestCall("read_notebook", { path, cellIds: [at.cell.id], offset })} gives them`;
    };
    reply.add(text ? `${heading}\n${clipWithNote(text, share, howToGet)}` : heading);
  });
  if (listed.length < started.length) {
    reply.add(`${countOf(started.length - listed.length, "cell")} ran with no output.`);
  }
  for (const [state, group] of Map.groupBy(steps.filter(isPending), ({ state }) => state)) {
    reply.add(`${state === "queued" ? "Queued" : "Not run"}: ${namesOf(group)}.`);
  }
}

function namesOf(steps: readonly StepReport[]): string {
  const names = steps.slice(0, 10).map(nameOf).join(", ");
  return steps.length > 10 ? `${names} and ${steps.length - 10} more` : names;
}

function omissionNote(path: string, steps: readonly StepReport[]): string {
  const indexes = steps.flatMap(({ at }) => at?.index ?? []).sort((a, b) => a - b);
  const failed = steps.filter(({ state }) => state === "error");
  return `[… ${countOf(steps.length, "cell")} omitted${
    failed.length > 0 ? `, with errors in ${namesOf(failed)}` : ""
  }; ` +
    `${suggestCall("read_notebook", { path, from: indexes[0], to: indexes.at(-1) })} gives them …]`;
}
