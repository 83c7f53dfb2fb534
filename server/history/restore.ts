import { Failure } from "../common/failure.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { type CellChange, WorkingCopy } from "../common/notebook/changes.ts";
import type { CellFields, Notebook } from "../common/notebook/notebook.ts";
import { revertPatch } from "../common/notebook/text_patch.ts";
import { type CellRecord, type CellRef, type Place, resultsOf, traitsOf } from "./record.ts";

/** An entry whose records hold all that they kept. */
interface LoadedEntry {
  readonly entry: number;
  readonly records: readonly { readonly cells: readonly CellRecord<Uint8Array>[] }[];
}

/** Plans the changes that undo an entry and leave all else, or fails if one of its cells has changed since. */
export function planRestore(notebook: Notebook, entry: LoadedEntry): CellChange[] {
  const draft = new WorkingCopy(notebook.cells);
  const found = new Map<string, string>();
  const resultsChecked = new Set<string>();

  const conflict = ({ id, index }: CellRef, what: string): Failure =>
    new Failure(
      "revision_conflict",
      `Cannot undo entry ${entry.entry}: cell ${id}, then at [${index}], ${what}. Nothing was changed. ` +
        "Undo the later entries first, or see this one's diff and edit by hand.",
    );

  const locate = (ref: CellRef | undefined): Cell | undefined => {
    if (!ref) return undefined;
    const byId = draft.cells[draft.indexOf(found.get(ref.id) ?? ref.id)];
    if (byId || !ref.handle) return byId;
    const alike = draft.cells.filter(({ rev }) => rev === ref.rev);
    const cell = alike.length === 1 ? alike[0] : alike.find((cell) => cell === draft.cells[ref.index]);
    if (cell) found.set(ref.id, cell.id);
    return cell;
  };

  const predecessorFor = (id: string, { index, previous, next }: Place): string | null => {
    if (!previous) return null;
    const others = draft.cells.filter((cell) => cell.id !== id);
    const [before, after] = [locate(previous), locate(next)].map((cell) => others.indexOf(cell!));
    const at = before >= 0 ? before + 1 : after >= 0 ? after : Math.min(index, others.length);
    return others[at - 1]?.id ?? null;
  };

  const revert = (record: CellRecord<Uint8Array>): void => {
    const cell = locate(record.cell);
    if (!cell) throw conflict(record.cell, record.cell.handle ? "has changed or gone since" : "was deleted since");
    if (cell.rev !== record.cell.rev || traitsOf(cell) !== record.traits) {
      throw conflict(record.cell, "has changed since");
    }
    // Only the last save of a run says what its outputs came to.
    if (record.results !== undefined && !resultsChecked.has(cell.id)) {
      if (resultsOf(cell) !== record.results) throw conflict(record.cell, "has had its outputs changed since");
      resultsChecked.add(cell.id);
    }
    if (record.added !== undefined) return draft.apply({ kind: "remove", id: cell.id });
    const fields: CellFields = record.source ? { source: revertPatch(cell.source, record.source) } : {};
    for (const [field, json] of Object.entries(record.before ?? {})) {
      fields[field] = json ?? undefined;
    }
    const reverted = notebook.revise(cell, fields);
    if (reverted !== cell) draft.apply({ kind: "replace", cell: reverted });
  };

  const putBack = ({ cell: ref, removed, from }: CellRecord<Uint8Array>): void => {
    if (removed === undefined) {
      const { id } = locate(ref)!;
      return draft.apply({ kind: "move", id, after: predecessorFor(id, from!) });
    }
    if (draft.indexOf(ref.id) >= 0) throw conflict(ref, "is in the notebook again");
    const cell = notebook.adopt(ref.id, removed);
    draft.apply({ kind: "insert", cell, after: predecessorFor(cell.id, from!) });
  };

  for (const { cells } of entry.records.toReversed()) {
    // Handles are matched by position too, so all are looked up before any cell shifts.
    for (const record of cells) if (record.removed === undefined) locate(record.cell);
    cells.filter((record) => record.removed === undefined).forEach(revert);
    // From the top down, so that each finds its predecessor in place.
    cells.filter(({ from }) => from).sort((a, b) => a.from!.index - b.from!.index).forEach(putBack);
  }
  return draft.changes;
}
