import type { Cell } from "../../common/notebook/cell.ts";
import type { ShownCell } from "../../live/shown_cell.ts";
import { caveatText, listNames, missingNote } from "./staleness.ts";

/** How every reply names a cell. */
export function cellLabel(index: number, { type, id, rev }: Cell): string {
  return `[${index}] ${type} id=${id} rev=${rev}`;
}

function stateText({ cell, state, staleNames, missingNames, caveat, outputs }: ShownCell): string {
  const isSilent = (state === "ran" || state === "fresh") && outputs.length === 0 && cell.outputs.length === 0;
  const reasons = [
    staleNames && `${listNames(staleNames)} changed`,
    missingNames && missingNote(missingNames),
    caveat && caveatText(caveat),
  ];
  const why = reasons.filter(Boolean).join("; ");
  return `${state}${why && `: ${why}`}${isSilent ? ", no output" : ""}`;
}

export function cellHeading(shown: ShownCell): string {
  const { index, cell, state, executionCount } = shown;
  const { tags } = cell;
  return cellLabel(index, cell) +
    (executionCount === null ? "" : ` count=${executionCount}`) +
    (tags.length === 0 ? "" : ` tags=${tags.join(",").slice(0, 200)}`) +
    (state === undefined ? "" : ` (${stateText(shown)})`);
}

export function cellFacts(shown: ShownCell): Record<string, unknown> {
  const { index, cell, state, caveat, executionCount } = shown;
  const [staleNames, missingNames] = [shown.staleNames, shown.missingNames].map((names) => names?.slice(0, 20));
  const { id, type, rev, tags } = cell;
  const status = state && { executionCount, state, staleNames, missingNames, caveat };
  return { index, id, type, rev, ...status, ...tags.length > 0 && { tags } };
}
