/** The differences, by cell, between two versions of a notebook. */
import { type CellDiff, diffCell, diffTexts } from "../cell_diff.ts";
import { isRecord } from "../is_record.ts";
import { Cell } from "../notebook/cell.ts";
import { areIdentical } from "../notebook/delta.ts";
import { fingerprint } from "../notebook/fingerprint.ts";
import type { Metadata, Output } from "../notebook/format.ts";
import type { Notebook } from "../notebook/notebook.ts";
import { oneLine } from "../outputs/clip.ts";
import { bundleOf, chartLibraryOf } from "../outputs/mime.ts";
import { summarizeOutputs } from "../outputs/summary.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { CELL_INCIDENTALS, haveSameOutputs, NOTEBOOK_INCIDENTALS, without } from "./incidental.ts";
import { matchCells } from "./match_cells.ts";

const LONGEST_VALUE = 300;

export interface VersionDiff extends CellDiff {
  /** In the later version, or for a deleted cell in the earlier. */
  readonly index: number;
  readonly cellType: string;
  /** The kinds and sizes of the outputs on each side, where they differ. */
  readonly outputKinds?: { readonly before: string; readonly after: string };
}

export interface NotebookDiff {
  /** In the later version's order. */
  readonly cells: readonly VersionDiff[];
  /** A unified diff of the notebook's own metadata. */
  readonly metadata?: string;
}

async function diffMembers(before: Metadata, after: Metadata): Promise<string | undefined> {
  const changed = Object.keys({ ...before, ...after }).filter((key) => !areIdentical(before[key], after[key]));
  const lines = changed.flatMap((key) =>
    ([["-", before], ["+", after]] as const).flatMap(([sign, side]) =>
      Object.hasOwn(side, key) ? `${sign}${key}: ${JSON.stringify(side[key])}` : []
    )
  );
  const masked = await Array.fromAsync(lines, async (line) => oneLine(await maskSecrets(line), LONGEST_VALUE));
  return masked.join("\n") || undefined;
}

function describedMetadata(cell: Cell): Metadata {
  const attached = Object.entries(cell.attachments).map(([name, data]) => [`attachment ${name}`, fingerprint(data)]);
  return { ...without(cell.metadata, [...CELL_INCIDENTALS, "tags"]), ...Object.fromEntries(attached) };
}

function describedNotebook({ metadata }: Notebook): Metadata {
  const kernel = isRecord(metadata.kernelspec) ? metadata.kernelspec.name : undefined;
  return { ...without(metadata, NOTEBOOK_INCIDENTALS), ...kernel !== undefined && { kernel } };
}

function drawingsOf(output: Output): [string, unknown][] {
  return Object.entries(bundleOf(output)).filter(([mime]) => mime.startsWith("image/") || chartLibraryOf(mime));
}

function changedFigures(before?: Cell, after?: Cell): CellDiff["figures"] {
  const [old, now] = [before, after].map((cell) => cell?.outputs.filter((one) => drawingsOf(one).length > 0) ?? []);
  const [oldPrint, print] = [old, now].map((all) => fingerprint(all.map((one) => Object.fromEntries(drawingsOf(one)))));
  return oldPrint === print ? undefined : { before: old, after: now };
}

const isImage = (output: Output): boolean => Object.keys(bundleOf(output)).some((mime) => mime.startsWith("image/"));

/** Empty if nothing differs. */
async function diffContent(before: Cell | undefined, after: Cell | undefined): Promise<Partial<VersionDiff>> {
  const isSameResult = haveSameOutputs(before, after);
  // Of a cell that only one side has, the kinds of its outputs say enough.
  const isCompared = before && after && !isSameResult;
  const withTextOutputs = (cell?: Cell): Cell | undefined => {
    const outputs = isCompared ? cell?.outputs.filter((output) => !isImage(output)) : [];
    return cell && new Cell(cell.id, cell.bytes, { ...cell.json, outputs }, cell);
  };
  const diff = await diffCell(withTextOutputs(before), withTextOutputs(after));
  const figures = isSameResult ? undefined : changedFigures(before, after);
  const outputs = diff?.outputs ?? (isCompared && figures ? "" : undefined);
  const hasOtherOutputs = isCompared ? outputs !== undefined : !isSameResult;
  const parts = {
    ...diff,
    source: before ? diff?.source : await diffTexts("", after!.source),
    metadata: before && after && await diffMembers(describedMetadata(before), describedMetadata(after)),
    outputs,
    figures,
    outputKinds: hasOtherOutputs
      ? { before: summarizeOutputs(before?.outputs ?? []), after: summarizeOutputs(after?.outputs ?? []) }
      : undefined,
  };
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));
}

/** A version that is undefined has no file. */
export async function diffNotebooks(before: Notebook | undefined, after: Notebook | undefined): Promise<NotebookDiff> {
  const [earlier, later] = [before?.cells ?? [], after?.cells ?? []];
  const { origins, moved } = matchCells(earlier, later);
  const kept = new Set(origins);
  const cells: VersionDiff[] = [];
  const addDeletedFrom = async (first: number, after: string | null): Promise<void> => {
    for (let index = first; index < earlier.length && (!kept.has(index) || moved.has(index)); index++) {
      if (kept.has(index)) continue;
      const cell = earlier[index];
      cells.push({ ...await diffContent(cell, undefined), cellId: cell.id, index, cellType: cell.type, after });
    }
  };
  await addDeletedFrom(0, null);
  for (const [index, cell] of later.entries()) {
    const from = origins[index];
    const isMoved = from !== undefined && moved.has(from);
    const parts = {
      ...await diffContent(from === undefined ? undefined : earlier[from], cell),
      ...isMoved && { movedFrom: from },
    };
    if (Object.keys(parts).length > 0) cells.push({ ...parts, cellId: cell.id, index, cellType: cell.type });
    if (from !== undefined && !isMoved) await addDeletedFrom(from + 1, cell.id);
  }
  return { cells, metadata: before && after && await diffMembers(describedNotebook(before), describedNotebook(after)) };
}
