// deno-lint-ignore-file no-control-regex
import { safeCut } from "../../server/common/notebook/stream_text.ts";

/** A stretch of terminal text that is small enough to lay out within a frame. */
export interface TextBlock {
  /** Offsets, because a slice would keep alive each whole text that a stream has been. */
  readonly start: number;
  readonly end: number;
  readonly lineEnds: number;
  /** The colour codes that are in force at its start. */
  readonly colours: string;
}

const MOST_LINES = 100;
const MOST_CHARACTERS = 10_000;
const LONGEST_CODE = 40;
const MOST_CARRIED_CODES = 16;

/** Splits `text`, keeping the leading blocks of an earlier text that are unchanged. */
export function splitBlocks(text: string, earlierText: string, earlier: readonly TextBlock[]): TextBlock[] {
  // The last block may have room left, so it is always made again.
  const firstChanged = earlier.findIndex(({ start, end }, index) =>
    index === earlier.length - 1 || text.slice(start, end) !== earlierText.slice(start, end)
  );
  const blocks = earlier.slice(0, Math.max(0, firstChanged));
  for (let last = blocks.at(-1); (last?.end ?? 0) < text.length; blocks.push(last)) {
    const colours = last ? coloursAfter(last.colours + text.slice(last.start, last.end)) : "";
    last = blockAt(text, last?.end ?? 0, colours);
  }
  return blocks;
}

function blockAt(text: string, start: number, colours: string): TextBlock {
  const room = text.slice(start, safeCut(text, start + MOST_CHARACTERS));
  let length = 0;
  let lineEnds = 0;
  for (let next; lineEnds < MOST_LINES && (next = room.indexOf("\n", length)) >= 0; lineEnds++) length = next + 1;
  if (lineEnds < MOST_LINES && start + room.length === text.length) length = room.length;
  else if (lineEnds === 0) {
    const code = room.lastIndexOf("\x1b");
    length = code > room.length - LONGEST_CODE ? code : room.length;
  }
  return { start, end: start + length, lineEnds, colours };
}

function coloursAfter(text: string): string {
  if (!text.includes("\x1b")) return "";
  const codes = text.match(/\x1b\[[\d;]{0,40}m/g) ?? [];
  const lastReset = codes.findLastIndex((code) => /^\x1b\[0*[;m]/.test(code));
  return codes.slice(Math.max(0, lastReset)).slice(-MOST_CARRIED_CODES).join("");
}
