import { within } from "../common/delay.ts";
import { asFailure, type Failure } from "../common/failure.ts";
import { maskSecrets } from "../common/secrets/mask.ts";
import { recallSecrets } from "../history/secret_positions.ts";
import { learnKernelSecrets } from "../kernels/environment.ts";
import { executeToOutcome } from "../kernels/execution_outcome.ts";
import type { Kernel, KernelMessage } from "../kernels/kernel.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { displayIdOf } from "../common/notebook/output_collector.ts";
import { clipWithNote } from "../common/outputs/budget.ts";
import { joinLines } from "../common/outputs/clip.ts";
import { withoutLibraryNoise } from "../common/outputs/library_noise.ts";
import { installHint } from "../common/outputs/missing_module.ts";
import { outputTexts } from "../common/outputs/texts.ts";
import type { Caller } from "../live/caller.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { watchWrites } from "../staleness/observer.ts";
import { Aftermath } from "./aftermath.ts";
import { timedSources } from "./clock.ts";
import { compareOutputs } from "./compare.ts";
import { FreshOutputs } from "./fresh_outputs.ts";
import { marksOf } from "./marks.ts";
import { noiseMask } from "./noise.ts";
import { WidgetOutputs } from "./widget_outputs.ts";
import {
  type CellFinding,
  countVerdicts,
  type Finding,
  NO_STORED_OUTPUT,
  type VerifyReport,
} from "../common/verify_report.ts";

const MAX_TRACEBACK_LENGTH = 4_000;

export interface VerificationOptions {
  /** The longest that one cell may run. Default: no limit. */
  readonly cellSeconds?: number;
  /** Compares only the cells that are marked for it, as nbval's `--nbval-lax` does. */
  readonly isLax?: boolean;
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
  readonly #updatable = new Map<Cell, FreshOutputs>();
  readonly #widgets: WidgetOutputs;
  readonly #options: VerificationOptions;
  /** There once a cell has failed and the run goes on. */
  #aftermath?: Aftermath;
  readonly #stopping = Promise.withResolvers<undefined>();
  readonly #startedAt = performance.now();
  #endedAt?: number;
  #isStopped = false;
  /** A cell has ended the kernel or still runs on it, or has failed in a language whose cells cannot be read. */
  #cannotGoOn = false;
  /** A cell has ended the run with `sys.exit(0)`. */
  #hasExited = false;
  #kernelName?: string;
  #wrote?: string[];
  #failure?: Failure;

  constructor(notebook: LiveNotebook, snapshot: Notebook, client: Caller, options: VerificationOptions = {}) {
    this.#notebook = notebook;
    this.#snapshot = snapshot;
    this.#options = options;
    recallSecrets(snapshot);
    this.#widgets = new WidgetOutputs(snapshot.metadata);
    this.#cells = codeCells(snapshot);
    this.#timed = timedSources(this.#cells.map(({ source }) => source));
    const statusOf = notebook.cellStatuses();
    for (const cell of this.#cells) {
      const state = statusOf(cell)?.state;
      if (state === "stale" || state === "edited since it ran") this.#storedStates.set(cell, state);
    }
    this.startedBy = client;
    this.ended = this.#run().catch((error) => void (this.#failure = asFailure(error))).then(() => {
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
    const passes = this.state === "finished" && !this.#failure && counts.differs + counts.fails === 0;
    return {
      path: client.show(this.#notebook.path),
      state: this.state,
      passes,
      reproduces: passes && (counts.same > 0 || cells.length === 0),
      isOutdated: this.isOutdated,
      kernel: this.#kernelName,
      wrote: this.#wrote,
      failure: this.#failure?.toString(),
      failureForPerson: this.#failure?.forPerson,
      seconds: Math.round((this.#endedAt ?? performance.now()) - this.#startedAt) / 1000,
      counts,
      cells,
    };
  }

  async #run(): Promise<void> {
    if (this.#cells.length === 0) return;
    const onProgress = (message: string): void => void (this.progress = message);
    const kernel = await this.#notebook.launchKernel(this.startedBy, { onProgress, isPrivate: true });
    this.#kernelName = kernel.description;
    try {
      // Only a Python kernel can be watched.
      const writtenFiles = await watchWrites(kernel).catch(() => undefined);
      for (const [at, cell] of this.#cells.entries()) {
        if (this.#isStopped || this.#cannotGoOn) break;
        this.progress = `Running ${at + 1} of ${this.#cells.length}`;
        this.#findings.set(cell, { verdict: "running" });
        this.#findings.set(cell, await this.#check(kernel, cell));
      }
      for (const [cell, fresh] of this.#updatable) this.#findings.set(cell, await this.#compare(cell, fresh, true));
      if (writtenFiles && !this.#isStopped && !this.#cannotGoOn) {
        this.#wrote = await writtenFiles().catch(() => undefined);
      }
      for (const [cell, { verdict }] of this.#findings) {
        if (verdict === "differs" && !this.#storedStates.has(cell)) this.#notebook.freshness.distrust(cell);
      }
    } finally {
      await kernel.shutdown();
    }
  }

  async #check(kernel: Kernel, cell: Cell): Promise<Finding> {
    const { skip, mayRaise } = marksOf(cell);
    if (skip) return { verdict: "skipped", detail: skip };
    const fresh = new FreshOutputs();
    if (this.#hasExited && cell.outputs.length === 0) return { verdict: "skipped", detail: "a cell above exits" };
    // Outputs that are stored below an exit are ones that a run does not give.
    if (this.#hasExited || cell.source.trim() === "") return await this.#compare(cell, fresh);
    const obstacle = this.#aftermath?.holdBack(cell.source);
    if (obstacle) return { verdict: "not run", detail: obstacle };
    const seconds = this.#options.cellSeconds;
    const onMessage = (message: KernelMessage): void => {
      if (displayIdOf(message.content) !== undefined) {
        for (const earlier of this.#updatable.values()) earlier.updateDisplay(message.content);
      }
      this.#widgets.follow(message, fresh.apply(message));
    };
    try {
      const execution = executeToOutcome(kernel, cell.source, { storeHistory: true, allowStdin: false, onMessage });
      const ending = Promise.race([execution, this.#stopping.promise]);
      const outcome = await (seconds === undefined ? ending : within(seconds * 1000, ending));
      if (!outcome && this.#isStopped) return { verdict: "not run", detail: "stopped while it ran" };
      if (!outcome) return this.#endWith(`It ran for longer than ${seconds} s.`);
      await learnKernelSecrets(kernel);
      const status = mayRaise ? "ok" : outcome.status;
      if (status === "failed") {
        await this.#noteFailure(cell, fresh.failedLine);
        return await failed(cell, fresh, outcome.error!);
      }
      this.#hasExited = status === "exited";
    } catch (error) {
      if (asFailure(error).code !== "kernel_died") throw error;
      return this.#endWith(`The kernel ${(await kernel.ended).reason}.`);
    }
    this.#aftermath?.ran(cell.source);
    if (fresh.isUpdatable) this.#updatable.set(cell, fresh);
    return await this.#compare(cell, fresh);
  }

  #endWith(detail: string): Finding {
    this.#cannotGoOn = true;
    return { verdict: "fails", detail };
  }

  async #noteFailure(cell: Cell, line?: number): Promise<void> {
    this.#cannotGoOn = this.#snapshot.language.toLowerCase() !== "python";
    if (this.#cannotGoOn) return;
    if (!this.#aftermath) {
      this.#aftermath = await Aftermath.load();
      const above = this.#cells.slice(0, this.#cells.indexOf(cell));
      for (const one of above) if (!marksOf(one).skip) this.#aftermath.ran(one.source);
    }
    this.#aftermath.failed(cell.source, line);
  }

  async #compare(cell: Cell, fresh: FreshOutputs, hasRunEnded = false): Promise<Finding> {
    const { ignoreOutput, checkOutput } = marksOf(cell);
    if (ignoreOutput) return { verdict: "unchecked", detail: ignoreOutput };
    if (this.#options.isLax && !checkOutput) return { verdict: "unchecked", detail: "not marked nbval-check-output" };
    // Colab and Databricks give the count 0 to a cell that has not run.
    if (!cell.executionCount && cell.outputs.length === 0) return { verdict: "unchecked", detail: NO_STORED_OUTPUT };
    const mask = noiseMask(this.#timed.has(cell.source));
    let diff: string | undefined;
    for (const form of fresh.forms(cell.outputs)) {
      const other = await compareOutputs(cell.outputs, form, mask);
      diff = other && (diff ?? other);
      if (diff === undefined) break;
    }
    for (const [saved, sent] of hasRunEnded ? this.#widgets.pairs(cell.outputs, fresh.outputs()) : []) {
      diff ??= await compareOutputs(saved, sent, mask);
    }
    return diff === undefined ? { verdict: "same" } : { verdict: "differs", diff };
  }
}

function codeCells({ cells }: Notebook): Cell[] {
  // Shift-Enter leaves an empty cell at the end of most notebooks, and it proves nothing.
  return cells.filter(({ type, source, outputs }) => type === "code" && (source.trim() !== "" || outputs.length > 0));
}

async function failed(cell: Cell, fresh: FreshOutputs, error: string): Promise<Finding> {
  const errors = fresh.outputs().filter((output) => output.output_type === "error");
  const traceback = `${withoutLibraryNoise(await outputTexts(errors)).join("")}${installHint(errors) ?? ""}`.trimEnd();
  const wasStored = cell.outputs.some((output) => output.output_type === "error" && output.ename === errors[0]?.ename);
  return {
    verdict: "fails",
    detail: joinLines(await maskSecrets(error), 300) +
      (wasStored ? " (as stored; tag the cell raises-exception if that is meant)" : ""),
    ...traceback && { traceback: clipWithNote(traceback, MAX_TRACEBACK_LENGTH, () => "run the cell to see them") },
  };
}
