import type { CellPlace, Problem } from "../common/problems.ts";

/** The first cell that did not run after all those above it. One is enough to say that the outputs need a new run. */
export function findDisorder(cells: readonly (CellPlace & { readonly count: number })[]): Problem[] {
  const at = cells.findIndex(({ count }, at) => at > 0 && count <= cells[at - 1].count);
  if (at < 0) return [];
  const { count, ...cell } = cells[at];
  return [{ kind: "order", cell, count, above: cells[at - 1] }];
}
