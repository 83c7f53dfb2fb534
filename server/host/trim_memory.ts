/**
 * V8 collects only while a program allocates, so a host that has handled one large notebook would keep its garbage for
 * hours. On Linux, Deno frees what it can on SIGUSR2, if `spawnSelf` has asked for that.
 */
import { delay } from "../delay.ts";

const LOOK_INTERVAL_MS = 2_000;
/** Timers alone allocate less than this between two looks. */
const IDLE_BYTES = 100_000;
/** A collection holds up a call that arrives during it, so it has to be worth that. */
const LEAST_GROWTH = 1.25;

export async function trimMemoryAtRest(): Promise<void> {
  if (Deno.build.os !== "linux") return;
  // Without a listener, the signal would end a host that was started by hand.
  Deno.addSignalListener("SIGUSR2", () => {});
  let [lastHeap, trimmedSize] = [0, 0];
  while (true) {
    await delay(LOOK_INTERVAL_MS);
    const { heapUsed, rss } = Deno.memoryUsage();
    const isAtRest = Math.abs(heapUsed - lastHeap) < IDLE_BYTES;
    lastHeap = heapUsed;
    if (!isAtRest || rss < trimmedSize * LEAST_GROWTH) continue;
    // Deno returns the allocator's free pages before it collects, so a second signal returns what the first set free.
    for (let signals = 0; signals < 2; signals++) {
      Deno.kill(Deno.pid, "SIGUSR2");
      await delay(LOOK_INTERVAL_MS / 10);
    }
    trimmedSize = Deno.memoryUsage().rss;
  }
}
