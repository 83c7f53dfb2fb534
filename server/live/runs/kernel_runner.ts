import { Failure } from "../../common/failure.ts";
import { executeToOutcome, type ExecutionOutcome } from "../../kernels/execution_outcome.ts";
import type { KernelMessage } from "../../kernels/kernel.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import { displayIdOf } from "../../common/notebook/output_collector.ts";
import { knownSecrets } from "../../common/secrets/known_secrets.ts";
import type { StaleRun } from "../../staleness/stale_run.ts";
import type { Caller } from "../caller.ts";
import type { Hibernation } from "../checkpoints/hibernation.ts";
import type { Rewinder } from "../checkpoints/rewinder.ts";
import type { Freshness } from "../freshness.ts";
import type { KernelSlot } from "./kernel_slot.ts";
import type { OutputSaver } from "./output_saver.ts";
import { rescueOutputs } from "./rescue.ts";
import type { InputPrompt, Run, Step } from "./run.ts";

interface Execution {
  readonly run: Run;
  /** Its collector gets the outputs. */
  readonly step: Step;
  readonly onPrompt: (prompt: InputPrompt) => void;
}

/** Runs cells by sending their code to a kernel and saving what comes back. */
export class KernelRunner {
  readonly #slot: KernelSlot;
  readonly #saver: OutputSaver;
  readonly #freshness: Freshness;
  readonly #hibernation: Hibernation;
  readonly #rewinder: Rewinder;
  #lastCell?: Step;
  #answer?: (text: string) => void;

  constructor(
    slot: KernelSlot,
    saver: OutputSaver,
    freshness: Freshness,
    hibernation: Hibernation,
    rewinder: Rewinder,
  ) {
    this.#hibernation = hibernation;
    this.#rewinder = rewinder;
    this.#slot = slot;
    this.#saver = saver;
    this.#freshness = freshness;
  }

  /** Resolves once there is a kernel. */
  async prepare(client: Caller, onProgress: (message: string) => void): Promise<void> {
    this.#slot.dropIfOutdated();
    await this.#hibernation.wake(client, onProgress);
    await this.#slot.ensure(client, onProgress);
    await this.#freshness.beforeRun();
  }

  /** Hears which run the code from now on belongs to. */
  follow(run: Run | undefined): void {
    const timeline = this.#freshness.tracker?.log.timeline;
    if (timeline) timeline.current = run && { run: run.options.action, discards: run.options.discards };
  }

  /** The function that it gives puts the variables back as they are before this scratch code. */
  protect({ target }: Step): ReturnType<Rewinder["protect"]> {
    return this.#rewinder.protect("code" in target ? target.code : "");
  }

  async runCell(cell: Cell, execution: Execution): Promise<ExecutionOutcome> {
    if (!this.#slot.kernel) throw this.#death();
    execution.step.source = cell.source;
    execution.run.executed.add(cell.id, cell.source);
    this.#saver.begin(execution.step, execution.run);
    if (cell.source.trim() === "") {
      this.#freshness.ran(cell).end({ hasFailed: false });
      return { status: "ok" };
    }
    this.#lastCell = execution.step;
    try {
      return await this.#execute(cell, execution);
    } finally {
      // Another program may have saved over the outputs so far, and no later output may come to bring them back.
      this.#saver.changed(execution.step);
    }
  }

  runCode(code: string, execution: Execution): Promise<ExecutionOutcome> {
    return this.#execute(code, execution);
  }

  newStaleRun(): StaleRun | undefined {
    return this.#freshness.newStaleRun();
  }

  answer(text: string): void {
    this.#answer?.(text);
  }

  interrupt(): void {
    this.#slot.kernel?.interrupt();
  }

  /** Resolves once the outputs of a run that has ended are saved, or saving them has failed. */
  async flush(run: Run): Promise<void> {
    await this.#saver.flush();
    await rescueOutputs(run, this.#saver);
  }

  async #execute(target: Cell | string, { run, step, onPrompt }: Execution): Promise<ExecutionOutcome> {
    const storeHistory = typeof target !== "string";
    const code = storeHistory ? target.source : target;
    const { kernel } = this.#slot;
    if (!kernel) throw this.#death();
    if (this.#slot.isUnused && !storeHistory) this.#lastCell = undefined;
    this.#slot.isUnused = false;

    const onMessage = (message: KernelMessage): void => {
      const { type, content } = message;
      if (type === "input_request") return ask({ prompt: String(content.prompt), password: content.password === true });
      run.options.onMessage?.(message);
      // Scratch code leaves the file alone. What comes after its end is a thread's, and most likely a cell started that.
      const owner = step.cellId === undefined && step.endedAt !== undefined ? this.#lastCell ?? step : step;
      if (owner.cellId !== undefined && displayIdOf(content) !== undefined) this.#saver.updateDisplay(content);
      if (owner.collector.apply(message)) this.#saver.changed(owner);
    };
    const ask = (request: InputPrompt): void => {
      this.#answer = (value) => {
        if (request.password) knownSecrets.add(value, "getpass answer");
        // JupyterLab leaves the question and its answer in the output, and so does this.
        const text = `${request.prompt}${request.password ? "········" : value}\n`;
        onMessage({ type: "stream", content: { name: "stdout", text } });
        kernel.send({ type: "input_reply", content: { value } });
      };
      onPrompt(request);
    };

    const { userExpressions, end } = this.#freshness.ran(target);
    let outcome: ExecutionOutcome | undefined;
    try {
      const { allowStdin } = run.options;
      outcome = await executeToOutcome(kernel, code, { storeHistory, allowStdin, userExpressions, onMessage });
    } catch (error) {
      if (!(error instanceof Failure && error.code === "kernel_died")) throw error;
      const { log } = await kernel.ended;
      throw this.#death(log, await this.#hibernation.hasRescuer);
    } finally {
      end({
        hasFailed: (outcome?.status ?? "failed") === "failed",
        reply: outcome?.reply,
        outputs: step.collector.outputs(),
      });
    }
    // A notebook that is run once from the top has nobody to read these.
    if (outcome.ename && this.#freshness.tracker && !outcome.endsKernel && !run.cancellation.signal.aborted) {
      step.failedFrame = await (await import("../failed_frame.ts")).failedFrame(kernel, outcome.ename);
    }
    return outcome;
  }

  #death(log?: string, hasRescuer?: boolean): Failure {
    const saved = hasRescuer ? "own" : this.#hibernation.offered() ? "earlier" : "none";
    return kernelDeath(this.#slot.lastExit ?? "has ended", log, saved);
  }
}

/** By whose variables are saved. */
const AFTER_DEATH = {
  own: "Its variables are gone, but rewind_kernel brings them back in a new one, as they were before this code.",
  earlier: "Its variables are gone. rewind_kernel can still bring back those of an earlier kernel.",
  none: "Its variables are gone. The next run starts a new kernel; run the cells that you need again.",
};

/** `reason` completes "The kernel ...". */
export function kernelDeath(reason: string, log = "", saved: keyof typeof AFTER_DEATH = "none"): Failure {
  const [advice, canRewind] = [AFTER_DEATH[saved], saved !== "none"];
  const lastWords = log.trim() && `\nIts last words:\n${log.trim().slice(-2_000)}`;
  const cause = reason.includes("SIGKILL") ? ", which usually means that the machine ran out of memory" : "";
  return new Failure("kernel_died", `The kernel ${reason}${cause}. ${advice}${lastWords}`, {
    forPerson: {
      en: `The kernel stopped${cause && ", probably for lack of memory"}. ${
        canRewind ? "Rewind brings the saved variables back." : "The next run starts a new one, without variables."
      }`,
      zh: `内核已退出${cause && "，可能是内存不足"}。${
        canRewind ? "回退可恢复已保存的变量。" : "下次运行将启动新内核，变量已丢失。"
      }`,
      quote: log.trim().slice(-2_000),
    },
  });
}
