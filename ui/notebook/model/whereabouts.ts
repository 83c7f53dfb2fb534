import type { Cell, UnsavedText } from "./cell.ts";

/** Where a cell was, by which to know it again. */
export interface Whereabouts {
  readonly id?: string;
  readonly index: number;
  readonly type: string;
  readonly host?: string;
  readonly base: string;
  readonly sent?: string;
}

export interface StoredText extends UnsavedText, Whereabouts {}

/**
 * Makes a function that finds a cell again. A new host may give new handles to cells that have no stored id, so then
 * the text is evidence too, provided that it points to just one cell.
 */
export function cellFinder(cells: readonly Cell[], host?: string): (old: Whereabouts) => Cell | undefined {
  const byId = new Map(cells.map((cell) => [cell.id, cell]));
  const bySource = Map.groupBy(cells, ({ source }) => source);
  return (old) => {
    if (old.id === undefined) return undefined;
    if (byId.has(old.id) || old.host === host) return byId.get(old.id);
    const alike = [...new Set([old.sent, old.base])].flatMap((text) =>
      text === undefined ? [] : bySource.get(text) ?? []
    )
      .filter(({ type }) => type === old.type);
    if (alike.includes(cells[old.index])) return cells[old.index];
    return alike.length === 1 && alike[0].source !== "" ? alike[0] : undefined;
  };
}
