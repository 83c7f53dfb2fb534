/** The lines of a log, as the code that cuts it back sees them. */
import { decode, encode } from "../common/bytes.ts";
import { totalLength } from "../files/blocks.ts";
import { type HistoryRecord, holdsOutputs, type LogRecord } from "./record.ts";

export const KEEP_DELETED_MS = 30 * 24 * 3600 * 1000;

/** A line's cells stay unparsed: as objects, those of a full log take twice the memory of the log itself. */
export interface Line<Stored extends LogRecord = HistoryRecord> {
  readonly record: Omit<Stored, "cells">;
  readonly hasOutputs: boolean;
  readonly bytes: Uint8Array;
}

/** The highest entry and the bytes in attachments so far. Each line ends with them, for the next writer to find. */
export interface Totals {
  readonly latest: number;
  readonly attached: number;
}

export function lineOf({ cells, ...record }: HistoryRecord, bytes: Uint8Array): Line {
  return { record, hasOutputs: cells?.some(holdsOutputs) ?? false, bytes };
}

export function lineFor(record: HistoryRecord, totals?: Totals): Line {
  const { latest: _latest, attached: _attached, ...rest } = record as HistoryRecord & Partial<Totals>;
  return lineOf(record, encode(`${JSON.stringify({ ...rest, ...totals })}\n`));
}

export function wholeRecord({ bytes }: Line): HistoryRecord {
  return JSON.parse(decode(bytes));
}

export function totalsOf(lines: readonly Line[]): Totals {
  return {
    latest: lines.reduce((latest, { record }) => Math.max(latest, record.entry), 0),
    attached: lines.reduce((sum, { record }) => sum + (record.attachment?.size ?? 0), 0),
  };
}

/** With their attachments. */
export function sizeOf(lines: readonly Line[]): number {
  return totalLength(lines.map(({ bytes }) => bytes)) + totalsOf(lines).attached;
}

export function isRecent({ time }: Pick<LogRecord, "time">): boolean {
  return Date.now() - Date.parse(time) < KEEP_DELETED_MS;
}
