/** The panel's review of what agents have changed. */
import * as z from "zod";
import { notebookAt } from "../clients/call.ts";
import { Failure } from "../common/failure.ts";
import type { WayBack } from "../common/rewound.ts";
import { logPathFor } from "../history/log.ts";
import { readMarks, writeMarks } from "../history/review/marks.ts";
import type { AgentChange } from "../history/review/review.ts";
import { withEntries } from "./history.ts";
import { defineOperation, notebookPath } from "./operation.ts";

const seen = z.array(z.strictObject({ cellId: z.string(), version: z.string() })).default([]);

const changedSince = (): Failure =>
  new Failure("revision_conflict", "A cell has changed again. Nothing was kept or undone. List the changes again.", {
    forPerson: {
      en: "This has changed again, so nothing was kept or undone. Look at it once more.",
      zh: "此处又有改动，因此未保留或撤销任何内容。请再看一遍。",
    },
  });

const stillRunning = (): Failure =>
  new Failure("revision_conflict", "The run that changed a cell is still going. Wait for it, or interrupt it.", {
    forPerson: { en: "That run is still going. Wait for it, or interrupt it.", zh: "该运行尚未结束。请等待或中断它。" },
  });

export const reviewChanges = defineOperation({
  name: "review_changes",
  description: "Lists by cell what agents changed and nobody has reviewed, after keeping or undoing those named.",
  // Even the list holds text that was removed, which is not for a read-only client.
  effect: "destroy",
  input: z.strictObject({ path: notebookPath, keep: seen, undo: seen }),
  async run({ path, keep, undo }, call): Promise<{ changes: AgentChange[]; wayBack?: WayBack }> {
    const notebook = notebookAt(call, path);
    const { sync, queue } = notebook;
    const { marksAfter, planUndo, review } = await import("../history/review/review.ts");
    const log = logPathFor(notebook.path);
    const look = () =>
      withEntries(notebook, call, async (entries) => {
        const found = await review(await sync.read(), sync.history, entries, readMarks(log));
        return { found, entries };
      });

    let wayBack: WayBack | undefined;
    if (keep.length + undo.length > 0) {
      const { found, entries } = await look();
      const byId = new Map(found.cells.map((one) => [one.change.cellId, one]));
      // A cell that is not listed was settled already, as by a second click or in another page.
      const [kept, undone] = [keep, undo].map((named) => {
        if (named.some(({ cellId, version }) => (byId.get(cellId)?.change.version ?? version) !== version)) {
          throw changedSince();
        }
        return [...new Set(named.flatMap(({ cellId }) => byId.get(cellId) ?? []))];
      });
      // The run would go on writing over what was brought back.
      const running = new Set(queue.active.map(({ options }) => sync.history.entryOf(options.action)));
      if (undone.some(({ pending }) => pending.some(({ save }) => running.has(save.entry)))) throw stillRunning();
      const commit = await sync.change({ who: call.client.name, what: "edit" }, (snapshot) => {
        const isAsSeen = snapshot.revision === found.now.revision &&
          undone.every(({ change: { cellId } }) =>
            snapshot.cell(cellId)?.outputsFingerprint === found.now.cell(cellId)?.outputsFingerprint
          );
        if (undone.length > 0 && !isAsSeen) throw changedSince();
        return planUndo({ ...found, now: snapshot }, undone);
      });
      call.client.view(notebook).made(commit.deltas);
      const marks = marksAfter(readMarks(log), found, [...new Set([...kept, ...undone])], entries);
      // The undo itself needs no review, even if a program asked for it.
      const own = undone.map(({ change }) => [change.cellId, new Date().toISOString()] as const);
      writeMarks(log, { ...marks, cells: [...new Map([...marks.cells, ...own])] });
      wayBack = await notebook.rewinder.wayBack((entry, cellId) =>
        undone.some(({ change, pending }) =>
          change.cellId === cellId && pending.some(({ save }) => save.entry === entry)
        )
      );
    }
    return { changes: (await look()).found.cells.map(({ change }) => change), wayBack };
  },
});
