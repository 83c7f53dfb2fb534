import type { Cell } from "../notebook/cell.ts";
import type { Output } from "../notebook/format.ts";
import { type Figure, renderOutput } from "./outputs/render.ts";

/** A cell as it stands this instant, with outputs that may not be saved yet. */
export interface ShownCell {
  readonly index: number;
  readonly cell: Cell;
  /** Absent for cells that are not code. */
  readonly state?: string;
  readonly outputs: readonly Output[];
  readonly executionCount: number | null;
}

export interface OutputText {
  readonly type: string;
  readonly text: string;
  readonly figure?: Figure;
}

/** How every reply names a cell. */
export function cellLabel(index: number, { type, id, rev }: Cell): string {
  return `[${index}] ${type} id=${id} rev=${rev}`;
}

export function cellHeading({ index, cell, state, executionCount, outputs }: ShownCell): string {
  const isSilent = state === "ran" && outputs.length === 0 && cell.outputs.length === 0;
  const { tags } = cell;
  return cellLabel(index, cell) +
    (executionCount === null ? "" : ` count=${executionCount}`) +
    (tags.length === 0 ? "" : ` tags=${tags.join(",").slice(0, 200)}`) +
    (state === undefined ? "" : ` (${isSilent ? "ran, no output" : state})`);
}

export function cellFacts({ index, cell, state, executionCount }: ShownCell): Record<string, unknown> {
  const { id, type, rev, tags } = cell;
  return { index, id, type, rev, ...state && { executionCount, state }, ...tags.length > 0 && { tags } };
}

/** Each output as whole lines. Offsets into a cell count its source and then these texts. */
export async function outputTexts(outputs: readonly Output[]): Promise<OutputText[]> {
  const texts: OutputText[] = [];
  let channel = "stdout";
  for (const output of outputs) {
    const { text, figure } = await renderOutput(output);
    const now = output.output_type === "stream" && output.name === "stderr" ? "stderr" : "stdout";
    const label = now === channel ? "" : now === "stderr" ? "[stderr]\n" : "[end of stderr]\n";
    channel = now;
    texts.push({ type: String(output.output_type), text: label + text + (text.endsWith("\n") ? "" : "\n"), figure });
  }
  return texts;
}
