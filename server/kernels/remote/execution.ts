/** One piece of code on a kernel that others may be using too, and whose socket may drop. */
import { within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import type { ExecuteOptions, ExecuteReply, Kernel } from "../kernel.ts";
import type { Conversation } from "./conversation.ts";
import type { Exchange } from "./exchange.ts";
import { askOutcome } from "./outcome.ts";
import { Transcript } from "./transcript.ts";

export interface ExecutionSetting {
  readonly kernel: Kernel;
  readonly conversation: Conversation;
  /** The execution count after the last code that we ran. */
  readonly lastCount: number;
  /** The execution before this one, if that was scratch code. */
  readonly scratch?: Execution;
  /** Interrupts whatever the kernel is running. */
  signal(): void;
}

/** Code is sent again only where it is known not to have run. */
const ATTEMPTS = 3;
/** How long to wait for the kernel's account of a cell, since the question may be queued behind someone's code. */
const ACCOUNT_MS = 15_000;
const INTERRUPTED = { status: "error", ename: "KeyboardInterrupt", evalue: "" };

function lost(evalue: string): Record<string, unknown> {
  return { status: "error", ename: "ConnectionLost", evalue, traceback: [`ConnectionLost: ${evalue}`] };
}

export class Execution {
  readonly #setting: ExecutionSetting;
  readonly #code: string;
  readonly #options: ExecuteOptions;
  readonly #transcript: Transcript;
  readonly #withdrawal = Promise.withResolvers<void>();
  readonly #abandonment = Promise.withResolvers<never>();
  /** Resolves when nothing more is to come of it, which for one that was abandoned is after `run` has failed. */
  over?: Promise<unknown>;
  #exchange?: Exchange;
  #isInterrupted = false;
  #owesSignal = false;

  constructor({ scratch, ...setting }: ExecutionSetting, code: string, options: ExecuteOptions) {
    this.#setting = setting;
    this.#code = code;
    this.#options = options;
    this.#transcript = new Transcript(options.onMessage, scratch && scratch.#transcript);
  }

  /** `turn` resolves once no other client's code is known to be ahead. */
  run(turn: () => Promise<void>): Promise<ExecuteReply> {
    const reply = this.#attempts(turn);
    this.over = reply.catch(() => {});
    return Promise.race([reply, this.#abandonment.promise]);
  }

  /** Whether the kernel has this code, and has not been heard to finish it. */
  get isOnKernel(): boolean {
    return this.#exchange !== undefined;
  }

  /** Ends the wait for a kernel that is out of reach. Code that it has goes on, and its output is still taken in. */
  abandon({ code, message }: Failure): void {
    const fate = this.#withdraw() ? "this code was not sent" : "this code may still be running";
    const outlook = "If the kernel has survived, notebench rejoins it with its variables.";
    this.#abandonment.reject(
      new Failure(code, `Contact with the kernel is lost, and ${fate}. ${message} ${outlook}`, {
        forPerson: {
          en: "Contact with the kernel is lost. If it has survived, it is joined again with its variables.",
          zh: "与内核的连接已中断。若内核仍在运行，将重新连接并保留变量。",
        },
      }),
    );
  }

  /** Never signals the kernel while it runs someone else's code. */
  interrupt(): void {
    const { conversation, kernel, signal } = this.#setting;
    if (this.#withdraw()) return;
    const isOurTurn = conversation.isBusyForUs && !conversation.isBusyForOthers &&
      (conversation.isConnected || !kernel.sharedWith);
    if (isOurTurn) signal();
    // Before its announcement, a kernel may not be listening for the signal yet.
    this.#owesSignal = !isOurTurn || !this.#transcript.isAnnounced;
  }

  /** Sends an interrupt that could not be sent when it was asked for. */
  repeatInterrupt(): void {
    if (this.#owesSignal) this.interrupt();
  }

  /** Keeps the code from being sent from now on, and says whether the kernel is without it. */
  #withdraw(): boolean {
    this.#isInterrupted = true;
    if (this.#exchange && !this.#setting.conversation.withdraw(this.#exchange)) return false;
    this.#exchange = undefined;
    this.#withdrawal.resolve();
    return true;
  }

  async #attempts(turn: () => Promise<void>): Promise<ExecuteReply> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      // A request cannot be taken back, so it is kept here for as long as it would only wait.
      await Promise.race([turn(), this.#withdrawal.promise]);
      if (this.#isInterrupted) break;
      const reply = await this.#attempt();
      if (reply) return reply;
    }
    const evalue = this.#isInterrupted ? "It was stopped before it began" : "The kernel did not take it";
    return { status: "aborted", execution_count: null, ename: "NotRun", evalue };
  }

  /** Undefined if the code has not run. */
  async #attempt(): Promise<ExecuteReply | undefined> {
    const exchange = this.#exchange = this.#setting.conversation.ask("execute_request", {
      code: this.#code,
      silent: false,
      store_history: this.#options.storeHistory,
      allow_stdin: this.#options.allowStdin,
      user_expressions: this.#options.userExpressions ?? {},
      // Or a failure of ours would cancel the cells that the person has queued.
      stop_on_error: false,
    }, (message) => {
      this.#transcript.pass(message);
      if (message.type === "execute_input") queueMicrotask(() => this.repeatInterrupt());
    });
    const reply = await exchange.done;
    const wasWithdrawn = this.#exchange !== exchange;
    this.#exchange = undefined;
    this.#owesSignal = false;
    if (reply) await this.#setting.conversation.awaitLateOutput();
    // When someone else's cell fails, the kernel refuses all that is queued.
    if (wasWithdrawn || (reply?.status === "aborted" && !this.#transcript.isAnnounced)) return undefined;
    if (exchange.gap) return await this.#recover(exchange, reply);
    // ipykernel sends no reply when an interrupt lands just before or after the cell's own code.
    const missing = this.#isInterrupted ? INTERRUPTED : lost("The kernel has finished this code without a reply");
    return this.#transcript.finish(reply ?? this.#transcript.impliedReply ?? missing, false);
  }

  async #recover({ hasBegun, gap }: Exchange, reply?: Record<string, unknown>): Promise<ExecuteReply | undefined> {
    const transcript = this.#transcript;
    const { lastCount } = this.#setting;
    const count = Number(reply?.execution_count ?? transcript.count ?? lastCount + 1);
    const outcome = this.#options.storeHistory
      ? await within(ACCOUNT_MS, askOutcome(this.#setting.kernel, this.#code, count))
      : undefined;
    const isUnheardOf = !hasBegun && !reply;
    if (isUnheardOf && outcome?.last === lastCount) return undefined;
    // With no word of it, a later count could be someone else's run of the same code.
    if (outcome?.streams && (!isUnheardOf || outcome.last === count)) {
      const isWhole = transcript.restore(outcome, count) && gap === "buffered";
      const remembered = { ...outcome.error, status: outcome.error ? "error" : "ok", execution_count: count };
      return transcript.finish(reply ?? remembered, !isWhole);
    }
    const doubt = isUnheardOf
      ? "It is not known whether this code ran, so it was not sent again"
      : "This code ended while the server was out of reach, and it is not known whether it succeeded";
    return transcript.finish(reply ?? transcript.impliedReply ?? lost(doubt), true);
  }
}
