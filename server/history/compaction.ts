/** What a log keeps when it has grown too large. Outputs can be computed again and sources cannot, so outputs go first. */
import { Failure } from "../common/failure.ts";
import { memberBytes, setMembers } from "../common/notebook/json_splice.ts";
import { OPEN_OBJECT } from "../common/notebook/json_spans.ts";
import { isRunning } from "../system/processes.ts";
import { Attachment, type Kept, readKept } from "./attachments.ts";
import { isRecent, type Line, lineFor, sizeOf, wholeRecord } from "./lines.ts";
import { type CellRecord, isOnlyResults, RESULT_FIELDS } from "./record.ts";

export const LOG_LIMIT = 32_000_000;

/** Each of these has an allowance of its own: the newest entries with their outputs, and entries without outputs. */
const ALLOWANCE = LOG_LIMIT / 2;
/** The newest entries outlast the limit, or one large change would be forgotten at the next small one. */
const PROTECTED_ENTRIES = 10;
const PROTECTED_BYTES = 600_000_000;

/** The lines of each entry, the newest entry first. */
function entriesOf(lines: readonly Line[]): [number, Line[]][] {
  return [...Map.groupBy(lines, ({ record }) => record.entry)].sort(([a], [b]) => b - a);
}

/** A process runs one thing at a time on a notebook, so only the run that it began last can still be going. */
function mayBeRunning(lines: readonly Line[]): Set<number> {
  const latest = new Map(lines.flatMap(({ record: { pid, entry } }) => pid ? [[pid, entry]] : []));
  return new Set([...latest].filter(([pid]) => isRunning(pid)).map(([, entry]) => entry));
}

export function isRecentDeletion({ record }: Line): boolean {
  return record.file?.deleted !== undefined && isRecent(record);
}

async function cellWithoutOutputs(log: string, cell: CellRecord, attachment: Attachment): Promise<CellRecord> {
  const keepAgain = async (kept: Kept): Promise<Kept> => attachment.keep(await readKept(log, kept));
  if (cell.removed === undefined) {
    const before: Record<string, Kept | null> = {};
    for (const [field, kept] of Object.entries(cell.before ?? {})) {
      if (kept === null || !RESULT_FIELDS.includes(field)) before[field] = kept === null ? null : await keepAgain(kept);
    }
    return { ...cell, before };
  }
  const json = await readKept(log, cell.removed);
  const outputs = json[0] === OPEN_OBJECT && memberBytes(json).get("outputs");
  if (!outputs || outputs.length <= "[]".length) return { ...cell, removed: attachment.keep(json) };
  const cleared = setMembers(json, { execution_count: null, outputs: [] }, { margin: "", step: "" });
  return { ...cell, removed: attachment.keep(cleared), outputsDropped: true };
}

/** An entry's lines without their outputs. Of an entry that did nothing but run cells, no line is left. */
async function withoutOutputs(log: string, saves: readonly Line[], isNewest: boolean): Promise<Map<Line, Line>> {
  const slimmed = new Map<Line, Line>();
  const records = saves.map(wholeRecord);
  // Without its line, an undo's entry would no longer count as undone, and the newest's number would be given again.
  const isNeeded = isNewest || records.some(({ cells, undoes }) => undoes || !cells?.every(isOnlyResults));
  if (!isNeeded) return slimmed;
  for (const [at, line] of saves.entries()) {
    slimmed.set(line, line);
    if (!line.hasOutputs) continue;
    const attachment = new Attachment();
    try {
      const cells = await Array.fromAsync(records[at].cells!, (cell) => cellWithoutOutputs(log, cell, attachment));
      if (attachment.size > 0) await attachment.write(log);
      slimmed.set(line, lineFor({ ...records[at], cells, attachment: attachment.reference }));
    } catch (error) {
      // A damaged attachment spoils its own entry, and must not keep the log from being cut.
      if (!(error instanceof Failure)) throw error;
    }
  }
  return slimmed;
}

/** `isWhole` and `isKept` are asked of each entry, from the newest back, with its size in that state. */
async function cut(
  log: string,
  lines: readonly Line[],
  isWhole: (size: number, rank: number) => boolean,
  isKept: (size: number, rank: number) => boolean,
): Promise<Line[]> {
  const running = mayBeRunning(lines);
  const kept = new Map<Line, Line>();
  for (const [rank, [entry, saves]] of entriesOf(lines).entries()) {
    const staysWhole = isWhole(sizeOf(saves), rank) || running.has(entry) || saves.some(isRecentDeletion);
    const left = staysWhole ? new Map(saves.map((line) => [line, line])) : await withoutOutputs(log, saves, rank === 0);
    const counted = [...left.values()].filter(({ hasOutputs }) => !(staysWhole && hasOutputs));
    if (isKept(sizeOf(counted), rank) || staysWhole) left.forEach((now, line) => kept.set(line, now));
  }
  return lines.flatMap((line) => kept.get(line) ?? []);
}

export function compact(log: string, lines: readonly Line[]): Promise<Line[]> {
  let [whole, others] = [0, 0];
  return cut(
    log,
    lines,
    (size, rank) => (whole += size) <= (rank < PROTECTED_ENTRIES ? PROTECTED_BYTES : ALLOWANCE) || rank === 0,
    (size) => (others += size) <= ALLOWANCE,
  );
}

export function dropAllOutputs(log: string, lines: readonly Line[]): Promise<Line[]> {
  return cut(log, lines, () => false, () => true);
}
