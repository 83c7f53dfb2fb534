import type { PersonWording } from "./failure.ts";

export const VERDICTS = ["same", "differs", "fails", "unchecked", "skipped", "running", "not run"] as const;

/** An `unchecked` cell ran without an error, but its output was not compared. */
export type Verdict = (typeof VERDICTS)[number];

/** The detail of a cell that has never been run in the file. */
export const NO_STORED_OUTPUT = "no output is stored";

export interface Finding {
  readonly verdict: Verdict;
  /** The error, or why the cell was skipped, left unchecked or not run. */
  readonly detail?: string;
  /** Unified, from the stored outputs to the fresh ones. */
  readonly diff?: string;
  readonly traceback?: string;
}

export interface CellFinding extends Finding {
  readonly index: number;
  readonly id: string;
  /** Set on a cell that differs, if its stored outputs were known to be out of date when the verification began. */
  readonly storedState?: "stale" | "edited since it ran";
}

export interface VerifyReport {
  readonly path: string;
  readonly state: "running" | "finished" | "stopped";
  /** It ran to the end, and no cell differs or fails. */
  readonly passes: boolean;
  /** It passes, and not merely because there was nothing to compare with. */
  readonly reproduces: boolean;
  /** The notebook's code or outputs have changed since the verification began. */
  readonly isOutdated: boolean;
  readonly kernel?: string;
  /** The files that its cells wrote or removed. Absent where that is not known. */
  readonly wrote?: readonly string[];
  /** What kept it from running. */
  readonly failure?: string;
  readonly failureForPerson?: PersonWording;
  readonly seconds: number;
  readonly counts: Readonly<Record<Verdict, number>>;
  /** The code cells. */
  readonly cells: readonly CellFinding[];
}

export type VerifyOutcome =
  | "running"
  | "stopped"
  | "could not run"
  | "does not reproduce"
  | "no code"
  | "nothing compared"
  | "partly compared"
  | "reproduces";

/** What a report comes to. Each door words it in its own way. */
export function outcomeOf({ state, failure, passes, counts }: VerifyReport): VerifyOutcome {
  if (state !== "finished") return state;
  if (!passes) return failure ? "could not run" : "does not reproduce";
  if (counts.same === 0) return counts.unchecked + counts.skipped > 0 ? "nothing compared" : "no code";
  return counts.unchecked > 0 ? "partly compared" : "reproduces";
}

export function countVerdicts(cells: readonly Finding[]): Record<Verdict, number> {
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  for (const { verdict } of cells) counts[verdict]++;
  return counts;
}
