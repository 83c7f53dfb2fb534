import { safeCut } from "./stream_text.ts";

/** The stretch in which two texts differ, with a little around it. */
export interface TextPatch {
  /** Where the stretch begins, as a character offset and as a line counted from 1. */
  readonly at: number;
  readonly line: number;
  readonly before: string;
  readonly after: string;
}

const CONTEXT_LINES = 2;
const CONTEXT_CHARACTERS = 300;

/** The lengths of what two texts share at the start and, apart from that, at the end. */
export function commonEnds(a: string, b: string): { prefix: number; suffix: number } {
  const shorter = Math.min(a.length, b.length);
  let prefix = 0;
  while (prefix < shorter && a.charCodeAt(prefix) === b.charCodeAt(prefix)) prefix++;
  let suffix = 0;
  while (suffix < shorter - prefix && a.charCodeAt(a.length - 1 - suffix) === b.charCodeAt(b.length - 1 - suffix)) {
    suffix++;
  }
  return { prefix, suffix };
}

export function makePatch(before: string, after: string): TextPatch {
  const { prefix, suffix } = commonEnds(before, after);
  let at = prefix;
  for (let lines = 0; at > 0 && prefix - at < CONTEXT_CHARACTERS; at--) {
    if (before[at - 1] === "\n" && lines++ === CONTEXT_LINES) break;
  }
  let kept = suffix;
  for (let lines = 0; kept > 0 && suffix - kept < CONTEXT_CHARACTERS && lines <= CONTEXT_LINES; kept--) {
    if (before[before.length - kept] === "\n") lines++;
  }
  at = safeCut(before, at);
  if (safeCut(before, before.length - kept) < before.length - kept) kept--;
  return {
    at,
    line: before.slice(0, at).split("\n").length,
    before: before.slice(at, before.length - kept),
    after: after.slice(at, after.length - kept),
  };
}

/** Takes the text that the patch led to back to what it was. */
export function revertPatch(text: string, { at, before, after }: TextPatch): string {
  return text.slice(0, at) + before + text.slice(at + after.length);
}

/** Patches that were made one after another, with those that touch the same stretch made into one. */
export function joinPatches(patches: readonly TextPatch[]): TextPatch[] {
  const joined: TextPatch[] = [];
  for (const next of patches) {
    const last = joined.at(-1);
    const [lastEnd, nextEnd] = [(last?.at ?? 0) + (last?.after.length ?? 0), next.at + next.before.length];
    if (!last || next.at > lastEnd || nextEnd < last.at) {
      joined.push(next);
      continue;
    }
    // Each knows the text between the two states where the other does not reach.
    const between = next.before.slice(0, Math.max(0, last.at - next.at)) + last.after +
      next.before.slice(lastEnd - next.at);
    const { at, line } = last.at <= next.at ? last : next;
    joined[joined.length - 1] = {
      at,
      line,
      before: between.slice(0, last.at - at) + last.before + between.slice(lastEnd - at),
      after: between.slice(0, next.at - at) + next.after + between.slice(nextEnd - at),
    };
  }
  return joined;
}
