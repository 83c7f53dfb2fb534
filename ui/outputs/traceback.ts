import { type ErrorOutput, joinText } from "../../server/common/notebook/format.ts";
import { isLibraryPath } from "../../server/common/outputs/library_noise.ts";
import { fullTraceback } from "../../server/common/outputs/traceback.ts";

// deno-lint-ignore no-control-regex
const OPENING_RULE = /^(?:\x1b\[[\d;]*m)*-{19}-+(?:\x1b\[[\d;]*m)*\n/;
const PADDING = / {3,}(?=Traceback \(most recent call last\))/g;
/** The heading of a frame, which IPython gives as one item of the traceback. */
const FRAME_PATH = /^ *File "?([^\n]+?)(?::\d+|", line \d+)/;
// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;
const FEWEST_FOLDED = 3;

function isInLibrary(frame: string): boolean {
  return isLibraryPath(FRAME_PATH.exec(frame.replace(COLOUR, ""))?.[1] ?? "");
}

/** Leaves out the frames inside libraries, if there are enough of them to bury the person's own. */
export function withoutLibraryFrames(output: ErrorOutput): { output: ErrorOutput; folded: number } {
  const frames: unknown[] = Array.isArray(output.traceback) ? output.traceback : [];
  const traceback = frames.map(joinText).filter((frame, at) => at === frames.length - 1 || !isInLibrary(frame));
  const folded = frames.length - traceback.length;
  return folded < FEWEST_FOLDED ? { output, folded: 0 } : { output: { ...output, traceback }, folded };
}

/** Without the rule and the padding that IPython sizes for 75 columns, which wrap in anything narrower. */
export function fittedTraceback(output: ErrorOutput): string {
  return fullTraceback(output).replace(OPENING_RULE, "").replace(PADDING, "  ");
}
