import type { Cell } from "./cell.ts";
import type { CellChange } from "./changes.ts";
import { fingerprint } from "./fingerprint.ts";
import { isRecord } from "../is_record.ts";
import type { Notebook } from "./notebook.ts";

/** What became of one cell between two states. It is new without `before`, and gone without `after`. */
export interface CellDelta {
  readonly id: string;
  readonly before?: Cell;
  readonly after?: Cell;
  readonly moved: boolean;
  /** The names of the fields that differ, for a cell that is in both. */
  readonly fields: readonly string[];
}

/** Compares two states. Without the `changes` between them, a cell counts as moved if it follows another than it did. */
export function compare(before: Notebook, after: Notebook, changes?: readonly CellChange[]): CellDelta[] {
  const touched = changes?.flatMap((change) => "cell" in change ? change.cell.id : "id" in change ? change.id : []);
  const ids = new Set(touched ?? [...before.cells, ...after.cells].map(({ id }) => id));
  const moved = new Set(
    changes?.flatMap((change) => change.kind === "move" ? [change.id] : []) ?? reordered(before, after),
  );
  return [...ids].flatMap((id) => {
    const [old, now] = [before.cell(id), after.cell(id)];
    const fields = old && now ? changedFields(old, now) : [];
    const delta = { id, before: old, after: now, moved: Boolean(old && now) && moved.has(id), fields };
    return Boolean(old) !== Boolean(now) || delta.moved || fields.length > 0 ? [delta] : [];
  });
}

function changedFields(before: Cell, after: Cell): string[] {
  return Object.keys({ ...before.json, ...after.json }).filter((key) => {
    const [old, now] = [before.json[key], after.json[key]];
    if (old === now || key === "id") return false;
    if (key === "source") return before.source !== after.source;
    if (Array.isArray(old) && Array.isArray(now) && old.length !== now.length) return true;
    if (areIdentical(old, now)) return false;
    if (key === "outputs") return before.outputsFingerprint !== after.outputsFingerprint;
    return fingerprint(old) !== fingerprint(now);
  });
}

/** Far quicker than fingerprints, and true of most that another program's save or a second run leaves the same. */
export function areIdentical(a: unknown, b: unknown): boolean {
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((one, at) => areIdentical(one, b[at]));
  }
  if (!isRecord(a) || !isRecord(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => areIdentical(a[key], b[key]));
}

function reordered(before: Notebook, after: Notebook): string[] {
  const surviving = (cells: readonly Cell[], other: Notebook): string[] =>
    cells.map(({ id }) => id).filter((id) => other.indexOf(id) >= 0);
  const old = surviving(before.cells, after);
  const predecessors = new Map(old.map((id, index) => [id, old[index - 1]]));
  return surviving(after.cells, before).filter((id, index, now) => predecessors.get(id) !== now[index - 1]);
}
