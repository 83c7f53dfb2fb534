import type { CellDiff } from "../../../server/common/cell_diff.ts";

/** The cells beside another state of them. The view draws any such thing, and does not know where it comes from. */
export interface Comparison<Diff extends CellDiff = CellDiff> {
  /** In the notebook's order. */
  readonly diffs: readonly Diff[];
  /** Whether the cells show their diffs, and not just the bar under them. */
  isOpen: boolean;
  readonly title: string;
  /** Who made a change, or whatever else is to be said of it. */
  remark(diff: Diff): string;
  keep?(diffs: readonly Diff[]): Promise<void>;
  undo?(diffs: readonly Diff[]): Promise<void>;
  /** Only for one that the person asked for, whose bar stays while nothing differs. */
  close?(): void;
}
