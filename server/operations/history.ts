import * as z from "zod";
import { requireFile } from "../backends/file_actions.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { Failure } from "../common/failure.ts";
import { Turns } from "../common/turns.ts";
import { type Entry, History } from "../history/history.ts";
import { describeSkipped } from "../history/restore.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { presentCommit } from "./commit_report.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { type OwnUndo, undoOwn } from "./own_undo.ts";
import { onceDeletedFile } from "./plain_files.ts";
import { presentChanges } from "./replies/changes.ts";
import {
  describeEntries,
  describeEntry,
  type EntryList,
  type EntryView,
  presentEntries,
  presentEntry,
} from "./replies/history.ts";
import { describeWayBack } from "./replies/rewound.ts";
import { presentStaleNews } from "./replies/staleness.ts";
import { latestToUndo, undo, undoingOf, type Undone, undoOnFile } from "./undo.ts";
import type { Compared } from "./versions.ts";

const LISTED_IDS = 200;

const fileTurns = new Turns();
const turns = new WeakMap<LiveNotebook, Turns>();

/** Calls take turns, so that two undos sent at once go two steps back. */
function inTurn<T>(notebook: LiveNotebook, work: () => Promise<T>): Promise<T> {
  if (!turns.has(notebook)) turns.set(notebook, new Turns());
  return turns.get(notebook)!.take(work);
}

async function entriesFor({ sync, saver }: LiveNotebook, { client }: Call): Promise<Entry[]> {
  await saver.flush();
  // Reading notices what other programs have done. History is wanted most when the file is broken or gone.
  await sync.read().catch(() => {});
  const entries = await sync.exclusively(() => sync.history.entries());
  // What happened before the notebook came into this client's root is not this client's to see. Nor, for a reader,
  // is a deleted notebook of the same name.
  const restored = new Set(entries.map(({ records: [{ file }] }) => file?.undeleted));
  const arrival = entries.findIndex(({ records: [{ file }] }) =>
    (file?.renamedFrom && !client.reaches(file.renamedFrom)) ||
    (client.grant.readOnly && file?.deleted && !restored.has(file.deleted))
  );
  return arrival < 0 ? entries : entries.slice(0, arrival);
}

export function withEntries<T>(notebook: LiveNotebook, call: Call, work: (entries: Entry[]) => Promise<T>): Promise<T> {
  return inTurn(notebook, async () => work(await entriesFor(notebook, call)));
}

export const notebookHistory = defineOperation({
  name: "notebook_history",
  description: "Lists who changed what, diffs, or undoes an entry (source, outputs, deleted cells or files); " +
    "later edits stay. It restores no variables.",
  // An undo is an entry too, and can be undone.
  effect: "write",
  mostlyReads: true,
  takesDeletedFiles: true,
  input: z.strictObject({
    path: notebookPath,
    entry: z.number().int().min(1).optional(),
    restore: z.boolean().optional().describe("Undo that entry, or else the latest"),
    cellIds: z.array(z.string()).optional().describe("Undo only these"),
    against: z.string().optional().describe("Diff with a git revision or .ipynb"),
  }),
  effectOf: ({ restore }) => restore ? "writes" : "reads",
  async run(
    { path, entry: number, restore, cellIds, against },
    call,
  ): Promise<EntryList | EntryView | Undone | Compared> {
    const { client } = call;
    if (against) {
      if (number !== undefined || restore || cellIds?.length) {
        throw new Failure("invalid_arguments", "`against` goes with `path` alone. Send it again without the rest.");
      }
      return await (await import("./versions.ts")).compareVersions(call, path, against);
    }
    if (restore) client.requireWrite("undo a change");
    const file = onceDeletedFile(call, path);
    const answer = async (entries: Entry[], history: History, takeBack: (entry: Entry) => Promise<Undone>) => {
      const entry = entries.find(({ entry }) => entry === number);
      if (number !== undefined && !entry) {
        throw new Failure("not_found", `There is no entry ${number}. Call notebook_history without one for the list.`);
      }
      if (restore) return await takeBack(entry ?? latestToUndo(entries));
      if (!entry) return describeEntries(entries);
      const since = {
        entries: entries.slice(0, entries.indexOf(entry)),
        now: file ? undefined : notebookAt(call, path).sync.known,
      };
      // Even the text that an entry added may have been removed since.
      const view = await describeEntry(entry, since, client.grant.readOnly ? undefined : history);
      const previous = entries[entries.indexOf(entry) + 1]?.entry;
      return { ...view, previous, undoing: undoingOf(entry, () => notebookAt(call, path).path) };
    };
    if (file) {
      const history = new History(file.key);
      return await fileTurns.take(async () =>
        answer(await history.entries(), history, (entry) => undoOnFile(file, call, entry))
      );
    }
    const notebook = notebookAt(call, path);
    return await withEntries(notebook, call, async (entries) => {
      if (entries.length === 0 && notebook.source.files) await requireFile(notebook);
      return await answer(entries, notebook.sync.history, (entry) => undo(notebook, call, entry, cellIds));
    });
  },
  async present(data, reply, { path }, { client: { grant: { readOnly } } }) {
    if ("against" in data) return (await import("./versions.ts")).presentCompared(reply, data, path);
    if ("entries" in data) return presentEntries(reply, data, readOnly);
    if ("entry" in data) return presentEntry(reply, data, readOnly);
    const { undone, what } = data;
    reply.add(`Undid ${"isPartial" in data ? "part of " : ""}entry ${undone} (${what}).`);
    if ("outcome" in data) return reply.add(data.outcome);
    if (data.skipped.length > 0) reply.add(`Not brought back: ${describeSkipped(data.skipped)}.`);
    const { changes, ...commit } = data.commit;
    reply.json = {
      undone,
      what,
      ...commit,
      skipped: data.skipped.slice(0, LISTED_IDS),
      cellIds: changes.slice(0, LISTED_IDS).map(({ id }) => id),
      cellCount: changes.length,
      wayBack: data.wayBack,
    };
    if (data.wayBack || /^(edit and )?run,/.test(what)) reply.add(describeWayBack(commit.path, data.wayBack));
    presentCommit(reply, data.commit);
    await presentChanges(reply, changes);
    presentStaleNews(reply, commit.path, commit.stale);
  },
});

export const undoChange = defineOperation({
  name: "undo_change",
  description: "Undoes or redoes the caller's own last edit, passing over runs and what others did.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    redo: z.boolean().optional(),
    skipTyping: z.boolean().optional().describe("Also passes over edits to the text of one cell"),
  }),
  run({ path, ...options }, call): Promise<OwnUndo> {
    const notebook = notebookAt(call, path);
    return inTurn(notebook, () => undoOwn(notebook, call, () => entriesFor(notebook, call), options));
  },
});
