import { followSuccessors } from "../common/notebook/successors.ts";
import type { NotebookSync } from "./notebook_sync.ts";
import type { Step } from "./runs/run.ts";
import type { RunQueue } from "./runs/run_queue.ts";

export interface CellRun {
  readonly by: string;
  readonly startedAt: number;
  readonly seconds?: number;
  readonly failed?: boolean;
}

/** Who last changed and last ran each cell while this host has had the notebook open. Times are epoch milliseconds. */
export class Activity {
  readonly changes = new Map<string, { readonly by: string; readonly at: number }>();
  readonly runs = new Map<string, CellRun>();
  #running?: Step;

  constructor(sync: NotebookSync, queue: RunQueue) {
    sync.listen(({ action, deltas, successors }) => {
      followSuccessors(this.runs, successors);
      for (const { id, before, after, moved, fields } of deltas) {
        if (!after) { for (const map of [this.changes, this.runs]) map.delete(id); }
        else if (!before || moved || fields.includes("source") || fields.includes("cell_type")) {
          this.changes.set(id, { by: action.who, at: Date.now() });
        }
      }
    });
    queue.listen(() => this.#follow(queue));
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
