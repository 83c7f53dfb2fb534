import * as z from "zod";
import { movePins } from "../board/follow_move.ts";
import { Failure } from "../common/failure.ts";
import { presentChanges } from "./replies/changes.ts";
import {
  describeEntries,
  describeEntry,
  type EntryList,
  type EntryView,
  presentEntries,
  presentEntry,
} from "./replies/history.ts";
import { presentStaleNews } from "./replies/staleness.ts";
import { Turns } from "../common/turns.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { deleteNotebook, renameNotebook, requireFile, undeleteNotebook } from "../backends/file_actions.ts";
import type { Entry } from "../history/history.ts";
import { OUTSIDE } from "../history/record.ts";
import { planRestore } from "../history/restore.ts";
import { nextInStack } from "../history/undo_stack.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { type ChangeReport, commitHeadline, reportCommit } from "./commit_report.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { staleNews } from "./stale_news.ts";

const LISTED_IDS = 200;

type Undone = { undone: number; what: string } & ({ commit: ChangeReport } | { outcome: string });

/** Passing over undone entries and the undos themselves makes each restore go one step further back. */
function latestToUndo(entries: readonly Entry[]): Entry {
  const entry = entries.find(({ who, undoes, undoneBy }) => who !== OUTSIDE && !undoes && !undoneBy);
  if (entry) return entry;
  throw new Failure("not_found", "There is nothing left to undo. Call notebook_history without restore for the list.");
}

async function undo(notebook: LiveNotebook, call: Call, entry: Entry): Promise<Undone> {
  const { client } = call;
  if (entry.undoneBy) {
    throw new Failure(
      "revision_conflict",
      `Entry ${entry.entry} was already undone, by entry ${entry.undoneBy}. Restore that one to redo it.`,
    );
  }
  const action = { who: client.name, what: `undo of entry ${entry.entry}`, undoes: entry.entry };
  const facts = { undone: entry.entry, what: `${entry.what}, by ${entry.who}` };
  const { file } = entry.records[0];
  if (!file) {
    const { history } = notebook.sync;
    // The run would go on writing over what was brought back, under an entry that counts as undone.
    if (
      notebook.queue.active.some(({ options }) => history.entryOf(options.action) === entry.entry)
    ) {
      throw new Failure(
        "revision_conflict",
        `Entry ${entry.entry} belongs to a run that is still going. Call interrupt_kernel or wait_for_run first.`,
      );
    }
    const records = await Array.fromAsync(
      entry.records,
      async ({ cells = [] }) => ({ cells: await history.load(cells) }),
    );
    const commit = await notebook.sync.change(action, (snapshot) => planRestore(snapshot, { ...entry, records }));
    call.client.view(notebook).made(commit.deltas);
    return { ...facts, commit: { ...reportCommit(notebook, call, commit), stale: await staleNews(notebook, call) } };
  }
  if (file.deleted) await undeleteNotebook(notebook, file.deleted, action);
  else if (file.renamedFrom) {
    const from = notebook.path;
    await renameNotebook(call.workspace, notebook, client.resolveNotebook(client.show(file.renamedFrom)), action);
    await movePins(client, from, notebook.path);
  } else await deleteNotebook(notebook, action);
  const path = client.show(notebook.path);
  return { ...facts, outcome: file.undeleted ? `${path} is deleted again.` : `The notebook is back at ${path}.` };
}

const turns = new WeakMap<LiveNotebook, Turns>();

/** Calls take turns, so that two undos sent at once go two steps back. */
function withEntries<T>(notebook: LiveNotebook, { client }: Call, work: (entries: Entry[]) => Promise<T>): Promise<T> {
  const { sync, saver } = notebook;
  if (!turns.has(notebook)) turns.set(notebook, new Turns());
  return turns.get(notebook)!.take(async () => {
    await saver.flush();
    // Reading notices what other programs have done. History is wanted most when the file is broken or gone.
    await sync.read().catch(() => {});
    const entries = await sync.exclusively(() => sync.history.entries());
    // What happened before the notebook came into this client's root is not this client's to see.
    const arrival = entries.findIndex(({ records: [{ file }] }) =>
      file?.renamedFrom && !client.reaches(file.renamedFrom)
    );
    return await work(arrival < 0 ? entries : entries.slice(0, arrival));
  });
}

export const notebookHistory = defineOperation({
  name: "notebook_history",
  description: "Lists who changed what in a notebook, shows one entry as a diff, or undoes one. " +
    "Undoing brings back source, outputs and deleted cells or notebooks, and keeps other later edits.",
  effect: "destroy",
  mostlyReads: true,
  input: z.strictObject({
    path: notebookPath,
    entry: z.number().int().min(1).optional().describe("A number from the list"),
    restore: z.boolean().optional().describe("Undo that entry, or else the latest not yet undone"),
  }),
  effectOf: ({ restore }) => restore ? "writes" : "reads",
  async run({ path, entry: number, restore }, call): Promise<EntryList | EntryView | Undone> {
    if (restore) call.client.requireWrite("undo a change");
    const notebook = notebookAt(call, path);
    return await withEntries(notebook, call, async (entries) => {
      if (entries.length === 0 && notebook.source.files) await requireFile(notebook);
      const entry = entries.find(({ entry }) => entry === number);
      if (number !== undefined && !entry) {
        throw new Failure("not_found", `There is no entry ${number}. Call notebook_history without one for the list.`);
      }
      if (restore) return await undo(notebook, call, entry ?? latestToUndo(entries));
      return entry ? await describeEntry(entry, notebook.sync.history) : describeEntries(entries);
    });
  },
  async present(data, reply) {
    if ("entries" in data) return presentEntries(reply, data);
    if ("entry" in data) return presentEntry(reply, data);
    const { undone, what } = data;
    reply.add(`Undid entry ${undone} (${what}).`);
    if ("outcome" in data) return reply.add(data.outcome);
    const { changes, ...commit } = data.commit;
    reply.json = {
      undone,
      what,
      ...commit,
      cellIds: changes.slice(0, LISTED_IDS).map(({ id }) => id),
      cellCount: changes.length,
    };
    reply.add(commitHeadline(data.commit));
    await presentChanges(reply, changes, reply.room);
    presentStaleNews(reply, commit.path, commit.stale);
  },
});

export const undoChange = defineOperation({
  name: "undo_change",
  description: "Undoes or redoes the caller's own last edit, passing over runs and what others did.",
  effect: "destroy",
  input: z.strictObject({ path: notebookPath, redo: z.boolean().optional() }),
  async run({ path, redo = false }, call): Promise<{ done: boolean; cellIds: string[] }> {
    const notebook = notebookAt(call, path);
    const undone = await withEntries(notebook, call, async (entries) => {
      const entry = nextInStack(
        entries,
        redo,
        ({ who, records }, original) =>
          who === call.client.name && records[0].cells !== undefined && original.what !== "run",
      );
      return entry && await undo(notebook, call, entry);
    });
    return {
      done: Boolean(undone),
      cellIds: undone && "commit" in undone ? undone.commit.changes.map(({ id }) => id) : [],
    };
  },
});
