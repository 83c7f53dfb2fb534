/**
 * Writes a cell's outputs in the few ways that JupyterLab can follow. A tab keeps a list of its own beside the room's,
 * and replays each update on it by these rules (`CodeCellModel` and `OutputAreaModel`):
 *
 * - An inserted output goes to the end, wherever it was put in the room.
 * - An inserted stream is joined to the last output if the stream added before it had the same name, even one that has
 *   been removed since. The tab then writes the joined text back to the room, which doubles it.
 * - A change of a stream's text is made at the end of the last output, before any outputs are removed or inserted.
 * - Carriage returns and backspaces are applied in an inserted stream, and not in a change of text.
 */
import type { YCodeCell } from "@jupyter/ydoc";
import type { CellChange } from "../../../common/notebook/changes.ts";
import { fingerprint } from "../../../common/notebook/fingerprint.ts";
import { joinText, type Output } from "../../../common/notebook/format.ts";
import type { Notebook } from "../../../common/notebook/notebook.ts";
import { outputsOf } from "./shared_json.ts";

type Stream = Extract<Output, { output_type: "stream" }>;

function areOneStream(first: Output | undefined, second: Output | undefined): boolean {
  return first?.output_type === "stream" && second?.output_type === "stream" && first.name === second.name;
}

function hasSplitStream(outputs: readonly Output[]): boolean {
  return outputs.some((output, at) => areOneStream(outputs[at - 1], output));
}

/** Some programs save a stream in several outputs, and an undo can bring those back. A tab would have them as one. */
export function withJoinedStreams(base: Notebook, change: CellChange): CellChange {
  if (!("cell" in change) || !hasSplitStream(change.cell.outputs)) return change;
  if (base.cell(change.cell.id)?.outputsFingerprint === change.cell.outputsFingerprint) return change;
  const outputs: Output[] = [];
  for (const output of change.cell.outputs) {
    const last = areOneStream(outputs.at(-1), output) && outputs.pop() as Stream;
    outputs.push(last ? { ...last, text: joinText(last.text) + joinText((output as Stream).text) } : output);
  }
  return { ...change, cell: base.revise(change.cell, { outputs }) };
}

function textOf(output: Output): string {
  return joinText((output as Stream).text);
}

function areEqual(old: Output, now: Output): boolean {
  return old === now || (areOneStream(old, now) ? textOf(old) === textOf(now) : fingerprint(old) === fingerprint(now));
}

/** Covers a stream that has grown, or whose last line was redrawn. Gives false, having done nothing, for any other. */
function continueStream(model: YCodeCell, at: number, old: string, now: string): boolean {
  const from = now.startsWith(old) ? old.length : old.lastIndexOf("\n") + 1;
  if (!now.startsWith(old.slice(0, from)) || [old, now].some((text) => /[\r\b]/.test(text))) return false;
  model.removeStreamOutput(at, from);
  model.appendStreamOutput(at, now.slice(from));
  return true;
}

/** What JupyterLab has drawn already stays where it can. `after` must have its streams joined. */
export function writeOutputs(model: YCodeCell, before: readonly Output[], after: readonly Output[]): void {
  // With a split stream, the tab's positions are not the room's.
  const comparable = hasSplitStream(before) ? 0 : Math.min(before.length, after.length);
  let kept = 0;
  while (kept < comparable && areEqual(before[kept], after[kept])) kept++;
  const isLastStream = kept === before.length - 1 && areOneStream(before[kept], after[kept]);
  if (isLastStream && continueStream(model, kept, textOf(before[kept]), textOf(after[kept]))) kept++;
  if (kept < before.length) {
    // Only an empty list, or an output of another type, makes the tab forget a removed stream.
    while (kept > 0 && (kept === after.length || after[kept].output_type === "stream")) kept--;
    model.youtputs.delete(kept, before.length - kept);
  }
  // `insert` would put them ahead of the deleted ones, and so a tab would add the new before it removed the old.
  model.youtputs.push(model.createOutputs(outputsOf(after.slice(kept))));
}
