import { type ErrorOutput, joinText, type Output } from "../notebook/format.ts";
import { terminalText } from "./terminal_text.ts";

const RULE_LINE = /^(?:-{19}-+|─{19}─+)[ \t]*(?:\n|$)/gm;
/** IPython puts the error's name at the left of this heading and pads it to the terminal's width. */
const PADDED_HEADING = /^\S+ +(?=Traceback \(most recent call last\))/gm;
const CELL_FRAME = /^Cell In ?\[(\d+)\], line (\d+).*\n(?: .*\n){0,50}-*> +\2 (.*)/gm;

/** The traceback as stored, colours included, ending in the error's name and value if it does not hold them. */
export function fullTraceback({ ename, evalue, traceback }: ErrorOutput): string {
  const frames = (Array.isArray(traceback) ? traceback : [traceback]).map(joinText).join("\n").trimEnd();
  const parts = [joinText(ename), joinText(evalue)].filter((part) => part.trim());
  const shown = terminalText(frames).replace(PADDED_HEADING, "");
  if (frames && parts.every((part) => shown.includes(withoutLocation(terminalText(part).trim())))) return frames;
  return [frames, parts.join(": ") || "Error"].filter(Boolean).join("\n");
}

/** A SyntaxError's value ends in "(1234.py, line 1)", which its traceback says in other words. */
function withoutLocation(value: string): string {
  return value.replace(/ \([^()\n]+, line \d+\)$/, "");
}

/** The traceback without colours, rules, padding or blank lines between frames. */
export function plainTraceback(output: ErrorOutput): string {
  return terminalText(fullTraceback(output))
    .replace(RULE_LINE, "")
    .replace(PADDED_HEADING, "")
    .replace(/\n{2,}(?=Cell |File |<ipython-)/g, "\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

/** A frame of IPython's that lies in a cell, or in scratch code. */
export interface CellFrame {
  readonly count: number;
  /** From 1. */
  readonly line: number;
  /** That line, without its indent. */
  readonly code: string;
}

export function cellFramesIn(outputs: readonly Output[]): CellFrame[] {
  return outputs.flatMap((output) =>
    output.output_type === "error" ? [...plainTraceback(output).matchAll(CELL_FRAME)] : []
  ).map(([, count, line, code]) => ({ count: Number(count), line: Number(line), code: code.trim() }));
}
