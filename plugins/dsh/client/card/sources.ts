/** What a reply leaves out. It gives a cell's `rev` and count, by which its code and its charts can be recognised. */
import { digest } from "../../../../server/common/notebook/digest.ts";
import type { Output } from "../../../../server/common/notebook/format.ts";
import { type CardCell, CHART_SUMMARY } from "../../replies/notebook.ts";
import { callApi, importPanel } from "../routes.ts";

export interface Place {
  readonly rootKey?: string;
  readonly path?: string;
}

export interface Found {
  readonly source?: string;
  /** Present if there are charts among them, and then `<nb-charts>` is defined. */
  readonly outputs?: readonly Output[];
}

export interface LiveCell {
  readonly index: number;
  readonly cell: { readonly id: string; readonly type: string; readonly rev: string; readonly source: string };
  readonly executionCount: number | null;
  readonly outputs: Output[];
}

export function byRev(sources: readonly string[]): Map<string | undefined, string> {
  return new Map(sources.map((source) => [digest(source), source]));
}

/** Looks in the notebook, where the cell must still be as it was. `source` is its code, if that is known already. */
export async function findRest(shown: CardCell, source: string | undefined, { rootKey, path }: Place): Promise<Found> {
  const hasChart = shown.output.some((line) => CHART_SUMMARY.test(line));
  const hasCode = source !== undefined || shown.source.length + shown.diff.length > 0;
  if ((hasCode && !hasChart) || !rootKey || !path) return { source };
  try {
    const { cells: [live] } = await callApi<{ cells: LiveCell[] }>(rootKey, "read_notebook", {
      path,
      cellIds: [shown.id],
    });
    if (live.cell.rev !== shown.rev) return { source };
    if (!hasChart || live.executionCount !== shown.count) return { source: live.cell.source };
    await (await importPanel()).defineCharts();
    return { source: live.cell.source, outputs: live.outputs };
  } catch {
    // The cell or its notebook may well be gone by now.
    return { source };
  }
}
