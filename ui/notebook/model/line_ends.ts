/** The editor knows only "\n". A source keeps its own line ends wherever the person has not typed. */
import { commonEnds } from "../../../server/common/notebook/text_patch.ts";

const LINE_END = /\r\n?|\n/g;

export function plainText(source: string): string {
  return source.includes("\r") ? source.replace(LINE_END, "\n") : source;
}

/** `source` changed to read as `plain`. New lines end as its first line does. */
export function withLineEndsOf(source: string, plain: string): string {
  if (!source.includes("\r")) return plain;
  const ends = source.match(LINE_END)!;
  const before = plainText(source);
  const { prefix, suffix } = commonEnds(before, plain);
  const breaksIn = (text: string): number => text.split("\n").length - 1;
  const keptAbove = breaksIn(plain.slice(0, prefix));
  const keptBelow = breaksIn(plain.slice(plain.length - suffix));
  const added = Array(breaksIn(plain) - keptAbove - keptBelow).fill(ends[0]);
  const chosen = [...ends.slice(0, keptAbove), ...added, ...ends.slice(ends.length - keptBelow)].values();
  const result = plain.replaceAll("\n", () => chosen.next().value);
  // A lone "\r" that has come to stand before a "\n" would read as one line end.
  return plainText(result) === plain ? result : plain.replaceAll("\n", ends[0]);
}
