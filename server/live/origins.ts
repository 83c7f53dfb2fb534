import { dropOldest } from "../common/drop_oldest.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { followSuccessors } from "../common/notebook/successors.ts";
import { RESULT_FIELDS } from "../history/record.ts";
import type { LogEntry } from "../staleness/kernel_log.ts";
import type { Trace } from "../staleness/trace.ts";
import type { Commit } from "./notebook_sync.ts";
import type { KernelSlot } from "./runs/kernel_slot.ts";
import type { OutputSaver } from "./runs/output_saver.ts";

/** Where a cell's outputs came from. */
export interface Origin {
  readonly rev: string;
  /** Absent for outputs that were in the file already. */
  readonly generation?: number;
  readonly entry?: LogEntry;
  /** Not known of another program's run. */
  hasFailed?: boolean;
  hasHadOutputs?: boolean;
  /** A verification gave others. */
  differs?: boolean;
  /** A verification gave others for a cell that depends on this one. */
  isSuspect?: boolean;
}

/** What the kernel last got of a cell, whatever has become of the outputs. */
interface Runs {
  readonly latest: LogEntry;
  /** The last of which it is known what it did. */
  readonly traced?: LogEntry;
}

/** The outputs that a cell had from its latest run. */
interface Outputs {
  readonly rev: string;
  readonly executionCount: number | null;
  readonly hasHadOutputs?: boolean;
}

export interface CellRuns extends Runs {
  readonly cellId: string;
  readonly outputs?: Outputs;
}

/** A cell's last run on a kernel whose variables were saved. */
export interface SavedCell {
  readonly cellId: string;
  readonly source: string;
  readonly trace: Trace;
  readonly hasFailed: boolean;
  readonly outputs?: Outputs;
}

const MAX_DELETED = 10_000;
const MAX_EDITS = 200;

/** Follows each cell's outputs and runs through edits, undos and other programs' saves. */
export class Origins {
  readonly #origins = new Map<string, Origin>();
  readonly #runs = new Map<string, Runs>();
  /** Those of deleted cells, for an undo to bring back, by `resultsKey`. */
  readonly #deleted = new Map<string, Origin>();
  #edits: (readonly [string, string])[] = [];
  readonly #saver: OutputSaver;
  readonly #slot: KernelSlot;

  constructor(saver: OutputSaver, slot: KernelSlot) {
    this.#saver = saver;
    this.#slot = slot;
  }

  /** Undefined unless its outputs are those of its present source, on the present kernel. */
  present({ id, rev }: Cell): Origin | undefined {
    const origin = this.#origins.get(id);
    return origin?.rev === rev && this.#slot.kernel && origin.generation === this.#slot.generation ? origin : undefined;
  }

  isEdited({ id, rev }: Cell): boolean {
    return (this.#origins.get(id)?.rev ?? rev) !== rev;
  }

  runsOf(id: string): Runs | undefined {
    const runs = this.#runs.get(id);
    if (runs?.latest.trace && runs.traced !== runs.latest) {
      this.#runs.set(id, { latest: runs.latest, traced: runs.latest });
    }
    return this.#runs.get(id);
  }

  begin({ id, rev }: Cell, entry: LogEntry | undefined): Origin {
    const origin = { rev, generation: this.#slot.generation, entry };
    this.#origins.set(id, origin);
    if (entry) this.#runs.set(id, { latest: entry, traced: this.runsOf(id)?.traced });
    return origin;
  }

  /** On the present kernel, or on one that has only just ended. */
  allRuns(notebook: Notebook | undefined): CellRuns[] {
    return [...this.#runs.keys()].map((cellId) => {
      const [runs, origin, cell] = [this.runsOf(cellId)!, this.#origins.get(cellId), notebook?.cell(cellId)];
      const isOwn = cell && origin?.entry === runs.latest && !origin.differs && !origin.isSuspect;
      // A kernel may die before the last cells that it ran are in the file.
      const { executionCount = null } = this.#saver.unsaved(cellId) ?? cell ?? {};
      const outputs = isOwn ? { rev: origin.rev, executionCount, hasHadOutputs: origin.hasHadOutputs } : undefined;
      return { cellId, ...runs, outputs };
    });
  }

  /** Takes these as the runs of cells that have not run on the present kernel. */
  adopt(saved: readonly SavedCell[], notebook: Notebook | undefined): void {
    for (const { cellId, source, trace, hasFailed, outputs } of saved) {
      const cell = notebook?.cell(cellId);
      if (cell?.type !== "code" || this.#runs.has(cellId)) continue;
      const entry: LogEntry = { source, cellId, trace, outcome: hasFailed ? "failed" : "ok", shown: "figure" };
      this.#runs.set(cellId, { latest: entry });
      if (outputs?.executionCount !== cell.executionCount) continue;
      const { rev, hasHadOutputs } = outputs;
      this.#origins.set(cellId, { rev, generation: this.#slot.generation, entry, hasFailed, hasHadOutputs });
    }
  }

  forgetKernel(): void {
    this.#runs.clear();
    this.#deleted.clear();
  }

  /** The code that has been replaced or deleted since the last call, each with what took its place. */
  takeEdits(): (readonly [before: string, after: string])[] {
    return this.#edits.splice(0);
  }

  /** Says whether the commit changed more than the outputs of runs. */
  follow({ action, after: notebook, deltas, successors, persistence }: Commit): boolean {
    followSuccessors(this.#origins, successors);
    followSuccessors(this.#runs, successors);
    for (const id of successors?.values() ?? []) {
      if (!this.#saver.collectorFor(id) && !hasResults(notebook.cell(id)!)) this.#origins.delete(id);
    }
    let matters = false;
    for (const { id, before, after, moved, fields } of deltas) {
      // A program that shares the kernel saves the outputs of the runs that were seen here.
      const isOutside = persistence === undefined && !(this.#slot.kernel?.sharedWith && after && this.present(after));
      const bringsOwnOutputs = isOutside || action.undoes !== undefined;
      const isOthersResult = fields.includes("outputs") && !this.#saver.collectorFor(id);
      const origin = this.#origins.get(id);
      if (origin && isOthersResult && after?.outputs.length) origin.hasHadOutputs = true;
      if (origin && before && !after && origin.entry?.outcome !== "running") {
        this.#deleted.set(resultsKey(before), origin);
      }
      if (after?.type !== "code") this.#runs.delete(id);
      if (!before && action.undoes !== undefined) this.#revive(after!);
      else if (after?.type !== "code" || (bringsOwnOutputs && isOthersResult)) this.#origins.delete(id);
      else if (before && hasResults(before) && fields.includes("source") && !origin) {
        this.#origins.set(id, { rev: before.rev });
      }
      if (before?.type === "code" && (after?.type !== "code" || fields.includes("source"))) {
        this.#edits.push([before.source, after?.type === "code" ? after.source : ""]);
      }
      matters ||= !before || !after || moved || isOthersResult || fields.some((one) => !RESULT_FIELDS.includes(one));
    }
    dropOldest(this.#deleted, MAX_DELETED);
    if (this.#edits.length > MAX_EDITS) this.#edits = this.#edits.slice(-MAX_EDITS);
    return matters;
  }

  #revive(cell: Cell): void {
    const origin = this.#deleted.get(resultsKey(cell));
    this.#deleted.delete(resultsKey(cell));
    if (origin) this.#origins.set(cell.id, origin);
    else this.#origins.delete(cell.id);
    if (origin?.entry && origin.generation === this.#slot.generation) this.#runs.set(cell.id, { latest: origin.entry });
  }
}

/** Tells one run's results from another's. A cell without a stored id may come back under another handle. */
function resultsKey({ id, hasStoredId, rev, executionCount, outputs }: Cell): string {
  return [hasStoredId ? id : "", rev, executionCount, outputs.length].join();
}

export function hasResults(cell: Cell): boolean {
  return cell.executionCount !== null || cell.outputs.length > 0;
}
