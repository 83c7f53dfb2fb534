/** What the host knows of saved variables: their versions, and what each cell read and left. */
import { isRecord } from "../../common/is_record.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { Moment } from "../../common/rewound.ts";
import type { Value } from "../../staleness/kernel_state.ts";
import { INITIAL, type Key, kindOf } from "../../staleness/keys.ts";
import { Links } from "../../staleness/links.ts";
import type { Link } from "../../staleness/report.ts";
import type { SavedCell } from "../origins.ts";

export const STATE_FORMAT = 1;

export interface StateRecord {
  readonly format: number;
  /** How the kernel ended, completing "The kernel ...". */
  readonly reason: string;
  readonly moment: Moment;
  /** The keys of the values that were saved, and why each of the others was not. */
  readonly saved: readonly Key[];
  readonly lost: Readonly<Record<Key, string>>;
  readonly values: ReadonlyMap<Key, Value>;
  readonly cells: readonly SavedCell[];
}

/** `hidden` are versions that must not be written down, since a weak secret could be guessed from its digest. */
export function encodeRecord(record: StateRecord, hidden: ReadonlySet<string>): string {
  return JSON.stringify(record, (name, value) => {
    if (value instanceof Map) return { $map: [...value] };
    if (value instanceof Set) return { $set: [...value] };
    if (value instanceof Links) return { $links: value.all };
    if (name === "by") return value && { cellId: value.cellId };
    return typeof value === "string" && hidden.has(value) ? "hidden" : value;
  });
}

/** Cells without stored ids have new ones in each host, and are found again among `cells` by their sources. */
export function decodeRecord(text: string, cells: readonly Cell[]): StateRecord {
  const known = new Set(cells.map(({ id }) => id));
  const unclaimed = cells.filter(({ hasStoredId }) => !hasStoredId);
  const successors = new Map<string, string>();
  for (const { cellId, source } of (JSON.parse(text) as StateRecord).cells) {
    const at = known.has(cellId) ? -1 : unclaimed.findIndex((cell) => cell.source === source);
    if (at >= 0) successors.set(cellId, unclaimed.splice(at, 1)[0].id);
  }
  return JSON.parse(text, (name, value) => {
    if (name === "cellId") return successors.get(value) ?? value;
    if (!isRecord(value)) return value;
    if (value.$map) return new Map(value.$map as [unknown, unknown][]);
    if (value.$set) return new Set(value.$set as unknown[]);
    return value.$links ? Links.of(value.$links as Link[]) : value;
  });
}

/** A module that is as it was imported has lost nothing. */
export function matters(key: Key, { values }: Pick<StateRecord, "values">): boolean {
  return kindOf(key) !== "module" || (values.get(key)?.version ?? INITIAL) !== INITIAL;
}
