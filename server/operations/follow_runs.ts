/** Starts runs for a call, waits on them for a while, and reports what the client has not seen. */
import * as z from "zod";
import type { Reply } from "../present/reply.ts";
import { presentRun, type RunReport, type StepReport } from "../present/runs.ts";
import type { Call } from "../workspace/call.ts";
import type { Client, View } from "../workspace/client.ts";
import { saveFigures } from "../workspace/figures.ts";
import type { LiveNotebook } from "../workspace/live_notebook.ts";
import { Run, RunCursor, type RunOptions, type Step } from "../workspace/runs/run.ts";
import { staleNews } from "./stale_news.ts";

/** Clients commonly give up on a call after a minute. */
export const DEFAULT_WAIT_SECONDS = 45;
export const PROGRESS_INTERVAL_MS = 1_000;
/** A client that never asks how its runs ended, as a panel does not, must not keep them all alive. */
const MAX_UNREAD_RUNS = 10;

export const timeoutSeconds = z.number().min(0).max(86_400).optional()
  .describe(`How long to wait (default ${DEFAULT_WAIT_SECONDS}). The run goes on after it`);

export function startRun(
  notebook: LiveNotebook,
  { client }: Call,
  targets: readonly Step["target"][],
  options: Partial<RunOptions> = {},
): Run {
  const action = { who: client.name, what: "run" };
  const run = new Run(targets, { client, action, stopOnError: true, allowStdin: true, ...options });
  const { runs } = client.view(notebook);
  for (const [earlier, cursor] of runs) {
    if (cursor.sawEnd || (earlier.state === "finished" && runs.size >= MAX_UNREAD_RUNS)) runs.delete(earlier);
  }
  runs.set(run, new RunCursor());
  notebook.queue.add(run);
  return run;
}

/** Waits until the runs have ended, one asks for input, or the time is up. */
export async function followRuns(
  notebook: LiveNotebook,
  call: Call,
  runs: readonly Run[],
  seconds: number = DEFAULT_WAIT_SECONDS,
): Promise<RunReport> {
  const { queue } = notebook;
  const isFinished = (): boolean => runs.every(({ state }) => state === "finished");
  const cursors = runs.flatMap((run) => call.client.view(notebook).runs.get(run) ?? []);
  for (const cursor of cursors) cursor.waitingCalls++;
  const stopProgress = call.progress && sendProgress(notebook, call.progress);
  await queue.until(() => isFinished() || queue.prompt !== undefined, {
    timeoutMs: seconds * 1000,
    signal: call.signal,
  });
  stopProgress?.();
  for (const cursor of cursors) cursor.waitingCalls--;
  const stale = isFinished() && !call.signal.aborted ? await staleNews(notebook, call) : undefined;
  // Nobody will read the reply, so the output must still count as new for the next one.
  call.signal.throwIfAborted();
  return { ...reportRuns(notebook, call, runs), stale };
}

function sendProgress({ queue }: LiveNotebook, send: (message: string) => void): () => void {
  let last: string | undefined;
  const stopListening = queue.listen(() => {
    const progress = queue.active[0]?.progress;
    if (progress !== undefined && progress !== last) send(last = progress);
  });
  const timer = setInterval(() => {
    const [run, step] = [queue.active[0], queue.runningStep];
    if (!step) return send(run?.progress ?? "Starting");
    const seconds = Math.round((performance.now() - step.startedAt!) / 1000);
    send(`Running ${run.steps.indexOf(step) + 1} of ${run.steps.length}, for ${seconds} s`);
  }, PROGRESS_INTERVAL_MS);
  return () => {
    stopListening();
    clearInterval(timer);
  };
}

export function reportRuns(
  notebook: LiveNotebook,
  { client }: Call,
  runs: readonly Run[],
  cursors: Map<Run, RunCursor> = client.view(notebook).runs,
): RunReport {
  const { queue, saver, document } = notebook;
  const view = client.view(notebook);
  const steps: StepReport[] = [];
  const failures = new Set<string>();
  let stoppedAt: StepReport | undefined;
  let interrupted = false;
  for (const run of runs) {
    const cursor = cursors.get(run) ?? new RunCursor();
    cursors.set(run, cursor);
    if (!cursor.sawEnd) {
      if (run.rescue && run.state === "finished") client.notices.push(run.rescue);
      if (run.failure) failures.add(String(run.failure));
      interrupted ||= run.cancellation.signal.aborted;
    }
    for (const { step, ...news } of cursor.advance(run)) {
      const { cellId, state, detail, startedAt, endedAt = performance.now(), collector: { executionCount } } = step;
      const cell = cellId === undefined ? undefined : document.known?.cell(cellId);
      const at = cell && { index: document.known!.indexOf(cell.id), cell };
      const seconds = startedAt === undefined ? undefined : (endedAt - startedAt) / 1000;
      steps.push({ cellId, at, state, detail, executionCount, seconds, ...news });
      if (step === run.stoppedAt) stoppedAt = steps.at(-1);
    }
  }
  if (saver.failure) {
    failures.add(
      `save_failed: Outputs are not saved yet. They are held, and saved once that is possible; wait_for_run tries at once. The cause: ${saver.failure.message}`,
    );
  }
  if (saver.historyFailure) {
    client.notices.push(
      `A run cannot be undone, because history could not be written: ${saver.historyFailure.message}`,
    );
    saver.historyFailure = undefined;
  }
  const unfinished = runs.find(({ state }) => state !== "finished");
  return {
    path: client.show(notebook.path),
    state: unfinished && queue.prompt ? "waiting for input" : unfinished?.state ?? "finished",
    steps,
    stoppedAt,
    interrupted,
    progress: unfinished?.progress,
    prompt: queue.prompt?.prompt.slice(0, 2_000),
    failures: [...failures],
    heldBy: unfinished && notebook.slot.kernel?.isBusy ? notebook.slot.kernel.sharedWith : undefined,
    isUnsaved: notebook.isUnsaved || undefined,
    kernel: kernelNews(notebook, view, client),
  };
}

/** Names the kernel the first time a client uses it, and says if that means its variables are gone. */
function kernelNews({ slot }: LiveNotebook, view: View, client: Client): string | undefined {
  const known = view.kernelGeneration;
  if (!slot.kernel || known === slot.generation) return undefined;
  view.kernelGeneration = slot.generation;
  const isNews = slot.lastExit !== undefined && (known > 0 || slot.startedBy === client);
  return isNews
    ? `New kernel: ${slot.kernel.description}. The last one ${slot.lastExit}, and its variables are gone.`
    : `Kernel: ${slot.kernel.description}.`;
}

export function presentRunReport(
  report: RunReport,
  reply: Reply,
  { includeImages = true }: { path: string; includeImages?: boolean },
  { client }: Call,
): Promise<void> {
  reply.includeImages = includeImages;
  reply.saveFigures = (files) => saveFigures(client.root, files);
  return presentRun(reply, report);
}
