/** Follows each cell back through history, to the agents' changes that the person has not reviewed. */
import type { Cell } from "../../common/notebook/cell.ts";
import { digest } from "../../common/notebook/digest.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { revertPatch } from "../../common/notebook/text_patch.ts";
import type { Entry, History } from "../history.ts";
import { type CellRecord, type CellRef, type HistoryRecord, OUTSIDE, PERSON } from "../record.ts";
import type { Marks } from "./marks.ts";

/** What one save did to one cell. */
export interface Step {
  readonly save: HistoryRecord;
  readonly record: CellRecord;
  /** It is an agent's, and has not been reviewed. */
  readonly isPending: boolean;
  readonly before: string;
  readonly after: string;
  /** The cell changed afterwards while no host was watching, so `before` is not known. */
  readonly isLost: boolean;
}

export interface Trail {
  /** The cell as it is, or as it was when it was deleted. */
  readonly cell: Cell;
  /** Oldest first, beginning with one that is pending. */
  readonly steps: readonly Step[];
}

interface Walk {
  readonly cell: Cell;
  readonly steps: Step[];
  source: string;
  rev: string;
}

export interface Trails {
  readonly trails: Trail[];
  /** The present id of a cell that history names. A handle may have changed with the host. */
  idOf(ref?: CellRef): string | undefined;
}

/** Whoever else inserts or deletes a cell, or writes in one that is new, has settled all that came before. */
function unsettled(steps: readonly Step[]): Step[] {
  let open: Step[] = [];
  for (const step of steps) {
    const { added, removed, source } = step.record;
    const settles = (added ?? removed) !== undefined || (source && open[0]?.record.added !== undefined);
    if (step.isPending || (open.length > 0 && !settles)) open.push(step);
    else open = [];
  }
  return open;
}

export async function followCells(now: Notebook, history: History, entries: Entry[], marks: Marks): Promise<Trails> {
  const reviewed = new Map(marks.cells);
  const isPending = ({ who, time }: HistoryRecord, { cell }: CellRecord): boolean =>
    who !== PERSON && who !== OUTSIDE && time > (reviewed.get(cell.id) ?? "");
  // A run's entry goes on gaining saves while later entries are made.
  const saves = entries.toReversed().flatMap(({ records }) => records).filter(({ time }) => time > marks.through)
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const first = saves.findIndex((save) => save.cells?.some((record) => isPending(save, record)));
  if (first < 0) return { trails: [], idOf: (ref) => ref?.id };

  const begin = (cell: Cell): Walk => ({ cell, steps: [], source: cell.source, rev: cell.rev });
  const walks = now.cells.map(begin);
  const byId = new Map(walks.map((walk) => [walk.cell.id, walk]));
  const find = (ref?: CellRef): Walk | undefined => {
    if (!ref?.handle || byId.has(ref.id)) return ref && byId.get(ref.id);
    const alike = walks.filter(({ rev }) => rev === ref.rev);
    const walk = alike.length === 1 ? alike[0] : alike.find((walk) => walk === walks[ref.index]);
    if (walk) byId.set(ref.id, walk);
    return walk;
  };

  for (const save of saves.slice(first).reverse()) {
    for (const record of save.cells ?? []) {
      const { cell: ref, removed, source: patch, from } = record;
      if (removed !== undefined && !byId.has(ref.id)) {
        const [loaded] = await history.load([record]);
        walks.push(begin(now.adopt(ref.id, loaded.removed!)));
        byId.set(ref.id, walks.at(-1)!);
      }
      [from?.previous, from?.next].forEach(find);
      const walk = find(ref);
      if (!walk) continue;
      const after = walk.source;
      const isLost = patch !== undefined && walk.rev !== ref.rev;
      if (patch && !isLost) walk.rev = digest(walk.source = revertPatch(after, patch));
      walk.steps.push({ save, record, isPending: isPending(save, record), before: walk.source, after, isLost });
    }
  }
  const trails = walks.map(({ cell, steps }) => ({ cell, steps: unsettled(steps.reverse()) }));
  return { trails: trails.filter(({ steps }) => steps.length > 0), idOf: (ref) => ref && byId.get(ref.id)?.cell.id };
}
