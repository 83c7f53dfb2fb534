import { dropOldest } from "../common/drop_oldest.ts";
import type { CellDelta } from "../common/notebook/delta.ts";
import { followSuccessors } from "../common/notebook/successors.ts";
import { type Action, PERSON } from "../history/record.ts";
import type { NotebookSync } from "./notebook_sync.ts";
import type { Step } from "./runs/run.ts";
import type { RunQueue } from "./runs/run_queue.ts";

export interface CellRun {
  readonly by: string;
  readonly startedAt: number;
  readonly seconds?: number;
  readonly failed?: boolean;
}

interface CellChange {
  readonly by: string;
  readonly at: number;
}

/** How many of a cell's earlier texts are remembered with their authors. */
const EARLIER_TEXTS = 50;

/** Who last changed and last ran each cell while this host has had the notebook open. Times are epoch milliseconds. */
export class Activity {
  readonly changes = new Map<string, CellChange>();
  readonly runs = new Map<string, CellRun>();
  /** By cell, and then by the revision that was replaced. */
  readonly #earlier = new Map<string, Map<string, CellChange | undefined>>();
  #running?: Step;

  constructor(sync: NotebookSync, queue: RunQueue) {
    sync.listen(({ action, deltas, successors }) => {
      followSuccessors(this.runs, successors);
      for (const delta of deltas) this.#note(action, delta);
    });
    queue.listen(() => this.#follow(queue));
  }

  /** What the person's undo brings back is still the work of whoever wrote it. An agent's undo is shown as its edit. */
  #note({ who, what }: Action, { id, before, after, moved, fields }: CellDelta): void {
    const isUndo = what.startsWith("undo of ");
    if (!after || (isUndo && fields.includes("outputs"))) this.runs.delete(id);
    if (before && after && !moved && !fields.includes("source") && !fields.includes("cell_type")) return;
    const earlier = this.#earlier.get(id) ?? this.#earlier.set(id, new Map()).get(id)!;
    const change = after && (isUndo && who === PERSON ? earlier.get(after.rev) : { by: who, at: Date.now() });
    if (before) earlier.set(before.rev, this.changes.get(id));
    dropOldest(earlier, EARLIER_TEXTS);
    if (change) this.changes.set(id, change);
    else this.changes.delete(id);
  }

  #follow({ runningStep: step, active }: RunQueue): void {
    const last = this.#running;
    if (step === last) return;
    this.#running = step;
    const begun = last?.cellId === undefined ? undefined : this.runs.get(last.cellId);
    if (begun) {
      const { cellId, startedAt, endedAt, state } = last!;
      this.runs.set(cellId!, { ...begun, seconds: (endedAt! - startedAt!) / 1000, failed: state !== "ok" });
    }
    if (step?.cellId !== undefined) {
      this.runs.set(step.cellId, { by: active[0].options.action.who, startedAt: Date.now() });
    }
  }
}
