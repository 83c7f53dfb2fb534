export const VERDICTS = ["same", "differs", "fails", "unchecked", "skipped", "running", "not run"] as const;

/** An `unchecked` cell ran without an error, but its output was not compared. */
export type Verdict = (typeof VERDICTS)[number];

export interface Finding {
  readonly verdict: Verdict;
  /** The error, or why the cell was skipped or left unchecked. */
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
  readonly reproduces: boolean;
  /** The notebook's code or outputs have changed since the verification began. */
  readonly isOutdated: boolean;
  readonly kernel?: string;
  /** What kept it from running. */
  readonly failure?: string;
  readonly seconds: number;
  readonly counts: Readonly<Record<Verdict, number>>;
  /** The code cells. */
  readonly cells: readonly CellFinding[];
}

export function countVerdicts(cells: readonly Finding[]): Record<Verdict, number> {
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  for (const { verdict } of cells) counts[verdict]++;
  return counts;
}
