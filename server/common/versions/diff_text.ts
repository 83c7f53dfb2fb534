/** A diff by cell in words, which a terminal and a model both read. */
import { clipWithNote } from "../outputs/budget.ts";
import { countOf } from "../quantities.ts";
import type { NotebookDiff, VersionDiff } from "./diff.ts";

const BRIEF_OUTPUTS = 600;
const PARTS = ["source", "type", "tags", "metadata", "outputs"] as const;

export function isEmptyDiff({ cells, metadata }: NotebookDiff): boolean {
  return cells.length === 0 && metadata === undefined;
}

/** Such as "2 cells changed, 1 inserted". */
export function diffSummary({ cells, metadata }: NotebookDiff): string {
  const kinds = Map.groupBy(cells, (diff) => diff.only ?? (PARTS.some((part) => part in diff) ? "changed" : "moved"));
  const counts = (["changed", "inserted", "deleted", "moved"] as const).filter((kind) => kinds.has(kind))
    .map((kind, at) => `${at === 0 ? countOf(kinds.get(kind)!.length, "cell") : kinds.get(kind)!.length} ${kind}`);
  return [...counts, ...metadata ? ["notebook metadata changed"] : []].join(", ") || "no changes";
}

/** Such as "source, outputs" or "inserted". */
export function whatDiffers(diff: VersionDiff): string {
  const moved = diff.movedFrom === undefined ? [] : [`moved from [${diff.movedFrom}]`];
  return diff.only ?? [...PARTS.filter((part) => part in diff), ...moved].join(", ");
}

function outputLines({ only, outputs, outputKinds, figures }: VersionDiff): string[] {
  if (!outputKinds) return [];
  const { before, after } = outputKinds;
  const kinds = only || before === after ? before || after : `${before || "none"} → ${after || "none"}`;
  const redrawn = figures?.before.length && figures.after.length ? "; a figure differs" : "";
  const lines = after && outputs?.replace(/^@@ line 1 @@\n/, "");
  return [`@@ outputs: ${kinds}${redrawn} @@`, lines ? clipWithNote(lines, BRIEF_OUTPUTS, () => "see the cell") : ""];
}

export function diffLines(diff: VersionDiff): string {
  const fields = (["type", "tags", "metadata"] as const)
    .map((part) => diff[part] && `@@ ${part} @@\n${diff[part].replace(/^@@ line 1 @@\n/, "")}`);
  return [diff.source, ...fields, ...outputLines(diff)].filter(Boolean).join("\n");
}
