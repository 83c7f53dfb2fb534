import { diff3Merge, diffIndices } from "node-diff3";

/** Lines that both sides changed: `a` and `b` are the sides, and `o` is what they started from. */
export type Sides<Line> = { readonly a: Line[]; readonly o: Line[]; readonly b: Line[] };

/** A three-way merge, as stretches of settled lines and the overlaps between them. */
export function mergeLines<Line>({ a, o, b }: Sides<Line>, textOf: (line: Line) => string): (Line[] | Sides<Line>)[] {
  return diff3Merge<Line>(a, o, b).map(({ ok, conflict }) => ok ?? mergeAdjacent(conflict, textOf) ?? conflict);
}

/** diff3 also reports changes that only touch, such as to lines 1 and 2. Undefined if they do overlap. */
function mergeAdjacent<Line>({ a, o, b }: Sides<Line>, textOf: (line: Line) => string): Line[] | undefined {
  const changes = [...diffIndices(o, a), ...diffIndices(o, b)]
    .map(({ buffer1: [from, length], buffer2Content: lines }) => ({ from, to: from + length, lines }))
    .sort((one, other) => one.from - other.from || one.to - other.to);
  const overlaps = changes.slice(1).some(({ from, to }, index) => {
    const earlier = changes[index];
    // Of two additions at one place neither is known to come first, unless one has only opened a line there.
    return from < earlier.to || (to === earlier.from && earlier.lines.some((line) => textOf(line).trim()));
  });
  if (overlaps) return undefined;
  return changes.reduceRight((merged, { from, to, lines }) => merged.slice(0, from).concat(lines, merged.slice(to)), o);
}
