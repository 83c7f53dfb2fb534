/** An entry keeps only the outputs that it replaced. Those it left are what the next change replaced, or are still there. */
import { Cell } from "../common/notebook/cell.ts";
import type { Output } from "../common/notebook/format.ts";
import { readJson } from "../common/notebook/json_spans.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Entry, History } from "./history.ts";
import { type CellRecord, hasResultsOf } from "./record.ts";

/** What lies between an entry and the present. */
export interface Since {
  /** Newest first. */
  readonly entries: readonly Entry[];
  readonly now?: Notebook;
}

/** Undefined if history has dropped them, or they changed while no host was watching. */
export async function outputsLeft(
  history: History,
  record: CellRecord<unknown>,
  { entries, now }: Since,
): Promise<readonly Output[] | undefined> {
  const ref = record.cell;
  const later = entries.toReversed().flatMap(({ records }) => records).flatMap(({ cells = [] }) => cells)
    .find(({ cell, removed, after }) => cell.id === ref.id && (removed ?? after?.outputs) !== undefined);
  // A damaged attachment of a later entry is no reason to withhold this one.
  const [next] = later ? await history.load([later]).catch(() => []) : [];
  const present = now?.cell(ref.id) ?? now?.cells[ref.index];
  const fields = Object.entries(next?.before ?? {}).map(([field, json]) => [field, json && readJson(json)]);
  const json = next?.removed ? readJson(next.removed) : { ...present?.json, ...Object.fromEntries(fields) };
  const cell = new Cell(ref.id, new Uint8Array(), json);
  return hasResultsOf(cell, record) ? cell.outputs : undefined;
}
