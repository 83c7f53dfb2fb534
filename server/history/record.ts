/** What history keeps of a change. This is a stored format: see docs/internals/history_format.md. */
import type { Cell } from "../common/notebook/cell.ts";
import type { CellDelta } from "../common/notebook/delta.ts";
import { fingerprint } from "../common/notebook/fingerprint.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { makePatch, type TextPatch } from "../common/notebook/text_patch.ts";
import { summarizeOutputs } from "../common/outputs/render.ts";
import type { Kept } from "./attachments.ts";

export const HISTORY_FORMAT = 1;

export const OUTSIDE = "another program";
/** The name of whoever uses a panel. */
export const PERSON = "person";

/** One thing that someone did. It becomes one entry, however many saves it takes. */
export interface Action {
  readonly who: string;
  readonly what: string;
  readonly undoes?: number;
}

/** Names a cell. A handle does not outlast the host, so such a cell is also known by its source and position. */
export interface CellRef {
  readonly id: string;
  readonly rev: string;
  readonly index: number;
  readonly handle?: true;
}

export interface Place {
  readonly index: number;
  readonly previous?: CellRef;
  readonly next?: CellRef;
}

/** `Json` is how a part of the notebook's JSON is held. */
export interface CellRecord<Json = Kept> {
  /** The cell after the change, or before it if it was removed. */
  readonly cell: CellRef;
  /** A fingerprint of its type, metadata and attachments after the change. */
  readonly traits?: string;
  /** A fingerprint of its outputs after the change, if they changed. */
  readonly results?: string;
  /** The source of a new cell. */
  readonly added?: string;
  /** The JSON of a removed cell. */
  readonly removed?: Json;
  /** The removed cell had outputs, which history has since dropped to save room. */
  readonly outputsDropped?: true;
  /** Where a removed or moved cell stood. */
  readonly from?: Place;
  readonly source?: TextPatch;
  /** The earlier JSON of other fields that changed; null where there was none. */
  readonly before?: Record<string, Json | null>;
  /** What those fields became, in short, for showing. */
  readonly after?: Record<string, string>;
}

/** A change to the file as a whole. `deleted` and `undeleted` name the kept copy. */
export interface FileRecord {
  readonly deleted?: string;
  readonly undeleted?: string;
  readonly renamedFrom?: string;
  /** The history before this entry was removed on request. It is a fingerprint of the cells at that time. */
  readonly forgotten?: string;
}

/** One line of a log: one save. */
export interface LogRecord extends Action {
  readonly entry: number;
  readonly time: string;
  readonly attachment?: { readonly name: string; readonly size: number };
}

export interface HistoryRecord extends LogRecord {
  readonly cells?: readonly CellRecord[];
  readonly file?: FileRecord;
  /** On a run's first save of outputs, the process that runs it. */
  readonly pid?: number;
}

export const RESULT_FIELDS: readonly string[] = ["outputs", "execution_count"];

/** Whether the record may have outputs that could be dropped. */
export function holdsOutputs({ before, removed, outputsDropped }: CellRecord): boolean {
  return removed === undefined ? Boolean(before?.outputs) : !outputsDropped;
}

export function isOnlyResults({ added, removed, from, source, after = {} }: CellRecord<unknown>): boolean {
  return (added ?? removed ?? from ?? source) === undefined &&
    Object.keys(after).every((field) => RESULT_FIELDS.includes(field));
}

/** One record for all the saves of a cell in an entry: what the first kept, and what the last left. */
export function mergeSaves<Json>(saves: readonly CellRecord<Json>[]): CellRecord<Json> {
  return saves.reduce((first, later) => ({
    ...first,
    cell: later.cell,
    traits: later.traits,
    results: later.results ?? first.results,
    before: { ...later.before, ...first.before },
    after: { ...first.after, ...later.after },
  }));
}

export function traitsOf(cell: Cell): string {
  return fingerprint([cell.type, cell.metadata, cell.attachments]);
}

function resultsOf(cell: Cell, executionCount: unknown = cell.executionCount): string {
  return fingerprint([executionCount, cell.outputsFingerprint]);
}

/** Whether a cell has the outputs that the record left. A run count alone is no result that anybody would miss. */
export function hasResultsOf(cell: Cell, { results, after = {} }: CellRecord<unknown>): boolean {
  return resultsOf(cell, after.execution_count ? JSON.parse(after.execution_count) : undefined) === results;
}

export function contentOf(notebook?: Notebook): string {
  return fingerprint(notebook?.cells.map((cell) => [cell.rev, traitsOf(cell), resultsOf(cell)]) ?? null);
}

function refAt(notebook: Notebook, index: number): CellRef | undefined {
  const cell = notebook.cells[index];
  return cell && { id: cell.id, rev: cell.rev, index, handle: cell.hasStoredId ? undefined : true };
}

function placeOf(notebook: Notebook, id: string): Place {
  const index = notebook.indexOf(id);
  return { index, previous: refAt(notebook, index - 1), next: refAt(notebook, index + 1) };
}

/**
 * `keptResults` holds the cells whose earlier outputs this entry has already, and gains those it takes now. Without
 * it, a cell that streams for an hour would be stored again at every save.
 */
export function recordCell(
  delta: CellDelta,
  old: Notebook,
  now: Notebook,
  keptResults: Set<string>,
  keep: (json: Uint8Array) => Kept,
): CellRecord {
  const { id, before, after } = delta;
  if (!after) return { cell: refAt(old, old.indexOf(id))!, removed: keep(before!.bytes), from: placeOf(old, id) };
  const state = { cell: refAt(now, now.indexOf(id))!, traits: traitsOf(after) };
  if (!before) return { ...state, added: after.source };

  const fields = delta.fields.filter((field) => field !== "source");
  const toKeep = fields.filter((field) => !keptResults.has(`${field} ${id}`));
  for (const field of fields) if (RESULT_FIELDS.includes(field)) keptResults.add(`${field} ${id}`);
  const oldBytes = toKeep.length > 0 ? before.fieldBytes() : undefined;
  const oldJson = (field: string): Kept | null => oldBytes?.has(field) ? keep(oldBytes.get(field)!) : null;
  const newText = (field: string): string =>
    field === "outputs" ? summarizeOutputs(after.outputs) : JSON.stringify(after.json[field])?.slice(0, 500) ?? "";
  return {
    ...state,
    results: fields.some((field) => RESULT_FIELDS.includes(field)) ? resultsOf(after) : undefined,
    from: delta.moved ? placeOf(old, id) : undefined,
    source: before.source === after.source ? undefined : makePatch(before.source, after.source),
    before: Object.fromEntries(toKeep.map((field) => [field, oldJson(field)])),
    after: Object.fromEntries(fields.map((field) => [field, newText(field)])),
  };
}
