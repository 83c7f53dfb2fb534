/**
 * Plans an undo. A source is never overwritten: if one that the entry wrote has changed since, nothing is done. Newer
 * outputs and metadata stay as they are, and do not keep the rest from coming back.
 */
import { Failure } from "../common/failure.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { type CellChange, WorkingCopy } from "../common/notebook/changes.ts";
import type { CellFields, Notebook } from "../common/notebook/notebook.ts";
import { revertPatch } from "../common/notebook/text_patch.ts";
import {
  type CellRecord,
  type CellRef,
  hasResultsOf,
  mergeSaves,
  type Place,
  RESULT_FIELDS,
  traitsOf,
} from "./record.ts";

type Loaded = CellRecord<Uint8Array>;

/** A part of an entry that its undo does not bring back. */
export interface Skipped {
  readonly cellId: string;
  readonly part: string;
  readonly reason: "changed" | "dropped";
}

export interface RestorePlan {
  readonly changes: CellChange[];
  readonly skipped: Skipped[];
}

/** Which of the fields that an entry changed, apart from the source, are to be put back in the cell as it is now. */
function chooseFields(cell: Cell, saves: readonly Loaded[]): { fields: string[]; skipped: Skipped[] } {
  const merged = mergeSaves(saves);
  const { cell: left, traits, before = {}, after = {} } = merged;
  const isAsLeft = (field: string): boolean =>
    traitsOf(cell) === traits || after[field] === (JSON.stringify(cell.json[field]) ?? "");
  const changed = Object.keys(after);
  const retypes = changed.includes("cell_type");
  const hasSameResults = cell.rev === left.rev && hasResultsOf(cell, merged);
  const isWanted = (field: string): boolean => {
    if (![...RESULT_FIELDS, "attachments"].includes(field)) return isAsLeft(field);
    // The type decides which of these fields a cell may have.
    if (retypes) return isAsLeft("cell_type");
    if (field === "attachments") return cell.type !== "code" && isAsLeft(field);
    // Later outputs came from the source that is being taken back, so they go with it.
    return cell.type === "code" && (hasSameResults || ("outputs" in after && saves.some(({ source }) => source)));
  };
  const skipped = changed.filter((field) => field !== "execution_count" && !(isWanted(field) && field in before))
    .map((part): Skipped => ({ cellId: cell.id, part, reason: isWanted(part) ? "dropped" : "changed" }));
  return { fields: changed.filter(isWanted), skipped };
}

/** What a code cell needs, where its type comes back and its outputs were dropped. */
const NO_RESULTS: CellFields = { execution_count: null, outputs: [] };

/** `saves` are the entry's, oldest first. Fails if a source is in the way, or if nothing can be brought back. */
export function planRestore(notebook: Notebook, entry: number, saves: readonly (readonly Loaded[])[]): RestorePlan {
  const draft = new WorkingCopy(notebook.cells);
  const byCell = Map.groupBy(saves.flat(), ({ cell }) => cell.id);
  const found = new Map<string, string>();
  const chosen = new Map<string, string[]>();
  const skipped: Skipped[] = [];

  const refusal = (why: string, advice: string): Failure =>
    new Failure("revision_conflict", `Cannot undo entry ${entry}: ${why}. Nothing was changed. ${advice}`, {
      forPerson: {
        en: "This cannot be undone, because its cells have changed since. Undo the later changes first.",
        zh: "相关单元格此后又有改动，无法撤销。请先撤销之后的更改。",
      },
    });
  const conflict = ({ id, index }: CellRef, what: string): Failure =>
    refusal(
      `cell ${id}, then at [${index}], ${what}`,
      `Undo the later entries first, or ${
        byCell.size > 1 ? "give cellIds to undo only the entry's other cells" : "see this one's diff and edit by hand"
      }.`,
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

  /** Chosen at a cell's last save, which is met first, while the cell is still as it is now. */
  const fieldsToRevert = ({ id }: CellRef, cell: Cell): string[] => {
    if (!chosen.has(id)) {
      const own = byCell.get(id)!;
      const choice = own[0].added === undefined ? chooseFields(cell, own) : { fields: [], skipped: [] };
      chosen.set(id, choice.fields);
      skipped.push(...choice.skipped);
    }
    return chosen.get(id)!;
  };

  const revert = ({ cell: ref, added, source, before = {} }: Loaded): void => {
    const cell = locate(ref);
    const wroteSource = added !== undefined || source !== undefined;
    if (!cell) {
      if (wroteSource && ref.handle) throw conflict(ref, "has changed or gone since");
      if (source) throw conflict(ref, "was deleted since");
      return;
    }
    if (wroteSource && cell.rev !== ref.rev) throw conflict(ref, "has changed since");
    if (added !== undefined) return draft.apply({ kind: "remove", id: cell.id });
    const wanted = fieldsToRevert(ref, cell).filter((field) => field in before);
    const becomesCode = wanted.includes("cell_type") && cell.type !== "code" &&
      "outputs" in byCell.get(ref.id)![0].after!;
    const fields: CellFields = { ...becomesCode && NO_RESULTS };
    for (const field of wanted) fields[field] = before[field] ?? undefined;
    if (source) fields.source = revertPatch(cell.source, source);
    const reverted = notebook.revise(cell, fields);
    if (reverted !== cell) draft.apply({ kind: "replace", cell: reverted });
  };

  const putBack = ({ cell: ref, removed, outputsDropped, from }: Loaded): void => {
    if (removed === undefined) {
      const id = locate(ref)?.id;
      if (id !== undefined) draft.apply({ kind: "move", id, after: predecessorFor(id, from!) });
      return;
    }
    const there = draft.cells[draft.indexOf(ref.id)];
    if (there?.rev === ref.rev) return;
    if (there) throw conflict(ref, "is in the notebook again");
    const cell = notebook.adopt(ref.id, removed);
    draft.apply({ kind: "insert", cell, after: predecessorFor(cell.id, from!) });
    if (outputsDropped) skipped.push({ cellId: cell.id, part: "outputs", reason: "dropped" });
  };

  for (const cells of saves.toReversed()) {
    // Handles are matched by position too, so all are looked up before any cell shifts.
    for (const record of cells) if (record.removed === undefined) locate(record.cell);
    cells.filter((record) => record.removed === undefined).forEach(revert);
    // From the top down, so that each finds its predecessor in place.
    cells.filter(({ from }) => from).sort((a, b) => a.from!.index - b.from!.index).forEach(putBack);
  }
  if (draft.changes.length > 0) return { changes: draft.changes, skipped };
  throw skipped.length > 0
    ? refusal(describeSkipped(skipped), "Undo the later entries first, or run the cells again.")
    : refusal("its cells are gone, or are as before already", "Give another entry.");
}

export function describeSkipped(skipped: readonly Skipped[]): string {
  return [...Map.groupBy(skipped, ({ part, reason }) => `${part} ${reason}`).values()].map((alike) => {
    const [{ part, reason }] = alike;
    const ids = alike.slice(0, 5).map(({ cellId }) => cellId).join(", ");
    const subject = `the ${part} of cell ${ids}${alike.length > 5 ? ` and ${alike.length - 5} more` : ""}`;
    return reason === "changed" ? `${subject} changed since` : `history no longer has ${subject}`;
  }).join("; ");
}
