import { within } from "../common/delay.ts";
import { Failure } from "../common/failure.ts";
import { maskSecretsNow } from "../common/secrets/mask.ts";
import { Turns } from "../common/turns.ts";
import type { ExecuteReply, Kernel } from "../kernels/kernel.ts";
import { answerIn, kernelLanguage } from "../kernels/probe.ts";
import { noteImported } from "../kernels/python/imported.ts";
import { KernelState } from "./kernel_state.ts";
import type * as Observer from "./observer.ts";
import type { Collected, KeptCheckpoint, Report, Started } from "./report.ts";
import { loadParser, type Scan } from "./scan.ts";
import type { Shown } from "./setting_readers.ts";
import { type Mark, Timeline } from "./timeline.ts";
import type { Trace } from "./trace.ts";

/** One piece of code that the kernel got. */
export interface LogEntry {
  readonly source: string;
  /** Absent for scratch code. */
  readonly cellId?: string;
  outcome: "running" | "ok" | "failed";
  shown: Shown;
  trace?: Trace;
  /** Absent for code that ran before the observer came. */
  readonly mark?: Mark;
}

export interface LogHost {
  /** Where the variables go if the kernel dies. */
  readonly rescueFolder: string;
  scanOf(source: string): Scan;
  /** Hears what had run before the observer came, and gives the entries that stand for it, in their order. */
  earlierRuns(inputs: Started["inputs"]): LogEntry[];
  onChange(): void;
}

/** How long a caller waits for an answer. Another program may keep a shared kernel busy for hours. */
const PATIENCE_MS = { own: 5_000, shared: 700 };
const MAX_FAILURES = 3;
/** After this many runs the checkpoints are listed unasked, so that what is known of the others can go. */
const RUNS_BETWEEN_LISTS = 200;
const SHOWN_CODE = 100;

/** With the parser that its reports need. */
export async function loadObserver(): Promise<typeof Observer> {
  const [observer] = await Promise.all([import("./observer.ts"), loadParser()]);
  return observer;
}

/** The code that one kernel has run, matched with the reports of the observer in it. */
export class KernelLog {
  readonly state = new KernelState();
  status: "starting" | "observing" | "unobserved" | "foreign" = "starting";
  readonly timeline = new Timeline();
  readonly rescueFolder: string;
  keeps: Started["keeps"] = "nothing";
  knowsEarlierRuns = false;
  /** Where the kernel was working when the observer came. */
  folder = "";
  /** Set while the kernel is taking digests, to about how long that lasts. */
  pendingSeconds?: number;
  /** The number of the report on the last values that were put back. */
  lastRestoration = -1;
  /** Those that have no trace yet. */
  readonly awaited = new Set<LogEntry>();
  readonly #kernel: Kernel;
  readonly #host: LogHost;
  readonly #turns = new Turns();
  #observer?: typeof Observer;
  #identity?: string;
  #since = 0;
  /** The number of the last report that is in the state. */
  #lastFollowed = -1;
  #failures = 0;
  #starting?: Promise<void>;
  #isOverdue = false;
  #mayHaveMissedCode = false;

  constructor(kernel: Kernel, host: LogHost) {
    this.#kernel = kernel;
    this.#host = host;
    this.rescueFolder = host.rescueFolder;
    kernel.ended.then(() => this.#failures = Infinity);
  }

  /** Whether the kernel may have something to tell. */
  get isBehind(): boolean {
    return this.awaited.size > 0 || this.pendingSeconds !== undefined || this.#mayHaveMissedCode;
  }

  /** Until that report comes, the state has the values that were replaced. */
  get awaitsRestoration(): boolean {
    return this.status === "observing" && this.#lastFollowed < this.lastRestoration;
  }

  get isBusy(): boolean {
    return this.#isOverdue || this.#kernel.isBusy === true ||
      this.awaited.values().some(({ outcome }) => outcome === "running");
  }

  /** Puts the observer in the kernel, unless it is there or cannot be. */
  start(): Promise<unknown> {
    if (this.status !== "starting") return Promise.resolve();
    this.#starting ??= this.#start().finally(() => this.#starting = undefined);
    return this.#patiently(this.#starting);
  }

  add(source: string, cellId?: string): LogEntry {
    const code = cellId === undefined ? maskSecretsNow(source).slice(0, SHOWN_CODE) : undefined;
    const mark = this.timeline.add(cellId === undefined ? "scratch" : "cell", { cellId, code });
    const entry: LogEntry = { source, cellId, outcome: "running", shown: "figure", mark };
    if (this.status !== "foreign") this.awaited.add(entry);
    return entry;
  }

  /** For the execution that is about to be sent. */
  get userExpressions(): Record<string, string> | undefined {
    if (this.status !== "observing") return undefined;
    const lists = this.#since % RUNS_BETWEEN_LISTS === RUNS_BETWEEN_LISTS - 1 || undefined;
    return { observed: this.#observer!.collectExpression({ since: this.#since, lists }) };
  }

  end(entry: LogEntry, { hasFailed, reply, shown }: { hasFailed: boolean; reply?: ExecuteReply; shown?: Shown }): void {
    entry.shown = shown ?? entry.shown;
    entry.outcome = hasFailed ? "failed" : "ok";
    const answer = answerIn<Collected>(reply, "observed");
    if (answer) this.#take(answer, [entry]);
    else if (this.status === "unobserved") this.#turns.take(() => this.#guess([entry], "unobserved"));
  }

  /** Hears that code may have run which nobody saw. An observer has seen it all the same. */
  noteGap(): void {
    if (this.status === "observing") this.#mayHaveMissedCode = true;
    else this.#turns.take(() => this.#distrustAll());
  }

  /** Resolves once the reports that have come are in the state. */
  absorbed(): Promise<void> {
    return this.#turns.settled();
  }

  /** Asks for what there is to tell, and says whether the kernel answered in time. */
  async ask(question: Omit<Observer.Question, "since"> = {}): Promise<boolean> {
    await this.start();
    if (this.status !== "observing" || this.isBusy || this.#failures >= MAX_FAILURES) return false;
    const ended = [...this.awaited];
    this.#mayHaveMissedCode = false;
    const asking = this.#observer!.collect(this.#kernel, { ...question, since: this.#since }).then((answer) => {
      this.#failures = 0;
      this.#take(answer, ended);
      return true;
    }, (error) => this.#noteFailure(error));
    return await this.#patiently(asking) === true;
  }

  async prepare(preparation: Observer.Preparation): Promise<void> {
    const number = await this.#observer!.prepare(this.#kernel, preparation).catch((error) => this.#noteFailure(error));
    if (typeof number === "number") this.timeline.add("restore", { number });
  }

  /** For a kernel that is being observed, and is free. */
  call<Result>(call: (observer: typeof Observer, kernel: Kernel) => Promise<Result>): Promise<Result> {
    return call(this.#observer!, this.#kernel);
  }

  /** For a kernel that has died before it could report on all the code that had ended. */
  giveUp(): void {
    this.#guess([...this.awaited].filter(({ mark }) => mark?.number !== undefined), "unobserved");
  }

  async #patiently<Result>(work: Promise<Result>): Promise<Result | undefined> {
    if (this.#isOverdue) return undefined;
    const done = await within(PATIENCE_MS[this.#kernel.sharedWith ? "shared" : "own"], work.then((result) => [result]));
    if (done) return done[0];
    this.#isOverdue = true;
    work.finally(() => {
      this.#isOverdue = false;
      this.#host.onChange();
    });
  }

  async #start(): Promise<void> {
    try {
      const observer = await loadObserver();
      const language = await kernelLanguage(this.#kernel);
      if (language !== "python") return void (this.status = "foreign");
      this.#observer = observer;
      const unobserved = [...this.awaited];
      const started = await observer.start(this.#kernel, this.rescueFolder);
      ({ identity: this.#identity, since: this.#since, folder: this.folder, keeps: this.keeps } = started);
      this.state.values.clock = this.#since;
      this.lastRestoration = -1;
      const earlier = this.#host.earlierRuns(started.inputs);
      // The variables that it finds come as a report, and the guesses then say which cells made them.
      if (started.hasVariables) this.#take(await observer.collect(this.#kernel, { since: this.#since, wait: 1 }), []);
      await this.absorbed();
      this.#guess([...earlier, ...unobserved], "joined");
      this.status = "observing";
      this.knowsEarlierRuns = true;
    } catch (error) {
      this.#noteFailure(error);
    } finally {
      this.#host.onChange();
    }
  }

  /** An interrupt, or an editor that is not yet to be asked, is no sign that the kernel cannot be observed. */
  #noteFailure(error: unknown): false {
    const isPassing = error instanceof Failure && this.awaited.size === 0;
    if (!isPassing && (this.status === "starting" || ++this.#failures >= MAX_FAILURES)) {
      this.status = "unobserved";
      this.pendingSeconds = undefined;
      this.#guess([...this.awaited].filter(({ outcome }) => outcome !== "running"), "unobserved");
    }
    return false;
  }

  /** `ended` had all ended before the kernel gave this answer, so any that it has no report of ran unobserved. */
  #take(answer: Collected, ended: readonly LogEntry[]): void {
    const reports = answer.reports.filter(({ number }) => number >= this.#since);
    const isWhole = answer.identity === this.#identity && (reports[0]?.number ?? this.#since) === this.#since;
    this.#since = (reports.at(-1)?.number ?? this.#since - 1) + 1;
    this.pendingSeconds = answer.pendingSeconds;
    if (answer.imported) noteImported(this.#kernel, answer.imported);
    if (answer.identity !== this.#identity) this.status = "starting";
    this.#turns.take(async () => {
      if (!isWhole) this.#distrustAll();
      for (const report of reports) await this.#follow(report);
      for (const [number, head] of answer.heldBack ?? []) this.#entryFor(number, head ?? undefined);
      if (answer.checkpoints) this.#takeCheckpoints(answer.checkpoints);
      const unreported = answer.pendingSeconds === undefined ? ended.filter((entry) => this.awaited.has(entry)) : [];
      this.#guess(unreported, "unobserved");
      // Files that the pending reports are about would be taken for changed by someone else.
      const hasChanged = answer.pendingSeconds === undefined && await this.state.refresh(answer);
      if (hasChanged || reports.length > 0) this.#host.onChange();
    });
  }

  #takeCheckpoints(checkpoints: readonly KeptCheckpoint[]): void {
    this.timeline.take(checkpoints);
    this.state.values.forgetUnless((span) => this.timeline.has(span));
  }

  /** Finds the code that a report is of, and notes its number. */
  #entryFor(number: number, head: string | undefined): LogEntry | undefined {
    if (head === undefined) return undefined;
    const entry = this.awaited.values().find(({ source, mark }) =>
      (mark?.number ?? number) === number && source.startsWith(head)
    );
    if (entry?.mark) entry.mark.number = number;
    return entry;
  }

  async #follow(report: Report): Promise<void> {
    const entry = this.#entryFor(report.number, report.head);
    const trace = await this.state.follow(report, entry && { ...entry, hasFailed: entry.outcome === "failed" });
    this.#lastFollowed = report.number;
    if (!entry) return;
    entry.trace = trace;
    this.awaited.delete(entry);
  }

  #guess(entries: readonly LogEntry[], kind: "joined" | "unobserved"): void {
    for (const entry of entries) {
      entry.trace = this.state.guess(this.#host.scanOf(entry.source), entry.cellId, { kind });
      this.awaited.delete(entry);
    }
    if (entries.length > 0) this.#host.onChange();
  }

  #distrustAll(): void {
    this.state.guess(undefined, undefined, { kind: "unobserved" });
    this.#host.onChange();
  }
}
