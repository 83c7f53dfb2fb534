/** Edits that only an editor makes. */
import * as z from "zod";
import { notebookAt } from "../clients/call.ts";
import { type ChangeReport, reportCommit } from "./commit_report.ts";
import { checkEdit, editSchema, sourceText } from "./edit_schema.ts";
import { applyEdits, writtenCodeCells } from "./editing.ts";
import { startRun } from "./follow_runs.ts";
import { defineOperation, notebookPath } from "./operation.ts";

/** The longest burst of typing that one undo takes back. */
const TYPING_BURST_MS = 30_000;

export const saveSource = defineOperation({
  name: "save_source",
  description: "Saves what has been typed in a cell. Saves that follow each other closely are one entry in history.",
  effect: "destroy",
  input: z.strictObject({ path: notebookPath, cellId: z.string(), source: sourceText, expectedRevision: z.string() }),
  async run({ path, ...edit }, call): Promise<{ rev: string }> {
    const notebook = notebookAt(call, path);
    const view = call.client.view(notebook);
    const { cellId } = edit;
    const goesOn = view.typing?.cellId === cellId && view.typing.action === notebook.sync.lastAction &&
      Date.now() - view.typing.since < TYPING_BURST_MS;
    if (!goesOn) view.typing = { action: { who: call.client.name, what: "edit" }, cellId, since: Date.now() };
    const { after } = await applyEdits(notebook, call, view.typing!.action, [{ op: "update", ...edit }], {});
    return { rev: after.require(cellId).rev };
  },
});

const record = z.record(z.string(), z.unknown());

export const editCells = defineOperation({
  name: "edit_cells",
  description: "As edit_notebook, but an insert or update may carry `content`, so that paste, split and merge lose " +
    "nothing. With `run` it does not wait, and the run is an entry of its own, which the person's undo passes over.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    operations: z.array(editSchema.extend({
      content: z.strictObject({
        metadata: record.optional(),
        attachments: record.optional(),
        outputs: z.array(record).optional(),
        executionCount: z.number().int().min(0).nullable().optional(),
      }).optional(),
    })).min(1),
    run: z.boolean().optional(),
  }),
  async run({ path, operations, run }, call): Promise<ChangeReport> {
    const edits = operations.map(({ content, ...edit }, at) => ({ ...checkEdit(edit, at), content }));
    const notebook = notebookAt(call, path);
    const commit = await applyEdits(notebook, call, { who: call.client.name, what: "edit" }, edits, {});
    const targets = run ? writtenCodeCells(edits, commit) : [];
    if (targets.length > 0) startRun(notebook, call, targets);
    return reportCommit(notebook, call, commit);
  },
});
