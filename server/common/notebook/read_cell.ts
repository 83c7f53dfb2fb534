/** Parses a cell's JSON. Nearly all of a large cell is outputs, and these are the ways to spend less on them. */
import {
  BACKSLASH,
  CLOSE_ARRAY,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  readJson,
  scan,
  skipSpace,
} from "./json_spans.ts";
import { concat, encode } from "../bytes.ts";

/** Throws as {@link readJson} does. */
export type CellReader = (file: Uint8Array, start: number, end: number) => unknown;

const LARGE_CELL_BYTES = 65_536;
const SHORT_LINE_BYTES = 500;
const LINE_END = 0x0a, LETTER_U = 0x75;

/** Many printed lines are read as one string, which takes a fraction of the time and memory of a string for each. */
export const readCell: CellReader = (file, start, end) => {
  const middle = (start + end) >> 1;
  const hasManyLines = isLarge(file, start, end) && file.subarray(middle, middle + SHORT_LINE_BYTES).includes(LINE_END);
  try {
    if (hasManyLines) return readJson(withStreamsJoined(file.subarray(start, end)));
  } catch {
    // Reading it as it stands finds the fault again, at its true place.
  }
  return readJson(file, start, end);
};

/** For a reader that wants only sources. A large cell is given no outputs. */
export const readCellSource: CellReader = (file, start, end) => {
  const outputs = isLarge(file, start, end) && scan(file, start).items.find(({ key }) => key === "outputs");
  if (!outputs) return readJson(file, start, end);
  return readJson(concat([file.subarray(start, outputs.start), encode("[]"), file.subarray(outputs.end, end)]));
};

function isLarge(file: Uint8Array, start: number, end: number): boolean {
  return end - start >= LARGE_CELL_BYTES && file[start] === OPEN_OBJECT;
}

/** The cell's JSON, with each list of strings that is an output's `text` made into one string. */
function withStreamsJoined(cell: Uint8Array): Uint8Array {
  const result = new Uint8Array(cell.length);
  let [copied, length] = [0, 0];
  const copyUpTo = (end: number): void => {
    result.set(cell.subarray(copied, end), length);
    length += end - copied;
    copied = end;
  };
  const inOutput = (key: string, at: number): number | undefined => {
    if (key !== "text" || cell[at] !== OPEN_ARRAY) return undefined;
    copyUpTo(at);
    const joined = joinStrings(cell, at, result, length);
    if (joined) [copied, length] = joined;
    return joined?.[0];
  };
  const inOutputs = (_key: string, at: number): number | undefined =>
    cell[at] === OPEN_OBJECT ? scan(cell, at, 1, inOutput).end : undefined;
  scan(
    cell,
    0,
    1,
    (key, at) => key === "outputs" && cell[at] === OPEN_ARRAY ? scan(cell, at, 1, inOutputs).end : undefined,
  );
  copyUpTo(cell.length);
  return result.subarray(0, length);
}

const isInsideCharacter = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** Writes a list of strings as one, and gives where the list and the string end. Gives nothing for any other list. */
function joinStrings(from: Uint8Array, at: number, into: Uint8Array, length: number): [number, number] | undefined {
  into[length++] = QUOTE;
  do {
    at = skipSpace(from, at + 1);
    // Neither a character nor an escape that is cut short may be made whole by the next string.
    if (from[at++] !== QUOTE || isInsideCharacter(from[at])) return undefined;
    for (let byte; at < from.length && (byte = from[at++]) !== QUOTE;) {
      into[length++] = byte;
      if (byte !== BACKSLASH) continue;
      if (from[at] === LETTER_U && from.subarray(at, at + 5).includes(QUOTE)) return undefined;
      into[length++] = from[at++];
    }
    at = skipSpace(from, at);
  } while (from[at] === COMMA);
  into[length++] = QUOTE;
  return from[at] === CLOSE_ARRAY ? [at + 1, length] : undefined;
}
