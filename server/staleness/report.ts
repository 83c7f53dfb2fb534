/** What kernel/notebench_observer/ says of each piece of code. Only types. Fields that would be empty are left out. */
import type { Caveat } from "../common/cell_status.ts";

/** Two variables that share a mutable object, in alphabetical order, and a label for where in each it lies. */
export type Link = readonly [string, string, string];

/** The numbers of a first and a last run. */
export type Span = readonly [number, number];

export interface ValueReport {
  /** Null if the value could not be gone through. Empty for a module whose data is as it was imported. */
  readonly digest: string | null;
  /** It has changed, or may have, though its digest does not show it. */
  readonly isUsed?: true;
  /** Two values with this digest may yet differ. */
  readonly isPartial?: true;
  readonly isConstant?: true;
  readonly isSmall?: true;
  readonly isWidget?: true;
  /** The globals that its functions mention. */
  readonly uses?: readonly string[];
  /** Those that they bind, and the user's modules whose data they can reach. */
  readonly stores?: readonly string[];
}

/** A file is given by its signature, which is empty where there is none, and `folder` for a folder. */
export interface FileReport {
  readonly before: string;
  /** Native code opens files unseen, so one that was `named` may have been read. */
  readonly read: "read" | "named" | "appended" | null;
  /** Null unless it was written. */
  readonly after: string | null;
}

export type Fact =
  | "calls"
  | "imports"
  /** It used a package that is not Python's own. */
  | "libraries"
  /** It looked at all variables. */
  | "namespace"
  /** It went through the whole environment. */
  | "environment"
  /** It bound a string. */
  | "text"
  /** It may have kept what another program gave. */
  | "captures"
  /** It set an option or a seed to what that was already, so which one it was could not be seen. */
  | "confirms"
  /** It replaced a database's tables, and did not add to them. */
  | "replaces"
  /** It is the observer's own bringing back of earlier values. */
  | "restores"
  /** It tells what widgets and their callbacks have changed since the last run. */
  | "widgets";

export interface Report {
  readonly number: number;
  /** How the code begins. Absent for changes that no code is known to have made. */
  readonly head?: string;
  /** Variables, and `module NAME` for a module's data. */
  readonly reads?: readonly string[];
  readonly mayRead?: readonly string[];
  readonly bound?: readonly string[];
  readonly deleted?: readonly string[];
  /** The variables of `for` and `with`. */
  readonly incidental?: readonly string[];
  /** Modules whose data was made anew before the code used it. */
  readonly reset?: readonly string[];
  /** For each value that was brought back, the number of a run that began with it, or -1 for saved state. */
  readonly restored?: Readonly<Record<string, number>>;
  /** Of the variables that it touched, and of those that share objects with them, as it left them. */
  readonly values: Readonly<Record<string, ValueReport>>;
  readonly links: readonly Link[];
  readonly files?: Readonly<Record<string, FileReport>>;
  /** A digest of the paths that each glob pattern matched. */
  readonly listings?: Readonly<Record<string, string>>;
  /** As `GROUP:NAME`. A group that begins with `library ` was guessed from the code, and cannot be put back. */
  readonly settingsRead?: readonly string[];
  readonly settingsWritten?: Readonly<Record<string, string | null>>;
  readonly packages?: readonly string[];
  /** The libraries that have been replaced on disk since they were imported. Each is reported once. */
  readonly upgraded?: readonly string[];
  readonly caveats?: readonly Caveat[];
  readonly facts?: readonly Fact[];
}

export interface Started {
  /** Differs between observers, and so tells that a kernel has been restarted. */
  readonly identity: string;
  readonly folder: string;
  /** The number of its next report. */
  readonly since: number;
  /** How it keeps checkpoints. */
  readonly keeps: "forks" | "pickles" | "nothing";
  readonly hasVariables: boolean;
  /** How the code that has run so far begins, by execution count. */
  readonly inputs: readonly string[];
}

export interface Collected {
  readonly identity: string | null;
  readonly reports: readonly Report[];
  /** Set while later reports wait for digests, to how long the same values took last time. */
  readonly pendingSeconds?: number;
  /** The numbers and heads of those reports. */
  readonly heldBack?: readonly (readonly [number, string | null])[];
  readonly checkpoints?: readonly KeptCheckpoint[];
  /** The installed modules that code has imported since the last answer. */
  readonly imported?: readonly string[];
  readonly files?: Readonly<Record<string, string>>;
  readonly listings?: Readonly<Record<string, string>>;
}

export interface KeptCheckpoint {
  /** The numbers of the runs that began with its values. */
  readonly first: number;
  readonly last: number;
  /** The variables of which it has no copy. */
  readonly lacks: readonly string[];
}

/** What came of bringing back values, by key. */
export interface Restored {
  /** That of the report which tells their versions. */
  readonly number: number;
  readonly restored: readonly string[];
  readonly removed: readonly string[];
  /** Why each of these did not come back. */
  readonly lost: Readonly<Record<string, string>>;
  /** Written since. */
  readonly files: readonly string[];
}
