import type { Caveat } from "../common/cell_status.ts";
import type { Key } from "./keys.ts";
import type { Links } from "./links.ts";
import type { Link } from "./report.ts";
import type { SettingUse } from "./setting_readers.ts";

/** What one run of some code read and left, as versions by key. Equal versions mean equal values. */
export interface Trace {
  /** Absent for scratch code. */
  readonly cellId?: string;
  readonly reads: ReadonlyMap<Key, string>;
  /** The reads that may not have happened, the files that it only added to, and the settings that scratch code made. */
  readonly uncertain: ReadonlySet<Key>;
  readonly appended: ReadonlySet<Key>;
  readonly fromScratch: ReadonlySet<Key>;
  /** These tell whether it would also have read a setting or variable that was not there at the time. */
  readonly settingUse?: SettingUse;
  readonly readsAllVariables: boolean;
  readonly writes: ReadonlyMap<Key, string>;
  /** The variables that it changed in place. */
  readonly mutated: readonly string[];
  /** Those, and the ones whose objects it may have given other names. What it did depends on how they shared objects. */
  readonly aliased: readonly string[];
  readonly linksSeen?: Links;
  /** The links of the variables that it wrote. */
  readonly linksMade: readonly Link[];
  /** The variables of `for` and `with`. */
  readonly incidental: ReadonlySet<string>;
  readonly replacesTables: boolean;
  readonly caveat?: Caveat;
  /** Whether the caveat holds for what it wrote too, and not just for its outputs. */
  readonly spreadsCaveat: boolean;
}
