/** git's conflict markers: in a notebook's file, where git puts them, and in a cell's source, where a merge does. */

/** How the refusal of such a file begins, by which a page knows to offer a merge. */
export const HAS_MARKERS = "it has git conflict markers";

export function markConflict(ours: string[], theirs: string[], deletedBy?: "ours" | "theirs"): string[] {
  const label = (side: string): string => side === deletedBy ? `${side} (deleted this cell)` : side;
  return [`<<<<<<< ${label("ours")}`, ...ours, "=======", ...theirs, `>>>>>>> ${label("theirs")}`];
}

export function showsConflict(source: string): boolean {
  return /^<{7} ours\b/m.test(source) && /^>{7} theirs\b/m.test(source);
}

/** A file with every conflict settled for one side. There is a base only where git was set to write it. */
export function splitAtMarkers(text: string): { ours: string; theirs: string; base?: string } | undefined {
  const sides = { ours: [] as string[], base: [] as string[], theirs: [] as string[] };
  const starts: Record<string, keyof typeof sides> = { "<": "ours", "|": "base", "=": "theirs" };
  const seen: Record<string, number> = { "<": 0, "|": 0, "=": 0, ">": 0 };
  let side: keyof typeof sides | undefined;
  for (const line of text.split("\n")) {
    const marker = /^([<|=>])\1{6}/.exec(line)?.[1];
    if (marker) {
      seen[marker]++;
      side = starts[marker];
    } else for (const lines of side ? [sides[side]] : Object.values(sides)) lines.push(line);
  }
  if (Object.values(seen).every((count) => count === 0)) return undefined;
  const base = seen["|"] === seen["<"] ? sides.base.join("\n") : undefined;
  return { ours: sides.ours.join("\n"), theirs: sides.theirs.join("\n"), base };
}
