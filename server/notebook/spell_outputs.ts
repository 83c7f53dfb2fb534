/** Spells a cell's outputs as nbformat does, with a stream's text as a list of lines. */
import { joinText, type Output, splitLines } from "./format.ts";
import { encode, type Part } from "./json_spans.ts";
import { type Layout, spellAsText } from "./json_splice.ts";
import { PIECE_LENGTH, utf8Length } from "./long_text.ts";

/** Stands for the lines of a long stream, and no output can hold it by chance. */
const PLACEHOLDER = crypto.randomUUID();

const encoder = new TextEncoder();

/** A stream's text may be in any pieces. A long one is spelled a piece at a time, with no string for each line. */
export function spellOutputs(outputs: readonly Output[], layout: Layout): Part[] {
  const longTexts: string[][] = [];
  const outline = outputs.map((output) => {
    const pieces = output?.output_type === "stream" ? [output.text].flat() : [undefined];
    if (!pieces.every((piece) => typeof piece === "string")) return output;
    if (!pieces.some(({ length }) => length >= PIECE_LENGTH)) return { ...output, text: splitLines(joinText(pieces)) };
    longTexts.push(pieces.filter(Boolean));
    // What comes to stand between the two is what has to stand between lines.
    return { ...output, text: [PLACEHOLDER, PLACEHOLDER] };
  });
  const text = spellAsText(outline, layout);
  if (longTexts.length === 0) return [encode(text)];
  const [start, ...rest] = text.split(`"${PLACEHOLDER}"`);
  return [
    encode(start),
    ...longTexts.flatMap((pieces, nth) => {
      const [separator, after] = rest.slice(2 * nth, 2 * nth + 2);
      return pieces.map((piece, at) => linesOf(piece, separator, pieces[at + 1] ? separator : after));
    }),
  ];
}

/** Measured without being spelled, so that the JSON of all the pieces is never held at once. */
function linesOf(text: string, separator: string, ending: string): Part {
  let breaks = 0;
  for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0 && at < text.length;) breaks++;
  return {
    length: utf8Length(JSON.stringify(text) + ending) + breaks * `"${separator}"`.length,
    writeTo: (place) => encoder.encodeInto(spellLines(text, separator) + ending, place),
  };
}

function spellLines(text: string, separator: string): string {
  // Where the text has backslashes, a `\n` in its JSON need not be a line end.
  if (text.includes("\\")) return splitLines(text).map((line) => JSON.stringify(line)).join(separator);
  const spelled = JSON.stringify(text).replaceAll("\\n", `\\n"${separator}"`);
  return text.endsWith("\n") ? spelled.slice(0, -separator.length - 2) : spelled;
}
