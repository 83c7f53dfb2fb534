import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 2;
const PATIENCE_MS = 60_000;

/** Milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** For what gives no event to wait on. Gives the moment at which the look that succeeded began. */
export async function pollUntil(what: string, look: () => boolean | Promise<boolean>): Promise<number> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let now = performance.now(); now < deadline; now = performance.now()) {
    if (await look()) return now;
    await sleep(POLL_MS);
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export function quantile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}
