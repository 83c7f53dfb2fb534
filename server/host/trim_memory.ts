/**
 * V8 collects only while a program allocates, so a host that has handled one large notebook would keep its garbage for
 * hours, and meanwhile it lets garbage grow to several times what is alive. On Linux, Deno frees what it can on SIGUSR2,
 * if `spawnSelf` has asked for that.
 */
import { delay } from "../delay.ts";

const LOOK_INTERVAL_MS = 2_000;
/** Timers alone allocate less than this between two looks. */
const IDLE_BYTES = 100_000;
/** A collection holds up a call that arrives during it, so it has to be worth that. */
const LEAST_GROWTH = 1.25;

const GLANCE_INTERVAL_MS = 200;
/** A host at work is collected once it has grown by both of these. */
const GARBAGE = { bytes: 80_000_000, share: 0.25 };
/** Below this, as with 5,000 cells, the memory is not worth a pause of 100 ms. */
const MODEST_BYTES = 180_000_000;

function limitGarbage(): void {
  let alive = 0;
  setInterval(() => {
    const { heapUsed, external } = Deno.memoryUsage();
    const held = heapUsed + external;
    const isDue = held > MODEST_BYTES && held - alive > Math.max(GARBAGE.bytes, alive * GARBAGE.share);
    if (isDue) Deno.kill(Deno.pid, "SIGUSR2");
    if (isDue || held < alive) alive = held;
  }, GLANCE_INTERVAL_MS);
}

export async function trimMemoryAtRest(): Promise<void> {
  if (Deno.build.os !== "linux") return;
  // Without a listener, the signal would end a host that was started by hand.
  Deno.addSignalListener("SIGUSR2", () => {});
  limitGarbage();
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
