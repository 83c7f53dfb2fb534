import * as z from "zod";
import { within } from "../common/delay.ts";
import { Failure } from "../common/failure.ts";
import { findFaults } from "../common/notebook/faults.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { newNotebookBytes } from "../common/notebook/parse.ts";
import { presentOutline, showsWhole } from "./replies/outline.ts";
import { presentPage } from "./replies/paging.ts";
import { describeOffered } from "./replies/rewound.ts";
import { countOf } from "../common/quantities.ts";
import { type Call, notebookAt } from "../clients/call.ts";
import { typingNotices } from "../clients/typing_notice.ts";
import { chooseKernel } from "../live/kernel_choice.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { ShownCell } from "../live/shown_cell.ts";
import { defineOperation, notebookPath } from "./operation.ts";
import { presentProblems } from "./preflight.ts";

const LISTED_FAULTS = 5;
const LISTED_UNREAD = 20;
const JOIN_PATIENCE_MS = 3_000;

/** Until a person's kernel has been joined, the cells that they ran on it would pass for not run. */
async function joinRunningKernel(notebook: LiveNotebook, { client }: Call): Promise<void> {
  const { slot } = notebook;
  if (slot.state !== "none") return;
  const joined = notebook.warm(client).then(() => slot.isOccupied ? slot.ensure(client) : undefined);
  await within(JOIN_PATIENCE_MS, joined.catch(() => {}));
}

function markSeen(call: Call, path: string, cells: readonly ShownCell[]): void {
  const view = call.client.view(notebookAt(call, path));
  for (const { cell } of cells) view.saw(cell);
}

const knownFaults = new WeakMap<Notebook, string[]>();

function faultsOf(snapshot: Notebook): string[] {
  if (!knownFaults.has(snapshot)) {
    const faults = [...findFaults(snapshot)];
    const rest = faults.splice(LISTED_FAULTS).length;
    knownFaults.set(snapshot, rest > 0 ? [...faults, `${rest} more`] : faults);
  }
  return knownFaults.get(snapshot)!;
}

function warningsFor(notebook: LiveNotebook, snapshot: Notebook): string[] {
  const faults = faultsOf(snapshot);
  return [
    faults.length > 0 && `The file is invalid under nbformat, but can be used: ${faults.join("; ")}.`,
    snapshot.upgraded && "The file is nbformat 3, and will be converted to 4.5 by the first change.",
    notebook.saver.failure && `Some outputs shown here are not saved (${notebook.saver.failure}).`,
  ].filter((warning) => typeof warning === "string");
}

/** Takes up a choice of kernel, and says so if it has to wait for a restart. */
async function takeUpKernel(notebook: LiveNotebook, call: Call, kernel: string): Promise<string[]> {
  await chooseKernel(notebook, call.client, kernel);
  if (notebook.slot.isUnused && notebook.queue.active.length === 0) await notebook.slot.stop("was replaced");
  return notebook.slot.isOccupied ? ["The running kernel is kept; restart_kernel switches to the chosen one."] : [];
}

function createIfMissing(notebook: LiveNotebook, { client }: Call, kernel?: string): Promise<boolean> {
  return notebook.sync.exclusively(async () => {
    const { source: { files }, path } = notebook;
    if (!files || await files.stat(path)) return false;
    client.requireWrite("create a notebook");
    const request = { client, path, metadata: {}, language: "python" };
    const choices = kernel ? await notebook.backend.kernels.list(request) : [];
    const kernelspec = choices.find(({ name, origin }) => origin === "kernelspec" && name === kernel);
    return await files.create(path, newNotebookBytes(kernelspec));
  });
}

export const openNotebook = defineOperation({
  name: "open_notebook",
  description: "Gives a notebook's outline: a line for each cell with its position, id, revision, state and outputs. " +
    "Start here; it is much cheaper than read_notebook.",
  effect: "write",
  mostlyReads: true,
  input: z.strictObject({
    path: notebookPath,
    create: z.boolean().optional().describe("Make it if it is missing. Never overwrites"),
    kernel: z.string().optional().describe("A name from kernel_status, or a Python's path. Remembered"),
  }),
  // A kernel is any program that the caller names. It is remembered, so the person's next run would start it.
  effectOf: ({ kernel, create }) => kernel ? "runs" : create ? "writes" : "reads",
  plan: ({ kernel }) => ({ kernel }),
  async run({ path, create, kernel }, call) {
    const { client } = call;
    const notebook = notebookAt(call, path);
    if (kernel) client.requireWrite("choose a kernel");
    const created = create === true && await createIfMissing(notebook, call, kernel);
    // Whatever is saved under this name was another notebook's.
    if (created) notebook.hibernation.discard();
    const kernelWarnings = kernel ? await takeUpKernel(notebook, call, kernel) : [];
    const snapshot = await notebook.sync.read();
    const warnings = [...warningsFor(notebook, snapshot), ...kernelWarnings, ...typingNotices(call, notebook)];
    const offered = notebook.hibernation.offered();
    // Not among the warnings, which a page shows for as long as it is open.
    const saved = notebook.hibernation.asleep
      ? "Its last kernel's variables are saved. The next run has them back."
      : offered && describeOffered(client.show(notebook.path), offered);
    if (create && !created) warnings.unshift("It already exists, and was opened as it is.");
    await (notebook.backend.kernels.warmsByJoining ? joinRunningKernel(notebook, call) : notebook.warm(client));
    await notebook.freshness.settle();
    call.workspace.trim();
    return {
      path: client.show(notebook.path),
      created,
      revision: snapshot.revision,
      nbformat: snapshot.upgraded ? "3" : `4.${snapshot.minor}`,
      language: snapshot.language,
      kernel: { state: notebook.kernelState, description: notebook.slot.kernel?.description },
      warnings,
      saved,
      cellCount: snapshot.cells.length,
      // Outputs are here for the outline to sum up. The JSON API would send them whole, each time a page opens it.
      cells: notebook.describe(snapshot).map(({ outputs, ...rest }) => ({ ...rest, outputs, toJSON: () => rest })),
    };
  },
  delivered: ({ cells }, { path }, call) => markSeen(call, path, cells),
  async present({ cells, ...facts }, reply, input, call) {
    const { path, created, revision, language, kernel, warnings, saved } = facts;
    reply.json = facts;
    reply.add(
      `${created ? "Created " : ""}${path}: ${countOf(cells.length, "cell")}, ${language}, ` +
        `revision=${revision}. Kernel: ${kernel.state}${kernel.description ? `, ${kernel.description}` : ""}.`,
    );
    for (const warning of warnings) reply.add(warning);
    if (saved) reply.advise(saved);
    await presentProblems(reply, notebookAt(call, input.path), call);
    // A first line is enough to know a cell by, but not to know what someone else has changed in it.
    const view = call.client.view(notebookAt(call, input.path));
    const isUnread = ({ cell }: ShownCell): boolean => view.isBehindOn(cell) && !showsWhole(cell.source);
    const unread = cells.filter(isUnread).slice(0, LISTED_UNREAD).map(({ cell }) => cell.id);
    if (unread.length > 0) reply.add(`Changed since you saw them, so read before you edit: ${unread.join(", ")}.`);
    const outlined = await presentOutline(reply, path, cells, view.outputs);
    markSeen(call, input.path, outlined.filter((cell) => !isUnread(cell)));
  },
});

const position = z.number().int().min(0).optional();

export const readNotebook = defineOperation({
  name: "read_notebook",
  description: "Gives cells in full, with their outputs: all, those named, or a range. " +
    "A long reply ends with the call that gives the next page.",
  effect: "read",
  input: z.strictObject({
    path: notebookPath,
    cellIds: z.array(z.string()).max(200, "name at most 200, or use from and to").optional(),
    from: position.describe("First position, from 0"),
    to: position.describe("Last position, included"),
    includeOutputs: z.boolean().optional().describe("Default true"),
    includeImages: z.boolean().optional().describe("Default: for named cells, or when there are few"),
    offset: position.describe("Characters to skip in the first cell, as a cut reply says"),
  }),
  async run({ path, cellIds, from, to, includeOutputs = true }, call) {
    if (cellIds?.length && (from ?? to) !== undefined) {
      throw new Failure("invalid_arguments", "cellIds cannot go with from or to. Give one or the other.");
    }
    const notebook = notebookAt(call, path);
    const snapshot = await notebook.sync.read();
    const { cells } = snapshot;
    if (from && (from >= cells.length || from > (to ?? from))) {
      throw new Failure(
        "invalid_arguments",
        `No cells lie in that range; the notebook has ${countOf(cells.length, "cell")}, counted from 0. Give another.`,
      );
    }
    const chosen = cellIds?.length
      ? [...new Set(cellIds)].map((id) => snapshot.require(id))
      : cells.slice(from, to === undefined ? undefined : to + 1);
    if (notebook.backend.kernels.warmsByJoining) await joinRunningKernel(notebook, call);
    await notebook.freshness.settle();
    const shown = notebook.describe(snapshot, chosen);
    return {
      path: call.client.show(notebook.path),
      revision: snapshot.revision,
      warnings: [...warningsFor(notebook, snapshot), ...typingNotices(call, notebook)],
      cellCount: cells.length,
      cells: includeOutputs ? shown : shown.map((one) => ({ ...one, outputs: [] })),
    };
  },
  delivered: ({ cells }, { path }, call) => markSeen(call, path, cells),
  async present({ cells, ...facts }, reply, input, call) {
    const { path, revision, warnings, cellCount } = facts;
    reply.json = facts;
    reply.add(`${path}: ${countOf(cellCount, "cell")}, revision=${revision}.`);
    for (const warning of warnings) reply.add(warning);
    const cellIds = input.cellIds?.length ? input.cellIds : undefined;
    const { outputs } = call.client.view(notebookAt(call, input.path));
    markSeen(call, input.path, await presentPage(reply, cells, { ...input, path, cellIds }, outputs));
  },
});
