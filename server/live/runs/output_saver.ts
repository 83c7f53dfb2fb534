import { asFailure, type Failure } from "../../common/failure.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import type { Output } from "../../common/notebook/format.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import type { OutputCollector } from "../../common/notebook/output_collector.ts";
import { followSuccessors } from "../../common/notebook/successors.ts";
import type { Commit, NotebookSync } from "../notebook_sync.ts";
import type { History } from "../../history/history.ts";
import { type Action, OUTSIDE, RESULT_FIELDS } from "../../history/record.ts";
import type { ExecutedCode } from "./executed_code.ts";
import type { Run, Step } from "./run.ts";

const MIN_SAVE_INTERVAL_MS = 1_000;
/** However large the notebook, saving during a run takes about a tenth of the time at most. */
const SAVE_INTERVAL_FACTOR = 10;
const RETRY_MS = 5_000;

interface Source {
  readonly step: Step;
  readonly action: Action;
  readonly run: Run;
}

/** Carries the outputs of cells that ran on a kernel into the document, many messages to a save. */
export class OutputSaver {
  #failure?: Failure;
  #historyFailure?: Failure;
  readonly #sync: NotebookSync;
  readonly #onChange: () => void;
  /** The latest run of each cell. It may gain output after it ends, from a thread or a display update. */
  readonly #sources = new Map<string, Source>();
  readonly #unsaved = new Set<string>();
  #saving?: Action;
  readonly #beingSaved = new Set<Step>();
  #flushed: Promise<void> = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;
  #lastSaveMs = 0;

  constructor(sync: NotebookSync, onChange: () => void) {
    this.#onChange = onChange;
    this.#sync = sync;
    sync.listen((commit) => this.#yieldTo(commit));
  }

  get history(): History {
    return this.#sync.history;
  }

  /** Why the last save failed. The outputs are still held, and saving is tried again from time to time. */
  get failure(): Failure | undefined {
    return this.#failure;
  }

  /** Why saved outputs could not be put in history. It is given once. */
  takeHistoryFailure(): Failure | undefined {
    const failure = this.#historyFailure;
    this.#historyFailure = undefined;
    return failure;
  }

  /** From now on the cell's outputs are this step's. */
  begin(step: Step, run: Run): void {
    this.#sources.set(step.cellId!, { step, action: run.options.action, run });
    this.changed(step);
  }

  changed(step: Step): void {
    if (step.cellId === undefined || this.#sources.get(step.cellId)?.step !== step) return;
    this.#unsaved.add(step.cellId);
    this.#onChange();
    this.#flushLater(this.#sync.outputIntervalMs ?? MIN_SAVE_INTERVAL_MS);
  }

  #flushLater(leastMs: number): void {
    this.#timer ??= setTimeout(() => this.flush(), Math.max(leastMs, this.#lastSaveMs * SAVE_INTERVAL_FACTOR));
  }

  /** Rewrites what any cell has shown under this content's display id. */
  updateDisplay(content: Record<string, unknown>): void {
    for (const { step } of this.#sources.values()) if (step.collector.updateDisplay(content)) this.changed(step);
  }

  /** Shows an Output widget's new content in the last cell whose run it captured from, and in no other. */
  replaceCaptured(widget: string, outputs: readonly Output[]): void {
    const steps = [...this.#sources.values()].map(({ step }) => step);
    let rest = outputs;
    for (const step of steps.sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0))) {
      if (!step.collector.replaceCaptured(widget, rest)) continue;
      rest = [];
      this.changed(step);
    }
  }

  /** The outputs of a cell that are newer than the document's. */
  unsaved(cellId: string): OutputCollector | undefined {
    return this.#unsaved.has(cellId) ? this.#sources.get(cellId)?.step.collector : undefined;
  }

  /** Where a cell's outputs come from, saved or not, if they are those of its latest run. */
  collectorFor(cellId: string): OutputCollector | undefined {
    return this.#sources.get(cellId)?.step.collector;
  }

  flush(): Promise<void> {
    return this.#flushed = this.#flushed.then(async () => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      let failure: Failure | undefined;
      const started = performance.now();
      for (const action of new Set([...this.#unsaved].map((id) => this.#sources.get(id)!.action))) {
        failure = await this.#save(action) ?? failure;
      }
      this.#lastSaveMs = performance.now() - started;
      this.#failure = failure;
      if (failure) this.#flushLater(RETRY_MS);
      this.#onChange();
    });
  }

  async #save(action: Action): Promise<Failure | undefined> {
    const steps = new Set<Step>();
    // Asked afresh each time, since another program's save between two plans may change ids or take outputs away.
    const ids = (): string[] => {
      for (const id of this.#unsaved) {
        const source = this.#sources.get(id)!;
        if (source.action === action) steps.add(source.step);
      }
      return [...new Set([...steps].map(({ cellId }) => cellId!))];
    };
    const plan = (notebook: Notebook): CellChange[] =>
      ids().flatMap((id) => {
        const [cell, source] = [notebook.cell(id), this.#sources.get(id)];
        if (source?.action !== action) return [];
        this.#unsaved.delete(id);
        this.#beingSaved.add(source.step);
        if (cell?.type !== "code") return [];
        const { collector } = source.step;
        const revised = notebook.revise(cell, {
          execution_count: collector.executionCount,
          outputs: collector.outputs(),
        });
        return revised === cell ? [] : [{ kind: "replace", cell: revised, isRunOutput: true }];
      });
    try {
      const { historyFailure } = await this.#sync.change(action, (notebook) => {
        this.#saving = action;
        return plan(notebook);
      });
      this.#historyFailure = historyFailure ?? this.#historyFailure;
    } catch (error) {
      for (const id of ids()) if (this.#sources.has(id)) this.#unsaved.add(id);
      return asFailure(error);
    } finally {
      this.#saving = undefined;
      this.#beingSaved.clear();
    }
  }

  /** Outputs that someone clears or replaces stay that way, unless they are newer than anything that person saw. */
  #yieldTo(commit: Commit): void {
    const { action, deltas, successors, persistence, cause } = commit;
    if (action === this.#saving) return;
    const sourcesByRun = cause ? Map.groupBy(this.#sources.values(), ({ run }) => run.executed) : [];
    for (const old of successors?.keys() ?? []) {
      const step = this.#sources.get(old)?.step;
      if (!step || !this.#isAhead(step)) this.#sources.delete(old);
      this.#unsaved.delete(old);
      step?.follow(successors);
    }
    followSuccessors(this.#sources, successors);
    for (const id of successors?.values() ?? []) if (this.#sources.has(id)) this.changed(this.#sources.get(id)!.step);
    for (const [executed, sources] of sourcesByRun) {
      executed.follow(successors);
      this.#leaveReplacedCode(commit, executed, sources.map(({ step }) => step));
    }
    for (const { id, after, fields } of deltas) {
      const { step, run } = this.#sources.get(id) ?? {};
      if (!step || (after && !fields.some((field) => RESULT_FIELDS.includes(field)))) continue;
      const isOutside = persistence === undefined;
      if (!after && action.who === OUTSIDE && this.#isAhead(step)) step.isOrphaned = true;
      if (after && step.state === "running") {
        if (!isOutside) step.collector.clear();
        this.changed(step);
      } else if (after && cause === "save" && run?.state !== "finished" && run?.executed.replacedIds.size === 0) {
        // An editor that opened the file before the run knows none of its outputs, and the run will report them saved.
        this.changed(step);
      } else if (!(after && isOutside && this.#isAhead(step))) {
        this.#drop(id);
      }
    }
  }

  /**
   * Keeps a run's outputs out of a notebook from which another program has taken the code that made them. A cell that
   * is edited here or typed in still gets its outputs, as in Jupyter.
   */
  #leaveReplacedCode(commit: Commit, executed: ExecutedCode, steps: readonly Step[]): void {
    const lost = new Set(commit.cause === "typing" ? [] : executed.lostIn(commit));
    if (lost.size === 0) return;
    const ahead = new Set(steps.filter((step) => this.#isAhead(step)).map(({ cellId }) => cellId));
    // Typing leaves the results of a running cell alone, where a reload brings the file's.
    const isReplacement = commit.cause === "save" ||
      commit.deltas.some(({ id, fields }) => ahead.has(id) && fields.some((field) => RESULT_FIELDS.includes(field)));
    if (!isReplacement) return;
    for (const id of lost) executed.replacedIds.add(id);
    for (const step of steps) {
      step.isOrphaned ||= ahead.has(step.cellId);
      if (ahead.has(step.cellId) || lost.has(step.cellId!)) this.#drop(step.cellId!);
    }
  }

  #drop(cellId: string): void {
    this.#sources.delete(cellId);
    this.#unsaved.delete(cellId);
  }

  /** Whether the step may have outputs that the store has not been given. */
  #isAhead(step: Step): boolean {
    return step.state === "running" || this.#unsaved.has(step.cellId!) || this.#beingSaved.has(step);
  }
}
