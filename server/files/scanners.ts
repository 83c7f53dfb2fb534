/**
 * On Windows a virus scanner, an indexer or a watcher opens each file that was written, and for that moment nobody can
 * move or replace it.
 */
import { delay } from "../common/delay.ts";
import { isRefusal } from "./stat.ts";

const PATIENCE_MS = Deno.build.os === "windows" ? 1_000 : 0;
const RETRY_MS = 20;

export async function despiteScanners<T>(call: () => T): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS;; await delay(RETRY_MS)) {
    try {
      return call();
    } catch (error) {
      if (!isRefusal(error) || Date.now() >= deadline) throw error;
    }
  }
}

export function renameDespiteScanners(from: string, to: string): Promise<void> {
  return despiteScanners(() => Deno.renameSync(from, to));
}
