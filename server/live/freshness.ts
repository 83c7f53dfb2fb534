import type { Kernel } from "../kernels/kernel.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { followSuccessors } from "../common/notebook/successors.ts";
import type { Commit, NotebookSync } from "./notebook_sync.ts";
import { RESULT_FIELDS } from "../history/record.ts";
import type { LogEntry } from "../staleness/kernel_log.ts";
import type { Finding } from "../staleness/review.ts";
import { droppedNames } from "../staleness/rough.ts";
import { isSkipped, Tracker } from "../staleness/tracker.ts";
import type { KernelSlot } from "./runs/kernel_slot.ts";
import type { OutputSaver } from "./runs/output_saver.ts";
import type { Step } from "./runs/run.ts";

/** Only Python's cells are known to be `fresh` or `stale`. Others just `ran`. */
export type CellFreshness = "never run" | "not run on this kernel" | "edited since it ran" | "ran" | "fresh" | "stale";

export interface CellStatus {
  readonly state: CellFreshness | "queued" | "running";
  /** What has changed since it ran. */
  readonly staleNames?: readonly string[];
  /** What it uses that no cell above defines, though the kernel has it or a cell had. */
  readonly missingNames?: readonly string[];
}

interface Origin {
  readonly rev: string;
  /** Absent for outputs that were in the file already. */
  readonly generation?: number;
  readonly entry?: LogEntry;
}

/** Of deleted cells, and of names whose definitions are gone. */
const MAX_REMEMBERED = 10_000;
const NO_FINDINGS: ReadonlyMap<string, Finding> = new Map();

/** Knows which source, on which kernel, a cell's outputs came from, and whether they still hold. */
export class Freshness {
  /** Counts the pieces of code that have run, by anyone. */
  executions = 0;
  readonly #origins = new Map<string, Origin>();
  /** Those of deleted cells, for an undo to bring back, by `resultsKey`. */
  readonly #deletedOrigins = new Map<string, Origin>();
  readonly #dropped = new Set<string>();
  readonly #sync: NotebookSync;
  readonly #saver: OutputSaver;
  readonly #slot: KernelSlot;
  readonly #onChange: () => void;
  #kernel?: Kernel;
  #tracker?: Tracker;

  constructor(sync: NotebookSync, saver: OutputSaver, slot: KernelSlot, onChange: () => void) {
    this.#sync = sync;
    this.#saver = saver;
    this.#slot = slot;
    this.#onChange = onChange;
    sync.listen((commit) => this.#follow(commit));
  }

  /** Takes up the slot's kernel, if that has changed. */
  followKernel(): void {
    const { kernel } = this.#slot;
    if (kernel === this.#kernel) return;
    this.#kernel = kernel;
    this.#deletedOrigins.clear();
    const isPython = (this.#sync.known?.language ?? "python").includes("python");
    this.#tracker = kernel && isPython
      ? new Tracker(kernel, {
        snapshot: () => this.#sync.known,
        runOf: (cell) => this.#presentOrigin(cell)?.entry,
        dropped: this.#dropped,
        onChange: this.#onChange,
      })
      : undefined;
    kernel?.onOthersCode?.((code) => {
      if (this.#kernel !== kernel) return;
      this.ran(this.#cellWith(code) ?? code)(false);
      this.#onChange();
    });
  }

  /** Notes that a cell or scratch code starts to run, and gives the function to call at its end. */
  ran(code: Cell | string | undefined): (hasFailed: boolean) => void {
    this.followKernel();
    const begun = this.#tracker?.begin(typeof code === "object" ? code.source : code);
    if (typeof code === "object") {
      this.#origins.set(code.id, { rev: code.rev, generation: this.#slot.generation, entry: begun?.entry });
    }
    return (hasFailed) => {
      this.executions++;
      begun?.end(hasFailed);
    };
  }

  /** By cell id. */
  findings(): ReadonlyMap<string, Finding> {
    return this.#tracker?.findings() ?? NO_FINDINGS;
  }

  /** Resolves when the states are as exact as they can be without waiting for a cell to end. It starts no kernel. */
  async settle(): Promise<void> {
    await this.#tracker?.settle();
  }

  /** Hears of an edit before it is saved, so that the kernel can analyse it meanwhile. */
  foresee(cellId: string, source: string): void {
    this.#tracker?.foresee(cellId, source);
  }

  async beforeRun(): Promise<void> {
    await this.#tracker?.beforeRun();
  }

  /** Tells the status of code cells as of this instant. `steps` are those of the runs under way. */
  statuses(steps: readonly Step[]): (cell: Cell) => CellStatus {
    const pending = new Map<string | undefined, "queued" | "running">();
    for (const { cellId, state } of steps) {
      if (state === "running" || (state === "queued" && !pending.has(cellId))) pending.set(cellId, state);
    }
    const findings = this.findings();
    return (cell) => {
      const state = pending.get(cell.id) ?? this.#stateOf(cell);
      const finding = pending.has(cell.id) ? undefined : findings.get(cell.id);
      if (!finding) return { state };
      const staleNames = finding.changed.length > 0 ? finding.changed : undefined;
      const missingNames = finding.missing.length > 0 ? finding.missing : undefined;
      return { state: state === "fresh" && (staleNames || missingNames) ? "stale" : state, staleNames, missingNames };
    };
  }

  /** The ids of the cells that bring the kernel up to date, from the top down, after the steps that are queued. */
  async dueCells(steps: () => readonly Step[]): Promise<string[]> {
    const queued = (): (Cell | string)[] =>
      steps().flatMap(({ state, target }) =>
        state !== "queued" ? [] : "code" in target ? target.code : this.#sync.known?.cell(target.cellId) ?? []
      );
    const isDue = (cell: Cell): boolean => {
      const origin = this.#presentOrigin(cell);
      if (!origin) return cell.source.trim() !== "";
      const hasFailed = origin.entry?.outcome === "failed" || cell.outputs.some((one) => one.output_type === "error");
      return hasFailed && origin.entry?.outcome !== "running" && !cell.tags.includes("raises-exception");
    };
    if (this.#tracker?.applies) return await this.#tracker.plan(isDue, queued);
    const waiting = new Set(queued());
    return (this.#sync.known?.cells ?? [])
      .filter((cell) => cell.type === "code" && isDue(cell) && !isSkipped(cell) && !waiting.has(cell))
      .map(({ id }) => id);
  }

  #stateOf(cell: Cell): CellFreshness {
    if (this.#presentOrigin(cell)) return this.#tracker?.applies ? "fresh" : "ran";
    if ((this.#origins.get(cell.id)?.rev ?? cell.rev) !== cell.rev) return "edited since it ran";
    return hasResults(cell) ? "not run on this kernel" : "never run";
  }

  #presentOrigin({ id, rev }: Cell): Origin | undefined {
    const origin = this.#origins.get(id);
    return origin?.rev === rev && this.#slot.kernel && origin.generation === this.#slot.generation ? origin : undefined;
  }

  /** Another program does not say which cell it runs, but the source tells, unless several have it. */
  #cellWith(code: string | undefined): Cell | undefined {
    const matches = this.#sync.known?.cells.filter(({ type, source }) => type === "code" && source === code);
    return matches?.length === 1 ? matches[0] : undefined;
  }

  #follow({ action, after: notebook, deltas, successors, persistence }: Commit): void {
    followSuccessors(this.#origins, successors);
    for (const id of successors?.values() ?? []) {
      if (!this.#saver.collectorFor(id) && !hasResults(notebook.cell(id)!)) this.#origins.delete(id);
    }
    let matters = false;
    for (const { id, before, after, moved, fields } of deltas) {
      // A program that shares the kernel saves the outputs of the runs that were seen here.
      const isOutside = persistence === undefined && !(this.#kernel?.sharedWith && after && this.#presentOrigin(after));
      const bringsOwnOutputs = isOutside || action.undoes !== undefined;
      const hasOtherOutputs = bringsOwnOutputs && fields.includes("outputs") && !this.#saver.collectorFor(id);
      const ended = before && !after ? this.#origins.get(id) : undefined;
      if (ended && ended.entry?.outcome !== "running") this.#deletedOrigins.set(resultsKey(before!), ended);
      if (!before && action.undoes !== undefined) this.#revive(after!);
      else if (after?.type !== "code" || hasOtherOutputs) this.#origins.delete(id);
      else if (before && hasResults(before) && fields.includes("source") && !this.#origins.has(id)) {
        this.#origins.set(id, { rev: before.rev });
      }
      if (before?.type === "code" && (after?.type !== "code" || fields.includes("source"))) {
        const source = after?.type === "code" ? after.source : "";
        for (const name of droppedNames(before.source, source)) this.#dropped.add(name);
      }
      matters ||= !before || !after || moved || hasOtherOutputs || fields.some((one) => !RESULT_FIELDS.includes(one));
    }
    for (const memory of [this.#deletedOrigins, this.#dropped]) {
      while (memory.size > MAX_REMEMBERED) memory.delete(memory.keys().next().value!);
    }
    this.#tracker?.changed(notebook, matters);
  }

  #revive(cell: Cell): void {
    const origin = this.#deletedOrigins.get(resultsKey(cell));
    this.#deletedOrigins.delete(resultsKey(cell));
    if (origin) this.#origins.set(cell.id, origin);
    else this.#origins.delete(cell.id);
  }
}

/** Tells one run's results from another's. A cell without a stored id may come back under another handle. */
function resultsKey({ id, hasStoredId, rev, executionCount, outputs }: Cell): string {
  return [hasStoredId ? id : "", rev, executionCount, outputs.length].join();
}

function hasResults(cell: Cell): boolean {
  return cell.executionCount !== null || cell.outputs.length > 0;
}
