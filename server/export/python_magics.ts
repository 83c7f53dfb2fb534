/** IPython syntax at the start of a statement: `%time`, `!ls`, `?len`, `len?`, `files = !ls`, `pip install`. */
const IPYTHON_STATEMENT = /^\s*(?:[%!?]|[\w.*]+\?\??\s*$|[\w.,[\] ]+=\s*[%!][^=]|(?:pip|conda) install )/;
const SHELL_ALIASES = "cat|cd|copy|cp|ddir|echo|ldir|ls|mkdir|mv|ren|rm|rmdir";
const ALIAS_STATEMENT = new RegExp(`^(?:${SHELL_ALIASES})(?:\\s*$|\\s+(?![-+*/|&]?=|[,(]|\\s))`);

/** Comments that jupytext would take for a commented magic and uncomment, unless they get a second sign. */
const MAGIC_LOOKALIKES = [
  /^\s*(?:# ?)+%{1,3}[a-z]/i,
  /^\s*(?:# ?)+\s*[!?]\s*[a-z.~$\\/{}]/i,
  /^(?:# ?)+\s*[a-z_][\w$]*\s*=\s*(?:%{1,3}|!)[a-z]/i,
  /^\s*(?:# )*\S*\?\s*$/,
  new RegExp(`^(?:# ?)+(?:${SHELL_ALIASES})(?:\\s?$|\\s[^=,])`),
];

/**
 * Comments out what only IPython understands, leaving strings alone. Lines outside strings also pass through `escape`.
 * Gives nothing if a string is left open, which would swallow the cells that follow.
 */
export function commentPythonMagics(lines: string[], escape: (line: string) => string): string[] | undefined {
  const result: string[] = [];
  const scanner = new PythonScanner();
  let magicGoesOn = false;
  /** The indentation of a block that so far holds only magics, and where a `pass` would go. */
  let emptied: { indent: string; at: number } | undefined;
  const fillEmptiedBlock = (nextIndent: string): void => {
    if (emptied && nextIndent.length < emptied.indent.length) result.splice(emptied.at, 0, `${emptied.indent}pass`);
    emptied = undefined;
  };

  for (const line of lines) {
    const text = line.trimStart();
    const indent = line.slice(0, line.length - text.length);
    if (scanner.inString) {
      result.push(line);
      scanner.read(line);
    } else if (
      magicGoesOn || (scanner.atStatementStart && (IPYTHON_STATEMENT.test(line) || ALIAS_STATEMENT.test(line)))
    ) {
      result.push(escape(magicGoesOn ? `# ${line}` : `${indent}# ${text}`));
      if (scanner.opensBlock) emptied = { indent: emptied?.indent ?? indent, at: result.length };
      magicGoesOn = line.trimEnd().endsWith("\\");
    } else if (text.startsWith("#")) {
      result.push(MAGIC_LOOKALIKES.some((pattern) => pattern.test(line)) ? `${indent}# ${text}` : escape(line));
    } else {
      if (text) fillEmptiedBlock(indent);
      result.push(line);
      scanner.read(line);
    }
  }
  fillEmptiedBlock("");
  return scanner.inString ? undefined : result;
}

/** Follows strings and brackets from line to line. */
class PythonScanner {
  #quote = "";
  #depth = 0;
  #lastToken = "";

  get inString(): boolean {
    return this.#quote !== "";
  }

  get atStatementStart(): boolean {
    return this.#depth === 0 && this.#lastToken !== "\\";
  }

  get opensBlock(): boolean {
    return this.#lastToken === ":";
  }

  read(line: string): void {
    for (const [token] of line.matchAll(/\\.?|"""|'''|[^\s\\"'#()[\]{}:]+|\S/g)) {
      if (this.#quote) this.#quote = token.startsWith(this.#quote) ? "" : this.#quote;
      else if (token === "#") break;
      else if (/^["']/.test(token)) this.#quote = token;
      else if ("([{".includes(token)) this.#depth++;
      else if (")]}".includes(token)) this.#depth = Math.max(0, this.#depth - 1);
      this.#lastToken = token;
    }
    if (this.#quote.length === 1 && this.#lastToken !== "\\") this.#quote = "";
  }
}
