import { fitEnds } from "../../common/outputs/budget.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { summarizeOutputs } from "../../common/outputs/render.ts";
import type { ShownCell } from "../../live/shown_cell.ts";
import { cellFacts, cellHeading, cellLabel } from "./cell_text.ts";
import { type Reply, suggestCall } from "./reply.ts";

/** Tried in turn until the outline fits: how much of a cell's first line to show, and whether to show its state. */
const DENSITIES = [{ preview: 80, full: true }, { preview: 40, full: true }, { preview: 24, full: false }];

function firstLine(source: string, limit: number): string {
  return oneLine(/\S.*/.exec(source.slice(0, 1_000))?.[0] ?? "", limit);
}

function lineFor(shown: ShownCell, { preview, full }: (typeof DENSITIES)[number]): string {
  const { index, cell, outputs, state, missingNames } = shown;
  const lines = full ? cell.source.trimEnd().split("\n").length : 1;
  const isOrdinary = !missingNames && (!state || state === "never run" || state === "not run on this kernel");
  return (full || !isOrdinary ? cellHeading(shown) : cellLabel(index, cell)) + ` ${firstLine(cell.source, preview)}` +
    (lines > 1 ? ` (${lines} lines)` : "") + (outputs.length > 0 ? ` → ${summarizeOutputs(outputs)}` : "");
}

function factsOf(shown: ShownCell): Record<string, unknown> {
  const { cell, outputs } = shown;
  return {
    ...cellFacts(shown),
    firstLine: firstLine(cell.source, DENSITIES[0].preview),
    ...outputs.length > 0 && { outputs: summarizeOutputs(outputs) },
  };
}

/** A line for each cell, or for those at both ends if not all fit. Gives the cells it showed. */
export function presentOutline(reply: Reply, path: string, cells: readonly ShownCell[]): ShownCell[] {
  // No more than this can fit, so the middle of a very long notebook is never looked at.
  const most = Math.ceil(reply.room / 60);
  const candidates = cells.length > 2 * most ? [...cells.slice(0, most), ...cells.slice(-most)] : cells;
  const facts = reply.format === "json" ? candidates.map(factsOf) : [];
  let lines: string[] = [];
  let ends = { head: 0, tail: 0 };
  for (const density of DENSITIES) {
    lines = candidates.map((cell) => lineFor(cell, density));
    ends = fitEnds(lines.map((line, at) => reply.costOf(line, facts[at])), reply.room);
    if (ends.head + ends.tail === lines.length) break;
  }
  const { head, tail } = ends;
  const atEnds = <T>(items: readonly T[]): T[] => items.toSpliced(head, items.length - head - tail);
  const omitted = head + tail < cells.length ? { from: head, to: cells.length - tail - 1 } : undefined;
  const listed = atEnds(lines);
  if (omitted) {
    const call = suggestCall("read_notebook", { path, ...omitted, includeOutputs: false });
    listed.splice(head, 0, `[… cells ${omitted.from} to ${omitted.to} omitted; ${call} gives them …]`);
  }
  for (const line of listed) reply.addSource(line);
  reply.json = { ...reply.json, cells: atEnds(facts), omitted };
  return atEnds(cells);
}

/** Whether a cell's line holds all of its source. */
export function showsWhole(source: string): boolean {
  return !source.trim().includes("\n") && source.length <= DENSITIES[0].preview;
}
