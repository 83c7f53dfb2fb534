/** A notebook's or a board's history on disk: a header, then a line of JSON for each save. Several processes may append. */
import { dirname } from "node:path";
import { Failure } from "../common/failure.ts";
import { type LockedFile, replaceLocked, withLock } from "../files/atomic.ts";
import { fill, totalLength, writeChunks } from "../files/blocks.ts";
import { exists } from "../files/stat.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";
import { digest } from "../common/notebook/digest.ts";
import { encode } from "../common/bytes.ts";
import { type Attachment, moveAttachment, removeAttachmentsExcept } from "./attachments.ts";
import { HISTORY_FORMAT, type HistoryRecord, type LogRecord } from "./record.ts";

export const LOG_LIMIT = 32_000_000;
export const KEEP_DELETED_MS = 30 * 24 * 3600 * 1000;

/** The newest entries outlast the limit, or one large change would be forgotten at the next small one. */
const PROTECTED_ENTRIES = 10;
const PROTECTED_BYTES = 600_000_000;

/** A log that keeps a number of entries is cut back this often, and not at each one. */
const TRIM_EVERY = 10;

/** Enough to hold the header, or the totals that end a line. */
const END_BYTES = 80;

export interface LogOptions {
  /** How many entries are wanted at most. Without it, only their size counts. */
  readonly keep?: number;
  /** Of a new log. By default it is private. */
  readonly mode?: number;
  readonly attachment?: Attachment;
}

interface Line {
  readonly record: HistoryRecord;
  readonly bytes: Uint8Array;
}

/** The highest entry and the bytes in attachments so far. Each line ends with them, for the next writer to find. */
interface Totals {
  readonly latest: number;
  readonly attached: number;
}

const decoder = new TextDecoder();

export function logPathFor(notebookPath: string): string {
  return dataPath("history", `${digest(notebookPath, 20)}.jsonl`);
}

/** Adds a record, as a new entry unless it names one, and gives the entry's number. */
export function appendRecord<Stored extends LogRecord = HistoryRecord>(
  path: string,
  record: NoInfer<Omit<Stored, "entry"> & { entry?: number }>,
  { keep = Infinity, mode, attachment }: LogOptions = {},
): Promise<number> {
  return openLog(path, async (log) => {
    const { file, info: { size } } = log;
    const compactAt = size > 0 ? await readHeader(file) : LOG_LIMIT;
    const end = decoder.decode(await readAt(file, Math.max(0, size - END_BYTES), END_BYTES));
    const stated = /"latest":\d+,"attached":\d+}\n$/.exec(end);
    const previous: Totals = stated ? JSON.parse(`{${stated[0]}`) : totalsOf(await readLines(log));
    const entry = record.entry ?? previous.latest + 1;
    const totals = { latest: Math.max(previous.latest, entry), attached: previous.attached + (attachment?.size ?? 0) };
    await attachment?.write(path);
    const named = attachment && { name: attachment.name, size: attachment.size };
    const line = lineFor({ ...record as Stored, entry, attachment: named }, totals);
    const hasTooMany = entry > Math.max(keep, previous.latest) && entry % TRIM_EVERY === 0;
    if (size + line.bytes.length + totals.attached > compactAt || hasTooMany) {
      await rewrite(log, newest([...await readLines(log), line], keep));
    } else {
      // A line that was cut off by a crash is closed, so that it spoils no other.
      const lead = size === 0 ? header(LOG_LIMIT) : encode(end.endsWith("\n") ? "" : "\n");
      file.seekSync(0, Deno.SeekMode.End);
      await writeChunks(file, [lead, line.bytes]);
    }
    return entry;
  }, mode);
}

export async function readRecords<Stored extends LogRecord = HistoryRecord>(path: string): Promise<Stored[]> {
  const lines = exists(path) ? await withLock(path, readLines) : [];
  return lines.map(({ record }) => record as LogRecord as Stored);
}

/**
 * Moves a notebook's entries onto the end of another log, and gives the number that was added to them. Those of an
 * earlier notebook of the same name, which was deleted, stay where its undo will look for them.
 */
export async function moveLog(from: string, to: string): Promise<number> {
  const all = await readRecords(from);
  const restored = new Set(all.map(({ file }) => file?.undeleted));
  const staying = all.findLastIndex(({ file }) => file?.deleted && !restored.has(file.deleted)) + 1;
  const moving = all.slice(staying);
  if (moving.length === 0) return 0;
  const shift = await openLog(to, async (log) => {
    const lines = await readLines(log);
    const shift = totalsOf(lines).latest;
    const moved = moving.map(({ entry, undoes, ...rest }) =>
      lineFor({ ...rest, entry: entry + shift, undoes: undoes && undoes + shift })
    );
    for (const { attachment } of moving) if (attachment) moveAttachment(attachment.name, from, to);
    await rewrite(log, [...lines, ...moved]);
    return shift;
  });
  await withLock(from, async (log) => rewrite(log, staying > 0 ? (await readLines(log)).slice(0, staying) : []));
  return shift;
}

/** Forgets all but the deletions that can still be undone. */
export function emptyLog(path: string): Promise<void> {
  return withLock(path, async (log) => rewrite(log, (await readLines(log)).filter(isRecentDeletion)));
}

async function openLog<T>(path: string, work: (log: LockedFile) => Promise<T>, mode = 0o600): Promise<T> {
  if (!exists(path)) makePrivateFolder(dirname(path));
  return await withLock(path, work, { create: true, mode });
}

function header(compactAt: number): Uint8Array {
  return encode(`${JSON.stringify({ format: HISTORY_FORMAT, compactAt })}\n`);
}

async function readHeader(file: Deno.FsFile): Promise<number> {
  const start = decoder.decode(await readAt(file, 0, END_BYTES));
  const format = Number(/^{"format":(\d+)/.exec(start)?.[1] ?? HISTORY_FORMAT);
  if (format > HISTORY_FORMAT) {
    throw new Failure("io_error", `The history has format ${format}, from a later notebench. Update it.`);
  }
  return Number(/"compactAt":(\d+)/.exec(start)?.[1] ?? LOG_LIMIT);
}

function lineFor(record: HistoryRecord, totals?: Totals): Line {
  const { latest: _latest, attached: _attached, ...rest } = record as HistoryRecord & Partial<Totals>;
  return { record, bytes: encode(`${JSON.stringify({ ...rest, ...totals })}\n`) };
}

function readAt(file: Deno.FsFile, position: number, length: number): Promise<Uint8Array> {
  file.seekSync(position, Deno.SeekMode.Start);
  return fill(file, new Uint8Array(length));
}

async function readLines({ file, info }: LockedFile): Promise<Line[]> {
  await readHeader(file);
  const all = await readAt(file, 0, info.size);
  const lines: Line[] = [];
  for (let start = 0, end; (end = all.indexOf(0x0a, start) + 1) > 0; start = end) {
    const bytes = all.subarray(start, end);
    try {
      const record = JSON.parse(decoder.decode(bytes));
      if (typeof record.entry === "number") lines.push({ record, bytes });
    } catch {
      // Cut off by a crash.
    }
  }
  return lines;
}

function totalsOf(lines: readonly Line[]): Totals {
  return {
    latest: lines.reduce((latest, { record }) => Math.max(latest, record.entry), 0),
    attached: lines.reduce((sum, { record }) => sum + (record.attachment?.size ?? 0), 0),
  };
}

function sizeOf(lines: readonly Line[]): number {
  return totalLength(lines.map(({ bytes }) => bytes)) + totalsOf(lines).attached;
}

function isRecentDeletion({ record: { file, time } }: Line): boolean {
  return file?.deleted !== undefined && Date.now() - Date.parse(time) < KEEP_DELETED_MS;
}

/** Whole entries, from the newest back, up to half the limit. */
function newest(lines: readonly Line[], keep: number): Line[] {
  const entries = [...Map.groupBy(lines, ({ record }) => record.entry)].sort(([a], [b]) => b - a);
  let [oldestKept, size] = [Infinity, 0];
  for (const [rank, [entry, saves]] of entries.slice(0, keep).entries()) {
    size += sizeOf(saves);
    if (rank > 0 && size > (rank < PROTECTED_ENTRIES ? PROTECTED_BYTES : LOG_LIMIT / 2)) break;
    oldestKept = entry;
  }
  return lines.filter((line) => line.record.entry >= oldestKept || isRecentDeletion(line));
}

/** Leaves the log with these lines and their attachments. With none, it is removed. */
async function rewrite(log: LockedFile, lines: readonly Line[]): Promise<void> {
  // The lock goes with the file that is replaced, and after that another process may be adding an attachment.
  removeAttachmentsExcept(log.path, new Set(lines.map(({ record }) => record.attachment?.name)));
  if (lines.length === 0) return Deno.removeSync(log.path);
  const chunks = lines.with(-1, lineFor(lines.at(-1)!.record, totalsOf(lines))).map(({ bytes }) => bytes);
  await replaceLocked(log, [header(Math.max(LOG_LIMIT, sizeOf(lines) + LOG_LIMIT / 2)), ...chunks]);
}
