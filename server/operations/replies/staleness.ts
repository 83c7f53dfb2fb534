/** Words which cells are stale, and why. */
import type { Caveat, CaveatKind } from "../../common/cell_status.ts";
import { abridge, countOf } from "../../common/quantities.ts";
import { listPositions } from "./positions.ts";
import { type Reply, suggestCall } from "./reply.ts";

export interface StaleCell {
  readonly index: number;
  readonly id: string;
  readonly staleNames?: readonly string[];
  readonly missingNames?: readonly string[];
  readonly caveat?: Caveat;
}

const MAX_CELLS = 10;
/** One call runs them all, so of many stale cells only the first few are named. */
const NAMED_OF_MANY = 3;
const MAX_NAMES = 4;

const CAVEATS: Record<CaveatKind, (name: string) => string> = {
  "network": () => "uses the network",
  "program": () => "runs another program",
  "connection": (name) => `uses the connection ${name}`,
  "history": (name) => `uses ${name}, which depends on what ran before`,
  "many files": () => "uses more files than are followed",
  "unobserved": () => "its run could not be observed",
  "joined": () => "ran before notebench joined the kernel",
  "asleep": () => "its variables are saved",
  "checking": () => "its results are still being checked",
  "upstream": (name) => `${name} is from a cell that is not known to be fresh`,
  "may change": (name) => `code that is still to run or be checked may change ${name}`,
  "may use": (name) => `may use ${name}, which no cell above defines`,
  "scratch setting": (name) => `scratch code has set ${name}`,
  "lasting setting": (name) => `only a restart gives it ${name} as a run from the top has it`,
  "rewritten": (name) => `${name} is written again further down`,
  "accumulates": (name) => `each run adds to ${name}`,
  "cleared": () => "its outputs were cleared",
  "differs": () => "a verification gave other outputs",
};

export function caveatText({ kind, name = "" }: Caveat): string {
  return CAVEATS[kind](name.slice(0, 60));
}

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
    const named = stale.length > 2 * NAMED_OF_MANY ? NAMED_OF_MANY : stale.length;
    const rest = listPositions(stale.slice(named).map(({ index }) => index));
    const list = abridge(stale, named, (cell) => `${nameOf(cell)} (${listNames(cell.staleNames!)})`) +
      (rest && `: ${rest}`);
    const advice = ` ${suggestCall("execute_cells", { path, stale: true })} runs what is needed.`;
    reply.add(`Now stale: ${list}.${reply.needsAdviceOn("stale runs") ? advice : ""}`);
  }
  if (missing.length > 0) {
    const list = abridge(missing, MAX_CELLS, (cell) => `${nameOf(cell)} uses ${listNames(cell.missingNames!)}`);
    reply.add(`No cell above defines these names, so a run from the top will not have them: ${list}.`);
  }
  const doubtful = cells.filter(({ caveat }) => caveat);
  const causes = doubtful.filter(({ caveat }) => caveat!.kind !== "upstream");
  if (causes.length > 0) {
    const list = abridge(causes, MAX_CELLS, (cell) => `${nameOf(cell)} (${caveatText(cell.caveat!)})`);
    const dependants = doubtful.length - causes.length;
    const rest = dependants > 0 ? `, and ${countOf(dependants, "cell")} depending on that` : "";
    reply.add(`Not known to match a run from the top: ${list}${rest}.`);
  }
}
