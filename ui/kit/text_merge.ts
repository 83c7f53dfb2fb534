/** Brings someone else's change together with the person's typing, line by line. Lines end with "\n" alone. */
import { diffComm } from "node-diff3";
import { mergeLines, type Sides } from "../../server/common/merge_lines.ts";

export type Choice = "mine" | "theirs" | "both";

export interface Versions {
  /** The latest text that both sides had. */
  readonly base: string;
  readonly mine: string;
  readonly theirs: string;
  /**
   * The text as the person found it. Lines that they have typed since count as changed by them even if they are saved,
   * so that nobody rewrites them unasked. Default: `base`.
   */
  readonly found?: string;
}

/** What each choice leads to. A choice settles only the lines that overlap: all other changes are in all three. */
export interface Merge extends Readonly<Record<Choice, string>> {
  /** If not, the three texts are the same. */
  readonly overlaps: boolean;
  /** To pass as `found` next time, so that the other's lines are not taken for the person's. */
  readonly found: string;
}

/** A typed line is boxed, which makes it unequal to its saved copy in the base. */
type Line = string | { readonly typed: string };

const textOf = (line: Line): string => typeof line === "string" ? line : line.typed;

export function mergeTexts({ base, mine, theirs, found = base }: Versions): Merge {
  const [baseLines, myLines, theirLines, foundLines] = [base, mine, theirs, found].map((text) => text.split("\n"));
  const [inMine, inTheirs, inFound] = [myLines, theirLines, foundLines].map((lines) => new Set(lines));
  const guarded = myLines.map((line) => inFound.has(line) || inTheirs.has(line) ? line : { typed: line });
  const regions = mergeLines<Line>({ a: guarded, o: baseLines, b: theirLines }, textOf);
  const textWith = (choose: (sides: Sides<Line>) => Line[]): string =>
    regions.flatMap((region) => Array.isArray(region) ? region : choose(region))
      .map(textOf).join("\n");
  return {
    overlaps: !regions.every(Array.isArray),
    mine: textWith(({ a }) => a),
    theirs: textWith(({ b }) => b),
    both: textWith(union),
    found: theirLines.filter((line) => inFound.has(line) || !inMine.has(line)).join("\n"),
  };
}

/** What the two share comes once, and an old line that either has replaced does not come back. */
function union({ a, o, b }: Sides<Line>): Line[] {
  const old = new Set(o);
  return diffComm(a, b).flatMap((part) =>
    part.common ?? [...part.buffer1, ...part.buffer2].filter((line) => !old.has(line))
  );
}
