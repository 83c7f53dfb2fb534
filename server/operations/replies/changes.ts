import type { Cell } from "../../common/notebook/cell.ts";
import type { CellDelta } from "../../common/notebook/delta.ts";
import { makePatch } from "../../common/notebook/text_patch.ts";
import { clipWithNote, fitEnds } from "../../common/outputs/budget.ts";
import { showPatch } from "../../common/outputs/diff.ts";
import { cellLabel } from "./cell_text.ts";
import type { Reply } from "./reply.ts";

const DIFF_LIMIT = 2_000;
const MAX_DIFFS = 20;

export interface ShownChange extends CellDelta {
  /** Where the cell is now, or was before it was deleted. */
  readonly index: number;
}

function verbsFor({ before, after, moved, fields }: CellDelta): string {
  if (!before) return "inserted";
  if (!after) return "deleted";
  const retyped = fields.includes("cell_type");
  return [
    fields.includes("source") && "edited",
    retyped && `was ${before.type}`,
    moved && "moved",
    fields.includes("metadata") && `tags=${after.tags.join(",") || "none"}`,
    !retyped && fields.includes("outputs") && (after.outputs.length === 0 ? "outputs cleared" : "outputs replaced"),
  ].filter(Boolean).join(", ") || "changed";
}

export function changeLine(change: ShownChange): string {
  return `${cellLabel(change.index, change.after ?? change.before!)} ${verbsFor(change)}`;
}

async function diffOf({ before, after }: CellDelta, limit: number): Promise<string> {
  const diff = await showPatch(makePatch(before!.source, after!.source));
  return clipWithNote(diff, limit, () => "notebook_history has the whole diff");
}

function lostLines({ before, after }: CellDelta): boolean {
  const count = ({ source }: Cell): number => source.trimEnd().split("\n").length;
  return before && after ? count(after) < count(before) : false;
}

/** Diffs of the edits that left a cell with fewer lines, since their author may never have read those. */
export async function diffsOfLosses(changes: readonly CellDelta[], budget: number): Promise<Map<CellDelta, string>> {
  const losses = changes.filter(lostLines).slice(0, MAX_DIFFS);
  const limit = Math.min(DIFF_LIMIT, budget / losses.length);
  return new Map(await Array.fromAsync(losses, async (change) => [change, await diffOf(change, limit)] as const));
}

/**
 * A line for each changed cell, with a short diff of each edited source while there is room.
 * The author of the changes, for whom `isOwn` is set, gets only diffs with lost lines.
 */
export async function presentChanges(
  reply: Reply,
  changes: readonly ShownChange[],
  { isOwn = false } = {},
): Promise<void> {
  const budget = reply.room;
  await reply.card?.addChanges(changes);
  const lines = changes.map(changeLine);
  const { head, tail } = fitEnds(lines.map(({ length }) => length + 1), budget);
  let room = budget - lines.reduce((sum, { length }) => sum + length + 1, 0);
  let diffs = 0;
  for (const [at, change] of changes.entries()) {
    if (at >= head && at < lines.length - tail) {
      if (at === head) reply.add(`[… ${lines.length - head - tail} more cells; open_notebook lists their ids …]`);
      continue;
    }
    reply.add(lines[at]);
    const needsDiff = isOwn ? lostLines(change) : change.fields.includes("source");
    if (!needsDiff || room < 200 || diffs++ >= MAX_DIFFS) continue;
    const text = await diffOf(change, Math.min(DIFF_LIMIT, room));
    reply.addSource(text);
    room -= text.length;
  }
}
