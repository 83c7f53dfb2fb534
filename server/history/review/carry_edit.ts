import { diffArrays } from "diff";

/** Past this many changed lines, aligning two texts would be slow, and they count as differing throughout. */
const MAX_EDIT_LENGTH = 2_000;

/** Lines that take the place of those from `start` up to `end`. */
interface Hunk {
  readonly start: number;
  end: number;
  readonly lines: string[];
}

function hunksBetween(from: string[], to: string[]): Hunk[] {
  const parts = diffArrays(from, to, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ start: 0, end: from.length, lines: to }];
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
    if (added) hunks.at(-1)!.lines.push(...value);
    else at += value.length;
    if (removed) hunks.at(-1)!.end = at;
  }
  return hunks;
}

function overlap(a: Hunk, b: Hunk): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
}

/**
 * What is left of a difference beside the lines that were edited. Where its lines do not pair up, it is not known which
 * one an edited line came from. Then all come back, above the edit so that it has the last word.
 */
function beside(hunk: Hunk, edits: Hunk[]): Hunk[] {
  if (!edits.some((edit) => overlap(hunk, edit))) return [hunk];
  const { start, end, lines } = hunk;
  const isPaired = lines.length === end - start;
  const untouched = Array.from({ length: end - start }, (_, offset) => ({
    start: start + offset,
    end: start + offset + 1,
    lines: isPaired ? [lines[offset]] : [],
  })).filter((line) => !edits.some((edit) => overlap(line, edit)));
  return isPaired || untouched.length === 0 ? untouched : [{ start, end: start, lines }, ...untouched];
}

/**
 * Makes in `base` the edit that turned `before` into `after`. Where the edit touches lines in which `base` differs, the
 * edit's side is taken. A merge tool would also give up on lines that are merely next to each other.
 */
export function carryEdit(base: string, before: string, after: string): string {
  if (base === before) return after;
  const lines = before.split("\n");
  const edits = hunksBetween(lines, after.split("\n"));
  const others = hunksBetween(lines, base.split("\n")).flatMap((hunk) => beside(hunk, edits));
  const fromLast = [...edits, ...others].sort((a, b) => b.start - a.start || b.end - a.end);
  return fromLast.reduce((text, { start, end, lines }) => text.toSpliced(start, end - start, ...lines), lines).join(
    "\n",
  );
}
