// deno-lint-ignore-file no-control-regex
import { encode } from "../../common/bytes.ts";
import type { NotebookDiff } from "../../common/versions/diff.ts";
import { diffLines, diffSummary, whatDiffers } from "../../common/versions/diff_text.ts";

const [BOLD, RED, GREEN, CYAN] = [1, 31, 32, 36];
const LINE_COLOURS: Record<string, number> = { "-": RED, "+": GREEN, "@": CYAN };

/** A reader that has seen enough, such as `head` or a pager, is no failure. */
export function writeOut(bytes: Uint8Array): void {
  try {
    for (let at = 0; at < bytes.length;) at += Deno.stdout.writeSync(bytes.subarray(at));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

/** Somebody else's notebook must not command the terminal. */
export function printable(text: string): string {
  const escape = (control: string): string => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return text.replace(/\r$/gm, "").replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, escape);
}

export function printDiff(title: string, diff: NotebookDiff): void {
  const hasColour = !Deno.noColor && (Deno.stdout.isTerminal() || Deno.env.has("GIT_PAGER_IN_USE"));
  const paint = (line: string, colour?: number): string => hasColour && colour ? `\x1b[${colour}m${line}\x1b[m` : line;
  const section = (heading: string, body: string): string[] => [
    paint(printable(heading), BOLD),
    ...body ? printable(body).split("\n").map((line) => paint(line, LINE_COLOURS[line[0]])) : [],
    "",
  ];
  const lines = [
    section(`${title}: ${diffSummary(diff)}`, ""),
    ...diff.cells.map((cell) => section(`[${cell.index}] ${cell.cellType}: ${whatDiffers(cell)}`, diffLines(cell))),
    diff.metadata ? section("notebook metadata", diff.metadata) : [],
  ];
  writeOut(encode(`${lines.flat().join("\n")}\n`));
}
