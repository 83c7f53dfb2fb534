import type { ErrorOutput } from "../../server/notebook/format.ts";
import { fullTraceback } from "../../server/present/outputs/traceback.ts";

// deno-lint-ignore no-control-regex
const OPENING_RULE = /^(?:\x1b\[[\d;]*m)*-{20,}(?:\x1b\[[\d;]*m)*\n/;
const PADDING = / {3,}(?=Traceback \(most recent call last\))/g;

/** Without the rule and the padding that IPython sizes for 75 columns, which wrap in anything narrower. */
export function fittedTraceback(output: ErrorOutput): string {
  return fullTraceback(output).replace(OPENING_RULE, "").replace(PADDING, "  ");
}
