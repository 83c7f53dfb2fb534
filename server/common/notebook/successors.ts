import type { Cell } from "./cell.ts";
import type { CellDelta } from "./delta.ts";

/** The new ids, by the old, of cells that another program has kept under other ids, as one that upgrades a file does. */
export function successorsIn(deltas: readonly CellDelta[]): Map<string, string> {
  const gone = deltas.flatMap(({ before, after }): Cell[] => after ? [] : [before!]);
  const come = deltas.flatMap(({ before, after }): Cell[] => before ? [] : [after!]);
  return new Map(pairUnchanged(gone, come).map(([old, now]) => [old.id, now.id]));
}

/** Where cells with equal text have become more or fewer, nobody can say which is which, and none is paired. */
export function pairUnchanged(olds: readonly Cell[], news: readonly Cell[]): [Cell, Cell][] {
  const key = (cell: Cell): string => `${cell.type} ${cell.source}`;
  const before = Map.groupBy(olds, key);
  return [...Map.groupBy(news, key)].flatMap(([text, cells]) => {
    const alike = before.get(text);
    return alike?.length === cells.length ? cells.map((cell, nth): [Cell, Cell] => [alike[nth], cell]) : [];
  });
}

/** Moves what a map holds for cells to their new ids. */
export function followSuccessors<T>(map: Map<string, T>, successors: ReadonlyMap<string, string> | undefined): void {
  for (const [old, now] of successors ?? []) {
    if (map.has(old)) map.set(now, map.get(old)!);
    map.delete(old);
  }
}
