/** What the board's history keeps of a change. This is a stored format: see docs/internals/history_format.md. */
import type { Swap } from "../files/transaction.ts";
import { versionOf } from "../files/version.ts";
import { isRecord } from "../common/is_record.ts";
import { decode, encode } from "../common/bytes.ts";
import { joinPatches, revertPatch, type TextPatch } from "../common/notebook/text_patch.ts";
import { appendRecord, readRecords } from "../history/log.ts";
import type { Action, LogRecord } from "../history/record.ts";
import { markUndone } from "../history/undo_stack.ts";
import type { CanvasChanges } from "./canvas_file.ts";
import { patchesOf } from "./file_patches.ts";
import { ASSETS, type BoardFolder } from "./folder.ts";
import { readSettings } from "./settings.ts";
import type { ChangeSummary, FileChange } from "../common/board/types.ts";

export interface FileRecord extends FileChange {
  /** In the order that they apply. */
  readonly patches?: readonly TextPatch[];
  /** In base64, what a file that is not text held before. */
  readonly content?: string;
  /** A canvas's change by item, so that it can be taken back among later changes. */
  readonly items?: CanvasChanges;
}

export interface BoardRecord extends LogRecord {
  /** The id of the journal that it was made under. */
  readonly transaction: string;
  readonly deed?: ChangeSummary;
  readonly files: readonly FileRecord[];
  readonly undoneBy?: number;
}

export type RecordedSwap = Swap & Pick<FileRecord, "items">;

export function recordOf({ key, before, after, items }: RecordedSwap): FileRecord {
  const versions = { path: key, before: before ? versionOf(before) : null, after: after ? versionOf(after) : null };
  try {
    if (!key.startsWith(ASSETS)) return { ...versions, items, patches: patchesOf(before, after) };
  } catch {
    // A broken file that is deleted need not be text.
  }
  return { ...versions, content: before?.toBase64() };
}

/** What the file held before, given what the change left in it. */
export function contentBefore({ before, patches, content }: FileRecord, after?: Uint8Array): Uint8Array | undefined {
  if (before === null) return undefined;
  if (!patches) return Uint8Array.fromBase64(content ?? "");
  return encode(patches.reduceRight(revertPatch, after ? decode(after) : ""));
}

/** With an `entry`, the change is one more save of that entry. */
export function recordChange(
  folder: BoardFolder,
  action: Action & { deed?: ChangeSummary; entry?: number },
  transaction: string,
  files: readonly FileRecord[],
): Promise<number> {
  const record = { ...action, time: new Date().toISOString(), transaction, files };
  return appendRecord<BoardRecord>(folder.ownPath("log.jsonl"), record, {
    keep: readSettings().historyLimit,
    mode: 0o666,
  });
}

async function readSaves(folder: BoardFolder): Promise<BoardRecord[]> {
  const records = await readRecords<BoardRecord>(folder.ownPath("log.jsonl"));
  return records.filter(({ files }) => Array.isArray(files) && files.every(isRecord));
}

export async function isRecorded(folder: BoardFolder, transaction: string): Promise<boolean> {
  return (await readSaves(folder)).some((save) => save.transaction === transaction);
}

/** The saves of an undo group change one file, and of a canvas they only move the same nodes. */
function joinSaves(first: BoardRecord, { what, deed, files: [later] }: BoardRecord): BoardRecord {
  const [file] = first.files;
  const moves = new Map(later.items?.nodes.map((move) => [move.id, move]));
  const nodes = file.items?.nodes.map(({ id, before, after }) => ({
    id,
    before: { ...moves.get(id)?.before, ...before },
    after: { ...after, ...moves.get(id)?.after },
  }));
  const patches = joinPatches([...file.patches ?? [], ...later.patches ?? []]);
  return {
    ...first,
    what,
    deed,
    files: [{ ...file, after: later.after, patches, items: nodes && { nodes, edges: [] } }],
  };
}

/** Newest first. */
export async function readEntries(folder: BoardFolder): Promise<BoardRecord[]> {
  const groups = [...Map.groupBy(await readSaves(folder), ({ entry }) => entry).values()];
  return markUndone(groups.slice(-readSettings().historyLimit).reverse().map((saves) => saves.reduce(joinSaves)));
}
