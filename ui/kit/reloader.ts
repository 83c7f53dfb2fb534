/// <reference lib="dom" />
import { delay } from "../../server/common/delay.ts";

/** Loads what an element shows, one request at a time and with a gap, however often it is told that all has changed. */
export function reloader(element: Element, gapMs: number, load: () => Promise<unknown>): () => Promise<void> {
  let isStale = false;
  let isLoading = false;
  return async () => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    while (isStale && element.isConnected) {
      isStale = false;
      await load();
      await delay(gapMs);
    }
    isLoading = false;
  };
}
