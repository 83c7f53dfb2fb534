import { fitEnds, keepEnds } from "../../common/outputs/budget.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import type { SeenOutputs } from "../../common/outputs/likeness.ts";
import { bundleOf, storedLength } from "../../common/outputs/mime.ts";
import { summarizeOutputs } from "../../common/outputs/render.ts";
import { type OutputText, outputTexts } from "../../common/outputs/texts.ts";
import { isOutdated, type ShownCell } from "../../live/shown_cell.ts";
import { cellFacts, cellLabel, headingWith, stateText } from "./cell_text.ts";
import { type Reply, suggestCall } from "./reply.ts";
import { noteSeen } from "./step_outputs.ts";

/** Tried in turn until the outline fits: how much of a cell's first line to show, and whether to show its details. */
const DENSITIES = [{ preview: 80, full: true }, { preview: 40, full: true }, { preview: 24, full: false }];
type Density = (typeof DENSITIES)[number];

const NOT_RUN = ["never run", "not run on this kernel"];
/** How many cells have to share something for it to be said once. */
const COMMON = 4;
const VALUE_LENGTH = 40;

function firstLine(source: string, limit: number): string {
  return oneLine(/\S.*/.exec(source.slice(0, 1_000))?.[0] ?? "", limit);
}

/** The states that are said once, in place of on each line. A cell whose outputs may mislead is always marked. */
function commonStates(cells: readonly ShownCell[], { full }: Density): string[] {
  return [...Map.groupBy(cells.filter(({ state }) => state && !isOutdated(state)), (shown) => stateText(shown)!)]
    .sort(([, a], [, b]) => b.length - a.length)
    .filter(([state, { length }], rank) => (rank === 0 && length >= COMMON) || (!full && NOT_RUN.includes(state)))
    .map(([state]) => state);
}

function lineFor(shown: ShownCell, { preview, full }: Density, common: readonly string[], value?: string): string {
  const { index, cell, outputs } = shown;
  const lines = full ? cell.source.trimEnd().split("\n").length : 1;
  const text = stateText(shown);
  const state = text && !common.includes(text) ? text : undefined;
  const heading = full || state ? headingWith(shown, null, state) : cellLabel(index, cell);
  return `${heading} ${firstLine(cell.source, preview)}` + (lines > 1 ? ` (${lines} lines)` : "") +
    (outputs.length > 0 ? ` → ${value ?? summarizeOutputs(outputs)}` : "");
}

/** The text of a cell's only output, if that is one short line with nothing more to it. */
async function shortValueOf({ outputs }: ShownCell): Promise<OutputText | undefined> {
  if (outputs.length !== 1) return undefined;
  const [output] = outputs;
  const bundle = bundleOf(output);
  const stored = output.output_type === "stream"
    ? output.text
    : Object.keys(bundle).length === 1 && bundle["text/plain"];
  if (!stored || storedLength(stored) > VALUE_LENGTH) return undefined;
  const [text] = await outputTexts(outputs);
  return /^\S.*\n$/.test(text.text) ? text : undefined;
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
export async function presentOutline(
  reply: Reply,
  path: string,
  cells: readonly ShownCell[],
  seen: SeenOutputs,
): Promise<ShownCell[]> {
  // No more than this can fit, so the middle of a very long notebook is never looked at.
  const most = Math.ceil(reply.room / 60);
  const candidates = cells.length > 2 * most ? [...cells.slice(0, most), ...cells.slice(-most)] : cells;
  const facts = reply.format === "json" ? candidates.map(factsOf) : [];
  const values = new Map<ShownCell, OutputText | undefined>();
  for (const shown of reply.format === "json" ? [] : candidates) {
    if (shown.outputs.length > 0) values.set(shown, await shortValueOf(shown));
  }
  let [lines, preface]: [string[], string] = [[], ""];
  let ends = { head: 0, tail: 0 };
  for (const density of DENSITIES) {
    const common = commonStates(candidates, density);
    preface = common.length > 0 ? `Unmarked code cells: ${common.join(", or ")}.` : "";
    lines = candidates.map((cell) => lineFor(cell, density, common, values.get(cell)?.text.slice(0, -1)));
    ends = fitEnds(lines.map((line, at) => reply.costOf(line, facts[at])), reply.room - preface.length);
    if (ends.head + ends.tail === lines.length) break;
  }
  const { head, tail } = ends;
  const omitted = head + tail < cells.length ? { from: head, to: cells.length - tail - 1 } : undefined;
  const listed = keepEnds(lines, ends);
  if (omitted) {
    const call = suggestCall("read_notebook", { path, ...omitted, includeOutputs: false });
    listed.splice(head, 0, `[… cells ${omitted.from} to ${omitted.to} omitted; ${call} gives them …]`);
  }
  if (preface) reply.add(preface);
  for (const line of listed) reply.addSource(line);
  for (const shown of keepEnds(candidates, ends)) if (values.get(shown)) noteSeen(seen, shown, [values.get(shown)!]);
  reply.json = { ...reply.json, cells: keepEnds(facts, ends), omitted };
  return keepEnds(cells, ends);
}

/** Whether a cell's line holds all of its source. */
export function showsWhole(source: string): boolean {
  return !source.trim().includes("\n") && source.length <= DENSITIES[0].preview;
}
