import type { Cell } from "../notebook/cell.ts";
import { type Output, stringOf } from "../notebook/format.ts";
import { type Figure, renderOutput } from "./outputs/render.ts";
import { listNames, missingNote } from "./staleness.ts";

/** A cell as it stands this instant, with outputs that may not be saved yet. */
export interface ShownCell {
  readonly index: number;
  readonly cell: Cell;
  /** Absent for cells that are not code. */
  readonly state?: string;
  readonly staleNames?: readonly string[];
  readonly missingNames?: readonly string[];
  readonly outputs: readonly Output[];
  readonly executionCount: number | null;
}

export interface OutputText {
  readonly type: string;
  readonly text: string;
  readonly isStderr?: boolean;
  readonly figure?: Figure;
}

/** How every reply names a cell. */
export function cellLabel(index: number, { type, id, rev }: Cell): string {
  return `[${index}] ${type} id=${id} rev=${rev}`;
}

function stateText({ cell, state, staleNames, missingNames, outputs }: ShownCell): string {
  const isSilent = (state === "ran" || state === "fresh") && outputs.length === 0 && cell.outputs.length === 0;
  const reasons = [staleNames && `${listNames(staleNames)} changed`, missingNames && missingNote(missingNames)];
  const why = reasons.filter(Boolean).join("; ");
  return `${state}${isSilent ? ", no output" : ""}${why && `: ${why}`}`;
}

export function cellHeading(shown: ShownCell): string {
  const { index, cell, state, executionCount } = shown;
  const { tags } = cell;
  return cellLabel(index, cell) +
    (executionCount === null ? "" : ` count=${executionCount}`) +
    (tags.length === 0 ? "" : ` tags=${tags.join(",").slice(0, 200)}`) +
    (state === undefined ? "" : ` (${stateText(shown)})`);
}

export function cellFacts(shown: ShownCell): Record<string, unknown> {
  const { index, cell, state, executionCount } = shown;
  const [staleNames, missingNames] = [shown.staleNames, shown.missingNames].map((names) => names?.slice(0, 20));
  const { id, type, rev, tags } = cell;
  const status = state && { executionCount, state, staleNames, missingNames };
  return { index, id, type, rev, ...status, ...tags.length > 0 && { tags } };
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
    const lines = label + text + (text.endsWith("\n") ? "" : "\n");
    texts.push({ type: stringOf(output.output_type), text: lines, isStderr: now === "stderr", figure });
  }
  return texts;
}
