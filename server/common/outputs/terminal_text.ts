// deno-lint-ignore-file no-control-regex
import stripAnsi from "strip-ansi";
import { StreamText } from "../notebook/stream_text.ts";

const ERASE_LINE = /\r\x1b\[0?K|\x1b\[2K/;

/** What a terminal would be left showing once carriage returns, backspaces and line erasures have acted. */
export function applyRedraws(text: string): string {
  return overwrite(dropErasedLines(text));
}

/** Terminal output as plain text. Colours go before overwriting, because they take up no columns. */
export function terminalText(text: string): string {
  if (!/[\x00-\x08\x0d-\x1f\x9b]/.test(text)) return text;
  return overwrite(stripAnsi(dropErasedLines(text))).replace(/[\x00-\x08\x0e-\x1f]+/g, "");
}

function dropErasedLines(text: string): string {
  if (!text.includes("\x1b")) return text;
  const pieces = text.split(ERASE_LINE);
  const last = pieces.pop();
  return pieces.map((piece) => piece.slice(0, piece.lastIndexOf("\n") + 1)).join("") + last;
}

function overwrite(text: string): string {
  if (!/[\r\x08]/.test(text)) return text;
  const stream = new StreamText("");
  stream.append(text);
  return String(stream.text);
}
