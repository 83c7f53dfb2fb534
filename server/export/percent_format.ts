/** What the writer and the reader of percent-format scripts agree on. */
import { PythonScanner } from "./python_lines.ts";
import { looksLikeMagic } from "./python_magics.ts";

const LANGUAGES_BY_COMMENT_SIGN = {
  "//": /^(?:javascript|typescript|c|c\+\+\d*|c#|csharp|f#|fsharp|java|kotlin|scala|groovy|go|rust|swift|stata|dart)$/,
  "--": /^(?:sql|haskell|lua)$/,
  "%": /^(?:matlab|octave|prolog|erlang)$/,
  ";;": /^(?:scheme|clojure|racket|common-lisp)$/,
};

/** What follows the comment sign in a line that starts a cell, for jupytext and for editors. */
const CELL_START = /^\s*(?:%%+(?:\s|$)|<codecell>\s*$|In\[[\d ]*\]:?\s*$)/;

export function commentSign(language: string): string {
  return Object.entries(LANGUAGES_BY_COMMENT_SIGN).find(([, names]) => names.test(language))?.[0] ?? "#";
}

export function uncommented(line: string, sign: string): string {
  return line.replace(new RegExp(`^(\\s*)${sign} ?`), "$1");
}

/** Whether a line of code would start a cell, now or once its escapes are taken off. Such a line gets one sign more. */
export function mimicsCellStart(line: string, sign: string): boolean {
  const signs = new RegExp(`^\\s*(?:${sign} (?=${sign}))*?${sign}(?=${CELL_START.source.slice(1)})`);
  return signs.test(line);
}

/** The same for text that is commented out, which gets one backslash more. */
export function textMimicsCellStart(line: string): boolean {
  return CELL_START.test(line.replace(/^(\s*)\\+/, "$1"));
}

/** Takes one sign off each comment that `isEscaped`, and off the lines that continue it. Strings are left alone. */
export function uncommentInPython(lines: readonly string[], isEscaped: (comment: string) => boolean): string[] {
  const scanner = new PythonScanner();
  let goesOn = false;
  return lines.map((line) => {
    const isTaken: boolean = !scanner.inString && /^\s*#/.test(line) && (goesOn || isEscaped(line));
    const text = isTaken ? uncommented(line, "#") : line;
    goesOn = isTaken && (goesOn || !/^\s*#/.test(text)) && line.trimEnd().endsWith("\\");
    scanner.read(line);
    return text;
  });
}

/** The code that a running cell of our own export stands for. */
export function ownCode(lines: readonly string[], language: string): string {
  const sign = commentSign(language);
  const isEscapedStart = (line: string): boolean => mimicsCellStart(line, sign);
  const code = language === "python"
    ? uncommentInPython(lines, (line) => looksLikeMagic(line) || isEscapedStart(line))
    : lines.map((line) => isEscapedStart(line) ? uncommented(line, sign) : line);
  return code.join("\n");
}
