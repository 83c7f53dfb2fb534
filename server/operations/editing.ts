import * as z from "zod";
import { Failure } from "../failure.ts";
import type { Cell } from "../notebook/cell.ts";
import { type Edit, planEdits } from "../notebook/edit.ts";
import { CELL_TYPES } from "../notebook/format.ts";
import { presentChanges, type ShownChange } from "../present/changes.ts";
import type { RunReport } from "../present/runs.ts";
import type { Commit } from "../workspace/document.ts";
import type { Action } from "../workspace/history/record.ts";
import type { LiveNotebook } from "../workspace/live_notebook.ts";
import type { Persistence } from "../workspace/store.ts";
import { followRuns, presentRunReport, startRun, timeoutSeconds } from "./follow_runs.ts";
import { type Call, defineOperation, notebookAt, notebookPath } from "./operation.ts";

const POSITION = ["after", "before", "index"];

/** The fields that each op needs, then those it may have. */
const FIELDS = {
  insert: [["source"], ["type", ...POSITION]],
  update: [["cellId", "source"], []],
  replace: [["cellId", "oldText", "newText"], []],
  move: [["cellId"], POSITION],
  delete: [["cellId"], []],
  set_type: [["cellId", "type"], []],
  set_tags: [["cellId", "tags"], []],
  clear_outputs: [[], ["cellId"]],
} satisfies Record<Edit["op"], [string[], string[]]>;

const editSchema = z.strictObject({
  op: z.enum(Object.keys(FIELDS) as Edit["op"][]),
  cellId: z.string().optional(),
  source: z.string().optional(),
  type: z.enum(CELL_TYPES).optional(),
  after: z.string().optional().describe("A cell id"),
  before: z.string().optional().describe("A cell id"),
  index: z.number().int().min(0).optional().describe("From 0"),
  oldText: z.string().min(1).optional(),
  newText: z.string().optional(),
  tags: z.array(z.string()).optional(),
  expectedRevision: z.string().optional().describe("The cell's rev"),
});

/** The schema is flat for the sake of clients, so which fields go with which op is checked here. */
function checkEdit(edit: z.output<typeof editSchema>, at: number): Edit {
  const { op } = edit;
  const [needed, optional]: string[][] = FIELDS[op];
  const given = Object.keys(edit).filter((key) => key !== "op" && !(key === "expectedRevision" && "cellId" in edit));
  const missing = needed.find((key) => !given.includes(key));
  const stray = given.find((key) => !needed.includes(key) && !optional.includes(key));
  const positions = POSITION.filter((key) => key in edit).length;
  const problem = missing
    ? `needs ${missing}`
    : stray
    ? `does not take ${stray}`
    : (positions > 1 || (op === "move" && positions === 0)) && "takes just one of after, before and index";
  if (!problem) return edit as Edit;
  throw new Failure("invalid_arguments", `operations[${at}] (${op}) ${problem}. Nothing was changed; send it again.`);
}

const WHERE: Record<Persistence, string> = {
  disk: "Saved",
  shared: "Changed the shared document of",
  unsaved: "Changed, but not yet saved,",
};

export interface ChangeReport {
  readonly path: string;
  readonly revision: string;
  readonly persistence?: Persistence;
  readonly entry?: number;
  readonly changes: readonly ShownChange[];
  readonly warnings: readonly string[];
}

export function reportCommit(notebook: LiveNotebook, { client }: Call, commit: Commit): ChangeReport {
  const { before, after, deltas, persistence, entry, historyFailure } = commit;
  return {
    path: client.root.show(notebook.path),
    revision: (persistence ? after : before).revision,
    persistence,
    entry,
    changes: deltas.map((delta) => ({ ...delta, index: (delta.after ? after : before).indexOf(delta.id) })),
    warnings: [
      before.upgraded && persistence && "The file was converted from nbformat 3 to 4.5.",
      historyFailure && `This change cannot be undone, because history could not be written: ${historyFailure.message}`,
    ].filter((warning) => typeof warning === "string"),
  };
}

export function commitHeadline({ path, revision, persistence, entry, warnings }: ChangeReport): string {
  if (!persistence) return `Nothing changed: ${path} is like that already. revision=${revision}.`;
  return [`${WHERE[persistence]} ${path}, revision=${revision}${entry ? `, history entry=${entry}` : ""}.`, ...warnings]
    .join("\n");
}

async function applyEdits(
  notebook: LiveNotebook,
  call: Call,
  action: Action,
  edits: readonly Edit[],
  { expectedRevision, dryRun }: { expectedRevision?: string; dryRun?: boolean },
): Promise<Commit> {
  const view = call.client.view(notebook);
  let quoted: Cell | undefined;
  // This has to happen before the client's next edit is planned, which may be waiting in line already.
  const stopListening = notebook.document.listen((commit) => {
    if (commit.action === action) { for (const { after } of commit.deltas) if (after) view.saw(after); }
  });
  try {
    return await notebook.document.change(action, (snapshot) => {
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
function writtenCodeCells(edits: readonly Edit[], { after, deltas }: Commit): { cellId: string }[] {
  const written = new Set<string | undefined>([
    ...deltas.filter(({ before }) => !before).map(({ id }) => id),
    ...edits.map((edit) =>
      edit.op === "update" || edit.op === "replace" || edit.op === "set_type" ? edit.cellId : undefined
    ),
  ]);
  return after.codeCellIds.filter((id) => written.has(id)).map((cellId) => ({ cellId }));
}

export const editNotebook = defineOperation({
  name: "edit_notebook",
  description: "Applies operations in order, all or none, and saves. " +
    "insert: source, type (default code), and after, before or index (default: append). " +
    "update: cellId, source. replace: cellId, oldText (must match once), newText; best for small changes. " +
    "move: cellId, and after, before or index. delete: cellId. set_type: cellId, type. set_tags: cellId, tags. " +
    "clear_outputs: cellId, or none for all. A cell that someone else changed since you saw it is refused.",
  effect: "destroy",
  input: z.strictObject({
    path: notebookPath,
    operations: z.array(editSchema).min(1),
    run: z.boolean().optional().describe("Then run the code cells it wrote, and return their outputs"),
    expectedRevision: z.string().optional().describe("The notebook's revision"),
    dryRun: z.boolean().optional().describe("Only show what would change"),
    timeoutSeconds,
  }),
  async run(input, call): Promise<ChangeReport & { run?: RunReport }> {
    const edits = input.operations.map(checkEdit);
    const notebook = notebookAt(call, input.path);
    const runs = input.run && !input.dryRun;
    const action = { who: call.client.name, what: runs ? "edit and run" : "edit" };
    // The kernel starts while the edit is saved. If that fails, the run will meet the same failure and report it.
    if (runs && edits.some((edit) => edit.op === "insert" && (edit.type ?? "code") === "code")) {
      notebook.slot.ensure(call.client).catch(() => {});
    }
    const commit = await applyEdits(notebook, call, action, edits, input);
    const report = reportCommit(notebook, call, commit);
    const targets = runs ? writtenCodeCells(edits, commit) : [];
    if (targets.length === 0) return report;
    const run = startRun(notebook, call, targets, { action });
    return { ...report, run: await followRuns(notebook, call, [run], input.timeoutSeconds) };
  },
  async present(report, reply, input, call) {
    const isPreview = input.dryRun && report.changes.length > 0;
    reply.add(isPreview ? `Dry run: nothing was written to ${report.path}. It would give:` : commitHeadline(report));
    await presentChanges(reply, report.changes, report.run ? reply.room / 3 : reply.room);
    if (report.run) await presentRunReport(report.run, reply, input, call);
  },
});

/** The longest spell of typing that one undo takes back. */
const TYPING_SPELL_MS = 30_000;

export const saveSource = defineOperation({
  name: "save_source",
  description: "Saves what has been typed in a cell. Saves that follow each other closely are one entry in history.",
  effect: "destroy",
  input: z.strictObject({ path: notebookPath, cellId: z.string(), source: z.string(), expectedRevision: z.string() }),
  async run({ path, ...edit }, call): Promise<{ rev: string }> {
    const notebook = notebookAt(call, path);
    const view = call.client.view(notebook);
    const { cellId } = edit;
    const goesOn = view.typing?.cellId === cellId && view.typing.action === notebook.document.lastAction &&
      Date.now() - view.typing.since < TYPING_SPELL_MS;
    if (!goesOn) view.typing = { action: { who: call.client.name, what: "edit" }, cellId, since: Date.now() };
    const { after } = await applyEdits(notebook, call, view.typing!.action, [{ op: "update", ...edit }], {});
    return { rev: after.require(cellId).rev };
  },
});
