/** What a call would do, for an application that asks a person before it lets an agent make it. */

/**
 * What one call does, given its arguments. `looks` is a read that would run code on a connection that may write, and
 * runs none on one that may not. `verifies` runs code on a kernel of its own.
 */
export type CallEffect = "reads" | "looks" | "stops" | "writes" | "runs" | "verifies" | "connects" | "disconnects";

export interface PlannedCode {
  /** Absent for scratch code, and for a cell that the call has yet to insert. */
  readonly id?: string;
  /** Absent for scratch code. */
  readonly index?: number;
  readonly source: string;
}

/** The part of a plan that only its operation knows. */
export interface PlannedWork {
  /** In the order in which it would run. Blank cells are left out. */
  readonly code?: readonly PlannedCode[];
  /** The run may leave out some of `code`, and go back to some. It never adds any. */
  readonly isUpperBound?: boolean;
  /** The call only waits for work that an earlier one started. */
  readonly isUnderWay?: boolean;
  readonly restarts?: boolean;
  /** The kernel that it chooses, which may be any program. */
  readonly kernel?: string;
  /** The variable that it shows, which runs that object's own code. */
  readonly variable?: string;
  /** What it types at the prompt of code that is running. */
  readonly answer?: { readonly prompt: string; readonly text: string };
  /** The Jupyter Server that it connects or disconnects. Never has a token. */
  readonly server?: string;
}

export interface CallPlan extends PlannedWork {
  readonly effect: CallEffect;
  /** The notebook, if the call would run code in one. */
  readonly path?: string;
  /** The paths on Jupyter Servers that the call names. */
  readonly remotePaths: readonly string[];
}

/** The MCP request that takes the parameters of `tools/call`, does nothing, and gives `{ plan }` or a tool's error. */
export const PLAN_METHOD = "notebench/plan";
/** In the `_meta` of a call: the plan to which it is held. */
export const APPROVED_KEY = "notebench/approved";
/** The MCP request that makes a client's waiting calls answer now, as if their time were up. */
export const STOP_WAITING_METHOD = "notebench/stop_waiting";
