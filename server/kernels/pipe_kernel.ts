import { Failure } from "../common/failure.ts";
import { Listeners } from "../common/listeners.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import type { Frame } from "./frames.ts";
import {
  deathFailure,
  type ExecuteOptions,
  type ExecuteReply,
  isForExecution,
  type Kernel,
  type KernelExit,
  type KernelMessage,
  type PublishedListener,
} from "./kernel.ts";
import { type KernelCommand, KernelProcess } from "./kernel_process.ts";
import { pagedOutputs } from "./pager.ts";
import { residentMemory } from "./process_memory.ts";

type Content = Record<string, unknown>;

interface Execution {
  readonly onMessage: ExecuteOptions["onMessage"];
  begun: boolean;
  /** Set while an interrupt waits for the execution to begin. */
  interruptTimer?: ReturnType<typeof setInterval>;
}

/** What to call a kernel that the command only relays. */
interface Naming {
  readonly program: string;
  readonly title?: string;
}

const START_SECONDS = 120;
/** A kernel that takes longer than this to begin an execution is busy with something else. */
const BEGIN_MS = 500;

/** A kernel in a child process that speaks the protocol of docs/internals/kernels.md. */
export class PipeKernel implements Kernel {
  description = "";
  reportsEnvironment = false;
  canPeek = false;
  keepsProbes = false;
  readonly ended: Promise<KernelExit>;
  readonly #process: KernelProcess;
  readonly #ready = Promise.withResolvers<Content>();
  readonly #waiting = new Map<number, PromiseWithResolvers<Content>>();
  readonly #published = new Listeners<[KernelMessage]>();
  /** The named comm messages that the kernel has yet to finish with. */
  readonly #causes = new Set<string>();
  /** The one that the sidecar is at. It says so once, where the bridge marks each message. */
  #cause?: string;
  #pid = 0;
  #lastId = 0;
  #execution?: Execution;
  /** The listener of the execution that began last. */
  #onMessage?: ExecuteOptions["onMessage"];
  #death?: Failure;
  #isEnding = false;

  /** Resolves once the kernel takes requests. Rejects with a `kernel_unavailable` failure. */
  static async start(command: KernelCommand, naming: Naming = { program: command.executable }): Promise<Kernel> {
    const unavailable = (why: string) =>
      new Failure(
        "kernel_unavailable",
        `Cannot start a kernel with "${naming.program}": ${why}\n` +
          "Mend that or choose another kernel; `notebench doctor` lists them.",
        {
          forPerson: {
            en: `“${naming.program}” did not start. Mend it, or choose another kernel.`,
            zh: `“${naming.program}”未能启动。请修复它，或选择其他内核。`,
            quote: why,
          },
        },
      );
    let kernel: PipeKernel;
    try {
      kernel = new PipeKernel(command);
    } catch (error) {
      throw unavailable((error as Error).message);
    }
    let late = false;
    const deadline = setTimeout(() => {
      late = true;
      kernel.shutdown();
    }, START_SECONDS * 1000);
    const ready = await Promise.race([kernel.#ready.promise, kernel.ended.then(() => undefined)]);
    clearTimeout(deadline);
    if (!ready) {
      const { reason, log } = await kernel.ended;
      throw unavailable(`it ${late ? `was not ready after ${START_SECONDS} s` : reason}.${log && `\n${log}`}`);
    }
    kernel.#pid = ready.pid as number;
    kernel.canPeek = kernel.keepsProbes = ready.sidecar === true;
    kernel.description = `${naming.title ?? ready.description} (${naming.program})`;
    return kernel;
  }

  private constructor(command: KernelCommand) {
    this.#process = new KernelProcess(command, (frame) => this.#receive(frame));
    this.ended = this.#process.ended.then((exit) => {
      this.#death = deathFailure(exit);
      for (const { reject } of this.#waiting.values()) reject(this.#death);
      this.#waiting.clear();
      return exit;
    });
  }

  async execute(code: string, options: ExecuteOptions): Promise<ExecuteReply> {
    const { storeHistory, allowStdin, userExpressions = {}, onMessage } = options;
    if (this.#execution) throw new Error("Cannot execute: the kernel is still running other code");
    const execution: Execution = this.#execution = { onMessage, begun: false };
    try {
      const content = { code, store_history: storeHistory, allow_stdin: allowStdin, user_expressions: userExpressions };
      const reply = await this.request("execute_request", content);
      pagedOutputs(reply).forEach(onMessage);
      return reply as unknown as ExecuteReply;
    } finally {
      clearInterval(execution.interruptTimer);
      this.#execution = undefined;
    }
  }

  request(type: string, content: Content): Promise<Content> {
    if (this.#death) return Promise.reject(this.#death);
    const reply = Promise.withResolvers<Content>();
    this.#process.write({ type, id: ++this.#lastId, content });
    this.#waiting.set(this.#lastId, reply);
    return reply.promise;
  }

  onPublished(listener: PublishedListener): void {
    this.#published.add(listener);
  }

  send(message: KernelMessage): void {
    if (message.cause !== undefined) this.#causes.add(message.cause);
    this.#process.write(message);
  }

  interrupt(): void {
    const execution = this.#execution;
    if (execution && !execution.begun) {
      // A signal now could arrive before the request and be lost. The timer stops whatever keeps the request waiting.
      execution.interruptTimer ??= setInterval(() => this.#process.interrupt(), BEGIN_MS);
    } else if (this.#waiting.size + this.#causes.size > 0) this.#process.interrupt();
  }

  shutdown(): Promise<void> {
    this.#isEnding = true;
    return this.#process.stop();
  }

  memory(): Promise<number | undefined> {
    return this.#death ? Promise.resolve(undefined) : residentMemory(this.#pid);
  }

  #receive(frame: Frame): void {
    if (frame.type === "environment") {
      this.reportsEnvironment = true;
      return knownSecrets.addEnvironment(frame.content);
    }
    if (frame.type === "ready") return this.#ready.resolve(frame.content);
    if (frame.id !== undefined) {
      this.#waiting.get(frame.id)?.resolve(frame.content);
      this.#waiting.delete(frame.id);
      return;
    }
    // What exit handlers show belongs to no cell.
    if (this.#isEnding && this.#waiting.size === 0) return;
    if (frame.type === "execute_input" && this.#execution) this.#begin(this.#execution);
    if (frame.type === "status") {
      this.#cause = frame.content.execution_state === "busy" ? frame.cause : undefined;
      if (this.#cause !== undefined) return;
      this.#causes.delete(frame.cause!);
    }
    const message = this.#cause === undefined ? frame : { ...frame, cause: this.#cause };
    try {
      this.#published.tell(message);
      if (isForExecution(message)) this.#onMessage?.(message);
    } catch (error) {
      // Reading has to go on, or the kernel would block and its reply never come.
      console.error(`Failed to handle a kernel's ${frame.type} message:`, error);
    }
  }

  #begin(execution: Execution): void {
    execution.begun = true;
    this.#onMessage = execution.onMessage;
    if (execution.interruptTimer === undefined) return;
    clearInterval(execution.interruptTimer);
    this.#process.interrupt();
  }
}
