/// <reference lib="dom" />
/** Finds a quoted passage in the page. Only letters and digits count, since a quote may have Markdown's marks. */
import { type Leaf, leavesOf, rangeIn } from "./shown_content.ts";

const LETTER = /[\p{L}\p{N}]/gu;
/** So many letters at each end are enough to know a passage whose middle was cut, or is drawn otherwise. */
const END_LENGTH = 24;

const lettersOf = (text: string): string => text.match(LETTER)?.join("") ?? "";

/** The rows of the message that a quote starts in, and those that it may run on through. */
export class QuoteFinder {
  readonly #leaves: (Leaf & { readonly start: number })[] = [];
  #letters = "";
  readonly #messageLength: number;

  constructor(message: readonly Element[], following: readonly Element[]) {
    this.#read(message);
    this.#messageLength = this.#letters.length;
    this.#read(following);
  }

  /** How many times the quote comes before this place in the message. */
  countBefore(quote: string, node: Node, offset: number): number {
    const leaf = this.#leaves.find((one) => one.node === node);
    const place = leaf ? leaf.start + lettersOf(leaf.text.slice(0, offset)).length : 0;
    return this.#startsOf(lettersOf(quote)).filter((start) => start < place).length;
  }

  /** A range for each leaf, since no one range can cross into a shadow tree. */
  find(quote: string, occurrence = 0): Range[] | undefined {
    const wanted = lettersOf(quote);
    const starts = this.#startsOf(wanted);
    const start = starts[occurrence] ?? starts[0];
    if (start === undefined) return undefined;
    const [first, last] = [this.#letterAt(start), this.#letterAt(this.#endOf(wanted, start) - 1)];
    // The marks that the quote starts and ends with belong to it too.
    const [before] = /^[^\p{L}\p{N}]*/u.exec(quote)!;
    const after = quote.slice(quote.search(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u) + 1);
    const leaves = this.#leaves.slice(first.index, last.index + 1);
    const from = first.from - (leaves[0].text.endsWith(before, first.from) ? before.length : 0);
    const to = last.to + (leaves.at(-1)!.text.startsWith(after, last.to) ? after.length : 0);
    return leaves.map((leaf, at) => rangeIn(leaf, at === 0 ? from : 0, at === leaves.length - 1 ? to : undefined));
  }

  #read(rows: readonly Element[]): void {
    for (const leaf of rows.flatMap((row) => [...leavesOf(row)])) {
      this.#leaves.push({ ...leaf, start: this.#letters.length });
      this.#letters += lettersOf(leaf.text);
    }
  }

  /** Those of the whole quote, or else those of its head. */
  #startsOf(wanted: string): number[] {
    const startsOf = (part: string): number[] => {
      const starts = [];
      let at = -1;
      while (part && (at = this.#letters.indexOf(part, at + 1)) >= 0 && at < this.#messageLength) starts.push(at);
      return starts;
    };
    const whole = startsOf(wanted);
    return whole.length > 0 ? whole : startsOf(wanted.slice(0, END_LENGTH));
  }

  #endOf(wanted: string, start: number): number {
    if (this.#letters.startsWith(wanted, start)) return start + wanted.length;
    const tail = this.#letters.indexOf(wanted.slice(-END_LENGTH), start);
    return (tail < 0 ? start : tail) + END_LENGTH;
  }

  #letterAt(at: number): { index: number; from: number; to: number } {
    const index = this.#leaves.findLastIndex(({ start }) => start <= at);
    let passed = this.#leaves[index].start;
    const letters = [...this.#leaves[index].text.matchAll(LETTER)];
    const { index: from, 0: letter } = letters.find(([letter]) => (passed += letter.length) > at)!;
    return { index, from, to: from + letter.length };
  }
}
