import { dropOldest } from "../common/drop_oldest.ts";
import type { PlannedCell } from "../common/cell_status.ts";
import { delay, within } from "../common/delay.ts";
import type { Kernel } from "../kernels/kernel.ts";
import { type Finding, findingsFor } from "./findings.ts";
import { KernelLog, type LogEntry } from "./kernel_log.ts";
import type { KernelState } from "./kernel_state.ts";
import { INITIAL, type Key, kindOf, labelOf, nameOf } from "./keys.ts";
import type { Preparation, Question } from "./observer.ts";
import type { Span } from "./report.ts";
import { review, type ReviewedCell } from "./review.ts";
import { loadParser, type Scan, scan } from "./scan.ts";
import { forecast, StaleRun, type StaleRunHost } from "./stale_run.ts";

export interface TrackedNotebook {
  /** Its code cells as last seen, less those that a run from the top leaves out. */
  cells(): ReviewedCell[];
  /** The sources that have been replaced since the last call, each with its successor. */
  takeEdits(): (readonly [before: string, after: string])[];
  /** The names whose definitions have been deleted or edited away. */
  readonly dropped: Set<string>;
  earlierRuns(inputs: readonly string[]): LogEntry[];
  readonly rescueFolder: string;
  /** Whether a page shows it. */
  readonly isWatched: boolean;
  onChange(): void;
}

/** The kernel takes no other request while it waits for digests, so it is asked to wait only briefly each time. */
const WAIT_SECONDS = 0.02;
/** A reply to a run waits for digests only if they are about to come. What they show is told with a later one. */
const BRIEF_MS = 60;
const PATIENT_MS = 10_000;
/** How often the kernel is asked unbidden: while reports are due, and for a page to see files change. */
const POLL_MS = { behind: 100, own: 1_000, shared: 5_000 };
/** Looking at the variables keeps the kernel from a drag, so it waits for a pause in that. */
const WIDGET_PAUSE_MS = 150;
/** Beyond one for each cell. Those of sources that have been edited away are seldom wanted again. */
const SPARE_SCANS = 500;
const MAX_DROPPED = 10_000;
const NO_FINDINGS: ReadonlyMap<string, Finding> = new Map();

/** Finds the stale cells of a notebook on one Python kernel. It works only when asked, and remembers the answer. */
export class Tracker implements StaleRunHost {
  readonly log: KernelLog;
  readonly unrestorable = new Set<string>();
  readonly #notebook: TrackedNotebook;
  readonly #isShared: () => boolean;
  readonly #scans = new Map<string, Scan>();
  #cellCount = 0;
  #findings?: ReadonlyMap<string, Finding>;
  #timer?: ReturnType<typeof setTimeout>;
  #widgetTimer?: ReturnType<typeof setTimeout>;
  #hasEnded = false;

  constructor(kernel: Kernel, notebook: TrackedNotebook) {
    this.#notebook = notebook;
    this.#isShared = () => kernel.sharedWith !== undefined;
    this.log = new KernelLog(kernel, {
      rescueFolder: notebook.rescueFolder,
      scanOf: this.scanOf,
      earlierRuns: (inputs) => notebook.earlierRuns(inputs),
      onChange: () => {
        this.changed();
        notebook.onChange();
      },
    });
    kernel.ended.then(() => this.#hasEnded = true);
    this.log.start();
  }

  /** False once the kernel has turned out to speak another language. */
  get applies(): boolean {
    return this.log.status !== "foreign";
  }

  get kernel(): KernelState {
    return this.log.state;
  }

  get canPrepare(): boolean {
    return this.log.status === "observing";
  }

  get dropped(): ReadonlySet<string> {
    const { dropped } = this.#notebook;
    for (const [before, after] of this.#notebook.takeEdits()) {
      const { binds } = this.scanOf(after);
      for (const name of this.scanOf(before).binds) if (!binds.has(name)) dropped.add(name);
    }
    dropOldest(dropped, MAX_DROPPED);
    return dropped;
  }

  readonly scanOf = (source: string): Scan => {
    let found = this.#scans.get(source);
    if (!found) this.#scans.set(source, found = scan(source));
    dropOldest(this.#scans, this.#cellCount + SPARE_SCANS);
    return found;
  };

  readonly label = (key: Key): string => labelOf(key, this.log.folder);

  cells(): ReviewedCell[] {
    const cells = this.#notebook.cells();
    this.#cellCount = cells.length;
    return cells;
  }

  /** Hears that the notebook has changed in more than its outputs, or that code has begun or ended. */
  changed(): void {
    this.#findings = undefined;
    this.#poll();
  }

  noteWidgetUse(): void {
    if (this.log.status !== "observing") return;
    this.log.noteGap();
    clearTimeout(this.#widgetTimer);
    Deno.unrefTimer(this.#widgetTimer = setTimeout(() => this.#poll(), WIDGET_PAUSE_MS));
  }

  /** By cell id. */
  findings(): ReadonlyMap<string, Finding> {
    if (this.log.status === "starting" || !this.applies) return NO_FINDINGS;
    return this.#findings ??= findingsFor(this.#cellsWorthAReview(), this.#context, this.#suspects());
  }

  /** Brings the findings up to date, if the kernel is free. Unless it `isBrief`, it waits for large values too. */
  async settle({ isBrief = false } = {}): Promise<void> {
    const { log } = this;
    const deadline = performance.now() + (isBrief ? BRIEF_MS : PATIENT_MS);
    const absorbed = (): Promise<unknown> => within(Math.max(0, deadline - performance.now()), log.absorbed());
    await log.start();
    await absorbed();
    const isWorthAWait = (): boolean => performance.now() + (log.pendingSeconds ?? 0) * 1000 < deadline;
    const outside = this.#outsideInputs();
    for (let isFirst = true; (log.isBehind && isWorthAWait()) || (isFirst && outside); isFirst = false) {
      if (!await log.ask({ ...outside, wait: isWorthAWait() ? WAIT_SECONDS : 0 })) break;
      await absorbed();
    }
    this.#poll();
  }

  async catchUp(signal: AbortSignal, { sweeps }: { sweeps: boolean }): Promise<void> {
    const { log } = this;
    await Promise.all([log.start(), loadParser()]);
    await log.absorbed();
    for (let isFirst = true; !signal.aborted && !this.#hasEnded && log.status === "observing"; isFirst = false) {
      const outside = this.#outsideInputs();
      if (!log.isBehind && !(isFirst && (sweeps || outside))) return;
      // Another program's code may be keeping the kernel.
      if (!await log.ask({ ...outside, wait: WAIT_SECONDS, sweeps: sweeps && isFirst, lists: sweeps && isFirst })) {
        await delay(POLL_MS.behind);
      }
      await log.absorbed();
    }
  }

  async prepare(preparation: Preparation, signal: AbortSignal): Promise<void> {
    await this.log.prepare(preparation);
    await this.noteRestoration();
    await this.catchUp(signal, { sweeps: false });
  }

  /** Asks for the report on values that have been brought back. That of large ones follows by itself. */
  async noteRestoration(): Promise<void> {
    await this.log.ask({ lists: true });
    await this.log.absorbed();
    this.changed();
  }

  /** The runs whose checkpoints should have this version. A value that cannot be seen through is made again. */
  spansWith(key: Key, version: string): Span[] {
    const { state: { values }, timeline, keeps } = this.log;
    if (keeps === "nothing" || kindOf(key) === "setting" || version === INITIAL) return [];
    return values.spansOf(key, version).filter((span) => {
      const { isPartial, digest } = values.before(span[0], key)!;
      return (!isPartial || digest === null) && timeline.has(span, key);
    });
  }

  /** The cells that a stale run may run, from the top down. Undefined if it cannot tell. */
  async forecast(): Promise<PlannedCell[] | undefined> {
    await this.log.ask({ sweeps: true, lists: true });
    await this.settle();
    if (!this.applies || this.log.status === "starting") return undefined;
    return forecast(this.cells(), this)
      .map((cell) => ({ ...cell, names: cell.names && [...new Set(cell.names.map(this.label))] }));
  }

  /** The ids of the cells that make what this one reads, and so on upwards. */
  sourcesOf(cellId: string): string[] {
    if (!this.applies || this.log.status === "starting") return [];
    const cells = this.cells();
    const { verdicts } = review(cells, this);
    const reached = new Set([cells.findIndex(({ id }) => id === cellId)]);
    for (const position of reached) for (const { at } of verdicts[position]?.needs.values() ?? []) reached.add(at);
    return [...reached].slice(1).map((at) => cells[at].id);
  }

  newStaleRun(): StaleRun {
    return new StaleRun(this);
  }

  get #context(): Pick<Tracker, "kernel" | "scanOf" | "dropped" | "label"> {
    return { kernel: this.kernel, scanOf: this.scanOf, dropped: this.dropped, label: this.label };
  }

  /** A cell below all that have run can only miss a name, and is not parsed unless it has such a word. */
  #cellsWorthAReview(): ReviewedCell[] {
    const cells = this.cells();
    const hasRun = ({ trace, earlier }: ReviewedCell): boolean => (trace ?? earlier) !== undefined;
    const last = cells.findLastIndex(hasRun);
    if (last === cells.length - 1) return cells;
    const fromScratch = this.kernel.values.keys().filter((key) => this.kernel.isFromScratch(key));
    const strays = [...this.dropped, ...fromScratch].filter((key) => kindOf(key) === "variable").slice(-100);
    const stray = new RegExp(`(?<![.\\w])(?:${strays.map(RegExp.escape).join("|")})\\b`);
    const lastReader = strays.length > 0
      ? cells.findLastIndex(({ source }, at) => at > last && stray.test(source))
      : -1;
    return cells.slice(0, Math.max(last, lastReader) + 1);
  }

  #suspects(): Set<Key> {
    const scratch = [...this.log.awaited].filter(({ cellId, outcome }) =>
      cellId === undefined && outcome !== "running"
    );
    return new Set(
      scratch.flatMap(({ source }) => {
        const { binds, changes, mayChange } = this.scanOf(source);
        return [...binds, ...changes, ...mayChange];
      }).filter((name) => !this.kernel.values.get(name)?.isConstant),
    );
  }

  /** The files and listings that cells have read. Undefined if there are none. */
  #outsideInputs(): Pick<Question, "files" | "listings"> | undefined {
    if (!this.kernel.hasFiles) return undefined;
    const keys = new Set(
      this.cells().flatMap(({ trace, earlier }) => [...(trace ?? earlier?.trace)?.reads.keys() ?? []]),
    );
    const [files, listings] = (["file", "listing"] as const).map((kind) =>
      [...keys].filter((key) => kindOf(key) === kind).map(nameOf)
    );
    return files.length + listings.length > 0 ? { files, listings } : undefined;
  }

  #poll(): void {
    const isBehind = this.log.isBehind && this.log.status === "observing";
    if (this.#hasEnded || !(isBehind || (this.#notebook.isWatched && this.kernel.hasFiles))) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      return;
    }
    if (this.#timer !== undefined && !isBehind) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      if (await this.log.ask(this.#outsideInputs())) await this.log.absorbed();
      this.#timer = undefined;
      this.#poll();
    }, POLL_MS[isBehind ? "behind" : this.#isShared() ? "shared" : "own"]);
    Deno.unrefTimer(this.#timer);
  }
}
