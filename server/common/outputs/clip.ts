import { safeCut } from "../notebook/stream_text.ts";

export interface Clipped {
  head: string;
  tail: string;
  /** UTF-16 units between the two, so that the omitted text starts at `head.length`. */
  omitted: number;
}

/** The share of a head or tail that may be given up to cut at a line end. */
const LINE_END_REACH = 0.25;

/** Keeps at most `limit` UTF-16 units from the two ends of the text, in whole lines where that costs little. */
export function clip(text: string, limit: number): Clipped {
  if (text.length <= limit) return { head: text, tail: "", omitted: 0 };
  const room = Math.max(0, Math.floor(limit));
  const head = headOf(text, Math.ceil(room / 2));
  const tail = tailOf(text, room - head.length);
  return { head, tail, omitted: text.length - head.length - tail.length };
}

function headOf(text: string, room: number): string {
  const head = text.slice(0, safeCut(text, room));
  const lineEnd = head.lastIndexOf("\n") + 1;
  return room - lineEnd <= room * LINE_END_REACH ? head.slice(0, lineEnd) : head;
}

function tailOf(text: string, room: number): string {
  const start = text.length - room;
  const nearLineEnd = text.slice(start - 1, start + room * LINE_END_REACH).indexOf("\n");
  if (nearLineEnd >= 0) return text.slice(start + nearLineEnd);
  return text.slice(safeCut(text, start) === start ? start : start + 1);
}

/** The text on one line of at most `limit` units, with an ellipsis where it was cut. */
export function oneLine(text: string, limit: number): string {
  return shortened(text.replace(/\s+/g, " ").trim(), limit);
}

/** Like {@link oneLine}, for text that shows a value: the spaces within each of its lines stay as they are. */
export function joinLines(text: string, limit: number): string {
  return shortened(text.split(/[\r\n]/).map((line) => line.trim()).filter(Boolean).join(" "), limit);
}

function shortened(line: string, limit: number): string {
  return line.length <= limit ? line : `${line.slice(0, safeCut(line, limit - 1))}…`;
}
