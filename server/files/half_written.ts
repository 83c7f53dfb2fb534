/**
 * A program that saves in place leaves the file empty, then cut short, for a moment. Taking that for its content would
 * have the next edit replace all that the program is still writing.
 */
import { delay } from "../common/delay.ts";
import { isLocked } from "./lock.ts";
import { ifExists, signature } from "./stat.ts";

/** A file that has not been written to for this long is taken to be finished. */
export const AT_REST_MS = 500;
const PATIENCE_MS = 10_000;
const RETRY_MS = 25;

export interface Reading {
  /** Whether the file was empty, or did not parse. */
  readonly looksUnfinished: boolean;
  /** How long the file is known to have been as it was read. Asked only if it looks unfinished. */
  restMs(): number;
}

/** Reads until the file looks finished or has come to rest, and gives that reading. */
export async function waitOutWriter<Read extends Reading>(
  read: () => Read | Promise<Read>,
  retryMs = RETRY_MS,
): Promise<Read> {
  for (const deadline = Date.now() + PATIENCE_MS;; await delay(retryMs)) {
    const reading = await read();
    if (!reading.looksUnfinished || reading.restMs() >= AT_REST_MS || Date.now() > deadline) return reading;
  }
}

/**
 * `restMs` for a local file, from its facts before it was read. A program may have begun or ended its save since. On a
 * busy disk one write can outlast the time of rest, and then only a lock gives it away.
 */
export function restOnDisk(path: string, seen: Deno.FileInfo): number {
  const info = isLocked(path) ? undefined : ifExists(() => Deno.statSync(path));
  if (!info || signature(info) !== signature(seen)) return 0;
  return Math.abs(Date.now() - Number(info.ctime ?? info.mtime ?? Date.now()));
}
