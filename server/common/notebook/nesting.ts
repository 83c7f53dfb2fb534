/** The limit on how deep JSON nests. Parsing costs memory for each level, and writing costs stack. */
import { Failure } from "../failure.ts";

export const MAX_NESTING = 500;

const OPENINGS = "[{";

export function requestTooDeep(): Failure {
  return new Failure(
    "too_large",
    `The request's JSON nests deeper than the limit of ${MAX_NESTING}. Flatten that value.`,
  );
}

/** For text that is about to be parsed. It need not be well formed. */
export function textNestsTooDeep(text: string): boolean {
  if (text.length <= MAX_NESTING) return false;
  const marks = /["[\]{}]/g;
  let depth = 0;
  while (marks.test(text)) {
    const mark = text[marks.lastIndex - 1];
    if (mark === '"') marks.lastIndex = endOfString(text, marks.lastIndex);
    else if ((depth += OPENINGS.includes(mark) ? 1 : -1) > MAX_NESTING) return true;
  }
  return false;
}

function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** For a value that is to lie inside `depth` others. */
export function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth >= MAX_NESTING) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => nestsTooDeep(item, depth + 1));
}
