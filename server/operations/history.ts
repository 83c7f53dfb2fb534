import * as z from "zod";
import { Failure } from "../failure.ts";
import { presentChanges } from "../present/changes.ts";
import { presentEntries, presentEntry } from "../present/history.ts";
import { statNotebook } from "../workspace/disk_store.ts";
import { deleteNotebook, renameNotebook, undeleteNotebook } from "../workspace/file_actions.ts";
import type { Entry } from "../workspace/history/history.ts";
import { OUTSIDE } from "../workspace/history/record.ts";
import { planRestore } from "../workspace/history/restore.ts";
import type { LiveNotebook } from "../workspace/live_notebook.ts";
import { type ChangeReport, commitHeadline, reportCommit } from "./editing.ts";
import { type Call, defineOperation, notebookAt, notebookPath } from "./operation.ts";

type Undone = { undone: number; what: string } & ({ commit: ChangeReport } | { outcome: string });

/** Passing over undone entries and the undos themselves makes each restore go one step further back. */
function latestToUndo(entries: readonly Entry[]): Entry {
  const entry = entries.find(({ who, undoes, undoneBy }) => who !== OUTSIDE && !undoes && !undoneBy);
  if (entry) return entry;
  throw new Failure("not_found", "There is nothing left to undo. Call notebook_history without restore for the list.");
}

async function undo(notebook: LiveNotebook, call: Call, entry: Entry): Promise<Undone> {
  const { root, name } = call.client;
  if (entry.undoneBy) {
    throw new Failure(
      "revision_conflict",
      `Entry ${entry.entry} was already undone, by entry ${entry.undoneBy}. Restore that one to redo it.`,
    );
  }
  const action = { who: name, what: `undo of entry ${entry.entry}`, undoes: entry.entry };
  const facts = { undone: entry.entry, what: `${entry.what}, by ${entry.who}` };
  const { file } = entry.records[0];
  if (!file) {
    const commit = await notebook.document.change(action, (snapshot) => planRestore(snapshot, entry));
    for (const { after } of commit.deltas) if (after) call.client.view(notebook).saw(after);
    return { ...facts, commit: reportCommit(notebook, call, commit) };
  }
  if (file.deleted) await undeleteNotebook(notebook, file.deleted, action);
  else if (file.renamedFrom) await renameNotebook(call.workspace, notebook, root.resolve(file.renamedFrom), action);
  else await deleteNotebook(notebook, action);
  const path = root.show(notebook.path);
  return { ...facts, outcome: file.undeleted ? `${path} is deleted again.` : `The notebook is back at ${path}.` };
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
  async run({ path, entry: number, restore }, call): Promise<{ entries: Entry[] } | { entry: Entry } | Undone> {
    if (restore) call.client.requireWrite("undo a change");
    const notebook = notebookAt(call, path);
    // Reading notices what other programs have done. History is wanted most when the file is broken or gone.
    await notebook.document.read().catch(() => {});
    const entries = await notebook.document.exclusively(() => notebook.document.history.entries());
    if (entries.length === 0) statNotebook(notebook.path);
    const entry = entries.find(({ entry }) => entry === number);
    if (number !== undefined && !entry) {
      throw new Failure("not_found", `There is no entry ${number}. Call notebook_history without one for the list.`);
    }
    return restore ? await undo(notebook, call, entry ?? latestToUndo(entries)) : entry ? { entry } : { entries };
  },
  async present(data, reply) {
    if ("entries" in data) return presentEntries(reply, data.entries);
    if ("entry" in data) return await presentEntry(reply, data.entry);
    const { undone, what } = data;
    reply.add(`Undid entry ${undone} (${what}).`);
    if ("outcome" in data) return reply.add(data.outcome);
    const { changes, ...commit } = data.commit;
    reply.json = { undone, what, ...commit, cellIds: changes.map(({ id }) => id) };
    reply.add(commitHeadline(data.commit));
    await presentChanges(reply, changes, reply.room);
  },
});
