/** Reads a Python cell line by line, as far as is needed to tell Python from what only IPython understands. */

/** What stands left of `=` in `a, b = !command` or `d["k"] = %magic`. */
export const TARGET = String.raw`(?:[\p{L}\p{N}_.,* ]|\[[^\]]*\]|\([\w, ]*\))+`;
/** IPython syntax at the start of a statement: `%time`, `!ls`, `?len`, `len?`, `files = !ls`, `pip install`. */
const IPYTHON_STATEMENT = new RegExp(
  String.raw`^\s*(?:[%!?]|[\w.*]+\?\??\s*$|(?:pip|conda) install )|^\s*(?=\S)${TARGET}=\s*[%!][^=]`,
  "u",
);
export const SHELL_ALIASES = "cat|cd|copy|cp|ddir|echo|ldir|ls|mkdir|mv|ren|rm|rmdir";
/** An alias with what can only be a command's argument after it. Alone, it may as well be a variable. */
const ALIAS_STATEMENT = new RegExp(
  String.raw`^(?:${SHELL_ALIASES})\s+(?!(?:if|in|is|not|and|or)\b)(?:[\w"'~$]|\.[./]|\.\s*$|[-/][\w-])`,
);

export interface Piece {
  /** A "statement" or a "magic" has all of its lines. A comment or a blank line between statements is "other". */
  readonly kind: "statement" | "magic" | "other";
  readonly lines: string[];
  readonly indent: string;
  /** Of a statement: its text without comments, and with its strings emptied. */
  code: string;
  /** The positions among `lines` of those that hold only a comment. */
  readonly comments: number[];
}

/** Nothing if a string or a bracket is left open, which would swallow the cells that follow. */
export function readPieces(source: string): Piece[] | undefined {
  const pieces: Piece[] = [];
  const scanner = new PythonScanner();
  let magicGoesOn = false;
  for (const line of source.split(/\r\n?|\n/)) {
    const text = line.trimStart();
    if (scanner.atStatementStart && !magicGoesOn) {
      const isMagic = IPYTHON_STATEMENT.test(line) || ALIAS_STATEMENT.test(line);
      const kind = isMagic ? "magic" : text === "" || text.startsWith("#") ? "other" : "statement";
      pieces.push({ kind, lines: [], indent: line.slice(0, line.length - text.length), code: "", comments: [] });
    }
    const piece = pieces.at(-1)!;
    if (piece.kind !== "magic" && !scanner.inString && text.startsWith("#")) piece.comments.push(piece.lines.length);
    piece.lines.push(line);
    if (piece.kind === "magic") magicGoesOn = line.trimEnd().endsWith("\\");
    else piece.code += `${scanner.read(line)}\n`;
  }
  return scanner.atStatementStart ? pieces : undefined;
}

/** Follows strings and brackets from line to line. */
export class PythonScanner {
  #quote = "";
  #depth = 0;
  #isContinued = false;

  get inString(): boolean {
    return this.#quote !== "";
  }

  get atStatementStart(): boolean {
    return !this.inString && this.#depth === 0 && !this.#isContinued;
  }

  /** Gives the line without its comment and the content of its strings. */
  read(line: string): string {
    let code = "";
    this.#isContinued = false;
    for (const [token] of line.matchAll(/\\.?|"""|'''|[^\\"'#()[\]{}]+|./gs)) {
      if (!this.#quote && token === "#") break;
      this.#isContinued = token === "\\";
      if (this.#quote) {
        if (token.startsWith(this.#quote)) this.#quote = "";
        continue;
      }
      code += token;
      if (/^["']/.test(token)) this.#quote = token;
      else if ("([{".includes(token)) this.#depth++;
      else if (")]}".includes(token)) this.#depth = Math.max(0, this.#depth - 1);
    }
    if (this.#quote.length === 1 && !this.#isContinued) this.#quote = "";
    return code;
  }
}
