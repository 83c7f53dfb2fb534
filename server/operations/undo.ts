/** Takes back one entry of a notebook's history, or of a deleted file's. */
import { dirname } from "node:path";
import { deleteKeeping, undeleteFile } from "../backends/deleted_files.ts";
import { deleteNotebook, renameNotebook, undeleteNotebook } from "../backends/file_actions.ts";
import { movePins } from "../board/follow_move.ts";
import type { Call } from "../clients/call.ts";
import { Failure } from "../common/failure.ts";
import type { WayBack } from "../common/rewound.ts";
import type { Entry } from "../history/history.ts";
import { type Action, OUTSIDE } from "../history/record.ts";
import { planRestore, type Skipped } from "../history/restore.ts";
import { renamedKey } from "../live/files.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { type ChangeReport, reportCommit } from "./commit_report.ts";
import type { PlainFile } from "./plain_files.ts";
import { staleNews } from "./stale_news.ts";

type Outcome = { commit: ChangeReport; skipped: Skipped[]; isPartial?: true; wayBack?: WayBack } | { outcome: string };

export type Undone = { undone: number; what: string } & Outcome;

/** Passing over undone entries and the undos themselves makes each restore go one step further back. */
export function latestToUndo(entries: readonly Entry[]): Entry {
  const entry = entries.find(({ who, undoes, undoneBy, records: [{ file }] }) =>
    who !== OUTSIDE && !undoes && !undoneBy && !file?.forgotten
  );
  if (entry) return entry;
  throw new Failure("not_found", "There is nothing left to undo. Call notebook_history without restore for the list.");
}

/** What undoing an entry would do to the file as a whole. A rename within a folder costs nothing. */
export function undoingOf({ records: [{ file }] }: Entry, pathNow: () => string): "moves" | "deletes" | undefined {
  if (file?.undeleted) return "deletes";
  return file?.renamedFrom && dirname(file.renamedFrom) !== dirname(pathNow()) ? "moves" : undefined;
}

async function undoWith({ client }: Call, entry: Entry, work: (action: Action) => Promise<Outcome>): Promise<Undone> {
  if (entry.undoneBy) {
    throw new Failure(
      "revision_conflict",
      `Entry ${entry.entry} was already undone, by entry ${entry.undoneBy}. Restore that one to redo it.`,
      {
        forPerson: {
          en: "That has already been undone.",
          zh: "此更改已被撤销。",
        },
      },
    );
  }
  if (entry.records[0].file?.forgotten) {
    throw new Failure("not_found", "What was forgotten is gone for good. Look in version control.");
  }
  const action = { who: client.name, what: `undo of entry ${entry.entry}`, undoes: entry.entry };
  return { undone: entry.entry, what: `${entry.what}, by ${entry.who}`, ...await work(action) };
}

async function undoCells(
  notebook: LiveNotebook,
  call: Call,
  { entry, records }: Entry,
  action: Action,
  cellIds?: readonly string[],
): Promise<Outcome> {
  const { history } = notebook.sync;
  // The run would go on writing over what was brought back, under an entry that counts as undone.
  if (notebook.queue.active.some(({ options }) => history.entryOf(options.action) === entry)) {
    throw new Failure(
      "revision_conflict",
      `Entry ${entry} belongs to a run that is still going. Call interrupt_kernel or wait_for_run first.`,
      {
        forPerson: {
          en: "That run is still going. Wait for it, or interrupt it.",
          zh: "该运行尚未结束。请等待或中断它。",
        },
      },
    );
  }
  const own = new Set(records.flatMap(({ cells = [] }) => cells.map(({ cell }) => cell.id)));
  const wanted = cellIds?.length ? new Set(cellIds) : own;
  const stranger = cellIds?.find((id) => !own.has(id));
  if (stranger !== undefined) {
    throw new Failure(
      "not_found",
      `Entry ${entry} did not change a cell ${JSON.stringify(stranger)}. Call without restore to see those it did.`,
    );
  }
  const saves = await Array.fromAsync(
    records,
    ({ cells = [] }) => history.load(cells.filter(({ cell }) => wanted.has(cell.id))),
  );
  // The entry does not count as undone, so that its other cells can still come back.
  const part = wanted.size < own.size && { who: action.who, what: `undo of part of entry ${entry}` };
  let skipped: Skipped[] = [];
  const commit = await notebook.sync.change(part || action, (snapshot) => {
    const plan = planRestore(snapshot, entry, saves);
    skipped = plan.skipped;
    return plan.changes;
  });
  call.client.view(notebook).made(commit.deltas);
  const report = { ...reportCommit(notebook, call, commit), stale: await staleNews(notebook, call) };
  const wayBack = await notebook.rewinder.wayBack((ran, cellId) => ran === entry && (!part || wanted.has(cellId)));
  return { commit: report, skipped, wayBack, ...part && { isPartial: true } };
}

export function undo(notebook: LiveNotebook, call: Call, entry: Entry, cellIds?: readonly string[]): Promise<Undone> {
  const { client } = call;
  const { file } = entry.records[0];
  return undoWith(call, entry, async (action) => {
    if (!file || cellIds?.length) return await undoCells(notebook, call, entry, action, cellIds);
    const kernel = notebook.slot.isUnused ? undefined : notebook.slot.kernel;
    if (file.deleted) await undeleteNotebook(notebook, file.deleted, action);
    else if (file.renamedFrom) {
      const from = notebook.path;
      const to = renamedKey(from, client.resolveNotebook(client.show(file.renamedFrom)), file.renamedFrom);
      await renameNotebook(call.workspace, notebook, to, action);
      await movePins(client, from, notebook.path);
    } else await deleteNotebook(notebook, action);
    const path = client.show(notebook.path);
    const outcome = file.undeleted ? `${path} is deleted again.` : `The notebook is back at ${path}.`;
    const isStopped = kernel && !kernel.sharedWith && notebook.slot.kernel !== kernel;
    return { outcome: isStopped ? `${outcome} Its kernel was shut down, and the variables are gone.` : outcome };
  });
}

export function undoOnFile({ files, key, isLink }: PlainFile, call: Call, entry: Entry): Promise<Undone> {
  const path = call.client.show(key);
  const { deleted } = entry.records[0].file!;
  return undoWith(call, entry, async (action) => {
    if (deleted) {
      await undeleteFile(files, key, deleted, action);
      return { outcome: `The file is back at ${path}.` };
    }
    if (!isLink && (await files.stat(key))?.kind !== "file") {
      throw new Failure("not_found", `There is no file ${JSON.stringify(path)} to delete again. Give another entry.`);
    }
    await deleteKeeping(files, key, action);
    return { outcome: `${path} is deleted again.` };
  });
}
