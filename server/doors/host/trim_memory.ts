/**
 * V8 lets garbage grow to several times what is alive, and collects only while a program allocates, so a host that has
 * handled one large notebook would keep its garbage for hours. On Linux, Deno frees what it can on SIGUSR2, if
 * `spawnSelf` has asked for that.
 */
import { delay } from "../../common/delay.ts";

const WORKING_INTERVAL_MS = 200;
const RESTING_INTERVAL_MS = 1_000;
const REST_AFTER_MS = 2_000;
/** Timers alone allocate less than this between two looks. */
const IDLE_BYTES = 30_000;
/** A collection holds up any call that arrives during it, so memory must have grown enough to be worth that. */
const LEAST_GROWTH = 1.25;
const AT_WORK = { leastBytes: 180_000_000, leastGarbage: 80_000_000 };

function collect(): void {
  Deno.kill(Deno.pid, "SIGUSR2");
}

/** Gives the size that is left. */
async function giveBack(): Promise<number> {
  // Deno returns the allocator's free pages before it collects, so a second signal returns what the first set free.
  for (let signals = 0; signals < 2; signals++) {
    collect();
    await delay(WORKING_INTERVAL_MS);
  }
  return Deno.memoryUsage().rss;
}

export async function keepMemoryTrim(): Promise<void> {
  if (Deno.build.os !== "linux") return;
  // Without a listener, the signal would end a host that was started by hand.
  Deno.addSignalListener("SIGUSR2", () => {});
  let [lastHeld, alive, trimmedSize, workedAt] = [0, 0, 0, 0];
  while (true) {
    const { heapUsed, external, rss } = Deno.memoryUsage();
    const held = heapUsed + external;
    if (Math.abs(held - lastHeld) > IDLE_BYTES) workedAt = performance.now();
    lastHeld = held;
    const isOvergrown = held > Math.max(AT_WORK.leastBytes, alive + AT_WORK.leastGarbage, alive * LEAST_GROWTH);
    if (isOvergrown) collect();
    if (isOvergrown || held < alive) alive = held;
    const isAtRest = performance.now() - workedAt > REST_AFTER_MS;
    if (isAtRest && rss > trimmedSize * LEAST_GROWTH) trimmedSize = await giveBack();
    await delay(isAtRest ? RESTING_INTERVAL_MS : WORKING_INTERVAL_MS);
  }
}
