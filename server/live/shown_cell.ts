import type { Caveat } from "../common/cell_status.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Output } from "../common/notebook/format.ts";

/** A cell as it stands this instant, with outputs that may not be saved yet. */
export interface ShownCell {
  readonly index: number;
  readonly cell: Cell;
  /** Absent for cells that are not code. */
  readonly state?: string;
  readonly staleNames?: readonly string[];
  readonly missingNames?: readonly string[];
  readonly caveat?: Caveat;
  readonly outputs: readonly Output[];
  readonly executionCount: number | null;
}

/** Whether a cell in this state shows outputs that running it now might not give. */
export function isOutdated(state: ShownCell["state"]): boolean {
  return state === "stale" || state === "edited since it ran";
}
