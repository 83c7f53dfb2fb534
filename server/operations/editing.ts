import * as z from "zod";
import { Failure } from "../common/failure.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { type Edit, planEdits } from "../common/notebook/edit.ts";
import { presentChanges, type ShownChange } from "./replies/changes.ts";
import { listPositions } from "./replies/positions.ts";
import type { Reply } from "./replies/reply.ts";
import { hadNothingToRun, presentNothingToRun, type RunReport } from "./replies/runs.ts";
import { presentStaleNews } from "./replies/staleness.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { unfinishedNotices } from "../clients/typing_notice.ts";
import type { Commit } from "../live/notebook_sync.ts";
import type { Action } from "../history/record.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Run } from "../live/runs/run.ts";
import { type ChangeReport, presentCommit, reportCommit } from "./commit_report.ts";
import { checkEdit, editSchema } from "./edit_schema.ts";
import { followRuns, startRun, timeoutSeconds } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { plannedCode } from "./planning.ts";
import { presentRunReport } from "./report_runs.ts";
import { wakeAndTell } from "./rewind.ts";
import { staleNews } from "./stale_news.ts";
import { forecastStaleRun, startStaleRun, unattendedStaleRuns } from "./stale_runs.ts";

export async function applyEdits(
  notebook: LiveNotebook,
  call: Call,
  action: Action,
  edits: readonly Edit[],
  { expectedRevision, dryRun }: { expectedRevision?: string; dryRun?: boolean },
): Promise<Commit> {
  const view = call.client.view(notebook);
  const named = new Set(edits.flatMap((edit) => "expectedRevision" in edit ? edit.cellId : []));
  let quoted: Cell | undefined;
  // This has to happen before the client's next edit is planned, which may be waiting in line already.
  const stopListening = notebook.sync.listen((commit) => {
    if (commit.action === action) view.made(commit.deltas, named);
  });
  try {
    return await notebook.sync.change(action, (snapshot) => {
      quoted = undefined;
      if (expectedRevision !== undefined && expectedRevision !== snapshot.revision) {
        throw new Failure(
          "revision_conflict",
          `The notebook is at revision=${snapshot.revision}, not ${expectedRevision}. Nothing was changed. ` +
            "Call open_notebook to see it as it is, then send the edit again.",
        );
      }
      return planEdits(snapshot, edits, view.guard((cell) => quoted = cell));
    }, { dryRun });
  } catch (error) {
    if (quoted) view.saw(quoted);
    throw error;
  } finally {
    stopListening();
  }
}

/** The code cells whose source the batch gave, even if that left it the same, from the top down. */
export function writtenCodeCells(edits: readonly Edit[], { after, deltas }: Commit): { cellId: string }[] {
  const written = new Set<string | undefined>([
    ...deltas.filter(({ before }) => !before).map(({ id }) => id),
    ...edits.map((edit) =>
      edit.op === "update" || edit.op === "replace" || edit.op === "set_type" ? edit.cellId : undefined
    ),
  ]);
  return after.codeCellIds.filter((id) => written.has(id)).map((cellId) => ({ cellId }));
}

async function catchUp(notebook: LiveNotebook, call: Call, action: Action): Promise<Run> {
  // The edit is saved, which the reply has to say. If the kernel does not start, the run reports that.
  await wakeAndTell(notebook, call, { willRun: true }).catch(() => {});
  const forecast = await forecastStaleRun(notebook);
  call.client.notices.push(...unfinishedNotices(call, notebook, forecast));
  return startStaleRun(notebook, call, forecast, { action });
}

/** Someone else's stale run may reach the edit's cells first, and then their outputs are in no reply to this client. */
function presentRunElsewhere(reply: Reply, changes: readonly ShownChange[], { steps }: RunReport, call: Call): void {
  const [now, own] = [call.addressed!.notebook.sync.known, new Set(steps.map(({ cellId }) => cellId))];
  const indexes = changes.flatMap(({ id, after }) => {
    const count = now?.cell(id)?.executionCount;
    return after && count && count !== after.executionCount && !own.has(id) ? now!.indexOf(id) : [];
  });
  if (indexes.length > 0) reply.add(`Another call has run ${listPositions(indexes)}. read_notebook gives the outputs.`);
}

export const editNotebook = defineOperation({
  name: "edit_notebook",
  description: "Applies operations in order, all or none, and saves. " +
    "insert: source, type (default code), and after, before or index (default: append). " +
    "update: cellId, source. replace: cellId, oldText (must match once), newText; best for small changes. " +
    "move: cellId, and after, before or index. delete: cellId. set_type: cellId, type. set_tags: cellId, tags. " +
    "clear_outputs: cellId, or none for all. A cell that someone else changed since you saw it is refused.",
  effect: "destroy",
  isOpenWorld: true,
  input: z.strictObject({
    path: notebookPath,
    operations: z.array(editSchema).min(1),
    run: z.boolean().optional().describe("Then run the code cells it wrote"),
    runStale: z.boolean().optional().describe("Then run all that is edited, stale or not run"),
    expectedRevision: z.string().optional().describe("The notebook's revision"),
    dryRun: z.boolean().optional().describe("Only show what would change"),
    timeoutSeconds,
  }),
  effectOf: ({ run, runStale, dryRun }) => dryRun ? "reads" : run || runStale ? "runs" : "writes",
  async plan({ path, operations, expectedRevision, runStale }, call) {
    const edits = operations.map(checkEdit);
    const action = { who: call.client.name, what: "plan" };
    const commit = await applyEdits(notebookAt(call, path), call, action, edits, { expectedRevision, dryRun: true });
    // What an edit makes stale is known only once it has been made, so any cell may run.
    const code = runStale
      ? plannedCode(commit.after, commit.after.codeCellIds, { honourSkipTag: true })
      : plannedCode(commit.after, writtenCodeCells(edits, commit).map(({ cellId }) => cellId));
    // A new cell gets another id when it is inserted in earnest.
    const known = code.map(({ id, ...rest }) => commit.before.cell(id!) ? { id, ...rest } : rest);
    return { code: known, isUpperBound: runStale };
  },
  async run(input, call): Promise<ChangeReport & { run?: RunReport }> {
    const edits = input.operations.map(checkEdit);
    const notebook = notebookAt(call, input.path);
    const runs = (input.run || input.runStale) && !input.dryRun;
    const action = { who: call.client.name, what: runs ? "edit and run" : "edit" };
    // The kernel starts while the edit is saved. If that fails, the run will meet the same failure and report it.
    if (runs && edits.some((edit) => edit.op === "insert" && (edit.type ?? "code") === "code")) {
      notebook.slot.ensure(call.client).catch(() => {});
    }
    const earlier = input.runStale ? unattendedStaleRuns(notebook, call) : [];
    const commit = await applyEdits(notebook, call, action, edits, input);
    const report = reportCommit(notebook, call, commit);
    if (input.dryRun) return report;
    const targets = runs ? writtenCodeCells(edits, commit) : [];
    if (targets.length === 0 && !input.runStale) return { ...report, stale: await staleNews(notebook, call) };
    const run = input.runStale ? await catchUp(notebook, call, action) : startRun(notebook, call, targets, { action });
    return { ...report, run: await followRuns(notebook, call, [...earlier, run], input.timeoutSeconds) };
  },
  async present(report, reply, input, call) {
    const { path, changes, run, stale } = report;
    if (input.dryRun && changes.length > 0) reply.add(`Dry run: nothing was written to ${path}. It would give:`);
    else presentCommit(reply, report, { withRevision: input.expectedRevision !== undefined });
    if (run && input.runStale) presentRunElsewhere(reply, changes, run, call);
    if (run && !(input.runStale && hadNothingToRun(run))) {
      return await presentRunReport(run, reply, input, call, changes);
    }
    await presentChanges(reply, changes, { isOwn: !input.dryRun });
    if (run) presentNothingToRun(reply, run);
    else presentStaleNews(reply, path, stale);
  },
});
