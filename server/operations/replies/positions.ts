const MOST_RANGES = 30;

/** Cells' positions in order, with neighbours as ranges: `[1-3, 7]`. Empty for none. */
export function listPositions(indexes: readonly number[]): string {
  const ranges: [first: number, last: number][] = [];
  for (const index of indexes.toSorted((a, b) => a - b)) {
    const range = ranges.at(-1);
    if (range && index <= range[1] + 1) range[1] = index;
    else ranges.push([index, index]);
  }
  const parts = ranges.slice(0, MOST_RANGES).map(([first, last]) => first === last ? first : `${first}-${last}`);
  return ranges.length === 0 ? "" : `[${parts.join(", ")}${ranges.length > MOST_RANGES ? ", …" : ""}]`;
}
