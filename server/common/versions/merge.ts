/** A three-way merge of notebooks, by cell. */
import { diffComm } from "node-diff3";
import { concat } from "../bytes.ts";
import { Cell } from "../notebook/cell.ts";
import { digest } from "../notebook/digest.ts";
import { OPEN_OBJECT } from "../notebook/json_spans.ts";
import { type Notebook, storesIds } from "../notebook/notebook.ts";
import { NOTEBOOK_INCIDENTALS } from "./incidental.ts";
import { contentKey, lastingIds, matchCells } from "./match_cells.ts";
import { type CellVersions, describeClash, mergeCell } from "./merge_cell.ts";
import { membersOf, mergeMembers } from "./merge_members.ts";

export interface Versions {
  /** Missing where both sides added the file, or where only git's markers tell of the sides. */
  readonly base?: Notebook;
  readonly ours: Notebook;
  readonly theirs: Notebook;
}

export interface Conflict {
  /** Of the cell in the merged notebook. Missing for the notebook's own metadata. */
  readonly index?: number;
  readonly reason: string;
}

export interface MergeReport {
  readonly conflicts: readonly Conflict[];
  /** The indexes of cells whose outputs were cleared. */
  readonly cleared: readonly number[];
}

type Side = "ours" | "theirs";

/** One side's cells in its order, and those that it inserted or moved, by the base's index that they follow. */
interface Placing {
  readonly order: CellVersions[];
  readonly placed: Map<number, CellVersions[]>;
  readonly moved: Set<CellVersions>;
}

/** `adopt` gives the entry of a cell that the base lacks. */
function place(
  side: Side,
  cells: readonly Cell[],
  entries: readonly CellVersions[],
  adopt: (index: number, anchor: number) => CellVersions,
): Placing {
  const { origins, moved } = matchCells(entries.map(({ base }) => base!), cells);
  const placed = new Map<number, CellVersions[]>();
  let anchor = -1;
  const order = origins.map((from, index) => {
    const entry = from === undefined ? adopt(index, anchor) : entries[from];
    entry[side] = cells[index];
    if (from !== undefined && !moved.has(from)) anchor = from;
    else placed.set(anchor, placed.get(anchor) ?? []).get(anchor)!.push(entry);
    return entry;
  });
  return { order, placed, moved: new Set([...moved].map((from) => entries[from])) };
}

/** Finds the cell that ours inserted too, as both sides do after a cherry-pick. */
function twinFinder({ base, ours, theirs }: Versions, own: Placing): (index: number, anchor: number) => CellVersions {
  if (!base) {
    const { origins } = matchCells(ours.cells, theirs.cells);
    return (index) => own.order[origins[index] ?? -1] ?? {};
  }
  const [ourIds, theirIds] = [lastingIds(ours.cells), lastingIds(theirs.cells)];
  const byId = new Map(ourIds.map((id, index) => [id, own.order[index]]));
  byId.delete(undefined);
  const isFree = (entry?: CellVersions): boolean => entry !== undefined && !entry.base && !entry.theirs;
  return (index, anchor) => {
    const key = contentKey(theirs.cells[index]);
    const alike = own.placed.get(anchor)?.find((entry) => isFree(entry) && contentKey(entry.ours!) === key);
    return [byId.get(theirIds[index]), alike].find(isFree) ?? {};
  };
}

/** Every cell of any version, in the merged order, and those that the sides moved to different places. */
function arrange(versions: Versions): { order: CellVersions[]; contested: Set<CellVersions> } {
  const entries: CellVersions[] = (versions.base?.cells ?? []).map((base) => ({ base }));
  const ours = place("ours", versions.ours.cells, entries, () => ({}));
  const theirs = place("theirs", versions.theirs.cells, entries, twinFinder(versions, ours));
  const order = new Set<CellVersions>();
  for (let at = -1; at < entries.length; at++) {
    if (at >= 0 && !ours.moved.has(entries[at]) && !theirs.moved.has(entries[at])) order.add(entries[at]);
    const own = ours.placed.get(at) ?? [];
    const others = (theirs.placed.get(at) ?? []).filter((entry) => !ours.moved.has(entry) || own.includes(entry));
    for (const part of diffComm(own, others)) {
      for (const entry of part.common ?? [...part.buffer1, ...part.buffer2]) order.add(entry);
    }
  }
  const [ourOrder, theirOrder] = [ours, theirs].map(({ order }) => order.filter((entry) => entry.ours && entry.theirs));
  const differs = (entry: CellVersions): boolean =>
    ourOrder[ourOrder.indexOf(entry) - 1] !== theirOrder[theirOrder.indexOf(entry) - 1];
  return { order: [...order], contested: new Set([...ours.moved.intersection(theirs.moved)].filter(differs)) };
}

/** Where the file stores ids, each cell has to have one of its own. */
function withUniqueIds(notebook: Notebook, cells: readonly Cell[]): Cell[] {
  const taken = new Set<string>();
  return cells.map((cell) => {
    let { id } = cell;
    while (taken.has(id)) id = digest(id + cell.source, 8);
    taken.add(id);
    const renamed = new Cell(id, cell.bytes, cell.json, cell);
    return storesIds(notebook.fields) && !renamed.hasStoredId ? notebook.revise(renamed, { id }) : renamed;
  });
}

function metadataOf(notebook?: Notebook): Map<string, Uint8Array> {
  const file = notebook && concat(notebook.withCells([]).chunks());
  return membersOf(membersOf(file?.subarray(file.indexOf(OPEN_OBJECT))).get("metadata"));
}

/** A cell that at most one side touched keeps its bytes. The result is a valid notebook even where it has conflicts. */
export function mergeNotebooks(versions: Versions): MergeReport & { readonly notebook: Notebook } {
  const { base, ours, theirs } = versions;
  const conflicts: Conflict[] = [];
  const metadata = { base: metadataOf(base), kept: metadataOf(ours), other: metadataOf(theirs) };
  const values = mergeMembers(metadata, (path, ...sides) => {
    if (!NOTEBOOK_INCIDENTALS.includes(path[0])) conflicts.push({ reason: describeClash(path, ...sides) });
  });
  let frame = Object.keys(values).length > 0 ? ours.apply([{ kind: "metadata", values }]) : ours;
  // Their cells may have what only their later version of the format allows, such as ids.
  if (theirs.minor > ours.minor) {
    const dropped = [...metadata.other.keys()].map((key) => [key, undefined]);
    frame = theirs.apply([{ kind: "metadata", values: Object.fromEntries([...dropped, ...metadataOf(frame)]) }]);
  }

  const { order, contested } = arrange(versions);
  const [cells, cleared] = [[] as Cell[], [] as number[]];
  for (const entry of order) {
    const merged = mergeCell(frame, entry);
    if (!merged) continue;
    const index = cells.push(merged.cell) - 1;
    const moves = contested.has(entry) ? ["both sides moved it, and it is where ours put it"] : [];
    conflicts.push(...[...merged.conflicts, ...moves].map((reason) => ({ index, reason })));
    if (merged.isCleared && merged.conflicts.length === 0) cleared.push(index);
  }
  return { notebook: frame.withCells(withUniqueIds(frame, cells)), conflicts, cleared };
}
