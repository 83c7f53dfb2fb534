/** What programs write into a notebook by themselves. It is nobody's edit, so it makes no diff and no conflict. */
import type { Cell } from "../notebook/cell.ts";
import { areIdentical } from "../notebook/delta.ts";
import { fingerprint } from "../notebook/fingerprint.ts";
import type { Metadata } from "../notebook/format.ts";

/** The members of a cell's metadata that record a run. They go with its outputs. */
export const RUN_RECORDS = ["execution", "ExecuteTime", "executionInfo", "outputId", "papermill", "colab"];
export const CELL_INCIDENTALS = [...RUN_RECORDS, "collapsed", "scrolled", "jupyter", "trusted", "id", "vscode"];
/** Each person's editor writes these for their own machine. */
export const NOTEBOOK_INCIDENTALS = [
  "kernelspec",
  "language_info",
  "widgets",
  "signature",
  "papermill",
  "colab",
  "vscode",
  "interpreter",
  "orig_nbformat",
];

export function without(metadata: Metadata, keys: readonly string[]): Metadata {
  return Object.fromEntries(Object.entries(metadata).filter(([key]) => !keys.includes(key)));
}

export function haveSameOutputs(a: Cell | undefined, b: Cell | undefined): boolean {
  const uncounted = (cell?: Cell): unknown => (cell?.outputs ?? []).map((one) => ({ ...one, execution_count: null }));
  const [one, other] = [uncounted(a), uncounted(b)];
  // Editors split the same text into lines in different ways.
  return areIdentical(one, other) ||
    (a?.outputs.length === b?.outputs.length && fingerprint(one) === fingerprint(other));
}
