/** Requests to a kernel on a server, their answers, and the signs that the kernel has ended. */
import { delay } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { deathFailure, isForExecution, type KernelMessage, type PublishedListener } from "../kernel.ts";
import { Channel } from "./channel.ts";
import { Exchange } from "./exchange.ts";
import type { KernelApi } from "./kernel_api.ts";
import { type Header, newMessage, type WireMessage } from "./wire.ts";

export interface ConversationListener {
  /** Any message that another client has caused. */
  onOthers(message: WireMessage): void;
  onPublished: PublishedListener;
  onReturn(): void;
  /** The kernel may well be alive, and is joined again if it is. */
  onOutOfReach(cause: Failure): void;
  /** `reason` completes "The kernel ...". With `isByOthers`, someone else has ended or restarted it. */
  onEnd(reason: string, isByOthers: boolean): void;
}

const WATCH_MS = 1_000;
/** How long output may trail a reply that came on the other channel. */
const TRAIL_MS = 250;
const LATE_OUTPUT_MS = 2_000;
/** Tornado's. A server can raise it, so a larger request is tried. */
const USUAL_REQUEST_LIMIT = 10 * 2 ** 20;
const GONE = "is gone from its server: it was shut down there, or the server was restarted";
const RESTARTED = "was restarted from outside notebench";

export class Conversation {
  /** Whether the kernel was last seen to be running another client's code. */
  isBusyForOthers = false;
  readonly #api: KernelApi;
  readonly #channel: Channel;
  readonly #listener: ConversationListener;
  readonly #exchanges = new Map<string | undefined, Exchange>();
  /** The named comm messages that the kernel has yet to finish with. */
  readonly #causes = new Set<string | undefined>();
  readonly #watch = setInterval(() => this.#checkSilence(), WATCH_MS);
  /** The listener of the execution that began last. */
  #onOutput?: (message: WireMessage) => void;
  #prompt?: Header;
  /** The session id in the kernel's own messages, which a new process does not keep. Empty if it has none. */
  #process?: string;
  #implementation?: unknown;
  #outputCount = 0;
  #isSilent = false;
  #isChecking = false;
  #death?: Failure;

  constructor(api: KernelApi, listener: ConversationListener) {
    this.#api = api;
    this.#listener = listener;
    this.#channel = new Channel(api, {
      onMessage: (message) => this.#receive(message),
      onDrop: () => this.#drop(),
      onReturn: (wasBuffered) => this.#resume(wasBuffered),
      onGone: () => listener.onEnd(GONE, false),
      onOutOfReach: listener.onOutOfReach,
    });
  }

  get isConnected(): boolean {
    return this.#channel.isOpen;
  }

  get isBusyForUs(): boolean {
    return (this.#causes.size > 0 && !this.isBusyForOthers) ||
      [...this.#exchanges.values()].some(({ isRunning }) => isRunning);
  }

  open(): Promise<void> {
    return this.#channel.open();
  }

  /** Sends a request. With `onOutput`, it is over only once its idle status is in too. */
  ask(type: string, content: Record<string, unknown>, onOutput?: (message: WireMessage) => void): Exchange {
    const exchange = new Exchange(newMessage(this.#channel.session, "shell", { type, content }), onOutput);
    const forget = (): boolean => this.#exchanges.delete(exchange.request.header.msg_id);
    exchange.done.then(forget, forget);
    if (this.#death) exchange.fail(this.#death);
    else {
      this.#exchanges.set(exchange.request.header.msg_id, exchange);
      this.#channel.send(exchange.request);
    }
    return exchange;
  }

  /** Call after an execution. Deno's idle status overtakes output that is still queued, so ask until none comes. */
  async awaitLateOutput(): Promise<void> {
    if (this.#implementation !== "Deno kernel") return;
    const deadline = performance.now() + LATE_OUTPUT_MS;
    let seen: number | undefined;
    while (seen !== this.#outputCount && !this.isBusyForOthers && performance.now() < deadline) {
      seen = this.#outputCount;
      await this.ask("kernel_info_request", {}, () => {}).done;
    }
  }

  /** Takes back a request that an outage has kept from leaving, and says whether it could. */
  withdraw(exchange: Exchange): boolean {
    const wasUnsent = this.#channel.withdraw(exchange.request);
    if (wasUnsent) exchange.settle();
    return wasUnsent;
  }

  tell(message: KernelMessage): void {
    const { session } = this.#channel;
    if (message.cause !== undefined) this.#causes.add(message.cause);
    if (message.type !== "input_reply") return this.#channel.send(newMessage(session, "shell", message));
    // An answer to a prompt that was interrupted must not be taken for the answer to the next.
    if (this.#prompt) this.#channel.send(newMessage(session, "stdin", message, this.#prompt));
    this.#prompt = undefined;
  }

  /** Whatever waits fails with this reason, which completes "The kernel ...". The socket stays until `close`. */
  fail(reason: string): void {
    this.#death ??= deathFailure({ reason, log: "" });
    clearInterval(this.#watch);
    for (const exchange of this.#exchanges.values()) exchange.fail(this.#death);
  }

  close(): void {
    this.#channel.close();
  }

  #receive(message: WireMessage): void {
    if (this.#death || this.#noticeEnd(message)) return;
    this.#isSilent = false;
    const { type, channel, parent, content } = message;
    const exchange = this.#exchanges.get(parent.msg_id);
    const isOthers = !exchange && Boolean(parent.session) && parent.session !== this.#channel.session;
    // The control channel and subshells are served beside the running code, so they say nothing about it.
    if (type === "status" && (exchange || (parent.msg_type === "execute_request" && !parent.subshell_id))) {
      this.isBusyForOthers = isOthers && content.execution_state === "busy";
    }
    if (channel === "iopub" && !this.#publish(message, isOthers)) return;
    if (isOthers) return this.#listener.onOthers(message);
    if (type === "kernel_info_reply") this.#implementation = content.implementation;
    if (type === "input_request") this.#prompt = message.header;
    if (channel === "shell" && exchange?.onOutput) this.#prompt = undefined;
    if (channel !== "shell" && type !== "status") {
      this.#outputCount++;
      this.#onOutput = exchange?.onOutput ?? this.#onOutput;
      if (exchange?.onOutput || type !== "execute_input") this.#onOutput?.(message);
    }
    if (exchange && channel === "shell") this.#giveUpBefore(exchange);
    exchange?.hear(message);
  }

  /** Says whether the message concerns more than those who listen to all. */
  #publish(message: WireMessage, isOthers: boolean): boolean {
    const { type, parent, content } = message;
    const cause = !isOthers && parent.msg_type?.startsWith("comm_") ? parent.msg_id : undefined;
    const named = cause === undefined ? message : { ...message, cause };
    const endsCause = type === "status" && content.execution_state === "idle" && this.#causes.delete(cause);
    if (type !== "status" || endsCause) this.#listener.onPublished(named, isOthers);
    return isForExecution(named);
  }

  /** A kernel need not answer a kind of request that it does not know. */
  #giveUpBefore(answered: Exchange): void {
    for (const earlier of this.#exchanges.values()) {
      if (earlier === answered) return;
      if (!earlier.onOutput) earlier.settle();
    }
  }

  #noticeEnd({ type, channel, header, parent, content }: WireMessage): boolean {
    const end = (reason: string, isByOthers: boolean): true => (this.#listener.onEnd(reason, isByOthers), true);
    if (type === "shutdown_reply") return end(content.restart ? RESTARTED : "was shut down on its server", true);
    const state = type === "status" ? content.execution_state : undefined;
    // The server itself sends these two, and does not tell how the process ended.
    if (state === "restarting" || state === "dead") return end("died on its server", false);
    if (state === "starting" && this.#process === "") return end(RESTARTED, true);
    if (channel !== "shell" && state === undefined) return false;
    // Some kernels repeat the session id of whoever asked.
    const process = header.session === parent.session ? "" : header.session;
    if (type === "kernel_info_reply") this.#process ??= process;
    return Boolean(this.#process && process) && process !== this.#process && end(RESTARTED, true);
  }

  #drop(): void {
    for (const exchange of this.#exchanges.values()) {
      exchange.gap ??= "buffered";
      if (exchange.hasBegun || new Blob([JSON.stringify(exchange.request)]).size < USUAL_REQUEST_LIMIT) continue;
      const message = "The server hung up on this request. It usually takes at most 10 MB, so put the data in a file.";
      exchange.fail(
        new Failure("too_large", message, {
          forPerson: {
            en: "The server does not take a cell this large. Put the data in a file.",
            zh: "服务器不接受这么大的单元格，请把数据放入文件。",
          },
        }),
      );
    }
  }

  #resume(wasBuffered: boolean): void {
    const affected = [...this.#exchanges.values()].filter(({ gap }) => gap);
    if (!wasBuffered) affected.forEach((exchange) => exchange.gap = "open");
    this.#settleBehind(affected);
    this.#listener.onReturn();
  }

  /**
   * A kernel takes requests in turn. So once it has answered a new one, it has finished these or never got them, and
   * what is missing of them will not come.
   */
  async #settleBehind(exchanges: Exchange[]): Promise<void> {
    const causes = [...this.#causes];
    if (!await this.ask("kernel_info_request", {}).done.catch(() => undefined)) return;
    do await delay(TRAIL_MS); while (this.#hasNews(exchanges));
    for (const exchange of exchanges) exchange.settle();
    for (const cause of causes.filter((cause) => this.#causes.delete(cause))) {
      this.#listener.onPublished({ type: "status", content: { execution_state: "idle" }, cause });
    }
  }

  /** A backlog of output may still be on its way. */
  #hasNews(exchanges: Exchange[]): boolean {
    const hasNews = !this.#death && exchanges.some((exchange) => exchange.wasHeardOf);
    for (const exchange of exchanges) exchange.wasHeardOf = false;
    return hasNews;
  }

  /** A server leaves the socket open when it deletes a kernel, and a kernel can drop half of an answer. */
  async #checkSilence(): Promise<void> {
    const wasSilent = this.#isSilent;
    this.#isSilent = this.#exchanges.size > 0 && this.isConnected;
    if (!wasSilent || !this.#isSilent || this.#isChecking) return;
    this.#isChecking = true;
    const isGone = await this.#api.model().then((model) => !model || model.execution_state === "dead", () => false);
    const halves = [...this.#exchanges.values()].filter(({ isHalfDone }) => isHalfDone);
    if (isGone) this.#listener.onEnd(GONE, false);
    else if (halves.length > 0) await this.#settleBehind(halves);
    this.#isChecking = false;
  }
}
