/** A notebook's or a board's history on disk: a header, then a line of JSON for each save. Several processes may append. */
import { dirname } from "node:path";
import { Failure } from "../../failure.ts";
import { type LockedFile, replaceLocked, withLock } from "../../files/atomic.ts";
import { fill, totalLength, writeChunks } from "../../files/blocks.ts";
import { exists } from "../../files/stat.ts";
import { dataPath, makePrivateFolder } from "../../home.ts";
import { digest } from "../../notebook/digest.ts";
import { encode } from "../../notebook/json_spans.ts";
import { HISTORY_FORMAT, type HistoryRecord, type LogRecord } from "./record.ts";

export const LOG_LIMIT = 32_000_000;
export const KEEP_DELETED_MS = 30 * 24 * 3600 * 1000;

/** The newest entries outlast the limit, or one large change would be forgotten at the next small one. */
const PROTECTED_ENTRIES = 10;
const PROTECTED_BYTES = 600_000_000;

/** A log that keeps a number of entries is cut back this often, and not at each one. */
const TRIM_EVERY = 10;

const HEAD_BYTES = 2_000;

export interface LogOptions {
  /** How many entries are wanted at most. Without it, only their size counts. */
  readonly keep?: number;
  /** Of a new log. By default it is private. */
  readonly mode?: number;
}

interface Line {
  readonly record: HistoryRecord;
  readonly bytes: Uint8Array;
}

const decoder = new TextDecoder();

export function logPathFor(notebookPath: string): string {
  return dataPath("history", `${digest(notebookPath, 20)}.jsonl`);
}

/** Adds a record, as a new entry unless it names one, and gives the entry's number. */
export function appendRecord<Kept extends LogRecord = HistoryRecord>(
  path: string,
  record: NoInfer<Omit<Kept, "entry"> & { entry?: number }>,
  { keep = Infinity, mode }: LogOptions = {},
): Promise<number> {
  return openLog(path, async (log) => {
    const { file, info: { size } } = log;
    const compactAt = size > 0 ? await readHeader(file) : LOG_LIMIT;
    const end = decoder.decode(await readAt(file, Math.max(0, size - 32), 32));
    const stated = /"latest":(\d+)}\n$/.exec(end)?.[1];
    const previous = stated ? Number(stated) : latestOf(await readLines(log));
    const entry = record.entry ?? previous + 1;
    const line = lineFor({ ...record as Kept, entry }, Math.max(previous, entry));
    const hasTooMany = entry > Math.max(keep, previous) && entry % TRIM_EVERY === 0;
    if (size + line.bytes.length > compactAt || hasTooMany) {
      await rewrite(log, newest([...await readLines(log, parseHead), line], keep));
    } else {
      // A line that was cut off by a crash is closed, so that it spoils no other.
      const lead = size === 0 ? header(LOG_LIMIT) : encode(end.endsWith("\n") ? "" : "\n");
      file.seekSync(0, Deno.SeekMode.End);
      await writeChunks(file, [lead, line.bytes]);
    }
    return entry;
  }, mode);
}

export async function readRecords<Kept extends LogRecord = HistoryRecord>(path: string): Promise<Kept[]> {
  const lines = exists(path) ? await withLock(path, readLines) : [];
  return lines.map(({ record }) => record as LogRecord as Kept);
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
    const shift = latestOf(lines);
    let latest = shift;
    const moved = moving.map(({ entry, undoes, ...rest }) =>
      lineFor(
        { ...rest, entry: entry + shift, undoes: undoes && undoes + shift },
        latest = Math.max(latest, entry + shift),
      )
    );
    await rewrite(log, [...lines, ...moved]);
    return shift;
  });
  if (staying === 0) Deno.removeSync(from);
  else await withLock(from, async (log) => rewrite(log, (await readLines(log)).slice(0, staying)));
  return shift;
}

/** Forgets all but the deletions that can still be undone. */
export function emptyLog(path: string): Promise<void> {
  return withLock(path, async (log) => {
    const kept = (await readLines(log)).filter(isRecentDeletion);
    if (kept.length > 0) await rewrite(log, kept);
    else Deno.removeSync(path);
  });
}

async function openLog<T>(path: string, work: (log: LockedFile) => Promise<T>, mode = 0o600): Promise<T> {
  if (!exists(path)) makePrivateFolder(dirname(path));
  return await withLock(path, work, { create: true, mode });
}

function header(compactAt: number): Uint8Array {
  return encode(`${JSON.stringify({ format: HISTORY_FORMAT, compactAt })}\n`);
}

async function readHeader(file: Deno.FsFile): Promise<number> {
  const start = decoder.decode(await readAt(file, 0, 64));
  const format = Number(/^{"format":(\d+)/.exec(start)?.[1] ?? HISTORY_FORMAT);
  if (format > HISTORY_FORMAT) {
    throw new Failure("io_error", `The history has format ${format}, from a later notebench. Update it.`);
  }
  return Number(/"compactAt":(\d+)/.exec(start)?.[1] ?? LOG_LIMIT);
}

/** `latest` ends the line, so that the next writer learns it from the file's last bytes. */
function lineFor(record: HistoryRecord, latest: number): Line {
  const { latest: _stale, ...rest } = record as HistoryRecord & { latest?: number };
  return { record, bytes: encode(`${JSON.stringify({ ...rest, latest })}\n`) };
}

function readAt(file: Deno.FsFile, position: number, length: number): Promise<Uint8Array> {
  file.seekSync(position, Deno.SeekMode.Start);
  return fill(file, new Uint8Array(length));
}

function parseWhole(line: Uint8Array): HistoryRecord {
  return JSON.parse(decoder.decode(line));
}

/** A record without its cells, which may be all the outputs of a notebook, where it is long enough to matter. */
function parseHead(line: Uint8Array): HistoryRecord {
  const head = line.length > HEAD_BYTES &&
    /^({.*?"entry":\d+,"time":"[^"]*"),"cells":\[/.exec(decoder.decode(line.subarray(0, HEAD_BYTES)));
  return head ? JSON.parse(`${head[1]}}`) : parseWhole(line);
}

async function readLines({ file, info }: LockedFile, parse = parseWhole): Promise<Line[]> {
  await readHeader(file);
  const all = await readAt(file, 0, info.size);
  const lines: Line[] = [];
  for (let start = 0, end; (end = all.indexOf(0x0a, start) + 1) > 0; start = end) {
    const bytes = all.subarray(start, end);
    try {
      const record = parse(bytes);
      if (typeof record.entry === "number") lines.push({ record, bytes });
    } catch {
      // Cut off by a crash.
    }
  }
  return lines;
}

function latestOf(lines: readonly Line[]): number {
  return lines.reduce((latest, { record }) => Math.max(latest, record.entry), 0);
}

function isRecentDeletion({ record: { file, time } }: Line): boolean {
  return file?.deleted !== undefined && Date.now() - Date.parse(time) < KEEP_DELETED_MS;
}

/** Whole entries, from the newest back, up to half the limit. */
function newest(lines: readonly Line[], keep: number): Line[] {
  const entries = [...Map.groupBy(lines, ({ record }) => record.entry)].sort(([a], [b]) => b - a);
  let [oldestKept, size] = [Infinity, 0];
  for (const [rank, [entry, saves]] of entries.slice(0, keep).entries()) {
    size += saves.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (rank > 0 && size > (rank < PROTECTED_ENTRIES ? PROTECTED_BYTES : LOG_LIMIT / 2)) break;
    oldestKept = entry;
  }
  return lines.filter((line) => line.record.entry >= oldestKept || isRecentDeletion(line));
}

async function rewrite(log: LockedFile, lines: readonly Line[]): Promise<void> {
  const chunks = lines.map(({ bytes }) => bytes);
  const size = totalLength(chunks);
  await replaceLocked(log, [header(Math.max(LOG_LIMIT, size + LOG_LIMIT / 2)), ...chunks]);
}
