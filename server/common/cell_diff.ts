/** How a cell differs between two states of a notebook, wherever those come from. The panel draws these in the cells. */
import type { Cell } from "./notebook/cell.ts";
import type { Output } from "./notebook/format.ts";
import { makePatch } from "./notebook/text_patch.ts";
import { clipWithNote } from "./outputs/budget.ts";
import { prefixLines, showPatch } from "./outputs/diff.ts";
import { outputTexts } from "./outputs/texts.ts";

const LONGEST_OUTPUT_DIFF = 8_000;

export interface CellDiff {
  readonly cellId: string;
  /** Only one side has the cell. */
  readonly only?: "inserted" | "deleted";
  /** Of a deleted cell: the cell of the later side that it would follow. Null is the top. */
  readonly after?: string | null;
  /** Its index on the earlier side. */
  readonly movedFrom?: number;
  /** These are unified diffs. That of the outputs is empty where they are new, or differ only in a figure. */
  readonly source?: string;
  readonly type?: string;
  readonly tags?: string;
  readonly metadata?: string;
  readonly outputs?: string;
  /** The outputs that are images or charts, where those differ. */
  readonly figures?: { readonly before: readonly Output[]; readonly after: readonly Output[] };
}

export async function diffTexts(before: string, after: string): Promise<string | undefined> {
  if (before === after) return undefined;
  return before && after ? await showPatch(makePatch(before, after)) : prefixLines(before ? "-" : "+", before + after);
}

async function outputsDiff(before: Cell, after?: Cell): Promise<string | undefined> {
  if (before.outputsFingerprint === after?.outputsFingerprint) return undefined;
  if (before.outputs.length === 0) return after?.outputs.length ? "" : undefined;
  const sides = await Promise.all([outputTexts(before.outputs), outputTexts(after?.outputs ?? [])]);
  const [old, now] = sides.map((texts) => texts.map(({ text }) => text).join("").replace(/\n$/, ""));
  const diff = await diffTexts(old, now);
  if (diff) return clipWithNote(diff, LONGEST_OUTPUT_DIFF, () => "too long to show");
  const [oldFigures, figures] = sides.map((texts) =>
    JSON.stringify(texts.flatMap(({ figure }) => figure ? figure.data ?? figure : []))
  );
  return oldFigures === figures ? undefined : "";
}

/** What differs in a cell's content. Undefined if nothing does that a reader would see, such as a run count. */
export async function diffCell(before: Cell | undefined, after: Cell | undefined): Promise<CellDiff | undefined> {
  if (!before) return after && { cellId: after.id, only: "inserted" };
  const parts = {
    source: await diffTexts(before.source, after?.source ?? ""),
    outputs: await outputsDiff(before, after),
  };
  if (!after) return { cellId: before.id, only: "deleted", ...parts };
  const all = {
    ...parts,
    type: await diffTexts(before.type, after.type),
    tags: await diffTexts(before.tags.join(", "), after.tags.join(", ")),
  };
  return Object.values(all).some((part) => part !== undefined) ? { cellId: after.id, ...all } : undefined;
}
