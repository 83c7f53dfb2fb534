/** Shares a number of characters among texts. */
import { clip } from "./clip.ts";

/** The text within `limit`, with its middle replaced by a note of how much is missing and how to get it. */
export function clipWithNote(text: string, limit: number, howToGet: (headLength: number) => string): string {
  const { head, tail, omitted } = clip(text, limit);
  if (omitted === 0) return text;
  const note = `[… ${omitted} characters omitted; ${howToGet(head.length)} …]`;
  return `${head}${head.endsWith("\n") ? "" : "\n"}${note}\n${tail}`;
}

/** The largest size at which items can be capped so that together they fit the budget. */
export function fairShare(sizes: readonly number[], budget: number): number {
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [rank, size] of ascending.entries()) {
    const share = Math.floor(budget / (ascending.length - rank));
    if (size > share) return Math.max(0, share);
    budget -= size;
  }
  return Infinity;
}

/** How many items, taken in turn from the start and the end, fit the budget. */
export function fitEnds(sizes: readonly number[], budget: number): { head: number; tail: number } {
  let [head, tail] = [0, 0];
  while (head + tail < sizes.length) {
    const fromHead = head <= tail;
    if ((budget -= sizes[fromHead ? head : sizes.length - 1 - tail]) < 0) break;
    if (fromHead) head++;
    else tail++;
  }
  return { head, tail };
}

/** The items that {@link fitEnds} has found room for. */
export function keepEnds<T>(items: readonly T[], { head, tail }: { head: number; tail: number }): T[] {
  return items.toSpliced(head, items.length - head - tail);
}
