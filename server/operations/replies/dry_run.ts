/** Words what a run would do. */
import type { PlannedCell, RunReason } from "../../common/cell_status.ts";
import { countOf } from "../../common/quantities.ts";
import type { Reply } from "./reply.ts";
import { listNames } from "./staleness.ts";

export interface DryRunCell extends PlannedCell {
  readonly index: number;
  /** How long it last took, if this host saw it run. */
  readonly seconds?: number;
}

export interface DryRun {
  /** From the top down. */
  readonly wouldRun: readonly DryRunCell[];
  /** Those whose results would come from a checkpoint. */
  readonly wouldRestore: readonly DryRunCell[];
}

const MAX_CELLS = 100;
const REASONS: Record<RunReason, (names: string) => string> = {
  "asked": () => "asked for",
  "not run": () => "not run on this kernel",
  "edited": () => "edited since it ran",
  "failed": () => "failed",
  "cleared": () => "its outputs were cleared",
  "differs": () => "a verification gave other outputs",
  "suspect": () => "a verification gave other outputs below it",
  "joined": () => "ran before notebench joined the kernel",
  "changed": (names) => `${names} changed`,
  "if changed": (names) => `unless ${names} stays the same`,
  "if touched": (names) => `only if a cell above changes ${names}`,
  "remakes": (names) => `makes ${names} again`,
  "restored": (names) => `${names} restored from a checkpoint`,
};

function duration(seconds: number): string {
  return `${seconds < 10 ? seconds.toFixed(seconds < 0.1 ? 2 : 1) : Math.round(seconds)} s`;
}

function lineFor({ index, id, reason, names = [], seconds }: DryRunCell): string {
  return `[${index}] id=${id} (${REASONS[reason](listNames(names))}${
    seconds === undefined ? "" : `; ${duration(seconds)}`
  })`;
}

export function presentDryRun(reply: Reply, { wouldRun, wouldRestore }: DryRun): void {
  presentRuns(reply, wouldRun);
  if (wouldRestore.length > 0) reply.add(`${countOf(wouldRestore.length, "cell")} would be restored, and not run:`);
  for (const cell of wouldRestore.slice(0, MAX_CELLS)) reply.add(lineFor(cell));
}

function presentRuns(reply: Reply, wouldRun: readonly DryRunCell[]): void {
  const likely = wouldRun.filter(({ reason }) => reason !== "if touched");
  if (likely.length === 0) return reply.add("No cell needs to run.");
  const timed = likely.flatMap(({ seconds }) => seconds ?? []);
  const total = duration(timed.reduce((sum, seconds) => sum + seconds, 0));
  const took = timed.length === 0 ? "" : `, which last took ${timed.length < likely.length ? "over " : ""}${total}`;
  reply.add(`Nothing was run. This would run ${countOf(likely.length, "cell")}${took}:`);
  for (const cell of likely.slice(0, MAX_CELLS)) reply.add(lineFor(cell));
  if (likely.length > MAX_CELLS) reply.add(`[… and ${likely.length - MAX_CELLS} more …]`);
  const unlikely = wouldRun.filter(({ reason }) => reason === "if touched");
  if (unlikely.length === 0) return;
  const names = listNames([...new Set(unlikely.flatMap(({ names = [] }) => names))]);
  reply.add(`${countOf(unlikely.length, "more cell")} would run ${REASONS["if touched"](names)}.`);
}
