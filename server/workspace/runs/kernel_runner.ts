import { Failure } from "../../failure.ts";
import type { ExecuteReply, KernelMessage } from "../../kernels/kernel.ts";
import type { Cell } from "../../notebook/cell.ts";
import { displayIdOf } from "../../notebook/output_collector.ts";
import type { Client } from "../client.ts";
import type { Freshness } from "./freshness.ts";
import type { KernelSlot } from "./kernel_slot.ts";
import type { OutputSaver } from "./output_saver.ts";
import type { Execution, InputPrompt, Runner } from "./runner.ts";

/** Runs cells by sending their code to a kernel and saving what comes back. */
export class KernelRunner implements Runner {
  readonly #slot: KernelSlot;
  readonly #saver: OutputSaver;
  readonly #freshness: Freshness;
  #answer?: (text: string) => void;

  constructor(slot: KernelSlot, saver: OutputSaver, freshness: Freshness) {
    this.#slot = slot;
    this.#saver = saver;
    this.#freshness = freshness;
  }

  async prepare(client: Client, onProgress: (message: string) => void): Promise<void> {
    await this.#slot.ensure(client, onProgress);
  }

  runCell(cell: Cell, execution: Execution): Promise<ExecuteReply> {
    if (!this.#slot.kernel) return Promise.reject(this.#death());
    this.#saver.begin(execution.step, execution.run.options.action);
    this.#freshness.ran(cell, this.#slot.generation);
    if (cell.source.trim() === "") return Promise.resolve({ status: "ok", execution_count: null });
    return this.#execute(cell.source, true, execution);
  }

  runCode(code: string, execution: Execution): Promise<ExecuteReply> {
    return this.#execute(code, false, execution);
  }

  answer(text: string): void {
    this.#answer?.(text);
  }

  interrupt(): void {
    this.#slot.kernel?.interrupt();
  }

  flush(): Promise<void> {
    return this.#saver.flush();
  }

  async #execute(code: string, storeHistory: boolean, { run, step, onPrompt }: Execution): Promise<ExecuteReply> {
    const { kernel } = this.#slot;
    if (!kernel) throw this.#death();
    this.#slot.isUnused = false;

    const onMessage = (message: KernelMessage): void => {
      const { type, content } = message;
      if (type === "input_request") return ask({ prompt: String(content.prompt), password: content.password === true });
      if (displayIdOf(content) !== undefined) this.#saver.updateDisplay(content);
      if (step.collector.apply(message)) this.#saver.changed(step);
    };
    const ask = (request: InputPrompt): void => {
      this.#answer = (value) => {
        // JupyterLab leaves the question and its answer in the output, and so does this.
        const text = `${request.prompt}${request.password ? "········" : value}\n`;
        onMessage({ type: "stream", content: { name: "stdout", text } });
        kernel.send({ type: "input_reply", content: { value } });
      };
      onPrompt(request);
    };

    try {
      return await kernel.execute(code, { storeHistory, allowStdin: run.options.allowStdin, onMessage });
    } catch (error) {
      if (!(error instanceof Failure && error.code === "kernel_died")) throw error;
      throw this.#death((await kernel.ended).log);
    }
  }

  #death(log = ""): Failure {
    const advice = "Its variables are gone. The next run starts a new kernel; run the cells that you need again.";
    const lastWords = log.trim() && `\nIts last words:\n${log.trim().slice(-2_000)}`;
    return new Failure("kernel_died", `The kernel ${this.#slot.lastExit ?? "has ended"}. ${advice}${lastWords}`);
  }
}
