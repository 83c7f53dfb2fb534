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

/** A line for each changed cell, with a short diff of each edited source while there is room. */
export async function presentChanges(reply: Reply, changes: readonly ShownChange[], budget: number): Promise<void> {
  await reply.card?.addChanges(changes);
  const lines = changes.map((change) =>
    `${cellLabel(change.index, change.after ?? change.before!)} ${verbsFor(change)}`
  );
  const { head, tail } = fitEnds(lines.map(({ length }) => length + 1), budget);
  let room = budget - lines.reduce((sum, { length }) => sum + length + 1, 0);
  let diffs = 0;
  for (const [at, { before, after, fields }] of changes.entries()) {
    if (at >= head && at < lines.length - tail) {
      if (at === head) reply.add(`[… ${lines.length - head - tail} more cells; open_notebook lists their ids …]`);
      continue;
    }
    reply.add(lines[at]);
    if (!fields.includes("source") || room < 200 || diffs++ >= MAX_DIFFS) continue;
    const diff = await showPatch(makePatch(before!.source, after!.source));
    const text = clipWithNote(diff, Math.min(DIFF_LIMIT, room), () => "notebook_history has the whole diff");
    reply.addSource(text);
    room -= text.length;
  }
}
