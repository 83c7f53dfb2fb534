/** Starts runs for a call, and waits on them for a while. */
import * as z from "zod";
import type { RunReport } from "./replies/runs.ts";
import type { Call } from "../clients/call.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { Approval } from "../live/runs/approval.ts";
import { Run, RunCursor, type RunOptions, type Step } from "../live/runs/run.ts";
import { reportRuns } from "./report_runs.ts";
import { staleNews } from "./stale_news.ts";

/** Clients commonly give up on a call after a minute. */
export const DEFAULT_WAIT_SECONDS = 45;
export const LONGEST_WAIT_SECONDS = 86_400;
export const PROGRESS_INTERVAL_MS = 1_000;
/** A client that never asks how its runs ended, as a panel does not, must not keep them all alive. */
const MAX_UNREAD_RUNS = 10;

export const timeoutSeconds = z.number().min(0).max(LONGEST_WAIT_SECONDS).optional()
  .describe(`How long to wait (default ${DEFAULT_WAIT_SECONDS}). The run goes on after it`);

export function defaultWait({ task }: Call): number {
  return task ? LONGEST_WAIT_SECONDS : DEFAULT_WAIT_SECONDS;
}

export function startRun(
  notebook: LiveNotebook,
  { client, approved, task }: Call,
  targets: readonly Step["target"][],
  options: Partial<RunOptions> = {},
): Run {
  task?.throwIfAborted();
  const action = { who: client.name, what: "run" };
  const approval = approved && new Approval(approved);
  const run = new Run(targets, { client, action, approval, stopOnError: true, allowStdin: true, ...options });
  const { runs } = client.view(notebook);
  for (const [earlier, cursor] of runs) {
    if (cursor.sawEnd || (earlier.state === "finished" && runs.size >= MAX_UNREAD_RUNS)) runs.delete(earlier);
  }
  const cursor = new RunCursor();
  const snapshot = notebook.sync.known;
  // A stale run chooses its cells as it goes.
  const cells = options.isStale
    ? snapshot?.cells
    : run.steps.flatMap(({ cellId = "" }) => snapshot?.cell(cellId) ?? []);
  cursor.previousOutputs = new Map(cells?.map(({ id, outputs }) => [id, outputs]));
  runs.set(run, cursor);
  notebook.queue.add(run);
  task?.addEventListener("abort", () => notebook.queue.interrupt((one) => one === run));
  return run;
}

/** Waits until the runs have ended, one asks for input, or the time is up. */
export async function followRuns(
  notebook: LiveNotebook,
  call: Call,
  runs: readonly Run[],
  seconds: number = defaultWait(call),
): Promise<RunReport> {
  const { queue } = notebook;
  const isFinished = (): boolean => runs.every(({ state }) => state === "finished");
  const cursors = runs.flatMap((run) => call.client.view(notebook).runs.get(run) ?? []);
  for (const cursor of cursors) cursor.waitingCalls++;
  const stopProgress = call.progress && sendProgress(notebook, call.progress);
  await queue.until(() => isFinished() || queue.prompt !== undefined, {
    timeoutMs: seconds * 1000,
    signal: call.hurry ? AbortSignal.any([call.signal, call.hurry]) : call.signal,
  });
  stopProgress?.();
  for (const cursor of cursors) cursor.waitingCalls--;
  const withCaveats = runs.some(({ options }) => options.isStale);
  const stale = isFinished() && !call.signal.aborted ? await staleNews(notebook, call, { withCaveats }) : undefined;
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
