import { within } from "../common/delay.ts";
import { asFailure, type Failure } from "../common/failure.ts";
import { maskSecrets } from "../common/secrets/mask.ts";
import { learnKernelSecrets } from "../kernels/environment.ts";
import { executeToOutcome } from "../kernels/execution_outcome.ts";
import type { Kernel, KernelMessage } from "../kernels/kernel.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { displayIdOf, OutputCollector } from "../common/notebook/output_collector.ts";
import { clipWithNote } from "../common/outputs/budget.ts";
import { joinLines } from "../common/outputs/clip.ts";
import { withoutLibraryNoise } from "../common/outputs/library_noise.ts";
import { outputTexts } from "../common/outputs/texts.ts";
import type { Caller } from "../live/caller.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { timedSources } from "./clock.ts";
import { compareOutputs } from "./compare.ts";
import { noiseMask } from "./noise.ts";
import { type CellFinding, countVerdicts, type Finding, type VerifyReport } from "../common/verify_report.ts";

/** The tag by which nbval marks a cell whose output is expected to vary. */
const IGNORE_OUTPUT = "nbval-ignore-output";
const MAX_TRACEBACK_LENGTH = 4_000;

export interface VerificationOptions {
  /** The longest that one cell may run. Default: no limit. */
  readonly cellSeconds?: number;
}

/** One run of a notebook, as it was at one instant, on a kernel of its own. It writes nothing. */
export class Verification {
  state: VerifyReport["state"] = "running";
  /** What it is doing, for a person. */
  progress = "Starting a kernel";
  readonly startedBy: Caller;
  /** Those who have asked for it and have not yet been told how it ended. */
  readonly awaitedBy = new WeakSet<Caller>();
  /** Whether anyone has been told. */
  wasReported = false;
  /** Resolves once its kernel is gone. Never rejects. */
  readonly ended: Promise<void>;
  readonly #notebook: LiveNotebook;
  readonly #snapshot: Notebook;
  readonly #cells: readonly Cell[];
  readonly #timed: ReadonlySet<string>;
  readonly #storedStates = new Map<Cell, CellFinding["storedState"]>();
  readonly #findings = new Map<Cell, Finding>();
  /** Outputs that a later cell may still rewrite, by a display id. */
  readonly #updatable = new Map<Cell, OutputCollector>();
  readonly #stopping = Promise.withResolvers<undefined>();
  readonly #startedAt = performance.now();
  #endedAt?: number;
  #isStopped = false;
  /** A cell has ended the run with `sys.exit(0)`. */
  #hasExited = false;
  #kernelName?: string;
  #failure?: Failure;

  constructor(notebook: LiveNotebook, snapshot: Notebook, client: Caller, options: VerificationOptions = {}) {
    this.#notebook = notebook;
    this.#snapshot = snapshot;
    this.#cells = codeCells(snapshot);
    this.#timed = timedSources(this.#cells.map(({ source }) => source));
    const statusOf = notebook.cellStatuses();
    for (const cell of this.#cells) {
      const state = statusOf(cell)?.state;
      if (state === "stale" || state === "edited since it ran") this.#storedStates.set(cell, state);
    }
    this.startedBy = client;
    this.ended = this.#run(options).catch((error) => void (this.#failure = asFailure(error))).then(() => {
      this.#updatable.clear();
      this.#endedAt = performance.now();
      this.state = this.#isStopped ? "stopped" : "finished";
    });
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    this.#stopping.resolve(undefined);
    return this.ended;
  }

  get isOutdated(): boolean {
    const now = codeCells(this.#notebook.sync.known ?? this.#snapshot);
    const essence = ({ id, source, tags, outputs }: Cell): string => JSON.stringify([id, source, tags, outputs]);
    return now.length !== this.#cells.length ||
      now.some((cell, at) => cell !== this.#cells[at] && essence(cell) !== essence(this.#cells[at]));
  }

  /** The one that is under way on a notebook, or its last. */
  static of({ verification }: LiveNotebook): Verification | undefined {
    return verification instanceof Verification ? verification : undefined;
  }

  report(client: Caller): VerifyReport {
    const cells = this.#cells.map((cell) => ({
      index: this.#snapshot.indexOf(cell.id),
      id: cell.id,
      ...this.#findings.get(cell) ?? { verdict: "not run" as const },
      storedState: this.#findings.get(cell)?.verdict === "differs" ? this.#storedStates.get(cell) : undefined,
    }));
    const counts = countVerdicts(cells);
    return {
      path: client.show(this.#notebook.path),
      state: this.state,
      reproduces: this.state === "finished" && !this.#failure && counts.differs + counts.fails === 0,
      isOutdated: this.isOutdated,
      kernel: this.#kernelName,
      failure: this.#failure?.toString(),
      seconds: Math.round((this.#endedAt ?? performance.now()) - this.#startedAt) / 1000,
      counts,
      cells,
    };
  }

  async #run({ cellSeconds }: VerificationOptions): Promise<void> {
    if (this.#cells.length === 0) return;
    const onProgress = (message: string): void => void (this.progress = message);
    const kernel = await this.#notebook.launchKernel(this.startedBy, { onProgress, isPrivate: true });
    this.#kernelName = kernel.description;
    try {
      for (const [at, cell] of this.#cells.entries()) {
        if (this.#isStopped) break;
        this.progress = `Running ${at + 1} of ${this.#cells.length}`;
        this.#findings.set(cell, { verdict: "running" });
        const finding = await this.#check(kernel, cell, cellSeconds);
        this.#findings.set(cell, finding);
        // The cells below were not written to run after a failure, and might do harm.
        if (finding.verdict === "fails") break;
      }
      for (const [cell, collector] of this.#updatable) this.#findings.set(cell, await this.#compare(cell, collector));
    } finally {
      await kernel.shutdown();
    }
  }

  async #check(kernel: Kernel, cell: Cell, seconds?: number): Promise<Finding> {
    if (cell.tags.includes("skip-execution")) return { verdict: "skipped", detail: "tagged skip-execution" };
    const collector = new OutputCollector();
    if (this.#hasExited && cell.outputs.length === 0) return { verdict: "skipped", detail: "a cell above exits" };
    // Outputs that are stored below an exit are ones that a run does not give.
    if (this.#hasExited || cell.source.trim() === "") return await this.#compare(cell, collector);
    let hasDisplayId = false;
    const onMessage = (message: KernelMessage): void => {
      if (displayIdOf(message.content) !== undefined) {
        hasDisplayId = true;
        for (const earlier of this.#updatable.values()) earlier.updateDisplay(message.content);
      }
      collector.apply(message);
    };
    try {
      const execution = executeToOutcome(kernel, cell.source, { storeHistory: true, allowStdin: false, onMessage });
      const ending = Promise.race([execution, this.#stopping.promise]);
      const outcome = await (seconds === undefined ? ending : within(seconds * 1000, ending));
      if (!outcome && this.#isStopped) return { verdict: "not run", detail: "stopped while it ran" };
      if (!outcome) return { verdict: "fails", detail: `It ran for longer than ${seconds} s.` };
      await learnKernelSecrets(kernel);
      const status = cell.tags.includes("raises-exception") ? "ok" : outcome.status;
      if (status === "failed") return await failed(cell, collector, outcome.error!);
      this.#hasExited = status === "exited";
    } catch (error) {
      if (asFailure(error).code !== "kernel_died") throw error;
      return { verdict: "fails", detail: `The kernel ${(await kernel.ended).reason}.` };
    }
    if (hasDisplayId) this.#updatable.set(cell, collector);
    return await this.#compare(cell, collector);
  }

  async #compare(cell: Cell, collector: OutputCollector): Promise<Finding> {
    if (cell.tags.includes(IGNORE_OUTPUT)) return { verdict: "unchecked", detail: `tagged ${IGNORE_OUTPUT}` };
    const diff = await compareOutputs(cell.outputs, collector.outputs(), noiseMask(this.#timed.has(cell.source)));
    if (diff === undefined) return { verdict: "same" };
    const neverRan = cell.executionCount === null && cell.outputs.length === 0;
    return neverRan ? { verdict: "unchecked", detail: "no output is stored" } : { verdict: "differs", diff };
  }
}

function codeCells({ cells }: Notebook): Cell[] {
  // Shift-Enter leaves an empty cell at the end of most notebooks, and it proves nothing.
  return cells.filter(({ type, source, outputs }) => type === "code" && (source.trim() !== "" || outputs.length > 0));
}

async function failed(cell: Cell, collector: OutputCollector, error: string): Promise<Finding> {
  const errors = collector.outputs().filter((output) => output.output_type === "error");
  const traceback = withoutLibraryNoise(await outputTexts(errors)).trimEnd();
  const wasStored = cell.outputs.some((output) => output.output_type === "error" && output.ename === errors[0]?.ename);
  return {
    verdict: "fails",
    detail: joinLines(await maskSecrets(error), 300) +
      (wasStored ? " (as stored; tag the cell raises-exception if that is meant)" : ""),
    ...traceback && { traceback: clipWithNote(traceback, MAX_TRACEBACK_LENGTH, () => "run the cell to see them") },
  };
}
