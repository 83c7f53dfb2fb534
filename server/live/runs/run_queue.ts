import { asFailure, Failure } from "../../common/failure.ts";
import type { ExecutionOutcome } from "../../kernels/execution_outcome.ts";
import { Listeners } from "../../common/listeners.ts";
import { hasCodeToRun } from "../../common/notebook/cell.ts";
import { nameOf } from "../../staleness/keys.ts";
import type { RunHooks } from "../backend.ts";
import type { NotebookSync } from "../notebook_sync.ts";
import type { InputPrompt, Run, Step } from "./run.ts";
import type { KernelRunner } from "./kernel_runner.ts";
import type { Preloader } from "./preloader.ts";

export interface WaitOptions {
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/** Runs what clients ask for on one notebook, first come, first served. */
export class RunQueue {
  /** The run under way, then those that wait. */
  readonly active: Run[] = [];
  latest?: Run;
  /** Set while the kernel waits for an answer to `input()`. */
  prompt?: InputPrompt;
  readonly #sync: NotebookSync;
  readonly #runner: KernelRunner;
  readonly #preloader: Preloader;
  readonly #hooks: () => RunHooks | undefined;
  readonly #listeners = new Listeners();
  #lastStep?: Step;

  constructor(sync: NotebookSync, runner: KernelRunner, preloader: Preloader, hooks: () => RunHooks | undefined) {
    this.#sync = sync;
    this.#runner = runner;
    this.#preloader = preloader;
    this.#hooks = hooks;
    sync.listen(({ successors }) => {
      if (!successors?.size) return;
      for (const step of this.active.flatMap((run) => run.steps)) step.follow(successors);
    });
  }

  get runningStep(): Step | undefined {
    return this.#lastStep?.state === "running" ? this.#lastStep : undefined;
  }

  add(run: Run): void {
    this.latest = run;
    if (this.active.push(run) === 1) this.#drain();
    this.#listeners.tell();
  }

  /** Hears whenever a run or step changes state, until the returned function is called. */
  listen(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Resolves when the condition holds, the time is up or the signal fires, and says whether it holds. */
  until(condition: () => boolean, { timeoutMs, signal }: WaitOptions = {}): Promise<boolean> {
    if (condition() || signal?.aborted) return Promise.resolve(condition());
    return new Promise((resolve) => {
      const finish = (): void => {
        stopListening();
        clearTimeout(timer);
        signal?.removeEventListener("abort", finish);
        resolve(condition());
      };
      const stopListening = this.listen(() => condition() && finish());
      const timer = timeoutMs === undefined ? undefined : setTimeout(finish, timeoutMs);
      signal?.addEventListener("abort", finish);
    });
  }

  requirePrompt(): InputPrompt {
    if (this.prompt) return this.prompt;
    throw new Failure("invalid_arguments", "Nothing is waiting for input. Call wait_for_run without `input`.", {
      forPerson: {
        en: "The code is no longer waiting for input.",
        zh: "代码已不再等待输入。",
      },
    });
  }

  answer(text: string): void {
    this.requirePrompt();
    this.prompt = undefined;
    this.#runner.answer(text);
    this.#listeners.tell();
  }

  /** Keeps every run so far from going on to its next step, and gives them. They end in `failure`, if it is given. */
  cancel(failure?: Failure): Run[] {
    for (const run of this.active) {
      run.failure ??= failure;
      run.cancellation.abort();
    }
    return [...this.active];
  }

  /** Stops the runs that pass a test, by default all, and gives them. */
  interrupt(applies: (run: Run) => boolean = () => true): Run[] {
    const runs = this.active.filter(applies);
    const isAtWork = this.runningStep ?? (this.active[0]?.options.task && this.active[0].state === "running");
    if (isAtWork && runs[0] === this.active[0]) this.#runner.interrupt();
    for (const run of runs) {
      run.cancellation.abort();
      // One that only waits must not go on waiting for a run that was spared.
      if (run !== this.active[0]) this.#finish(run);
    }
    return runs;
  }

  #finish(run: Run): void {
    for (const step of run.steps) if (step.state === "queued") step.state = "not run";
    run.state = "finished";
    this.active.splice(this.active.indexOf(run), 1);
    this.#listeners.tell();
  }

  async #drain(): Promise<void> {
    for (let run; (run = this.active[0]);) {
      try {
        await this.#perform(run);
      } catch (error) {
        run.failure = asFailure(error);
        // What waits behind it counted on variables that are now gone.
        if (run.failure.code === "kernel_died") this.cancel(run.failure);
      }
      this.#runner.follow(undefined);
      this.#lastStep = undefined;
      this.#listeners.tell();
      await this.#runner.flush(run);
      await this.#hooks()?.after(run);
      this.#finish(run);
    }
  }

  async #prepare(run: Run): Promise<void> {
    const onProgress = (message: string): void => {
      run.progress = message;
      this.#listeners.tell();
    };
    await this.#preloader.offer(() => this.#firstCodeOf(run), { onProgress, signal: run.cancellation.signal });
    if (!run.cancellation.signal.aborted) await this.#runner.prepare(run.options.client, onProgress);
  }

  /** What it would send to the kernel next, as the notebook now stands. */
  #firstCodeOf({ steps, options }: Run): string | undefined {
    return steps.values().filter(({ state }) => state === "queued").map(({ target }) => {
      if ("code" in target) return target.code;
      const cell = this.#sync.known?.cell(target.cellId);
      return cell && hasCodeToRun(cell, options) ? cell.source : "";
    }).find((code) => code.trim() !== "");
  }

  async #perform(run: Run): Promise<void> {
    const { signal } = run.cancellation;
    if (signal.aborted || (run.steps.length === 0 && !run.options.needsKernel)) return;
    run.state = "starting";
    const hooks = this.#hooks();
    if (hooks) await hooks.before(run);
    if (signal.aborted) return;
    await Promise.race([this.#prepare(run), new Promise((resolve) => signal.addEventListener("abort", resolve))]);
    run.state = "running";
    const isOver = (): boolean => signal.aborted || run.stoppedAt !== undefined || run.executed.replacedIds.size > 0;
    const { task, discards } = run.options;
    this.#runner.follow(run);
    if (signal.aborted) return;
    if (task) return void (run.rewound = await task());
    if (discards) {
      const putBack = await this.#runner.protect(run.steps[0]);
      if (!signal.aborted) await this.#step(run, run.steps[0]);
      return void (run.rewound = await putBack());
    }
    const chooser = run.options.isStale ? this.#runner.newStaleRun() : undefined;
    if (!chooser) {
      for (const step of run.steps) {
        if (step.cellId !== undefined) await this.#sync.glance();
        if (isOver()) return;
        await this.#step(run, step);
      }
      return;
    }
    try {
      while (!isOver()) {
        await this.#sync.glance();
        const cellId = await chooser.next(signal);
        const step = isOver() ? undefined : run.advanceTo(cellId);
        if (!step) return;
        await this.#step(run, step);
      }
    } finally {
      await chooser.end();
      run.restored = [...chooser.recalled].map(nameOf);
    }
  }

  async #step(run: Run, step: Step): Promise<void> {
    // The cell may have been edited since a kernel was chosen for it.
    if (this.#preloader.dropUnlessFor(() => this.#firstCodeOf(run))) await this.#prepare(run);
    if (run.cancellation.signal.aborted) return;
    const { target } = step;
    const cell = "cellId" in target ? this.#sync.known?.cell(target.cellId) : undefined;
    if ("cellId" in target) {
      if (cell?.type !== "code") step.detail = cell ? `a ${cell.type} cell` : "deleted";
      else if (run.options.honourSkipTag && cell.tags.includes("skip-execution")) step.detail = "tagged skip-execution";
      if (step.detail) return void (step.state = "skipped");
    }
    if (run.options.approval?.take("code" in target ? target.code : cell!.source) === false) {
      run.refusedAt = step;
      throw new Failure(
        "plan_changed",
        `The notebook was changed after this run was approved, so it ended before cell id=${step.cellId}. ` +
          "Call execute_cells for the cells that were not run.",
      );
    }
    const onPrompt = (prompt: InputPrompt): void => {
      this.prompt = prompt;
      this.#listeners.tell();
    };
    this.#lastStep = step;
    step.state = "running";
    step.startedAt = performance.now();
    this.#listeners.tell();
    let outcome: ExecutionOutcome;
    try {
      const execution = { run, step, onPrompt };
      outcome = await ("code" in target
        ? this.#runner.runCode(target.code, execution)
        : this.#runner.runCell(cell!, execution));
    } catch (error) {
      step.state = "died";
      throw error;
    } finally {
      step.endedAt = performance.now();
      this.prompt = undefined;
    }
    step.state = outcome.status !== "failed" ? "ok" : run.cancellation.signal.aborted ? "interrupted" : "error";
    step.detail = outcome.error ?? (outcome.endsKernel ? "ended the kernel" : undefined);
    const isExpected = step.state !== "interrupted" && cell?.tags.includes("raises-exception");
    const stops = outcome.status !== "ok" && run.options.stopOnError && !isExpected;
    if (stops || outcome.endsKernel) run.stoppedAt = step;
  }
}
