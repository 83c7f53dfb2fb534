/** Starts a run of what a run from the top would change. */
import type { Call } from "../clients/call.ts";
import type { PlannedCell } from "../common/cell_status.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Run, RunOptions } from "../live/runs/run.ts";
import { startRun } from "./follow_runs.ts";
import { forgetStaleNews } from "./stale_news.ts";

export function forecastStaleRun({ freshness, queue }: LiveNotebook): Promise<PlannedCell[]> {
  return freshness.forecast(() => queue.active.flatMap((run) => run.steps));
}

/** Such a run chooses its cells as it goes, and so may do a later one's work. The later reply then has to show it. */
export function unattendedStaleRuns(notebook: LiveNotebook, { client }: Call): Run[] {
  return [...client.view(notebook).runs].flatMap(([run, { waitingCalls }]) =>
    run.options.isStale && run.state !== "finished" && waitingCalls === 0 ? run : []
  );
}

export function startStaleRun(
  notebook: LiveNotebook,
  call: Call,
  forecast: readonly PlannedCell[],
  options: Partial<RunOptions>,
): Run {
  const likely = forecast.filter(({ reason }) => reason !== "restored" && reason !== "if touched");
  // Such a run repeats every warning, so that it is never taken to have mended what it cannot.
  forgetStaleNews(notebook, call);
  const language = notebook.sync.known?.language ?? "python";
  if (!language.includes("python") && likely.length < notebook.freshness.runnableCells().length) {
    call.client.notices.push("Outside Python, what depends on a changed cell is not known. Run such cells by id.");
  }
  // With no cell to run, there may yet be settings to put back.
  const needsKernel = notebook.slot.kernel !== undefined && notebook.slot.isOpenTo(call.client);
  return startRun(notebook, call, likely.map(({ id }) => ({ cellId: id })), { ...options, isStale: true, needsKernel });
}
