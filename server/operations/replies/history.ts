import type { Output } from "../../common/notebook/format.ts";
import { readJson } from "../../common/notebook/json_spans.ts";
import { decode } from "../../common/bytes.ts";
import { readCell } from "../../common/notebook/read_cell.ts";
import { joinPatches } from "../../common/notebook/text_patch.ts";
import { clipWithNote, fairShare, fitEnds, keepEnds } from "../../common/outputs/budget.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { prefixLines, showPatch } from "../../common/outputs/diff.ts";
import { outputTexts } from "../../common/outputs/texts.ts";
import { countOf } from "../../common/quantities.ts";
import type { Entry, History } from "../../history/history.ts";
import { outputsLeft, type Since } from "../../history/outputs_left.ts";
import { type CellRecord, mergeSaves } from "../../history/record.ts";
import { recallSecretsInCell } from "../../history/secret_positions.ts";
import { BUDGET, type Reply } from "./reply.ts";

const LISTED_ENTRIES = 40;
const LISTED_CELLS = 4;
const DROPPED = "[history no longer has the earlier ones]";

export const NO_DIFFS = "This connection is read-only, so it gets no diffs: they hold text that was removed.";

export interface CellView {
  readonly cellId: string;
  readonly index: number;
  /** "inserted" or "deleted"; or any of "source", "position" and the names of other fields. */
  readonly parts: string[];
  readonly diff?: string;
}

export interface EntryView extends Omit<Entry, "records"> {
  readonly cells: CellView[];
  readonly moreCells: number;
  /** Where one entry was asked for, the next older one. Numbers have gaps where old runs were dropped. */
  readonly previous?: number;
  /** Where one entry was asked for: what undoing it does to the file, if that would also end the kernel. */
  readonly undoing?: "moves" | "deletes";
}

export interface EntryList {
  /** Newest first. */
  readonly entries: EntryView[];
  readonly older?: { readonly from: number; readonly to: number };
}

/** An entry's saves, by cell. */
function savesOf({ records }: Entry): CellRecord[][] {
  return [...Map.groupBy(records.flatMap(({ cells = [] }) => cells), ({ cell }) => cell.id).values()];
}

function cellView(saves: readonly CellRecord[]): CellView {
  const { cell, added, removed, from, source, after = {} } = mergeSaves(saves);
  const all = [...source ? ["source"] : [], ...from ? ["position"] : [], ...Object.keys(after)];
  const changed = all.length > 1 ? all.filter((part) => part !== "execution_count") : all;
  const parts = added !== undefined ? ["inserted"] : removed !== undefined ? ["deleted"] : changed;
  return { cellId: cell.id, index: cell.index, parts };
}

export function describeEntries(all: readonly Entry[]): EntryList {
  const entries = all.slice(0, LISTED_ENTRIES).map((entry) => {
    const { records: _records, ...facts } = entry;
    const saves = savesOf(entry);
    const cells = saves.slice(0, LISTED_CELLS).map(cellView);
    return { ...facts, cells, moreCells: saves.length - cells.length };
  });
  return { entries, older: all[LISTED_ENTRIES] && { from: all.at(-1)!.entry, to: all[LISTED_ENTRIES].entry } };
}

async function outputLines(sign: "+" | "-", id: string, stored: unknown): Promise<string> {
  const outputs = Array.isArray(stored) ? stored as Output[] : [];
  recallSecretsInCell({ id, outputs });
  const texts = await outputTexts(outputs);
  return prefixLines(sign, texts.map(({ text }) => text).join(""));
}

async function diffOf(kept: readonly CellRecord[], history: History, since: Since): Promise<string> {
  const saves = await history.load(kept);
  const merged = mergeSaves(saves);
  const { cell, added, removed, outputsDropped, from, before = {}, after = {} } = merged;
  const parts: string[] = [];
  if (added) parts.push(prefixLines("+", added));
  if (removed) {
    const json = readCell(removed, 0, removed.length) as { source?: string[]; outputs?: unknown } | null;
    const outputs = outputsDropped ? DROPPED : await outputLines("-", cell.id, json?.outputs);
    parts.push(prefixLines("-", [json?.source ?? ""].flat().join("")), outputs && `@@ outputs @@\n${outputs}`);
  } else if (from) parts.push(`@@ position @@\n-${from.index}\n+${cell.index}`);
  for (const patch of joinPatches(saves.flatMap(({ source }) => source ?? []))) parts.push(await showPatch(patch));
  for (const [field, now] of Object.entries(after)) {
    const json = before[field];
    const old = !json
      ? ""
      : field === "outputs"
      ? await outputLines("-", cell.id, readJson(json))
      : `-${oneLine(decode(json), 500)}`;
    const left = field === "outputs" ? await outputsLeft(history, merged, since) : undefined;
    const fresh = left ? await outputLines("+", cell.id, left) : now && `+${now}`;
    parts.push(`@@ ${field} @@`, field === "outputs" && json === undefined ? DROPPED : old, fresh);
  }
  return parts.filter(Boolean).join("\n");
}

/** Without the history to read from, it has no diffs. */
export async function describeEntry(entry: Entry, since: Since, history?: History): Promise<EntryView> {
  const { records: _records, ...facts } = entry;
  const all = savesOf(entry);
  const shown = keepEnds(all, fitEnds(all.map(() => 400), BUDGET));
  if (!history) return { ...facts, cells: shown.map(cellView), moreCells: all.length - shown.length };
  const diffs = await Array.fromAsync(shown, (saves) => diffOf(saves, history, since));
  const share = fairShare(diffs.map(({ length }) => length), BUDGET - 150 * shown.length);
  const cells = shown.map((saves, at) => ({
    ...cellView(saves),
    diff: clipWithNote(diffs[at], share, () => "restoring brings back all that was removed"),
  }));
  return { ...facts, cells, moreCells: all.length - cells.length };
}

function headingOf({ entry, time, who, what, undoneBy }: EntryView): string {
  const undone = undoneBy ? ` (undone by entry ${undoneBy})` : "";
  return `entry=${entry} ${time.replace(/\.\d+Z/, "Z")} ${who}: ${what}${undone}`;
}

function labelOf({ index, cellId, parts }: CellView): string {
  return `[${index}] id=${cellId} ${parts.join(", ")}`;
}

export function presentEntries(reply: Reply, { entries, older }: EntryList, readOnly: boolean): void {
  for (const entry of entries) {
    const changes = [
      ...entry.cells.map(labelOf),
      ...entry.moreCells > 0 ? [countOf(entry.moreCells, "more cell")] : [],
    ];
    reply.add(headingOf(entry) + (changes.length > 0 ? `: ${changes.join("; ")}` : ""));
  }
  if (older) reply.add(`[… older entries ${older.from} to ${older.to} omitted …]`);
  if (entries.length === 0) reply.add("No changes are recorded.");
  else if (!readOnly) reply.add("Pass `entry` for a diff, and `restore: true` to undo it.");
}

export function presentEntry(reply: Reply, entry: EntryView, readOnly: boolean): void {
  reply.add(headingOf(entry));
  for (const cell of entry.cells) reply.addSource(`\n${[labelOf(cell), cell.diff].filter(Boolean).join("\n")}`);
  if (entry.moreCells > 0) reply.add(`[… ${countOf(entry.moreCells, "cell")} from the middle omitted …]`);
  if (readOnly) reply.add(NO_DIFFS);
}
