/// <reference lib="dom" />
/** What a reply leaves out. It gives a cell's `rev` and count, by which its code and its charts can be recognised. */
import type { Output } from "../../../../../server/notebook/format.ts";
import { callApi, importPanel } from "../routes.ts";
import type { CardCell } from "./reply.ts";

/** The line that stands for a chart in a model's text. */
export const CHART_SUMMARY = /^\[(?:Plotly|Vega)/;

export interface Place {
  readonly rootKey?: string;
  readonly path?: string;
}

export interface Found {
  readonly source?: string;
  /** Present if there are charts among them, and then `<nb-charts>` is defined. */
  readonly outputs?: readonly Output[];
}

interface LiveCell {
  readonly cell: { readonly rev: string; readonly source: string };
  readonly executionCount: number | null;
  readonly outputs: Output[];
}

async function hashOf(source: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(source));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Looks in the code that the call wrote, and then in the notebook, where the cell must still be as it was. */
export async function findRest(shown: CardCell, written: readonly string[], { rootKey, path }: Place): Promise<Found> {
  const hashes = await Promise.all(written.map(hashOf));
  const source = written.find((_, at) => hashes[at].startsWith(shown.rev!));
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
