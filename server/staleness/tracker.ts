import type { Kernel } from "../kernels/kernel.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { Analyst, BATCH } from "./analyst.ts";
import { play } from "./interpreter.ts";
import { KernelLog, type LogEntry } from "./kernel_log.ts";
import { completePlan } from "./plan.ts";
import { type Finding, type ReviewedCell, Reviewer } from "./review.ts";

/** Before a run, so that the states during a long one are exact. For fewer sources it is not worth the time. */
const BACKLOG_WORTH_A_WAIT = 3;
const SPARE_ANALYSES = 500;
const NAMES_WORTH_A_SEARCH = 20;

export interface TrackedNotebook {
  /** Its content as last seen. */
  snapshot(): Notebook | undefined;
  /** The run that made the cell's outputs, if that was of its present source and on this kernel. */
  runOf(cell: Cell): LogEntry | undefined;
  /** The names whose definitions have been deleted or edited away. */
  readonly dropped: ReadonlySet<string>;
  onChange(): void;
}

/** What a review was told of a cell, and what that rests on. */
interface Description {
  readonly cell: Cell;
  readonly outcome?: LogEntry["outcome"];
  readonly reviewed: ReviewedCell;
}

/** Finds the stale cells of a notebook on one Python kernel. It works only when asked, and remembers the answer. */
export class Tracker {
  readonly #notebook: TrackedNotebook;
  readonly #analyst: Analyst;
  readonly #log: KernelLog;
  readonly #reviewer: Reviewer;
  /** By position, for the cells whose analysis is exact. */
  readonly #descriptions: (Description | undefined)[] = [];
  #memo?: { readonly findings: Map<string, Finding>; readonly version: number; snapshot?: Notebook };

  constructor(kernel: Kernel, notebook: TrackedNotebook) {
    this.#notebook = notebook;
    this.#analyst = new Analyst(kernel, () => this.#unanalysed(), () => {
      this.#tidy();
      notebook.onChange();
    });
    this.#log = new KernelLog(this.#analyst);
    this.#reviewer = new Reviewer(notebook.dropped);
  }

  /** False once the kernel has turned out to speak another language. */
  get applies(): boolean {
    return !this.#analyst.isForeign;
  }

  /** Notes code that the kernel is about to run, and gives the function to call at its end. */
  begin(source: string | undefined): { entry: LogEntry; end: (hasFailed: boolean) => void } {
    const entry = this.#log.add(source);
    const resume = this.#analyst.pause();
    this.#memo = undefined;
    const end = (hasFailed: boolean): void => {
      this.#log.end(entry, hasFailed);
      if (hasFailed) this.#memo = undefined;
      resume();
      // A long run leaves the kernel no rest, and its whole backlog would fall on the next reply.
      if (this.#log.length % BATCH.sources > 0) return;
      this.#tidy();
      this.#analyst.catchUp({ batches: 1 });
    };
    return { entry, end };
  }

  /** Hears that the notebook has changed, and whether in more than its outputs. */
  changed(after: Notebook, matters: boolean): void {
    if (!matters && this.#memo) this.#memo.snapshot = after;
    if (!matters) return;
    this.#memo = undefined;
    if (this.#log.length + this.#notebook.dropped.size > 0) this.#analyst.schedule();
  }

  /** By cell id. They rest on guesses where the kernel has not analysed a source yet. */
  findings(): ReadonlyMap<string, Finding> {
    const [snapshot, { version }] = [this.#notebook.snapshot(), this.#analyst];
    if (this.#memo?.snapshot !== snapshot || this.#memo?.version !== version) {
      this.#memo = { findings: this.#review(), version, snapshot };
    }
    return this.#memo.findings;
  }

  /** Makes the findings exact if the kernel is free. Guesses err towards stale, so those that find nothing will do. */
  async settle(): Promise<void> {
    if (this.findings().size > 0) await this.#analyst.catchUp();
  }

  /** An edit of a cell above some that have run is likely to make some stale, so the reply will need its analysis. */
  foresee(cellId: string, source: string): void {
    const snapshot = this.#notebook.snapshot();
    if (snapshot?.cell(cellId)?.type !== "code") return;
    const lastRun = snapshot.cells.findLastIndex((cell) => this.#notebook.runOf(cell));
    if (lastRun > snapshot.indexOf(cellId)) this.#analyst.foresee(source);
  }

  async beforeRun(): Promise<void> {
    if (!this.#analyst.isRested || this.#unanalysed().drop(BACKLOG_WORTH_A_WAIT - 1).next().done) return;
    await this.#analyst.catchUp({ batches: 1 });
  }

  /** The ids of the cells to run so that all ends as in a run from the top, once the `queued` code has run. */
  async plan(isDue: (cell: Cell) => boolean, queued: () => readonly (Cell | string)[]): Promise<string[]> {
    await this.#analyst.catchUp();
    const cells = this.#codeCells();
    const kernel = this.#log.namespace();
    const { mark } = kernel;
    const reviewed = this.#describeAll(cells);
    const due = new Set(cells.keys().filter((at) => isDue(cells[at])));
    const positions = new Map(cells.map(({ id }, at) => [id, at]));
    queued().forEach((next, identity) => {
      const effects = this.#analyst.effectsOf(typeof next === "string" ? next : next.source);
      const run = { identity, trace: play(effects, kernel, kernel.stamp(identity)) };
      const at = typeof next === "string" ? undefined : positions.get(next.id);
      if (at === undefined) return;
      reviewed[at] = { ...reviewed[at], effects, run };
      due.delete(at);
    });
    for (const [at, { changed }] of this.#reviewer.review(reviewed, kernel)) if (changed.length > 0) due.add(at);
    for (const at of due) {
      if (reviewed[at].isSkipped) due.delete(at);
      else if (isDue(cells[at])) reviewed[at] = { ...reviewed[at], effects: this.#analyst.effectsOf(cells[at].source) };
    }
    const plan = completePlan(reviewed, kernel, due);
    kernel.rollBack(mark);
    return cells.filter((cell, at) => plan.has(at) && cell.source.trim() !== "").map(({ id }) => id);
  }

  #review(): Map<string, Finding> {
    const findings = new Map<string, Finding>();
    const cells = this.#codeCells();
    if (!this.applies || (this.#ranFromTheTop(cells) && !this.#mayMissDropped(cells))) return findings;
    const kernel = this.#log.namespace();
    for (const [at, finding] of this.#reviewer.review(this.#describeAll(cells), kernel)) {
      const { id, source } = cells[at];
      // A guess cannot tell a name that is read from one that is bound.
      findings.set(id, this.#analyst.isExact(source) ? finding : { ...finding, missing: [] });
    }
    return findings;
  }

  /** Before anything has run, a cell can miss only a dropped name that is still written somewhere. */
  #mayMissDropped(cells: readonly Cell[]): boolean {
    const { dropped } = this.#notebook;
    if (this.#log.length > 0 || dropped.size > NAMES_WORTH_A_SEARCH) return dropped.size > 0;
    return dropped.values().some((name) => cells.some(({ source }) => source.includes(name)));
  }

  /** Whether the kernel has run the first cells once each, in order, and nothing else. Then none can be stale. */
  #ranFromTheTop(cells: readonly Cell[]): boolean {
    const { length } = this.#log;
    return length <= cells.length &&
      cells.every((cell, at) => at >= length || (this.#notebook.runOf(cell)?.sequence === at && !isSkipped(cell)));
  }

  /** Gives the same object again for a cell that has neither changed nor run, which a review passes over at once. */
  #describeAll(cells: readonly Cell[]): ReviewedCell[] {
    const descriptions = this.#descriptions;
    descriptions.length = cells.length;
    return cells.map((cell, at) => {
      const entry = this.#notebook.runOf(cell);
      const known = descriptions[at];
      if (known?.cell === cell && known.outcome === entry?.outcome && known.reviewed.run?.trace === entry?.trace) {
        return known.reviewed;
      }
      const reviewed = this.#describe(cell, entry);
      descriptions[at] = this.#analyst.isExact(cell.source) ? { cell, outcome: entry?.outcome, reviewed } : undefined;
      return reviewed;
    });
  }

  #describe(cell: Cell, entry: LogEntry | undefined): ReviewedCell {
    return {
      id: cell.id,
      rev: cell.rev,
      effects: this.#log.effectsOf(cell.source, entry?.outcome),
      run: entry && { identity: entry.identity, trace: entry.trace! },
      isSkipped: isSkipped(cell),
    };
  }

  #codeCells(): Cell[] {
    return this.#notebook.snapshot()?.cells.filter(({ type }) => type === "code") ?? [];
  }

  *#sources(): Generator<string> {
    yield* this.#log.sources();
    for (const { type, source } of this.#notebook.snapshot()?.cells ?? []) if (type === "code") yield source;
  }

  *#unanalysed(): Generator<string> {
    yield* this.#log.sources().filter((source) => !this.#analyst.isExact(source));
    let at = 0;
    for (const cell of this.#notebook.snapshot()?.cells ?? []) {
      if (cell.type !== "code" || this.#descriptions[at++]?.cell === cell) continue;
      if (!this.#analyst.isExact(cell.source)) yield cell.source;
    }
  }

  #tidy(): void {
    this.#log.settle();
    const cells = this.#notebook.snapshot()?.cells;
    if (cells && this.#analyst.size > 2 * cells.length + SPARE_ANALYSES) {
      this.#descriptions.length = 0;
      this.#analyst.keepOnly(new Set(this.#sources()));
    }
  }
}

export function isSkipped({ metadata: { tags } }: Cell): boolean {
  return Array.isArray(tags) && tags.includes("skip-execution");
}
