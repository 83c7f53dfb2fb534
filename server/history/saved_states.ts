/**
 * The variables of kernels that have ended, in one private folder for each notebook. A kernel writes the values, and
 * kernel/notebench_observer/saved_state.py has their form. This seals them with a record of its own.
 */
import { join } from "node:path";
import { digest } from "../common/notebook/digest.ts";
import { secretsIn } from "../common/secrets/mask.ts";
import { isSecretVariableName } from "../common/secrets/names.ts";
import { attempt, namesIn, readRecord, writeWhole } from "../files/lenient.ts";
import { exists } from "../files/stat.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";
import { isRunning } from "../system/processes.ts";

/** What the kernel wrote beside the values. */
export interface StateIndex {
  /** The number of the run that would have come next. */
  readonly number: number;
  readonly parcels: { readonly names: string[]; readonly start: number; readonly end: number }[];
  /** Why each of these is not there. */
  readonly lost: Record<string, string>;
}

export const SECRET_REASON = "it holds a secret, and those are never saved";
const KEEP_MS = 14 * 24 * 3_600_000;
const TOTAL_LIMIT = 20_000_000_000;
/** Of a larger value, this much of each end is searched for secrets. */
const SEARCHED_BYTES = 2_000_000;
const UNSEALED = /^unsealed-(\d+)-/;
const [RECORD, INDEX, VALUES, OFFERED] = ["record.json", "index.json", "values", "offered"];

let changes = 0;

const statesFolder = (): string => dataPath("states");

/** While it stays the same, this process has changed no saved state. */
export function changeCount(): number {
  return changes;
}

export function stateFolderFor(notebookPath: string): string {
  return join(statesFolder(), digest(notebookPath, 20));
}

/** Nothing is created. */
export function newUnsealedFolder(): string {
  return join(statesFolder(), `unsealed-${Deno.pid}-${crypto.randomUUID()}`);
}

/** The process that is saving into the folder, or has done so. */
export function writerIn(folder: string): number | undefined {
  return namesIn(folder).map((name) => Number(/^writer-(\d+)$/.exec(name)?.[1])).find(Boolean);
}

export function isWritten(folder: string): boolean {
  return exists(join(folder, INDEX));
}

/** Blanks the values that hold secrets, and gives what is left. */
export async function omitSecrets(folder: string): Promise<StateIndex> {
  const index = readRecord(join(folder, INDEX)) as unknown as StateIndex;
  using file = await Deno.open(join(folder, VALUES), { read: true, write: true });
  const parcels = [];
  for (const parcel of index.parcels) {
    const { names, start, end } = parcel;
    const ends = end - start > 2 * SEARCHED_BYTES
      ? [[start, start + SEARCHED_BYTES], [end - SEARCHED_BYTES, end]]
      : [[start, end]];
    const text = ends.map(([from, to]) => textAt(file, from, to)).join("\n");
    if (!names.some(isSecretVariableName) && (await secretsIn(text)).length === 0) {
      parcels.push(parcel);
      continue;
    }
    for (const name of names) index.lost[name] = SECRET_REASON;
    const blank = new Uint8Array(Math.min(end - start, SEARCHED_BYTES));
    for (let at = file.seekSync(start, Deno.SeekMode.Start); at < end;) {
      at += await file.write(blank.subarray(0, end - at));
    }
  }
  const rest = { ...index, parcels };
  writeWhole(join(folder, INDEX), JSON.stringify(rest));
  return rest;
}

/** A pickle has its strings as they are, between bytes that are no text. */
function textAt(file: Deno.FsFile, from: number, to: number): string {
  const bytes = new Uint8Array(to - from);
  file.seekSync(from, Deno.SeekMode.Start);
  file.readSync(bytes);
  return new TextDecoder().decode(bytes).replace(/[\p{Cc}\ufffd]+/gu, "\n");
}

/** Makes the folder the notebook's saved state, in place of any other. One that `isOffered` is loaded only on request. */
export function seal(folder: string, notebookPath: string, record: string, isOffered: boolean): void {
  writeWhole(join(folder, RECORD), record);
  discardState(notebookPath);
  if (isOffered) writeWhole(join(folder, OFFERED), "");
  Deno.renameSync(folder, stateFolderFor(notebookPath));
}

export interface SavedState {
  readonly time: Date;
  readonly isOffered: boolean;
  readRecord(): string;
}

export function savedStateOf(notebookPath: string): SavedState | undefined {
  const folder = stateFolderFor(notebookPath);
  const time = exists(folder) && savedAt(folder);
  if (!time || Date.now() - time.getTime() > KEEP_MS) return undefined;
  return {
    time,
    isOffered: exists(join(folder, OFFERED)),
    readRecord: () => Deno.readTextFileSync(join(folder, RECORD)),
  };
}

export function onlyOfferState(notebookPath: string): void {
  changes++;
  writeWhole(join(stateFolderFor(notebookPath), OFFERED), "");
}

/** Says whether there was one. */
export function discardState(notebookPath: string): boolean {
  return removeFolder(stateFolderFor(notebookPath));
}

export function discardAllStates(): void {
  removeFolder(statesFolder());
}

export function moveState(from: string, to: string): void {
  discardState(to);
  attempt(() => Deno.renameSync(stateFolderFor(from), stateFolderFor(to)));
}

/** Removes those that have expired or whose host died as it saved them, and the oldest while all are too large. */
export function sweepStates(totalLimit: number = TOTAL_LIMIT): void {
  const sealed = [];
  for (const name of namesIn(statesFolder())) {
    const [folder, host] = [join(statesFolder(), name), UNSEALED.exec(name)?.[1]];
    const time = savedAt(folder)?.getTime() ?? 0;
    if (Date.now() - time > KEEP_MS || (host && !isRunning(Number(host)))) removeFolder(folder);
    else if (!host) sealed.push({ folder, time, size: attempt(() => Deno.statSync(join(folder, VALUES)).size) ?? 0 });
  }
  let total = 0;
  for (const { folder, size } of sealed.sort((a, b) => b.time - a.time)) {
    if ((total += size) > totalLimit) removeFolder(folder);
  }
}

export function makeStateFolder(folder: string): string {
  makePrivateFolder(statesFolder());
  return makePrivateFolder(folder);
}

export function removeFolder(folder: string): boolean {
  changes++;
  return attempt(() => (Deno.removeSync(folder, { recursive: true }), true)) ?? false;
}

function savedAt(folder: string): Date | undefined {
  return [join(folder, RECORD), folder].map((path) => attempt(() => Deno.statSync(path).mtime)).find(Boolean) ??
    undefined;
}
