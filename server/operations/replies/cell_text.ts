import type { Cell } from "../../common/notebook/cell.ts";
import type { ShownCell } from "../../live/shown_cell.ts";
import { caveatText, listNames, missingNote } from "./staleness.ts";

/** How every reply names a cell. */
export function cellName(index: number, { type, id }: Cell): string {
  return `[${index}] ${type} id=${id}`;
}

/** For a cell whose source the reader is shown, or has written. */
export function cellLabel(index: number, cell: Cell): string {
  return `${cellName(index, cell)} rev=${cell.rev}`;
}

export function stateText({ state, staleNames, missingNames, caveat }: ShownCell): string | undefined {
  const reasons = [
    staleNames && `${listNames(staleNames)} changed`,
    missingNames && missingNote(missingNames),
    caveat && caveatText(caveat),
  ];
  const why = reasons.filter(Boolean).join("; ");
  return state && `${state}${why && `: ${why}`}`;
}

export function cellHeading(shown: ShownCell): string {
  const { cell, state, outputs } = shown;
  const isSilent = (state === "ran" || state === "fresh") && outputs.length === 0 && cell.outputs.length === 0;
  return headingWith(shown, shown.executionCount, isSilent ? `${stateText(shown)}, no output` : stateText(shown));
}

export function headingWith({ index, cell }: ShownCell, executionCount: number | null, state?: string): string {
  const { tags } = cell;
  return cellLabel(index, cell) +
    (executionCount === null ? "" : ` count=${executionCount}`) +
    (tags.length === 0 ? "" : ` tags=${tags.join(",").slice(0, 200)}`) +
    (state === undefined ? "" : ` (${state})`);
}

export function cellFacts(shown: ShownCell): Record<string, unknown> {
  const { index, cell, state, caveat, executionCount } = shown;
  const [staleNames, missingNames] = [shown.staleNames, shown.missingNames].map((names) => names?.slice(0, 20));
  const { id, type, rev, tags } = cell;
  const status = state && { executionCount, state, staleNames, missingNames, caveat };
  return { index, id, type, rev, ...status, ...tags.length > 0 && { tags } };
}
