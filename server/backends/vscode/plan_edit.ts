/** Turns one state of a notebook into another, with the few kinds of edit that VS Code has. */
import { diffArrays } from "diff";
import type { Cell } from "../../common/notebook/cell.ts";
import type { CellDelta } from "../../common/notebook/delta.ts";
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import type { CellKey, Edit, NewCell } from "../../common/vscode/protocol.ts";

/** VS Code's own commands for clearing outputs ignore which cell they are given, and cannot be undone. */
const NEEDS_NEW_CELL = ["cell_type", "outputs", "execution_count"];

export function needsNewCell({ fields }: CellDelta): boolean {
  return fields.some((field) => NEEDS_NEW_CELL.includes(field));
}

function inSameOrder(before: string[], after: string[], pinned?: string): string[] {
  const [from, to] = [before.indexOf(pinned!), after.indexOf(pinned!)];
  if (from < 0) return diffArrays(before, after).flatMap(({ added, removed, value }) => added || removed ? [] : value);
  const head = inSameOrder(before.slice(0, from), after.slice(0, to));
  const tail = inSameOrder(before.slice(from + 1), after.slice(to + 1));
  return [...head, pinned!, ...tail];
}

/** There is no move, only replacing cells. That interrupts one that is running, so the others move around `pinned`. */
export function planEdit(
  before: Notebook,
  after: Notebook,
  deltas: readonly CellDelta[],
  keyOf: (id: string) => CellKey,
  pinned?: string,
): Edit {
  const changed = new Map(deltas.map((delta) => [delta.id, delta]));
  const canStay = (id: string): boolean => {
    const delta = changed.get(id);
    return !delta || Boolean(delta.before && delta.after && !needsNewCell(delta));
  };
  // Only a new cell can be given another language within an edit.
  const hasNewLanguage = before.language !== after.language;
  const [old, now] = [before, after].map(({ cells }) =>
    cells.filter(({ id, type }) => canStay(id) && !(hasNewLanguage && type === "code" && id !== pinned)).map(({ id }) =>
      id
    )
  );
  const staying = deltas.some(({ moved }) => moved) ? inSameOrder(old, now, pinned) : old;

  const newCell = ({ id, json }: Cell): NewCell =>
    canStay(id) ? { json: { ...json, outputs: undefined }, outputsOf: keyOf(id) } : { json };
  const splices = [];
  let [from, to] = [0, 0];
  for (const id of [...staying, undefined]) {
    const [end, newEnd] = [before, after].map((one) => id === undefined ? one.cells.length : one.indexOf(id));
    if (end > from || newEnd > to) {
      splices.push({ index: from, count: end - from, cells: after.cells.slice(to, newEnd).map(newCell) });
    }
    [from, to] = [end + 1, newEnd + 1];
  }

  const inPlace = staying.flatMap((id) => changed.get(id) ?? []);
  const hasNewMetadata = fingerprint(before.metadata) !== fingerprint(after.metadata);
  return {
    frame: hasNewMetadata ? { metadata: after.metadata, language: after.language } : undefined,
    splices,
    texts: inPlace.filter(({ fields }) => fields.includes("source"))
      .map(({ id, after }) => ({ key: keyOf(id), source: after!.source })),
    metadata: inPlace.filter(({ fields }) => fields.some((field) => field !== "source"))
      .map(({ id, after }) => ({ key: keyOf(id), json: { ...after!.json, source: undefined, outputs: undefined } })),
  };
}
