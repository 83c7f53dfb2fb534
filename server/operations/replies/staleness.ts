/** Words which cells are stale, and why. */
import { type Reply, suggestCall } from "./reply.ts";

export interface StaleCell {
  readonly index: number;
  readonly id: string;
  readonly staleNames?: readonly string[];
  readonly missingNames?: readonly string[];
}

const MAX_CELLS = 10;
const MAX_NAMES = 4;

export function listNames(names: readonly string[]): string {
  return abridge(names, MAX_NAMES, (name) => name.slice(0, 60));
}

export function missingNote(names: readonly string[]): string {
  return `uses ${listNames(names)}, which no cell above defines`;
}

export function presentStaleNews(reply: Reply, path: string, cells: readonly StaleCell[] = []): void {
  const stale = cells.filter(({ staleNames }) => staleNames);
  reply.card?.addStale(stale);
  const missing = cells.filter(({ missingNames }) => missingNames);
  const nameOf = ({ index, id }: StaleCell): string => `cell [${index}] id=${id}`;
  if (stale.length > 0) {
    const list = abridge(stale, MAX_CELLS, (cell) => `${nameOf(cell)} (${listNames(cell.staleNames!)})`);
    reply.add(`Now stale: ${list}. ${suggestCall("execute_cells", { path, stale: true })} runs what is needed.`);
  }
  if (missing.length > 0) {
    const list = abridge(missing, MAX_CELLS, (cell) => `${nameOf(cell)} uses ${listNames(cell.missingNames!)}`);
    reply.add(`No cell above defines these names, so a run from the top will not have them: ${list}.`);
  }
}

function abridge<Item>(items: readonly Item[], limit: number, word: (item: Item) => string): string {
  const list = items.slice(0, limit).map(word).join(", ");
  return items.length > limit ? `${list} and ${items.length - limit} more` : list;
}
