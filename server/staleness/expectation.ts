import type { Caveat } from "../common/cell_status.ts";
import { type Key, kindOf } from "./keys.ts";
import { Links } from "./links.ts";
import type { Link } from "./report.ts";

/** What a run from the top would have under one key. */
export interface Expected {
  readonly version: string;
  /** The position of the cell that leaves it so. */
  readonly at: number;
  /** That cell has yet to run, so the version stands for one that is not known. */
  readonly isDue?: boolean;
  /** That cell has run, and its report will tell the version. */
  readonly isAwaited?: boolean;
  /** A cell that has yet to run uses it, and might change it. */
  readonly mayChange?: boolean;
  /** What its readers inherit. */
  readonly caveat?: Caveat;
}

/** What a cell leaves. */
export interface Effects {
  readonly writes: ReadonlyMap<Key, Expected>;
  readonly linksMade: readonly Link[];
  readonly mayChange?: readonly Key[];
  /** Variables that may come to share objects. */
  readonly mayShare?: readonly string[];
}

/** The state of a run from the top, at one place in the notebook. */
export class Expectation {
  readonly values = new Map<Key, Expected>();
  readonly settings = new Set<Key>();
  readonly links = new Links();
  /** The links that cells which have yet to run might make. */
  readonly possibleLinks = new Links();

  readonly has = (key: Key): boolean => this.values.has(key) || kindOf(key) === "module";

  apply(effects: Effects): void {
    for (const [key, expected] of effects.writes) {
      this.values.set(key, expected);
      // A cell that has yet to run may leave the name as it is.
      if (expected.isDue && !this.links.isEmpty) {
        for (const link of this.links.around([key])) this.possibleLinks.add(link);
      }
      if (key.startsWith("setting ")) this.settings.add(key);
    }
    relink(this.links, effects, this.has);
    const [first, ...others] = effects.mayShare ?? [];
    for (const other of others) this.possibleLinks.add([first, other, ""]);
    for (const key of effects.mayChange ?? []) {
      const expected = this.values.get(key);
      if (expected && !effects.writes.has(key)) this.values.set(key, { ...expected, mayChange: true });
    }
  }
}

export function relink(links: Links, { writes, linksMade }: Effects, exists: (key: Key) => boolean): void {
  if (!links.isEmpty) { for (const key of writes.keys()) links.drop(key); }
  for (const link of linksMade) if (exists(link[0]) && exists(link[1])) links.add(link);
}
