import { isRecord } from "../../is_record.ts";
import { oneLine } from "../clip.ts";

const MOST_PARTS = 6;

/** The value at a path of keys, in JSON of any shape. */
export function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => isRecord(inner) ? inner[key] : undefined, value);
}

/** A title or name, which charts give as a string, as lines, or as an object with `text`. */
export function textOf(value: unknown): string {
  const text = dig(value, "text") ?? value;
  const lines = (Array.isArray(text) ? text : [text]).filter((line) => typeof line === "string");
  return oneLine(lines.join(" "), 100);
}

export function quoted(value: unknown): string {
  const text = textOf(value);
  return text && `"${text}"`;
}

export function joinPresent(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

/** Such as `Plotly chart "Sales": bar; line`, with a count in place of the parts past the first few. */
export function chartLine<T>(library: string, title: unknown, parts: T[], describe: (part: T) => string): string {
  const rest = parts.length - MOST_PARTS;
  const described = joinPresent("; ", ...parts.slice(0, MOST_PARTS).map(describe), rest > 0 && `${rest} more`);
  return joinPresent(": ", joinPresent(" ", `${library} chart`, quoted(title)), described);
}
