/** Writes new JSON into old, in the old one's manner. */
import type {} from "./exact_json.ts";
import { isRecord } from "../is_record.ts";
import { scan, spaceBefore } from "./json_spans.ts";
import { concat, decode, encode, type Part } from "../bytes.ts";

/** How to lay out a value at one place in a file. */
export interface Layout {
  /** The line end and indentation of the line that the value starts on; empty where the file is one line. */
  readonly margin: string;
  /** One step of indentation. */
  readonly step: string;
}

/** That of a cell in a file that nbformat wrote. */
export const CELL_LAYOUT: Layout = { margin: "\n  ", step: " " };

/** A member's new value: JSON bytes to write as they are, a way to make them, any other value, or none to drop it. */
export type MemberValue = Uint8Array | MemberWriter | string | number | boolean | object | null | undefined;
export type MemberWriter = (old: Uint8Array | undefined, layout: Layout) => Uint8Array | Part[];

export function marginOf(space: string): string {
  return /\r?\n[ \t]*$|\r[ \t]*$/.exec(space)?.[0] ?? "";
}

export function deeper({ margin, step }: Layout): Layout {
  return { margin: margin && margin + step, step };
}

/** Serialises a value as nbformat does, with sorted keys. */
export function serialiseAsText(value: unknown, { margin, step }: Layout): string {
  return JSON.stringify(sortKeys(value), null, margin && step).replaceAll("\n", margin);
}

export function serialise(value: unknown, layout: Layout): Uint8Array {
  return encode(serialiseAsText(value, layout));
}

function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.some((item) => typeof item === "object") ? value.map(sortKeys) : value;
  if (!isRecord(value) || JSON.isRawJSON(value)) return value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sortKeys(value[key])]));
}

export function memberBytes(object: Uint8Array): Map<string, Uint8Array> {
  return new Map(scan(object).items.map(({ key, start, end }) => [key, object.subarray(start, end)]));
}

/** Sets and drops members of an object. The others keep their bytes; a new one goes where sorting would put it. */
export function setMembers(object: Uint8Array, values: Record<string, MemberValue>, layout: Layout): Uint8Array {
  const { items } = scan(object);
  const first = items[0];
  const opening = first ? spaceBefore(object, first.keyStart) : deeper(layout).margin;
  const inner = { margin: marginOf(opening), step: layout.step };
  const separator = items[1] ? object.subarray(first.end, items[1].keyStart) : encode(`,${opening}`);
  const colon = first ? /\s*:\s*$/.exec(decode(object.subarray(first.keyStart, first.start)))![0] : ": ";

  let members = items.map(({ key, keyStart, start, end }, index) => ({
    key,
    lead: index === 0 ? separator : object.subarray(items[index - 1].end, keyStart),
    label: object.subarray(keyStart, start),
    value: object.subarray(start, end) as Uint8Array | Part[],
  }));
  for (const [key, given] of Object.entries(values)) {
    if (given === undefined) {
      members = members.filter((member) => member.key !== key);
      continue;
    }
    const old = members.findLast((member) => member.key === key);
    const value = given instanceof Uint8Array
      ? given
      : typeof given === "function"
      ? (given as MemberWriter)(old?.value as Uint8Array | undefined, inner)
      : serialise(given, inner);
    if (old) old.value = value;
    else {
      const place = members.findIndex((member) => member.key > key);
      const added = { key, lead: separator, label: encode(JSON.stringify(key) + colon), value };
      members.splice(place < 0 ? members.length : place, 0, added);
    }
  }
  if (members.length === 0) return encode("{}");
  members[0].lead = encode(`{${opening}`);
  const closing = first ? object.subarray(items.at(-1)!.end) : encode(`${layout.margin}}`);
  return concat([...members.flatMap(({ lead, label, value }) => [lead, label, value].flat()), closing]);
}

const JSON_STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"/g;
const OPTIONAL_ESCAPE = /\\u[\da-f]{4}|\\\//i;
const ESCAPED_CHARACTER = /\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}|\\./gi;

/**
 * Serialises lines of text, or one string, with the escapes that `old` uses: some writers escape everything outside ASCII,
 * some `<` or `/`, and an edit should not rewrite what it did not touch.
 */
export function serialiseTextLike(old: Uint8Array, text: string | string[], layout: Layout): Uint8Array {
  const oldText = decode(old);
  if (!OPTIONAL_ESCAPE.test(oldText)) return serialise(text, layout);
  const escapesOf = (pattern: RegExp, quote: string): Map<string, string> =>
    new Map([...oldText.matchAll(pattern)].map(([token]) => [JSON.parse(quote + token + quote), token]));
  const characters = escapesOf(ESCAPED_CHARACTER, '"');
  const lines = escapesOf(JSON_STRING, "");
  const serialiseCharacter = (character: string): string =>
    characters.get(character) ?? JSON.stringify(character).slice(1, -1);
  const serialiseLine = (line: string): unknown =>
    JSON.rawJSON(lines.get(line) ?? `"${Array.from(line, serialiseCharacter).join("")}"`);
  return serialise(typeof text === "string" ? serialiseLine(text) : text.map(serialiseLine), layout);
}
