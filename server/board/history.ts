/** What the board's history keeps of a change. This is a stored format: see docs/internals/history_format.md. */
import { attempt } from "../files/lenient.ts";
import type { Swap } from "../files/transaction.ts";
import { versionOf } from "../files/version.ts";
import { isRecord } from "../common/is_record.ts";
import { decode, encode } from "../common/bytes.ts";
import { joinPatches, revertPatch, type TextPatch } from "../common/notebook/text_patch.ts";
import { isRecent } from "../history/lines.ts";
import { appendRecord, readRecords } from "../history/log.ts";
import type { Action, LogRecord } from "../history/record.ts";
import { markUndone } from "../common/undone.ts";
import { type CanvasChanges, isNoteNode } from "./canvas_file.ts";
import type { ItemChange } from "./item_list.ts";
import { patchesOf } from "./file_patches.ts";
import { ASSETS, type BoardFolder, NOTES } from "./folder.ts";
import { readSettings } from "./settings.ts";
import type { CanvasEdge, CanvasNode, ChangeSummary, FileChange } from "../common/board/types.ts";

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

/** A file's version as history keeps it. */
export function recordedVersion(bytes?: Uint8Array): string | null {
  return bytes ? versionOf(bytes) : null;
}

export function recordOf({ key, before, after, items }: RecordedSwap): FileRecord {
  const versions = { path: key, before: recordedVersion(before), after: recordedVersion(after) };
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
    select: entriesToKeep,
    mode: 0o666,
  });
}

export async function readSaves(folder: BoardFolder): Promise<BoardRecord[]> {
  return (await readRecords<BoardRecord>(folder.ownPath("log.jsonl"))).filter(isWellFormed);
}

export function historyStamp(folder: BoardFolder): string {
  const info = attempt(() => Deno.statSync(folder.ownPath("log.jsonl")));
  return `${info?.size ?? 0}-${info?.mtime?.getTime() ?? 0}`;
}

function isWellFormed({ files }: BoardRecord): boolean {
  return Array.isArray(files) && files.every(isRecord);
}

/** The changes to what is written on a canvas itself. A note's card only links to its text. */
function captionChanges({ items }: FileRecord): ItemChange[] {
  return [...items?.nodes ?? [], ...items?.edges ?? []].filter(({ before }) =>
    (before?.text ?? before?.label) !== undefined && !isNoteNode(before as CanvasNode)
  );
}

function deletesText(file: FileRecord): boolean {
  return (file.after === null && !file.path.startsWith(ASSETS)) || captionChanges(file).some(({ after }) => !after);
}

/** A note that comes back from the library takes its edges from here. */
function isOnlyCopy(file: FileRecord): boolean {
  return deletesText(file) || edgesLostIn(file).length > 0;
}

function replacesText(file: FileRecord): boolean {
  return (file.before !== null && file.path.startsWith(NOTES)) || captionChanges(file).length > 0;
}

/** Drags are many and cheap, so they do not push out the entries that hold the only copy of some text. */
function entriesToKeep(all: readonly BoardRecord[]): Set<number> {
  const saves = all.filter(isWellFormed);
  const { historyLimit } = readSettings();
  const numbersOf = (some: readonly BoardRecord[]): number[] => [...new Set(some.map(({ entry }) => entry))];
  const kept = new Set([
    ...numbersOf(saves).slice(-historyLimit),
    ...numbersOf(saves.filter(({ files }) => files.some(replacesText))).slice(-historyLimit),
    ...numbersOf(saves.filter((save) => isRecent(save) && save.files.some(isOnlyCopy))),
  ]);
  // Without its undo, an entry would not show as undone.
  for (const { entry, undoes } of saves) if (kept.has(undoes!)) kept.add(entry);
  return kept;
}

export async function isRecorded(folder: BoardFolder, transaction: string): Promise<boolean> {
  return (await readSaves(folder)).some((save) => save.transaction === transaction);
}

/** Of a canvas, the saves of an undo group only move and resize nodes. */
function joinFiles(file: FileRecord, later: FileRecord): FileRecord {
  const moves = Map.groupBy([...file.items?.nodes ?? [], ...later.items?.nodes ?? []], ({ id }) => id);
  const nodes = [...moves].map(([id, [first, second]]) => ({
    id,
    before: { ...second?.before, ...first.before },
    after: { ...first.after, ...second?.after },
  }));
  const patches = joinPatches([...file.patches ?? [], ...later.patches ?? []]);
  return { ...file, after: later.after, patches, items: file.items && { nodes, edges: [] } };
}

function joinSaves(first: BoardRecord, { what, deed, files }: BoardRecord): BoardRecord {
  const byPath = Map.groupBy([...first.files, ...files], ({ path }) => path);
  return { ...first, what, deed, files: [...byPath.values()].map((saves) => saves.reduce(joinFiles)) };
}

/** The edges that went because a node at their end did, in one change to a canvas. */
function edgesLostIn({ items }: FileRecord): CanvasEdge[] {
  const gone = new Set(items?.nodes.filter(({ after }) => !after).map(({ id }) => id));
  return (items?.edges ?? []).filter(({ after }) => !after).map(({ id, before }) => ({ ...before, id }) as CanvasEdge)
    .filter(({ fromNode, toNode }) => gone.has(fromNode) || gone.has(toNode));
}

/** The edges of a canvas to which the last thing that happened was that they went with a node. */
export function lostEdges(entries: readonly BoardRecord[], canvasKey: string): CanvasEdge[] {
  const lost = new Map<string, CanvasEdge>();
  for (const file of entries.toReversed().flatMap(({ files }) => files.filter(({ path }) => path === canvasKey))) {
    if (!file.items) lost.clear();
    for (const { id } of file.items?.edges ?? []) lost.delete(id);
    for (const edge of edgesLostIn(file)) lost.set(edge.id, edge);
  }
  return [...lost.values()];
}

/** Newest first. */
export async function readEntries(folder: BoardFolder): Promise<BoardRecord[]> {
  const saves = await readSaves(folder);
  const kept = entriesToKeep(saves);
  const groups = [...Map.groupBy(saves.filter(({ entry }) => kept.has(entry)), ({ entry }) => entry).values()];
  return markUndone(groups.reverse().map((saves) => saves.reduce(joinSaves)));
}
