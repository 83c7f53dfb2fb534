/** What is known of whether a cell's outputs still hold, and why a stale run would run it. Only types. */

/** A cell that `ran` has outputs of which it is not known whether a run from the top would give them. */
export type CellFreshness = "never run" | "not run on this kernel" | "edited since it ran" | "ran" | "fresh" | "stale";

export type CaveatKind =
  | "network"
  | "program"
  | "connection"
  | "history"
  | "many files"
  | "unobserved"
  | "joined"
  | "checking"
  | "asleep"
  | "upstream"
  | "may change"
  | "may use"
  | "scratch setting"
  | "lasting setting"
  | "rewritten"
  | "accumulates"
  /** These two go with `stale`. */
  | "cleared"
  | "differs";

/** Why a cell is not called fresh, where no changed name says so. */
export interface Caveat {
  readonly kind: CaveatKind;
  /** The variable, file or setting concerned. */
  readonly name?: string;
}

export interface CellStatus {
  readonly state: CellFreshness | "queued" | "running";
  /** The variables, files and settings that have changed since it ran. */
  readonly staleNames?: readonly string[];
  /** What it uses that no cell above defines, though the kernel has it or a cell had. */
  readonly missingNames?: readonly string[];
  readonly caveat?: Caveat;
}

export type RunReason =
  /** It was named in the call. */
  | "asked"
  | "not run"
  | "edited"
  | "failed"
  | "cleared"
  | "differs"
  /** A cell that depends on it differs. */
  | "suspect"
  | "joined"
  | "changed"
  /** It runs only if a cell above leaves these names with other values than before. */
  | "if changed"
  /** The same, where nothing suggests that it will. */
  | "if touched"
  /** The kernel no longer has the values that it gives these names. */
  | "remakes"
  /** The same, but a checkpoint has them, so it does not run. */
  | "restored";

export interface PlannedCell {
  readonly id: string;
  readonly reason: RunReason;
  readonly names?: readonly string[];
}
