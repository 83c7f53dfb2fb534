import type { Caveat, CellStatus, PlannedCell, RunReason } from "../common/cell_status.ts";
import { delay } from "../common/delay.ts";
import { type Cell, hasCodeToRun } from "../common/notebook/cell.ts";
import { hasError, type Output } from "../common/notebook/format.ts";
import { newUnsealedFolder } from "../history/saved_states.ts";
import type { ExecuteReply, Kernel } from "../kernels/kernel.ts";
import type { Finding } from "../staleness/findings.ts";
import { loadObserver, type LogEntry } from "../staleness/kernel_log.ts";
import type { ReviewedCell } from "../staleness/review.ts";
import type { Shown } from "../staleness/setting_readers.ts";
import type { StaleRun } from "../staleness/stale_run.ts";
import { Tracker } from "../staleness/tracker.ts";
import type { NotebookSync } from "./notebook_sync.ts";
import { type CellRuns, hasResults, type Origin, Origins } from "./origins.ts";
import type { KernelSlot } from "./runs/kernel_slot.ts";
import type { OutputSaver } from "./runs/output_saver.ts";
import type { Step } from "./runs/run.ts";

/** Code that has begun to run. */
export interface Begun {
  /** To be sent with it. */
  readonly userExpressions?: Record<string, string>;
  end(result: { hasFailed: boolean; reply?: ExecuteReply; outputs?: readonly Output[] }): void;
}

/** What keeps a kernel's variables once that has ended. */
export interface Afterlife {
  rescue(tracker: Tracker, runs: CellRuns[]): void;
  sleepingCells(): (cell: Cell) => boolean;
}

const NO_FINDINGS: ReadonlyMap<string, Finding> = new Map();
/** How much of a source the observer gives, in code points. */
const HEAD_LENGTH = 300;
/** By then Python has usually been launched, which must not wait for other work. */
const LAUNCH_MS = 15;

/** Knows whether each cell's outputs still hold. */
export class Freshness {
  /** Counts the pieces of code that have run, by anyone. */
  executions = 0;
  readonly origins: Origins;
  readonly #dropped = new Set<string>();
  readonly #sync: NotebookSync;
  readonly #saver: OutputSaver;
  readonly #slot: KernelSlot;
  readonly #afterlife: Afterlife;
  readonly #onChange: () => void;
  isTracking = true;
  #kernel?: Kernel;
  #hasUnjoinedKernel = false;
  #tracker?: Tracker;

  constructor(sync: NotebookSync, saver: OutputSaver, slot: KernelSlot, afterlife: Afterlife, onChange: () => void) {
    this.#afterlife = afterlife;
    this.#sync = sync;
    this.#saver = saver;
    this.#slot = slot;
    this.#onChange = onChange;
    this.origins = new Origins(saver, slot);
    sync.listen((commit) => this.origins.follow(commit) && this.#tracker?.changed());
  }

  get tracker(): Tracker | undefined {
    return this.#tracker;
  }

  /** For a notebook that is run once from the top, whose kernel need then not be observed. */
  stopTracking(): void {
    this.isTracking = false;
  }

  /** Takes up the slot's kernel, if that has changed. */
  followKernel(): void {
    const { kernel, state } = this.#slot;
    // This process has nothing else to do while Python starts. A failure shows when the observer is needed.
    if (state === "starting" && this.isTracking) delay(LAUNCH_MS).then(loadObserver).catch(() => {});
    if (kernel === this.#kernel) return;
    this.#kernel = kernel;
    this.#hasUnjoinedKernel = false;
    if (this.#tracker && state === "dead") {
      this.#afterlife.rescue(this.#tracker, this.origins.allRuns(this.#sync.known));
    }
    this.origins.forgetKernel();
    const sync = this.#sync;
    const isPython = (sync.known?.language ?? "python").includes("python");
    this.#tracker = kernel && isPython && this.isTracking
      ? new Tracker(kernel, {
        cells: () => this.runnableCells().map((cell) => this.#describe(cell)),
        takeEdits: () => this.origins.takeEdits(),
        dropped: this.#dropped,
        rescueFolder: newUnsealedFolder(),
        earlierRuns: (inputs) => this.#kernel === kernel ? this.#adopt(inputs) : [],
        get isWatched() {
          return sync.isWatched;
        },
        onChange: this.#onChange,
      })
      : undefined;
    kernel?.onOthersCode?.((code) => {
      if (this.#kernel !== kernel) return;
      if (code === undefined) this.#tracker?.log.noteGap();
      // It is no part of the run that may be under way here.
      const timeline = this.#tracker?.log.timeline ?? { current: undefined };
      const { current } = timeline;
      timeline.current = undefined;
      this.ran(this.#cellWith(code) ?? code ?? "").end({ hasFailed: false });
      timeline.current = current;
      this.#onChange();
    });
  }

  /** Hears whether another program has a kernel for the notebook. Some clients may ask that, but not join it. */
  noteUnjoinedKernel(isThere: boolean): void {
    if (isThere === this.#hasUnjoinedKernel) return;
    this.#hasUnjoinedKernel = isThere;
    this.#onChange();
  }

  /** Notes that a cell or scratch code starts to run. */
  ran(code: Cell | string): Begun {
    this.followKernel();
    const tracker = this.#tracker;
    const [source, cell] = typeof code === "string" ? [code] : [code.source, code];
    const entry = source.trim() === "" ? undefined : tracker?.log.add(source, cell?.id);
    const origin = cell && this.origins.begin(cell, entry);
    tracker?.changed();
    return {
      userExpressions: tracker?.log.userExpressions,
      end: ({ hasFailed, reply, outputs }) => {
        this.executions++;
        if (origin && outputs) Object.assign(origin, { hasFailed, hasHadOutputs: outputs.length > 0 });
        if (entry) tracker!.log.end(entry, { hasFailed, reply, shown: outputs && shownBy(outputs) });
        tracker?.changed();
      },
    };
  }

  /** Hears that a person has used a widget, which runs code outside any cell. */
  noteWidgetUse(): void {
    this.#tracker?.noteWidgetUse();
  }

  /** By cell id. */
  findings(): ReadonlyMap<string, Finding> {
    return this.#tracker?.findings() ?? NO_FINDINGS;
  }

  /** Resolves when the states are as exact as they can be without waiting for a cell to end. It starts no kernel. */
  async settle(options?: { isBrief?: boolean }): Promise<void> {
    await this.#tracker?.settle(options);
  }

  async beforeRun(): Promise<void> {
    await this.#tracker?.log.start();
  }

  /** Hears that a verification gave other outputs than this cell has, unless it has run or changed since. */
  distrust(cell: Cell): void {
    const [origin, now] = [this.origins.present(cell), this.#sync.known?.cell(cell.id)];
    if (!origin || now?.rev !== cell.rev || now.executionCount !== cell.executionCount) return;
    origin.differs = true;
    // What went unseen may have been an input of a cell that shows nothing.
    for (const id of this.#tracker?.sourcesOf(cell.id) ?? []) {
      const source = this.origins.present(this.#sync.known!.require(id));
      if (source) source.isSuspect = true;
    }
    this.#tracker?.changed();
    this.#onChange();
  }

  /** Tells the status of code cells as of this instant. `steps` are those of the runs under way. */
  statuses(steps: readonly Step[]): (cell: Cell) => CellStatus {
    const pending = new Map<string | undefined, "queued" | "running">();
    for (const { cellId, state } of steps) {
      if (state === "running" || (state === "queued" && !pending.has(cellId))) pending.set(cellId, state);
    }
    const [findings, isAsleep] = [this.findings(), this.#afterlife.sleepingCells()];
    return (cell) => {
      const state = pending.get(cell.id);
      if (state) return { state };
      const { changed, missing, caveat } = findings.get(cell.id) ?? {};
      const staleNames = changed?.length ? changed : undefined;
      const missingNames = missing?.length ? missing : undefined;
      const origin = this.origins.present(cell);
      if (!origin && isAsleep(cell)) return { state: "ran", caveat: { kind: "asleep" } };
      if (!origin) return { ...this.#statusWithoutRun(cell), missingNames };
      const fault = this.#faultOf(cell, origin);
      if (!fault && this.#tracker?.log.awaitsRestoration) return { state: "ran", caveat: { kind: "checking" } };
      if (fault || staleNames || missingNames) {
        return { state: "stale", staleNames, missingNames, caveat: fault && { kind: fault } };
      }
      if (!this.#tracker?.applies) return { state: "ran" };
      const doubt: Caveat | undefined = origin.entry && !origin.entry.trace
        ? { kind: "checking" }
        : caveat ?? origin.entry?.trace?.caveat;
      // A statement that failed counts as reading the name that it was to bind, which would only puzzle.
      const isOwn = doubt?.kind === "may use" && origin.hasFailed &&
        this.#tracker.scanOf(cell.source).binds.has(doubt.name!);
      return { state: doubt ? "ran" : "fresh", caveat: isOwn ? undefined : doubt };
    };
  }

  /** The cells that a stale run may run, from the top down, less those that are queued or running already. */
  async forecast(steps: () => readonly Step[]): Promise<PlannedCell[]> {
    const planned = await this.#tracker?.forecast() ??
      this.runnableCells().map((cell) => this.#describe(cell)).flatMap(({ id, reason }) =>
        reason ? { id, reason } : []
      );
    const waiting = new Set(
      steps().filter(({ state }) => state === "queued" || state === "running").map(({ cellId }) => cellId),
    );
    return planned.filter(({ id }) => !waiting.has(id));
  }

  /** Undefined where nothing is known of what cells read, so that the forecast stands. */
  newStaleRun(): StaleRun | undefined {
    return this.#tracker?.applies ? this.#tracker.newStaleRun() : undefined;
  }

  runnableCells(): Cell[] {
    return this.#sync.known?.cells.filter((cell) => hasCodeToRun(cell, { honourSkipTag: true })) ?? [];
  }

  #describe(cell: Cell): ReviewedCell {
    const { id, rev, source } = cell;
    const { latest, traced } = this.origins.runsOf(id) ?? {};
    const isCurrent = latest?.source === source;
    const trace = isCurrent ? latest.trace : undefined;
    const earlier = !trace && traced?.trace ? { trace: traced.trace, source: traced.source } : undefined;
    const isAwaited = isCurrent && !trace && latest.outcome !== "running";
    return { id, rev, source, trace, earlier, isAwaited, reason: this.#reasonToRun(cell) };
  }

  #reasonToRun(cell: Cell): RunReason | undefined {
    const origin = this.origins.present(cell);
    if (!origin) return this.origins.isEdited(cell) ? "edited" : "not run";
    const { entry } = origin;
    if (entry?.outcome === "running") return undefined;
    const hasFailed = origin.hasFailed ?? hasError(cell.outputs);
    if (hasFailed && !cell.tags.includes("raises-exception")) return "failed";
    return entry?.trace?.caveat?.kind === "joined"
      ? "joined"
      : this.#faultOf(cell, origin) ?? (origin.isSuspect ? "suspect" : undefined);
  }

  #faultOf({ id, outputs }: Cell, { hasHadOutputs, differs }: Origin): "cleared" | "differs" | undefined {
    if (hasHadOutputs && outputs.length === 0 && !this.#saver.collectorFor(id)) return "cleared";
    return differs ? "differs" : undefined;
  }

  #statusWithoutRun(cell: Cell): CellStatus {
    if (this.origins.isEdited(cell)) return { state: "edited since it ran" };
    if (!hasResults(cell)) return { state: "never run" };
    // Only the observer can tell what ran on a kernel before it was joined.
    const isUnknown = this.#kernel
      ? this.#kernel.sharedWith !== undefined && !this.#tracker?.log.knowsEarlierRuns
      : this.#hasUnjoinedKernel;
    return isUnknown ? { state: "ran", caveat: { kind: "unobserved" } } : { state: "not run on this kernel" };
  }

  /** Takes the cells whose sources the kernel has had as having run on it. */
  #adopt(inputs: readonly string[]): LogEntry[] {
    const headOf = (source: string): string =>
      [...source.slice(0, 2 * HEAD_LENGTH)].slice(0, HEAD_LENGTH).join("").trimEnd();
    const heads = new Set(inputs.map(headOf).filter(Boolean));
    if (heads.size === 0) return [];
    return this.runnableCells().filter((cell) => !this.origins.present(cell) && heads.has(headOf(cell.source))).map(
      (cell) => {
        const entry: LogEntry = { source: cell.source, cellId: cell.id, outcome: "ok", shown: "figure" };
        this.origins.begin(cell, entry);
        return entry;
      },
    );
  }

  /** Another program does not say which cell it runs, but the source tells, unless several have it. */
  #cellWith(code: string | undefined): Cell | undefined {
    const matches = this.#sync.known?.cells.filter(({ type, source }) => type === "code" && source === code);
    return matches?.length === 1 ? matches[0] : undefined;
  }
}

function shownBy(outputs: readonly Output[]): Shown {
  const isFigure = (output: Output): boolean =>
    "data" in output && Object.keys(output.data).some((type) => type.startsWith("image/"));
  return outputs.some(isFigure) ? "figure" : outputs.length > 0 ? "text" : "nothing";
}
