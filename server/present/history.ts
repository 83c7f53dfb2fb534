import type { Output } from "../notebook/format.ts";
import { encode, readJson } from "../notebook/json_spans.ts";
import type { Entry } from "../workspace/history/history.ts";
import type { CellRecord } from "../workspace/history/record.ts";
import { outputTexts } from "./cell_text.ts";
import { prefixLines, showPatch } from "./diff.ts";
import { oneLine } from "./outputs/clip.ts";
import { clipWithNote, fairShare, fitEnds, type Reply } from "./reply.ts";

const LISTED_ENTRIES = 50;
const LISTED_CELLS = 5;

/** An entry's cells, each once: what its first save kept, and what its last save left. */
function cellsOf({ records }: Entry): CellRecord[] {
  const saves = Map.groupBy(records.flatMap(({ cells = [] }) => cells), ({ cell }) => cell.id);
  return [...saves.values()].map((list) =>
    list.reduce((first, later) => ({
      ...first,
      cell: later.cell,
      before: { ...later.before, ...first.before },
      after: { ...first.after, ...later.after },
    }))
  );
}

function summaryOf({ cell, added, removed, from, source, after = {} }: CellRecord): string {
  const parts = [source && "source", from && "position", ...Object.keys(after)].filter(Boolean);
  const shown = parts.length > 1 ? parts.filter((part) => part !== "execution_count") : parts;
  const what = added !== undefined ? "inserted" : removed !== undefined ? "deleted" : shown.join(", ");
  return `[${cell.index}] id=${cell.id} ${what}`;
}

function headingOf({ entry, time, who, what, undoneBy }: Entry): string {
  return `entry=${entry} ${time.replace(/\.\d+Z/, "Z")} ${who}: ${what}${
    undoneBy ? ` (undone by entry ${undoneBy})` : ""
  }`;
}

function factsOf({ records: _records, ...facts }: Entry): Record<string, unknown> {
  return facts;
}

export function presentEntries(reply: Reply, entries: readonly Entry[]): void {
  const listed = entries.slice(0, LISTED_ENTRIES).map((entry) => {
    const cells = cellsOf(entry);
    const changes = cells.slice(0, LISTED_CELLS).map(summaryOf);
    if (cells.length > LISTED_CELLS) changes.push(`${cells.length - LISTED_CELLS} more cells`);
    reply.add(headingOf(entry) + (changes.length > 0 ? `: ${changes.join("; ")}` : ""));
    return { ...factsOf(entry), changes };
  });
  const older = entries.slice(LISTED_ENTRIES);
  if (older.length > 0) reply.add(`[… older entries ${older.at(-1)!.entry} to ${older[0].entry} omitted …]`);
  reply.add(
    entries.length > 0 ? "Pass `entry` for a diff, and `restore: true` to undo it." : "No changes are recorded.",
  );
  reply.json = { ...reply.json, entries: listed, older: older.length };
}

async function oldOutputs(outputs: unknown): Promise<string> {
  const texts = await outputTexts(Array.isArray(outputs) ? outputs as Output[] : []);
  return prefixLines("-", texts.map(({ text }) => text).join(""));
}

async function diffOf({ cell, added, removed, from, source, before = {}, after = {} }: CellRecord): Promise<string> {
  const parts: string[] = [];
  if (added) parts.push(prefixLines("+", added));
  if (removed) {
    const json = readJson(encode(removed)) as { source?: string[]; outputs?: unknown } | null;
    const outputs = await oldOutputs(json?.outputs);
    parts.push(prefixLines("-", [json?.source ?? ""].flat().join("")), outputs && `@@ outputs @@\n${outputs}`);
  } else if (from) parts.push(`@@ position @@\n-${from.index}\n+${cell.index}`);
  if (source) parts.push(await showPatch(source));
  for (const [field, now] of Object.entries(after)) {
    const text = before[field];
    const old = !text ? "" : field === "outputs" ? await oldOutputs(readJson(encode(text))) : `-${oneLine(text, 500)}`;
    parts.push(`@@ ${field} @@`, old, now && `+${now}`);
  }
  return parts.filter(Boolean).join("\n");
}

export async function presentEntry(reply: Reply, entry: Entry): Promise<void> {
  reply.add(headingOf(entry));
  const all = cellsOf(entry);
  const { head, tail } = fitEnds(all.map(() => 400), reply.room);
  const cells = all.toSpliced(head, all.length - head - tail);
  const diffs = await Promise.all(cells.map(diffOf));
  const share = fairShare(diffs.map(({ length }) => length), reply.room - 150 * cells.length);
  const changes = cells.map((record, at) => ({
    cellId: record.cell.id,
    change: summaryOf(record),
    diff: clipWithNote(diffs[at], share, () => "restoring brings back all that was removed"),
  }));
  for (const { change, diff } of changes) reply.add(`\n${change}\n${diff}`);
  if (cells.length < all.length) reply.add(`[… ${all.length - cells.length} cells from the middle omitted …]`);
  reply.json = { ...reply.json, ...factsOf(entry), changes, omitted: all.length - cells.length };
}
