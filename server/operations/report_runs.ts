/** Tells a client what it has not yet seen of runs. */
import { resolve } from "node:path";
import { type Reply, suggestCall } from "./replies/reply.ts";
import type { ShownChange } from "./replies/changes.ts";
import { describeRewound } from "./replies/rewound.ts";
import { presentRun, type RunReport } from "./replies/runs.ts";
import type { Call } from "../clients/call.ts";
import type { Client } from "../clients/client.ts";
import { attempt } from "../files/lenient.ts";
import { saveFigures } from "./replies/images/saved_figures.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { type Run, RunCursor, type Step } from "../live/runs/run.ts";
import type { Output } from "../common/notebook/format.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { CellFrame } from "../common/outputs/traceback.ts";
import type { Rewound } from "../common/rewound.ts";
import { plannedCode } from "./planning.ts";
import type { View } from "../clients/view.ts";
import type { StepReport } from "./replies/steps.ts";

const MOST_FRAMES = 3;

/** Kept beside a report, since the JSON API sends all that is in one. */
const origins = new WeakMap<StepReport, { readonly step: Step; readonly previous?: readonly Output[] }>();

export function reportRuns(
  notebook: LiveNotebook,
  { client }: Call,
  runs: readonly Run[],
  cursors: Map<Run, RunCursor> = client.view(notebook).runs,
): RunReport {
  const { queue, saver, sync } = notebook;
  const view = client.view(notebook);
  const steps: StepReport[] = [];
  const failures = new Set<string>();
  const failedFrames: NonNullable<RunReport["failedFrames"]>[number][] = [];
  let stoppedAt: StepReport | undefined;
  const [rewound, restored]: [Rewound[], string[]] = [[], []];
  let interrupted = false;
  let unapproved: RunReport["unapproved"];
  for (const run of runs) {
    const cursor = cursors.get(run) ?? new RunCursor();
    cursors.set(run, cursor);
    if (!cursor.sawEnd) {
      if (run.rescue && run.state === "finished") client.notices.push(run.rescue);
      if (run.state === "finished") {
        if (run.rewound) rewound.push(run.rewound);
        restored.push(...run.restored);
      }
      if (run.failure) failures.add(String(run.failure));
      interrupted ||= run.cancellation.signal.aborted;
      if (run.refusedAt && run.state === "finished") unapproved = restOf(run, sync.known, unapproved?.cellIds);
    }
    for (const { step, ...news } of cursor.advance(run)) {
      const { cellId, detail, startedAt, endedAt = performance.now(), collector: { executionCount } } = step;
      // Behind code that ignores an interrupt, a step waits only to be dropped.
      const state = step.state === "queued" && run.cancellation.signal.aborted ? "not run" : step.state;
      const cell = cellId === undefined ? undefined : sync.known?.cell(cellId);
      const at = cell && { index: sync.known!.indexOf(cell.id), cell };
      const seconds = startedAt === undefined ? undefined : (endedAt - startedAt) / 1000;
      const ran = "code" in step.target ? step.target.code : step.source;
      const source = ran === cell?.source ? undefined : ran;
      steps.push({ cellId, at, source, state, detail, executionCount, seconds, ...news });
      // Memory may hold a secret that the file does not.
      if (step.failedFrame && state === "error" && !client.grant.readOnly) {
        failedFrames.push({ ...step.failedFrame, cellId });
      }
      origins.set(steps.at(-1)!, { step, previous: cell && cursor.previousOutputs?.get(cell.id) });
      if (step === run.stoppedAt) stoppedAt = steps.at(-1);
    }
    if (cursor.sawEnd) cursor.previousOutputs = undefined;
  }
  if (saver.failure) {
    failures.add(
      `save_failed: Outputs are not saved yet. They are held, and saved once that is possible; wait_for_run tries at once. The cause: ${saver.failure.message}`,
    );
  }
  const historyFailure = saver.takeHistoryFailure();
  if (historyFailure) {
    client.notices.push(
      `A run cannot be undone, because history could not be written: ${historyFailure.message}`,
    );
  }
  tellOfOthersRewind(notebook, client, rewound);
  const unfinished = runs.find(({ state }) => state !== "finished");
  return {
    path: client.show(notebook.path),
    state: unfinished && queue.prompt ? "waiting for input" : unfinished?.state ?? "finished",
    steps,
    stoppedAt,
    interrupted,
    ignoresInterrupt: unfinished?.cancellation.signal.aborted &&
      unfinished.steps.some(({ state }) => state === "running"),
    unapproved,
    progress: unfinished?.progress,
    prompt: queue.prompt?.prompt.slice(0, 2_000),
    failures: [...failures],
    failedFrames: failedFrames.length > 0 ? failedFrames.slice(0, MOST_FRAMES) : undefined,
    heldBy: unfinished && notebook.slot.kernel?.isBusy ? notebook.slot.kernel.sharedWith : undefined,
    ...kernelNews(notebook, view, client, rewound.some(({ saved }) => saved)),
    rewound: rewound.length > 0 ? rewound : undefined,
    restored: restored.length > 0 ? restored : undefined,
  };
}

/** The cells that a run would have gone on to, after those that an earlier one would have. */
function restOf(
  { steps, refusedAt, options: { stopOnError, honourSkipTag } }: Run,
  snapshot: Notebook | undefined,
  earlier: readonly string[] = [],
): RunReport["unapproved"] {
  const left = steps.slice(steps.indexOf(refusedAt!)).flatMap(({ cellId = "" }) => snapshot?.cell(cellId)?.id ?? []);
  const cellIds = [...earlier, ...snapshot ? plannedCode(snapshot, left, { honourSkipTag }).map(({ id }) => id!) : []];
  return cellIds.length > 0 ? { cellIds, stopOnError } : undefined;
}

/** A client that goes on from its own last run has to know if someone has taken that back. */
export function tellOfOthersRewind(notebook: LiveNotebook, client: Client, own: readonly Rewound[] = []): void {
  const [view, { latest }] = [client.view(notebook), notebook.rewinder];
  if (!latest || view.rewind === latest || typeof latest.outcome === "string") return;
  const isAwaited = [...view.runs].some(([run, { sawEnd }]) => run.options.task && !sawEnd);
  if (isAwaited) return;
  view.rewind = latest;
  if (own.includes(latest.outcome) || view.kernelGeneration === 0) return;
  client.notices.push(`By ${latest.by}: ${describeRewound(client.show(notebook.path), latest.outcome)}`);
}

/** Names the kernel the first time a client uses it, and says what has become of the last one's variables. */
function kernelNews(
  { path, slot, hibernation, rewinder }: LiveNotebook,
  view: View,
  client: Client,
  isRewound: boolean,
): Pick<RunReport, "kernel" | "resumed"> {
  const { kernelGeneration: known, kernelName: knownName } = view;
  if (!slot.kernel || known === slot.generation || hibernation.isWaking) return {};
  view.kernelGeneration = slot.generation;
  const [name, outcome] = [slot.kernel.description, hibernation.resumed];
  view.kernelName = name;
  if (typeof outcome === "string") return { kernel: `New kernel: ${name}. ${outcome}` };
  const isNews = slot.lastExit !== undefined && (known > 0 || slot.startedBy === client);
  const offered = hibernation.offered();
  const offer = offered && !isRewound
    ? ` ${suggestCall("rewind_kernel", { path: client.show(path), checkpoint: offered.id })} brings them back.`
    : "";
  const isBack = isRewound || (rewinder.latest?.outcome as Rewound | undefined)?.saved;
  if (outcome || isBack || !(isNews || offer)) {
    return { kernel: name === knownName ? undefined : `Kernel: ${name}.`, resumed: outcome };
  }
  return {
    kernel: `New kernel: ${name}. The last one ${slot.lastExit ?? "has ended"}, and its variables are gone.${offer}`,
  };
}

/** A count alone may also be that of scratch code, or of a run on an earlier kernel. */
function cellOf({ count, line, code }: CellFrame, cells: readonly Cell[] = []): StepReport["at"] {
  const index = cells.findIndex(({ executionCount, source }) =>
    executionCount === count && source.split("\n")[line - 1]?.trim() === code
  );
  return index < 0 ? undefined : { index, cell: cells[index] };
}

export function presentRunReport(
  report: RunReport,
  reply: Reply,
  { includeImages }: { path: string; includeImages?: boolean },
  { client, addressed }: Call,
  changes?: readonly ShownChange[],
): Promise<void> {
  reply.includeImages = includeImages ?? true;
  reply.saveFigures = (files) => {
    const paths = saveFigures(
      client.root,
      files,
      { copyOf: resolve(client.root.path, report.path) },
      client.grant.umask,
    );
    attempt(() => addressed?.notebook.sync.history.noteCopies(paths.map((path) => client.root.resolve(path))));
    return paths;
  };
  const view = client.view(addressed!.notebook);
  return presentRun(reply, report, {
    seen: view.outputs,
    isBehindOn: (cell) => view.isBehindOn(cell),
    previousOf: (step) => origins.get(step)?.previous,
    allOutputsOf: (step) => origins.get(step)!.step.collector.outputs(),
    cellOf: (frame) => cellOf(frame, addressed!.notebook.sync.known?.cells),
    wantsFigures: includeImages === true,
    changes,
  });
}
