/** What the board's history keeps of a change. This is a stored format: see docs/board.md before changing it. */
import { commonBytes } from "../files/same_bytes.ts";
import type { Swap } from "../files/transaction.ts";
import { versionOf } from "../files/version.ts";
import { isRecord } from "../notebook/format.ts";
import { decode, encode } from "../notebook/json_spans.ts";
import { commonEnds, joinPatches, makePatch, revertPatch, type TextPatch } from "../notebook/text_patch.ts";
import { appendRecord, readRecords } from "../workspace/history/log.ts";
import type { Action, LogRecord } from "../workspace/history/record.ts";
import { markUndone } from "../workspace/history/undo_stack.ts";
import type { CanvasChanges } from "./canvas_file.ts";
import { ASSETS, type BoardFolder } from "./folder.ts";
import { readSettings } from "./settings.ts";
import type { Deed, FileChange } from "./types.ts";

/** A stretch of change longer than this is searched for a part that stayed the same. */
const LONG_STRETCH = 4_000;
const ANCHOR_LENGTH = 400;
/** More than the context that a patch takes. */
const MARGIN_BYTES = 1_500;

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
  readonly deed?: Deed;
  readonly files: readonly FileRecord[];
  readonly undoneBy?: number;
}

export type RecordedSwap = Swap & Pick<FileRecord, "items">;

function lineEndsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Two nodes that lie far apart in a large canvas make two small patches, and not one with all that is between. */
function patchesBetween(before: string, after: string, at = 0, line = 1): TextPatch[] {
  if (before === after) return [];
  const { prefix, suffix } = commonEnds(before, after);
  if (before.length - suffix - prefix > LONG_STRETCH) {
    const cut = before.indexOf("\n", (prefix + before.length - suffix) >> 1) + 1;
    const twin = cut > prefix && cut + ANCHOR_LENGTH < before.length - suffix
      ? after.indexOf(before.slice(cut, cut + ANCHOR_LENGTH), prefix)
      : -1;
    if (twin >= 0) {
      const head = after.slice(0, twin);
      return [
        ...patchesBetween(before.slice(0, cut), head, at, line),
        ...patchesBetween(before.slice(cut), after.slice(twin), at + twin, line + lineEndsIn(head)),
      ];
    }
  }
  const patch = makePatch(before, after);
  return [{ ...patch, at: at + patch.at, line: line + patch.line - 1 }];
}

/** Compares as text only the stretch that differs, since a large canvas mostly does not. */
function patchesOf(before: Uint8Array = new Uint8Array(), after: Uint8Array = new Uint8Array()): TextPatch[] {
  const { prefix, suffix } = commonBytes(before, after);
  const characterStart = (at: number): number => at > 0 && before[at] >> 6 === 0b10 ? characterStart(at - 1) : at;
  const start = characterStart(Math.max(0, prefix - MARGIN_BYTES));
  const kept = before.length - characterStart(before.length - Math.max(0, suffix - MARGIN_BYTES));
  const stretchOf = (bytes: Uint8Array): string => decode(bytes.subarray(start, bytes.length - kept));
  const head = decode(before.subarray(0, start));
  return patchesBetween(stretchOf(before), stretchOf(after), head.length, 1 + lineEndsIn(head));
}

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
  action: Action & { deed?: Deed; entry?: number },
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

/** The saves of a spell change one file, and of a canvas they only move the same nodes. */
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
