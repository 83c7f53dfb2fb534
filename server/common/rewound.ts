/** What checkpoints there are, and what came of going back to one. Only types. */

/** The moment before something ran. */
export interface Moment {
  readonly kind: "cell" | "scratch" | "discarded" | "restore" | "rewind" | "crash" | "sleep";
  readonly cellId?: string;
  /** Absent for a cell that has been deleted since. */
  readonly index?: number;
  /** How scratch code begins. */
  readonly code?: string;
}

export interface Checkpoint extends Moment {
  readonly id: number;
  readonly time: string;
  /** The entry of the notebook's history whose run began here. */
  readonly entry?: number;
  /** The variables that it no longer has. */
  readonly lacks?: readonly string[];
}

export interface LostValue {
  readonly name: string;
  readonly reason: string;
  /** The cell that makes it. */
  readonly cell?: { readonly id: string; readonly index: number };
}

export interface Rewound {
  readonly to: Moment;
  /** For saved state: when that was, and how its kernel ended, completing "The kernel ...". */
  readonly saved?: { readonly time: string; readonly reason: string };
  readonly restored: readonly string[];
  readonly removed: readonly string[];
  readonly lost: readonly LostValue[];
  /** Written since, and left as they are. */
  readonly files: readonly string[];
  /** The checkpoint that takes this back. */
  readonly undo?: number;
}

/** A rewind or a resume on the present kernel, as a page is told of it. */
export interface Restoration {
  readonly time: string;
  /** Who asked for it. Nobody does for a resume. */
  readonly by?: string;
  /** Or why saved variables were not loaded. */
  readonly outcome: Rewound | string;
}

/** How the variables can follow an undo of runs. */
export interface WayBack {
  readonly checkpoint: number;
  /** How many other pieces of code have changed variables since, which it takes back too. */
  readonly laterRuns: number;
}

/** What is off for a kernel: every checkpoint, or those of large values and the rescue after a crash. */
export type CheckpointLimit = "none kept" | "no forks";
