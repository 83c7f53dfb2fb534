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
};

function duration(seconds: number): string {
  return `${seconds < 10 ? seconds.toFixed(seconds < 0.1 ? 2 : 1) : Math.round(seconds)} s`;
}

export function presentDryRun(reply: Reply, { wouldRun }: DryRun): void {
  const likely = wouldRun.filter(({ reason }) => reason !== "if touched");
  if (likely.length === 0) return reply.add("No cell needs to run.");
  const timed = likely.flatMap(({ seconds }) => seconds ?? []);
  const total = duration(timed.reduce((sum, seconds) => sum + seconds, 0));
  const took = timed.length === 0 ? "" : `, which last took ${timed.length < likely.length ? "over " : ""}${total}`;
  reply.add(`Nothing was run. This would run ${countOf(likely.length, "cell")}${took}:`);
  for (const { index, id, reason, names = [], seconds } of likely.slice(0, MAX_CELLS)) {
    reply.add(
      `[${index}] id=${id} (${REASONS[reason](listNames(names))}${
        seconds === undefined ? "" : `; ${duration(seconds)}`
      })`,
    );
  }
  if (likely.length > MAX_CELLS) reply.add(`[… and ${likely.length - MAX_CELLS} more …]`);
  const unlikely = wouldRun.filter(({ reason }) => reason === "if touched");
  if (unlikely.length === 0) return;
  const names = listNames([...new Set(unlikely.flatMap(({ names = [] }) => names))]);
  reply.add(`${countOf(unlikely.length, "more cell")} would run ${REASONS["if touched"](names)}.`);
}
