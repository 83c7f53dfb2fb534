import * as z from "zod";
import { Failure } from "../common/failure.ts";
import type { PlannedCell } from "../common/cell_status.ts";
import { type DryRun, presentDryRun } from "./replies/dry_run.ts";
import { hadNothingToRun, presentNothingToRun, type RunReport } from "./replies/runs.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { unfinishedNotices } from "../clients/typing_notice.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { followRuns, startRun, timeoutSeconds } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { plannedCode } from "./planning.ts";
import { presentRunReport } from "./report_runs.ts";
import { wakeAndTell } from "./rewind.ts";
import { forecastStaleRun, startStaleRun, unattendedStaleRuns } from "./stale_runs.ts";

const isRun = ({ reason }: PlannedCell): boolean => reason !== "restored";

async function chosenCells(
  notebook: LiveNotebook,
  call: Call,
  { cellIds = [], all = false, stale = false, dryRun = false }: {
    cellIds?: string[];
    all?: boolean;
    stale?: boolean;
    dryRun?: boolean;
  },
): Promise<{ snapshot: Notebook; cells: PlannedCell[] }> {
  if ([cellIds.length > 0, all, stale].filter(Boolean).length !== 1) {
    throw new Failure(
      "invalid_arguments",
      "Give one of cellIds, all: true and stale: true. open_notebook lists the ids.",
    );
  }
  const snapshot = await notebook.sync.read();
  for (const id of cellIds) snapshot.require(id);
  if (!stale) return { snapshot, cells: (all ? snapshot.codeCellIds : cellIds).map((id) => ({ id, reason: "asked" })) };
  await wakeAndTell(notebook, call, { willRun: !dryRun });
  const cells = await forecastStaleRun(notebook);
  return { snapshot: notebook.sync.known ?? snapshot, cells };
}

function describePlan(
  { activity }: LiveNotebook,
  snapshot: Notebook,
  cells: readonly PlannedCell[],
  options: { honourSkipTag: boolean },
): DryRun {
  const sent = new Set(plannedCode(snapshot, cells.map(({ id }) => id), options).map(({ id }) => id));
  const planned = cells.filter(({ id }) => sent.has(id))
    .map((cell) => ({ ...cell, index: snapshot.indexOf(cell.id), seconds: activity.runs.get(cell.id)?.seconds }));
  return { wouldRun: planned.filter(isRun), wouldRestore: planned.filter((cell) => !isRun(cell)) };
}

export const executeCells = defineOperation({
  name: "execute_cells",
  description: "Runs cells on the notebook's kernel, starting one if need be; saves and returns their outputs.",
  effect: "destroy",
  isOpenWorld: true,
  input: z.strictObject({
    path: notebookPath,
    cellIds: z.array(z.string()).optional().describe("Run in this order"),
    all: z.boolean().optional().describe("Every code cell, from the top"),
    stale: z.boolean().optional().describe("Only what a run from the top would change"),
    dryRun: z.boolean().optional().describe("List what would run, why, and how long it took"),
    stopOnError: z.boolean().optional().describe("Default true"),
    timeoutSeconds,
    includeImages: z.boolean().optional().describe("Default true"),
  }),
  effectOf: ({ dryRun }) => dryRun ? "reads" : "runs",
  async plan(input, call) {
    const { snapshot, cells } = await chosenCells(notebookAt(call, input.path), call, input);
    const ids = cells.filter(isRun).map(({ id }) => id);
    return { code: plannedCode(snapshot, ids, { honourSkipTag: input.all }), isUpperBound: input.stale };
  },
  async run(input, call): Promise<RunReport | DryRun> {
    const { path, all = false, stale = false, stopOnError = true, timeoutSeconds } = input;
    const notebook = notebookAt(call, path);
    const earlier = stale ? unattendedStaleRuns(notebook, call) : [];
    const { snapshot, cells } = await chosenCells(notebook, call, input);
    call.client.notices.push(...unfinishedNotices(call, notebook, cells));
    if (input.dryRun) return describePlan(notebook, snapshot, cells, { honourSkipTag: all });
    const run = stale
      ? startStaleRun(notebook, call, cells, { stopOnError })
      : startRun(notebook, call, cells.map(({ id }) => ({ cellId: id })), { stopOnError, honourSkipTag: all });
    return await followRuns(notebook, call, [...earlier, run], timeoutSeconds);
  },
  present(report, reply, input, call) {
    if ("wouldRun" in report) return presentDryRun(reply, report);
    if (input.stale && hadNothingToRun(report)) return presentNothingToRun(reply, report);
    return presentRunReport(report, reply, input, call);
  },
});

export const runCode = defineOperation({
  name: "run_code",
  description: "Runs scratch code on the notebook's kernel, to look at a variable or try something. " +
    "The file and the execution count stay as they are.",
  effect: "destroy",
  isOpenWorld: true,
  input: z.strictObject({
    path: notebookPath,
    code: z.string(),
    discard: z.boolean().optional().describe("Put the variables back afterwards"),
    timeoutSeconds,
  }),
  plan: ({ code }) => ({ code: [{ source: code }] }),
  async run({ path, code, discard, timeoutSeconds }, call) {
    const notebook = notebookAt(call, path);
    await notebook.readForRun();
    return await followRuns(
      notebook,
      call,
      [startRun(notebook, call, [{ code }], { discards: discard })],
      timeoutSeconds,
    );
  },
  present: presentRunReport,
});

export const waitForRun = defineOperation({
  name: "wait_for_run",
  description: "Waits for a run that is still going, and returns the output you have not seen yet.",
  effect: "write",
  // A debugger's prompt runs whatever `input` types at it.
  isOpenWorld: true,
  input: z.strictObject({
    path: notebookPath,
    timeoutSeconds,
    input: z.string().optional().describe("The answer to the input() that is waiting"),
  }),
  effectOf: ({ input }) => input === undefined ? "reads" : "runs",
  plan: ({ path, input }, call) => ({
    answer: { prompt: notebookAt(call, path).queue.requirePrompt().prompt, text: input! },
  }),
  async run({ path, timeoutSeconds, input }, call) {
    const notebook = notebookAt(call, path);
    const { queue, saver, sync } = notebook;
    if (!sync.known) await sync.read();
    if (input !== undefined) queue.answer(input);
    if (saver.failure) await saver.flush();
    const followed = [...call.client.view(notebook).runs];
    const awaited = followed.filter(([, cursor]) => !cursor.sawEnd).map(([run]) => run);
    // With none of its own, a client follows anyone's: it may be an agent that has restarted.
    const others = queue.active.length > 0 ? [...queue.active] : queue.latest ? [queue.latest] : [];
    return await followRuns(notebook, call, awaited.length > 0 ? awaited : others, timeoutSeconds);
  },
  present: presentRunReport,
});
