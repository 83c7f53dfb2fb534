/** Finds where JSON values lie in a file's bytes, so that a save can leave the rest alone. Values are not checked. */
import { concat, decode, encode } from "../bytes.ts";
import { MAX_NESTING } from "./nesting.ts";

/** An array's element or an object's member. */
export interface Span {
  /** Where the member's key begins; equal to `start` for an element. */
  readonly keyStart: number;
  readonly key: string;
  readonly start: number;
  readonly end: number;
}

export interface Container {
  readonly items: Span[];
  /** Just past the closing bracket. */
  readonly end: number;
}

export class JsonFault extends Error {
  readonly kind: "cut" | "nesting" | "syntax";
  readonly offset: number;

  constructor(kind: JsonFault["kind"], offset: number) {
    super(`JSON ${kind} fault at byte ${offset}`);
    this.kind = kind;
    this.offset = offset;
  }
}

export const QUOTE = 0x22, COMMA = 0x2c, BACKSLASH = 0x5c, OPEN_ARRAY = 0x5b, CLOSE_ARRAY = 0x5d, OPEN_OBJECT = 0x7b;
const MINUS = 0x2d, COLON = 0x3a, CLOSE_OBJECT = 0x7d;

const LONG_STRING = 128;

const isSpace = (byte: number): boolean => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;

export function skipSpace(bytes: Uint8Array, at: number): number {
  while (at < bytes.length && isSpace(bytes[at])) at++;
  return at;
}

/** The white space that ends at `at`. */
export function spaceBefore(bytes: Uint8Array, at: number): string {
  let start = at;
  while (start > 0 && isSpace(bytes[start - 1])) start--;
  return decode(bytes.subarray(start, at));
}

function unexpected(bytes: Uint8Array, at: number): JsonFault {
  return new JsonFault(at >= bytes.length ? "cut" : "syntax", at);
}

/** Goes four bytes at a time, up to the first four that hold a quote, a backslash or a control character. */
function skipPlainWords(bytes: Uint8Array, at: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  for (const end = bytes.length - 4; at < end; at += 4) {
    const word = view.getInt32(at, true);
    // A subtraction sets the top bit of each byte that it takes below zero.
    const borrows = ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020);
    if (borrows & ~word & 0x80808080) break;
  }
  return at;
}

function skipString(bytes: Uint8Array, start: number): number {
  for (let at = start + 1, tryWordsAt = at + LONG_STRING; at < bytes.length; at++) {
    if (at >= tryWordsAt) {
      at = skipPlainWords(bytes, at);
      tryWordsAt = at + LONG_STRING;
    }
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
    else if (byte < 0x20) throw unexpected(bytes, skipSpace(bytes, at) < bytes.length ? at : bytes.length);
  }
  throw unexpected(bytes, bytes.length);
}

function skipValue(bytes: Uint8Array, start: number, depth: number): number {
  const first = bytes[start];
  if (first === QUOTE) return skipString(bytes, start);
  if (first === OPEN_ARRAY || first === OPEN_OBJECT) return walk(bytes, start, depth + 1);
  let at = start;
  while (at < bytes.length && isScalarByte(bytes[at])) at++;
  if (at === start) throw unexpected(bytes, at);
  return at;
}

const isLetter = (byte: number): boolean => (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;

function isScalarByte(byte: number): boolean {
  return (byte >= 0x30 && byte <= 0x39) || isLetter(byte) || byte === MINUS || byte === 0x2e || byte === 0x2b;
}

/** Gives the end of a member's value where the caller has scanned it already. */
type SkipMember = (key: string, start: number) => number | undefined;

function walk(bytes: Uint8Array, open: number, depth: number, items?: Span[], skipMember?: SkipMember): number {
  if (depth > MAX_NESTING) throw new JsonFault("nesting", open);
  const isObject = bytes[open] === OPEN_OBJECT;
  const close = isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
  let at = skipSpace(bytes, open + 1);
  if (bytes[at] === close) return at + 1;
  while (true) {
    const keyStart = at;
    let key = "";
    if (isObject) {
      if (bytes[at] !== QUOTE) throw unexpected(bytes, at);
      at = skipString(bytes, at);
      if (items) key = readJson(bytes, keyStart, at) as string;
      at = skipSpace(bytes, at);
      if (bytes[at] !== COLON) throw unexpected(bytes, at);
      at = skipSpace(bytes, at + 1);
    }
    const end = skipMember?.(key, at) ?? skipValue(bytes, at, depth);
    items?.push({ keyStart, key, start: at, end });
    at = skipSpace(bytes, end);
    if (bytes[at] === close) return at + 1;
    if (bytes[at] !== COMMA) throw unexpected(bytes, at);
    at = skipSpace(bytes, at + 1);
  }
}

/** Lists what the array or object that opens at `open`, and lies `depth` deep, holds. Throws {@link JsonFault}. */
export function scan(bytes: Uint8Array, open = 0, depth = 1, skipMember?: SkipMember): Container {
  const items: Span[] = [];
  return { items, end: walk(bytes, open, depth, items, skipMember) };
}

/** Parses for reading only: numbers may be rounded, and the `NaN` and `Infinity` that Python writes become null. */
export function readJson(bytes: Uint8Array, start = 0, end: number = bytes.length): unknown {
  try {
    return JSON.parse(decode(bytes.subarray(start, end)));
  } catch {
    const text = decode(withFiniteNumbers(bytes, start, end));
    try {
      return JSON.parse(text);
    } catch (error) {
      const position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
      throw new JsonFault("syntax", start + encode(text.slice(0, position)).length);
    }
  }
}

/**
 * Also throws at a stray word such as `None`, for which `JSON.parse` gives no position. A regular expression would run
 * out of stack in a string with millions of escapes.
 */
function withFiniteNumbers(bytes: Uint8Array, start: number, end: number): Uint8Array {
  const [parts, nothing] = [[] as Uint8Array[], encode("null")];
  for (let at = start, next; at < end; at = next) {
    next = bytes[at] === QUOTE || isScalarByte(bytes[at]) ? skipValue(bytes, at, 0) : at + 1;
    if (!isLetter(bytes[bytes[at] === MINUS ? at + 1 : at])) continue;
    const word = decode(bytes.subarray(at, next));
    if (/^(?:NaN|-?Infinity)$/.test(word)) {
      parts.push(bytes.subarray(start, at), nothing);
      start = next;
    } else if (!/^(?:true|false|null)$/.test(word)) throw new JsonFault("syntax", at);
  }
  return concat([...parts, bytes.subarray(start, end)]);
}
