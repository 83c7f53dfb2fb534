/** A notebook's or a board's history on disk: a header, then a line of JSON for each save. Several processes may append. */
import { dirname } from "node:path";
import { Failure } from "../common/failure.ts";
import { type LockedFile, replaceLocked, withLock } from "../files/atomic.ts";
import { fill, writeChunks } from "../files/blocks.ts";
import { exists, removeIfExists } from "../files/stat.ts";
import { dataPath, makePrivateFolder } from "../system/home.ts";
import { digest } from "../common/notebook/digest.ts";
import { encode } from "../common/bytes.ts";
import { type Attachment, attachmentFolder, attachmentsExcept, moveAttachment } from "./attachments.ts";
import { compact, LOG_LIMIT } from "./compaction.ts";
import { noteCopies, takeCopies } from "./copies.ts";
import { type Line, lineFor, lineOf, sizeOf, type Totals, totalsOf, wholeRecord } from "./lines.ts";
import { HISTORY_FORMAT, type HistoryRecord, type LogRecord } from "./record.ts";
import { moveMarks } from "./review/marks.ts";
import { attempt } from "../files/lenient.ts";

/** A log that keeps a number of entries is cut back this often, and not at each one. */
const TRIM_EVERY = 10;

/** Enough to hold the header, or the totals that end a line. */
const END_BYTES = 80;
/** Enough to hold the header and a line that has no cells. */
const FIRST_LINES_BYTES = 2_000;

export interface LogOptions<Stored extends LogRecord> {
  /** Chooses the entries to keep, given all saves. Without it, only their size counts. */
  readonly select?: (saves: readonly Stored[]) => ReadonlySet<number>;
  /** Of a new log. By default it is private. */
  readonly mode?: number;
  readonly attachment?: Attachment;
}

const decoder = new TextDecoder();

export function logPathFor(notebookPath: string): string {
  return dataPath("history", `${digest(notebookPath, 20)}.jsonl`);
}

/** Adds a record, as a new entry unless it names one, and gives the entry's number. */
export function appendRecord<Stored extends LogRecord = HistoryRecord>(
  path: string,
  record: NoInfer<Omit<Stored, "entry"> & { entry?: number }>,
  { select, mode, attachment }: LogOptions<Stored> = {},
): Promise<number> {
  return openLog(path, async (log) => {
    const { file, info: { size } } = log;
    const compactAt = size > 0 ? await readHeader(file) : LOG_LIMIT;
    const end = decoder.decode(await readAt(file, Math.max(0, size - END_BYTES), END_BYTES));
    const stated = /"latest":\d+,"attached":\d+}\n$/.exec(end);
    const previous: Totals = stated ? JSON.parse(`{${stated[0]}`) : totalsOf(await readLines(log));
    const entry = record.entry ?? previous.latest + 1;
    const totals = { latest: Math.max(previous.latest, entry), attached: previous.attached + (attachment?.size ?? 0) };
    if (attachment?.reference) await attachment.write(path);
    const line = lineFor({ ...record as Stored, entry, attachment: attachment?.reference }, totals);
    const isTrimDue = select && entry > previous.latest && entry % TRIM_EVERY === 0;
    if (size + line.bytes.length + totals.attached > compactAt || isTrimDue) {
      const all = [...await readLines(log), line];
      const wanted = select?.(all.map(({ record }) => record as LogRecord as Stored));
      await rewrite(log, await compact(path, all.filter(({ record }) => wanted?.has(record.entry) ?? true)));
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
  return exists(path) ? await withLock(path, (log) => readEach(log, (record) => record as LogRecord as Stored)) : [];
}

/** The record that `forget` left, which is a log's first. */
export async function readForgetting(path: string): Promise<HistoryRecord | undefined> {
  if (!exists(path)) return undefined;
  const start = decoder.decode(await withLock(path, ({ file }) => readAt(file, 0, FIRST_LINES_BYTES)));
  const record = attempt(() => JSON.parse(start.split("\n")[1]) as HistoryRecord);
  return record?.file?.forgotten ? record : undefined;
}

/**
 * Moves a notebook's entries onto the end of another log, and gives the number that was added to them. Those of an
 * earlier notebook of the same name, which was deleted, stay where its undo will look for them.
 */
export async function moveLog(from: string, to: string): Promise<number> {
  noteCopies(to, takeCopies(from));
  moveMarks(from, to);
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

/** Leaves a log, which is made if need be, with the lines that `edit` gives. */
export function editLog(path: string, edit: (lines: Line[]) => Line[] | Promise<Line[]>): Promise<void> {
  return openLog(path, async (log) => rewrite(log, await edit(await readLines(log))));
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

function readAt(file: Deno.FsFile, position: number, length: number): Promise<Uint8Array> {
  file.seekSync(position, Deno.SeekMode.Start);
  return fill(file, new Uint8Array(length));
}

async function readEach<T>(
  { file, info }: LockedFile,
  take: (record: HistoryRecord, bytes: Uint8Array) => T,
): Promise<T[]> {
  await readHeader(file);
  const all = await readAt(file, 0, info.size);
  const taken: T[] = [];
  for (let start = 0, end; (end = all.indexOf(0x0a, start) + 1) > 0; start = end) {
    const bytes = all.subarray(start, end);
    try {
      const record = JSON.parse(decoder.decode(bytes));
      if (typeof record.entry === "number") taken.push(take(record, bytes));
    } catch {
      // Cut off by a crash.
    }
  }
  return taken;
}

function readLines(log: LockedFile): Promise<Line[]> {
  return readEach(log, lineOf);
}

/** Leaves the log with these lines and their attachments. With none, it is removed. */
async function rewrite(log: LockedFile, lines: readonly Line[]): Promise<void> {
  // The lock goes with the file that is replaced, and after that another process may be adding an attachment.
  const unwanted = attachmentsExcept(log.path, new Set(lines.map(({ record }) => record.attachment?.name)));
  if (lines.length === 0) {
    unwanted.forEach(removeIfExists);
    attempt(() => Deno.removeSync(attachmentFolder(log.path)));
    return Deno.removeSync(log.path);
  }
  const chunks = lines.with(-1, lineFor(wholeRecord(lines.at(-1)!), totalsOf(lines))).map(({ bytes }) => bytes);
  const compactAt = Math.max(LOG_LIMIT, sizeOf(lines) + LOG_LIMIT / 2);
  // Until the log is replaced, an attachment may hold the only copy of a source.
  if (await replaceLocked(log, [header(compactAt), ...chunks])) unwanted.forEach(removeIfExists);
}
