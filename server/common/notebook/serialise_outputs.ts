/** Serialises a cell's outputs as nbformat does, with a stream's text as a list of lines. */
import { joinText, type Output, splitLines } from "./format.ts";
import { encode, type Part } from "../bytes.ts";
import { type Layout, serialiseAsText } from "./json_splice.ts";
import { PIECE_LENGTH, utf8Length } from "./long_text.ts";

/** Stands for the lines of a long stream, and no output can hold it by chance. */
const PLACEHOLDER = crypto.randomUUID();

const encoder = new TextEncoder();

/** A stream's text may be in any pieces. A long one is serialised a piece at a time, with no string for each line. */
export function serialiseOutputs(outputs: readonly Output[], layout: Layout): Part[] {
  const longTexts: string[][] = [];
  const outline = outputs.map((output) => {
    const pieces = output?.output_type === "stream" ? [output.text].flat() : [undefined];
    if (!pieces.every((piece) => typeof piece === "string")) return output;
    if (!pieces.some(({ length }) => length >= PIECE_LENGTH)) return { ...output, text: splitLines(joinText(pieces)) };
    longTexts.push(pieces.filter(Boolean));
    // What comes to stand between the two is what has to stand between lines.
    return { ...output, text: [PLACEHOLDER, PLACEHOLDER] };
  });
  const text = serialiseAsText(outline, layout);
  const [start, ...rest] = longTexts.length === 0 ? [text] : text.split(PLACEHOLDER);
  return [
    encode(start),
    ...longTexts.flatMap((pieces, nth) => {
      const [lineBreak, after] = rest.slice(2 * nth, 2 * nth + 2);
      return [...pieces.map((piece, at) => linesOf(piece, lineBreak, at === pieces.length - 1)), encode(after)];
    }),
  ];
}

/** A piece's JSON, with a break after each line end. It is serialised only as it is written, so no copy of all is held. */
function linesOf(text: string, lineBreak: string, isLast: boolean): Part {
  let length = utf8Length(inQuotes(text));
  for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0;) length += lineBreak.length;
  // The break after the stream's last line end is left without room.
  if (isLast && text.endsWith("\n")) length -= lineBreak.length;
  // Where the text has backslashes, a `\n` in its JSON need not be a line end.
  const serialised = (): string =>
    text.includes("\\")
      ? text.split("\n").map(inQuotes).join(`\\n${lineBreak}`)
      : inQuotes(text).replaceAll("\\n", `\\n${lineBreak}`);
  return { length, writeTo: (place) => encoder.encodeInto(serialised(), place.subarray(0, length)) };
}

function inQuotes(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
