import type { Cell } from "./cell.ts";
import { plainText, withLineEndsOf } from "./line_ends.ts";

export interface Query {
  readonly text: string;
  readonly matchCase: boolean;
  readonly wholeWord: boolean;
  readonly regex: boolean;
}

/** Offsets are those of the editor, where every line end is one character. */
export interface Match {
  readonly cell: Cell;
  readonly from: number;
  readonly to: number;
}

/** Matches beyond these are replaced with the rest, but not shown or stepped through. */
export const MOST_IN_CELL = 10_000;
const WORD = /[\p{L}\p{N}_]/u;

/** Finds a query in the cells' texts, whether or not they are on screen. */
export class Search {
  readonly isValid: boolean = true;
  readonly #query: Query;
  readonly #pattern?: RegExp;
  readonly #found = new WeakMap<Cell, { text: string; matches: Match[] }>();

  constructor(query: Query) {
    this.#query = query;
    const source = query.regex ? query.text : query.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    try {
      if (source) this.#pattern = new RegExp(source, query.matchCase ? "gm" : "gim");
    } catch {
      this.isValid = false;
    }
  }

  /** The same array for as long as the cell's text is the same. */
  matchesIn(cell: Cell): readonly Match[] {
    const { text } = cell;
    if (this.#found.get(cell)?.text !== text) {
      const matches = this.#scan(plainText(text)).take(MOST_IN_CELL).map(({ index, 0: { length } }) => {
        return { cell, from: index, to: index + length };
      }).toArray();
      this.#found.set(cell, { text, matches });
    }
    return this.#found.get(cell)!.matches;
  }

  countIn(cell: Cell): number {
    return this.#scan(plainText(cell.text)).reduce((count) => count + 1, 0);
  }

  /** The cell's text with every match replaced, or only the one at an offset. */
  replaced(cell: Cell, replacement: string, only?: number): string {
    const plain = plainText(cell.text);
    let [result, end] = ["", 0];
    for (const match of this.#scan(plain).filter(({ index }) => only === undefined || index === only)) {
      result += plain.slice(end, match.index) + (this.#query.regex ? expand(replacement, match) : replacement);
      end = match.index + match[0].length;
    }
    return withLineEndsOf(cell.text, result + plain.slice(end));
  }

  #scan(text: string): IteratorObject<RegExpExecArray> {
    if (!this.#pattern) return Iterator.from([]);
    return text.matchAll(this.#pattern).filter(({ index, 0: { length } }) =>
      length > 0 && !(this.#query.wholeWord && WORD.test(text.charAt(index - 1) + text.charAt(index + length)))
    );
  }
}

function expand(replacement: string, match: RegExpExecArray): string {
  const fixed: Record<string, string> = { "$$": "$", "$&": match[0], "\\n": "\n", "\\t": "\t", "\\\\": "\\" };
  return replacement.replace(
    /\$[$&1-9]|\$<(\w+)>|\\[nt\\]/g,
    (token, name) => fixed[token] ?? (name ? match.groups?.[name] : match[Number(token[1])]) ?? "",
  );
}
