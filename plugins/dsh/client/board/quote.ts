/// <reference lib="dom" />
/** Finds a quoted passage in the page. Only letters and digits count, since a quote may have Markdown's marks. */

const LETTER = /[\p{L}\p{N}]/gu;
/** So many letters at each end are enough to know a passage whose middle was cut, or is drawn otherwise. */
const END_LENGTH = 24;

const lettersOf = (text: string): string => text.match(LETTER)?.join("") ?? "";

/** Among the letters, from where to where. It starts before `startsBefore`. */
function spanOf(letters: string, quote: string, startsBefore: number): [number, number] | undefined {
  const wanted = lettersOf(quote);
  const [head, tail] = [wanted.slice(0, END_LENGTH), wanted.slice(-END_LENGTH)];
  const [whole, start] = [letters.indexOf(wanted), letters.indexOf(head)];
  if (!wanted || start < 0 || start >= startsBefore) return undefined;
  if (whole >= 0 && whole < startsBefore) return [whole, whole + wanted.length];
  const end = letters.indexOf(tail, start);
  return [start, end < 0 ? start + head.length : end + tail.length];
}

/** The quote may run on through `rows`. With `inFirst`, it has to start in the first. */
export function findQuote(rows: readonly Element[], quote: string, inFirst: boolean): Range | undefined {
  const texts: { node: Text; start: number }[] = [];
  let letters = "";
  let startsBefore = Infinity;
  for (const row of rows) {
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode() as Text | null);) {
      texts.push({ node, start: letters.length });
      letters += lettersOf(node.data);
    }
    if (inFirst && row === rows[0]) startsBefore = letters.length;
  }
  const span = spanOf(letters, quote, startsBefore);
  if (!span) return undefined;

  function letterAt(at: number): { node: Text; from: number; to: number } {
    const { node, start } = texts.findLast(({ start }) => start <= at)!;
    let passed = start;
    const { index, 0: letter } = [...node.data.matchAll(LETTER)].find(([letter]) => (passed += letter.length) > at)!;
    return { node, from: index, to: index + letter.length };
  }
  const [first, last] = [letterAt(span[0]), letterAt(span[1] - 1)];
  // The marks that the quote starts and ends with belong to it too.
  const [before] = /^[^\p{L}\p{N}]*/u.exec(quote)!;
  const after = quote.slice(quote.search(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u) + 1);
  const range = new Range();
  range.setStart(first.node, first.from - (first.node.data.endsWith(before, first.from) ? before.length : 0));
  range.setEnd(last.node, last.to + (last.node.data.startsWith(after, last.to) ? after.length : 0));
  return range;
}
