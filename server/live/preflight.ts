/** Checks an open notebook's source against the place where it would run. Loaded on first use. */
import { delay } from "../common/delay.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { hasError } from "../common/notebook/format.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Preflight } from "../common/problems.ts";
import { type CellNeeds, needsOf } from "../preflight/cell_needs.ts";
import { findProblems } from "../preflight/check.ts";
import { findDisorder } from "../preflight/count_order.ts";
import { loadParser } from "../staleness/scan.ts";
import type { Caller } from "./caller.ts";
import type { LiveNotebook } from "./live_notebook.ts";
import { isWithin } from "./root.ts";

/** Reading this many characters of new source takes some tens of milliseconds. A cell has a cost of its own too. */
const QUICK_CHARACTERS = 30_000;
const CELL_COST = 60;
/** Going through more than these takes as long again as opening does, even when all have been read. */
const QUICK_CELLS = 1_000;
const SLICE_MS = 4;
/** Longer work waits until the notebook has had no call for this long. */
const QUIET_MS = 50;

/** By source. Each check keeps only what it has used. */
const remembered = new WeakMap<LiveNotebook, Map<string, CellNeeds>>();

function runnableCells({ cells }: Notebook): Cell[] {
  return cells.filter(({ type, tags }) => type === "code" && !tags.includes("skip-execution"));
}

function unreadCells(notebook: LiveNotebook, snapshot: Notebook): Cell[] {
  const known = remembered.get(notebook);
  return snapshot.language.includes("python")
    ? runnableCells(snapshot).filter(({ source }) => !known?.has(source))
    : [];
}

/** Whether a reply can wait for {@link preflight}. */
export function isQuickToCheck(notebook: LiveNotebook, snapshot: Notebook): boolean {
  if (snapshot.cells.length > QUICK_CELLS) return false;
  return unreadCells(notebook, snapshot).reduce((sum, { source }) => sum + source.length + CELL_COST, 0) <=
    QUICK_CHARACTERS;
}

export async function preflight(notebook: LiveNotebook, client: Caller, snapshot: Notebook): Promise<Preflight> {
  await readSources(notebook, snapshot);
  const statusOf = notebook.cellStatuses();
  const cells = runnableCells(snapshot).map((cell) => {
    const { id, source, tags, executionCount: count } = cell;
    const { state, missingNames } = statusOf(cell)!;
    const hasRunWell = (state === "fresh" || state === "ran") &&
      !hasError(cell.outputs);
    const isExempt = hasRunWell || tags.includes("raises-exception");
    return { id, index: snapshot.indexOf(id), source, count, state, missingNames, isExempt };
  });
  // A cell that has run on this kernel has a state, which says more than its count. A saved kernel brings that back.
  const isSaved = notebook.hibernation.savedCells();
  const disorder = findDisorder(
    cells.flatMap(({ id, index, count, state }) =>
      count !== null && state === "not run on this kernel" && !isSaved(snapshot.require(id)) ? { id, index, count } : []
    ),
  );
  if (!snapshot.language.includes("python") || cells.every(({ isExempt }) => isExempt)) return { problems: disorder };

  const [known, used] = [remembered.get(notebook), new Map<string, CellNeeds>()];
  const site = await notebook.kernelSite(client);
  const found = findProblems(cells, {
    needsOf: (source) => used.get(source) ?? used.set(source, known?.get(source) ?? needsOf(source)).get(source)!,
    site,
    mayLookAt: (path) => !client.grant.readOnly || isWithin(client.root.path, path),
  });
  remembered.set(notebook, used);
  const named = new Map(cells.map(({ id, missingNames }) => [id, missingNames]));
  const news = found.filter((one) => !(one.kind === "name" && named.get(one.cell.id)?.includes(one.name)));
  return { problems: [...news, ...disorder], python: site?.python?.executable };
}

/** Lets calls on the notebook go first. */
export async function untilQuiet(notebook: LiveNotebook): Promise<void> {
  await delay();
  while (Date.now() - notebook.lastUsed < QUIET_MS) await delay(QUIET_MS);
}

async function readSources(notebook: LiveNotebook, snapshot: Notebook): Promise<void> {
  const [unread, isQuick] = [unreadCells(notebook, snapshot), isQuickToCheck(notebook, snapshot)];
  if (unread.length === 0) return;
  await loadParser();
  let sliceEnd = isQuick ? Infinity : 0;
  for (const { source } of unread) {
    if (performance.now() > sliceEnd) {
      await untilQuiet(notebook);
      sliceEnd = performance.now() + SLICE_MS;
    }
    const known = remembered.get(notebook) ?? new Map();
    if (!known.has(source)) remembered.set(notebook, known.set(source, needsOf(source)));
  }
}
