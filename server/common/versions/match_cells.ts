/** Says which cell of one version of a notebook became which of another, with or without ids. */
import { diffIndices } from "node-diff3";
import type { Cell } from "../notebook/cell.ts";

/** The share of their words that two cells have in common, from which they count as one. */
const CLEAR_LIKENESS = 0.5, LIKENESS_IN_PLACE = 0.15, LIKENESS_ELSEWHERE = 0.3;
/** How many unmatched cells to either side are tried for likeness, which keeps a rewritten notebook from taking long. */
const REACH = 100;

export interface Matching {
  /** For each later cell, the index of the earlier one. Undefined for a new cell. */
  readonly origins: readonly (number | undefined)[];
  /** The fewest earlier cells, by index, whose moves explain the later order. */
  readonly moved: ReadonlySet<number>;
}

/** The ids that name cells. nbstripout writes each cell's position as its id, which says nothing of which cell it is. */
export function lastingIds(cells: readonly Cell[]): (string | undefined)[] {
  const arePositions = cells.every(({ id }, index) => id === String(index));
  return cells.map((cell) => cell.hasStoredId && !arePositions ? cell.id : undefined);
}

export const contentKey = ({ type, source }: Cell): string => `${type} ${source}`;

/** The indexes, in both lists, of a longest common subsequence. */
function commonItems<Item>(earlier: Item[], later: Item[]): [number, number][] {
  const pairs: [number, number][] = [];
  let [from, to] = [0, 0];
  const pairUpTo = (end: number): void => {
    while (from < end) pairs.push([from++, to++]);
  };
  for (const { buffer1: [start, length], buffer2: [, added] } of diffIndices(earlier, later)) {
    pairUpTo(start);
    [from, to] = [from + length, to + added];
  }
  pairUpTo(earlier.length);
  return pairs;
}

/** Words, and pairs of neighbouring words, so that order counts for something. */
function featuresOf({ source }: Cell): Set<string> {
  const words = source.match(/\p{sc=Han}|[\p{L}\p{N}_]+/gu) ?? [];
  return new Set(words.flatMap((word, at) => at === 0 ? [word] : [word, `${words[at - 1]} ${word}`]));
}

function similarity(a: Set<string>, b: Set<string>): number {
  return 2 * a.intersection(b).size / (a.size + b.size || 1);
}

class Matcher {
  readonly origins: (number | undefined)[];
  readonly #earlier: readonly Cell[];
  readonly #later: readonly Cell[];
  readonly #taken = new Set<number>();

  constructor(earlier: readonly Cell[], later: readonly Cell[]) {
    this.#earlier = earlier;
    this.#later = later;
    this.origins = later.map(() => undefined);
  }

  #pair(from: number | undefined, to: number): void {
    if (from === undefined || this.#taken.has(from) || this.origins[to] !== undefined) return;
    this.#taken.add(this.origins[to] = from);
  }

  #unmatched(): [number[], number[]] {
    return [
      [...this.#earlier.keys()].filter((from) => !this.#taken.has(from)),
      [...this.#later.keys()].filter((to) => this.origins[to] === undefined),
    ];
  }

  /** Says whether the versions share any. */
  byId(): boolean {
    const indexes = new Map(lastingIds(this.#earlier).map((id, index) => [id, index]));
    lastingIds(this.#later).forEach((id, to) => id !== undefined && this.#pair(indexes.get(id), to));
    return this.#taken.size > 0;
  }

  /** Those in order come first, so that each of several equal cells finds the one in its own place. */
  byContent(): void {
    const [froms, tos] = this.#unmatched();
    const keys = tos.map((to) => contentKey(this.#later[to]));
    for (const [from, to] of commonItems(froms.map((from) => contentKey(this.#earlier[from])), keys)) {
      this.#pair(froms[from], tos[to]);
    }
    const left = Map.groupBy(this.#unmatched()[0], (from) => contentKey(this.#earlier[from]));
    for (const to of this.#unmatched()[1]) {
      if (this.#later[to].source.trim()) this.#pair(left.get(contentKey(this.#later[to]))?.shift(), to);
    }
  }

  #byLikeness(froms: number[], tos: number[], least: number): void {
    const features = froms.map((from) => featuresOf(this.#earlier[from]));
    const candidates = tos.flatMap((to, rank) => {
      const own = featuresOf(this.#later[to]);
      const first = Math.max(0, Math.round(rank * froms.length / tos.length) - REACH);
      return froms.slice(first, first + 2 * REACH)
        .map((from, at) => ({ from, to, score: similarity(features[first + at], own) }))
        .filter(({ score }) => score >= least);
    });
    candidates.sort((a, b) => b.score - a.score || Math.abs(a.from - a.to) - Math.abs(b.from - b.to));
    for (const { from, to } of candidates) this.#pair(from, to);
  }

  /** The unmatched cells of both versions, for each stretch between two cells that stayed. */
  #gaps(): [number[], number[]][] {
    const [froms, tos] = this.#unmatched();
    const ends = [[-1, -1], ...this.staying(), [Infinity, Infinity]];
    return ends.slice(1).map(([nextFrom, nextTo], at) => [
      froms.filter((from) => from > ends[at][0] && from < nextFrom),
      tos.filter((to) => to > ends[at][1] && to < nextTo),
    ]);
  }

  /** From the surest sign to the least sure. In the end, as many cells as before in one place are the same, rewritten. */
  byLikeness(): void {
    this.#byLikeness(...this.#unmatched(), CLEAR_LIKENESS);
    for (const gap of this.#gaps()) this.#byLikeness(...gap, LIKENESS_IN_PLACE);
    this.#byLikeness(...this.#unmatched(), LIKENESS_ELSEWHERE);
    for (const [gone, come] of this.#gaps()) {
      if (gone.length !== come.length) continue;
      gone.forEach((from, at) => this.#earlier[from].type === this.#later[come[at]].type && this.#pair(from, come[at]));
    }
  }

  staying(): [number, number][] {
    return commonItems<number | undefined>([...this.#earlier.keys()], this.origins);
  }
}

export function matchCells(earlier: readonly Cell[], later: readonly Cell[]): Matching {
  const matcher = new Matcher(earlier, later);
  const sharesIds = matcher.byId();
  // Cutting and pasting gives a cell a new id.
  matcher.byContent();
  if (!sharesIds) matcher.byLikeness();
  const { origins } = matcher;
  const moved = new Set(origins.filter((from) => from !== undefined));
  for (const [from] of matcher.staying()) moved.delete(from);
  return { origins, moved };
}
