/** Compares a notebook with what it would be without the agents' changes that the person has not reviewed. */
import { type CellDiff, diffCell } from "../../common/cell_diff.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import { type CellChange, WorkingCopy } from "../../common/notebook/changes.ts";
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import type { CellFields, Notebook } from "../../common/notebook/notebook.ts";
import type { Kept } from "../attachments.ts";
import type { Entry, History } from "../history.ts";
import { isOnlyResults } from "../record.ts";
import { recallSecretsInCell } from "../secret_positions.ts";
import { carryEdit } from "./carry_edit.ts";
import type { Marks } from "./marks.ts";
import { followCells, type Step, type Trail, type Trails } from "./trails.ts";

export interface AgentChange extends CellDiff {
  readonly by: string[];
  /** Changes when an agent does more to the cell, so that nothing is kept or undone unseen. */
  readonly version: string;
  /** Its source has changed since while no host was watching, so not all of the change is shown or undone. */
  readonly isIncomplete?: true;
}

export interface Reviewed {
  readonly change: AgentChange;
  readonly pending: readonly Step[];
  /** Absent for a cell that an agent inserted. */
  readonly base?: Cell;
}

export interface Review {
  readonly now: Notebook;
  /** In the notebook's order. */
  readonly cells: readonly Reviewed[];
  /** The ids of the cells as they would stand. */
  readonly order: readonly string[];
}

/** The cell without the pending steps, and with what others did to it meanwhile. */
async function baseOf(now: Notebook, history: History, { cell, steps }: Trail): Promise<Cell | undefined> {
  if (steps[0].record.added !== undefined) return undefined;
  let source = steps[0].before;
  const kept = new Map<string, Kept | null>();
  for (const { isPending, record, before, after } of steps) {
    if (isPending) {
      for (const [field, json] of Object.entries(record.before ?? {})) if (!kept.has(field)) kept.set(field, json);
      continue;
    }
    if (record.source) source = carryEdit(source, before, after);
    for (const field of Object.keys(record.after ?? {})) kept.delete(field);
  }
  const [{ before = {} }] = await history.load([{ cell: steps[0].record.cell, before: Object.fromEntries(kept) }]);
  const fields: CellFields = { source };
  for (const [field, json] of Object.entries(before)) fields[field] = json ?? undefined;
  const base = now.revise(cell, fields);
  if (!steps.some(({ record }) => record.after?.cell_type)) return base;
  // The type decides which fields a cell may have, and those may have come from either side.
  if (base.type !== "code") return now.revise(base, { outputs: undefined, execution_count: undefined });
  return now.revise(base, { attachments: undefined, ...!base.json.outputs && { outputs: [], execution_count: null } });
}

/** The agents' moves and deletions of a cell since anyone else last moved it. */
function displacements({ steps }: Trail): Step[] {
  const all = steps.filter(({ record }) => record.from);
  return all.slice(all.findLastIndex(({ isPending }) => !isPending) + 1);
}

/** Inserted cells stay in it, since others may have been placed by them. */
function earlierOrder(now: Notebook, { trails, idOf }: Trails): string[] {
  let order = now.cells.map(({ id }) => id);
  const moves = trails.flatMap((trail) =>
    displacements(trail).map(({ save, record }) => ({ id: trail.cell.id, at: Date.parse(save.time), ...record.from! }))
  );
  // The latest save first, and each from the top down, so that a cell finds its predecessor in place.
  for (const { id, index, previous, next } of moves.sort((a, b) => b.at - a.at || a.index - b.index)) {
    order = order.filter((other) => other !== id);
    const [before, after] = [previous, next].map((ref) => order.indexOf(idOf(ref)!));
    order.splice(!previous ? 0 : before >= 0 ? before + 1 : after >= 0 ? after : index, 0, id);
  }
  return order;
}

export async function review(now: Notebook, history: History, entries: Entry[], marks: Marks): Promise<Review> {
  const followed = await followCells(now, history, entries, marks);
  const inserted = new Set(
    followed.trails.filter(({ steps }) => steps[0].record.added !== undefined).map(({ cell }) => cell.id),
  );
  const order = earlierOrder(now, followed).filter((id) => !inserted.has(id));
  const cells: Reviewed[] = [];
  for (const trail of followed.trails) {
    const { cell: { id }, steps } = trail;
    const base = await baseOf(now, history, trail);
    if (base) recallSecretsInCell(base);
    const diff = await diffCell(base, now.cell(id));
    const [was, is] = [order.indexOf(id), now.indexOf(id)];
    const hasPassed = (other: string, at: number): boolean =>
      now.indexOf(other) >= 0 && at < was !== now.indexOf(other) < is;
    const isMoved = base && is >= 0 && displacements(trail).length > 0 && order.some(hasPassed);
    const pending = steps.filter(({ isPending }) => isPending);
    const isIncomplete = base && pending.some(({ isLost }) => isLost);
    if (!diff && !isMoved && !isIncomplete) continue;
    const change: AgentChange = {
      cellId: id,
      ...diff,
      ...isMoved && { movedFrom: was },
      ...is < 0 && { after: order.slice(0, was).findLast((other) => now.cell(other)) ?? null },
      ...isIncomplete && { isIncomplete },
      by: [...new Set(pending.map(({ save }) => save.who))],
      // More output from the same run is no new version, or nothing could be kept while a cell prints.
      version: fingerprint([
        ...new Set(pending.map(({ save, record }) => isOnlyResults(record) ? save.entry : save.time)),
      ]),
    };
    cells.push({ change, pending, base });
  }
  const place = ({ change: { cellId, after } }: Reviewed): number =>
    after === undefined ? now.indexOf(cellId) : now.indexOf(after!) + (order.indexOf(cellId) + 1) / (order.length + 1);
  return { now, order, cells: cells.sort((a, b) => place(a) - place(b)) };
}

/** Makes these cells what they would be, in the review's own state of the notebook. */
export function planUndo({ now, order }: Review, chosen: readonly Reviewed[]): CellChange[] {
  const draft = new WorkingCopy(now.cells);
  const fromTop = chosen.toSorted((a, b) => order.indexOf(a.change.cellId) - order.indexOf(b.change.cellId));
  for (const { change: { cellId: id, only, movedFrom }, base } of fromTop) {
    const after = order.slice(0, order.indexOf(id)).findLast((other) => draft.indexOf(other) >= 0) ?? null;
    if (!base) draft.apply({ kind: "remove", id });
    else if (only) draft.apply({ kind: "insert", cell: base, after });
    else if (base !== now.cell(id)) draft.apply({ kind: "replace", cell: base });
    if (movedFrom !== undefined) draft.apply({ kind: "move", id, after });
  }
  return draft.changes;
}

/** The marks once these cells are reviewed. When none is left, one time stands for all. */
export function marksAfter(marks: Marks, { cells }: Review, chosen: readonly Reviewed[], entries: Entry[]): Marks {
  if (chosen.length < cells.length) {
    const added = chosen.flatMap(({ pending }) =>
      pending.map(({ save, record }) => [record.cell.id, save.time] as const)
    );
    return { ...marks, cells: [...new Map([...marks.cells, ...added])] };
  }
  const times = entries.map(({ records }) => records.at(-1)!.time);
  return { through: times.reduce((a, b) => a > b ? a : b, marks.through), cells: [] };
}
