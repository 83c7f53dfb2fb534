import { Failure } from "../../common/failure.ts";
import type { ExecuteOptions, ExecuteReply, Kernel, KernelExit, KernelMessage, PublishedListener } from "../kernel.ts";
import { Listeners } from "../../common/listeners.ts";
import { Conversation } from "./conversation.ts";
import { Execution } from "./execution.ts";
import type { KernelApi } from "./kernel_api.ts";
import { askOutcome } from "./outcome.ts";
import { disown, isOwn, noticeGuests, release } from "./ownership.ts";
import type { WireMessage } from "./wire.ts";

type Content = Record<string, unknown>;

const REQUEST_ATTEMPTS = 3;

/** A kernel on a Jupyter Server or a gateway. */
export class RemoteKernel implements Kernel {
  readonly ended: Promise<KernelExit>;
  readonly #api: KernelApi;
  readonly #title: string;
  readonly #conversation: Conversation;
  readonly #exit = Promise.withResolvers<KernelExit>();
  readonly #othersCode = new Listeners<[code: string | undefined]>();
  readonly #published = new Listeners<Parameters<PublishedListener>>();
  /** Answered once whatever the kernel was running when we came is over. */
  readonly #info: Promise<Content>;
  #execution?: Execution;
  /** The last one that an outage ended the wait for. */
  #abandoned?: Execution;
  #isReady = false;
  #lastCount = 0;
  #isShared: boolean;
  #scratch?: Execution;
  /** The execution count up to which every announcement has reached us. */
  #seenCount?: number;
  #signalling?: Promise<void>;
  #leaving?: Promise<void>;

  /** Resolves once the socket is open, and for a kernel of our own, once it answers. `title` is its kernelspec's. */
  static async connect(api: KernelApi, title: string, isBusy = false): Promise<Kernel> {
    const kernel = new RemoteKernel(api, title);
    kernel.#conversation.isBusyForOthers = isBusy;
    try {
      const ready = kernel.#conversation.open().then(() => kernel.#isShared ? undefined : kernel.#info);
      const exit = await Promise.race([ready.then(() => undefined), kernel.ended]);
      if (exit) throw new Error(`it ${exit.reason}. The server's log says more.`);
      kernel.#isReady = true;
      return kernel;
    } catch (error) {
      await kernel.shutdown();
      const message = `Cannot use the kernel ${JSON.stringify(title)} on ${api.connection.url}: `;
      throw new Failure("kernel_unavailable", message + (error as Error).message);
    }
  }

  private constructor(api: KernelApi, title: string) {
    this.ended = this.#exit.promise;
    this.#api = api;
    this.#title = title;
    this.#isShared = !isOwn(api);
    this.#conversation = new Conversation(api, {
      onOthers: (message) => this.#hearOthers(message),
      onPublished: (message, isOthers) => this.#published.tell(message, isOthers),
      onReturn: () => {
        this.#reportUnseenCode();
        for (const execution of [this.#abandoned, this.#execution]) execution?.repeatInterrupt();
      },
      onOutOfReach: (cause) => {
        if (!this.#isReady) this.#leave("went out of reach as it started");
        this.#execution?.abandon(cause);
        if (this.#execution?.isOnKernel) this.#abandoned = this.#execution;
      },
      onEnd: (reason, isByOthers) => {
        if (isByOthers && !this.#leaving) disown(api);
        this.#leave(reason);
      },
    });
    this.#info = this.#ask("kernel_info_request", {});
    this.#info.catch(() => {});
  }

  get sharedWith(): string | undefined {
    return this.#isShared ? "JupyterLab" : undefined;
  }

  get isBusy(): boolean {
    return this.#conversation.isBusyForOthers || this.#abandoned?.isOnKernel === true;
  }

  /** The person's code is theirs to stop. Ours that outlasted an outage is no run's any more. */
  get interruptOthers(): (() => void) | undefined {
    return this.#abandoned?.isOnKernel ? () => this.#abandoned!.interrupt() : undefined;
  }

  get description(): string {
    return [
      `${this.#title} on ${this.#api.connection.url}`,
      this.#isShared && `shared with ${this.sharedWith}`,
      !this.#leaving && (!this.#conversation.isConnected || this.#api.connection.silence.isSilent) &&
      "out of reach for now",
    ].filter(Boolean).join(", ");
  }

  async isInReach(): Promise<boolean> {
    return await this.#api.connection.silence.answers() && this.#conversation.isConnected;
  }

  onOthersCode(listener: (code: string | undefined) => void): void {
    this.#othersCode.add(listener);
  }

  onPublished(listener: PublishedListener): void {
    this.#published.add(listener);
  }

  async execute(code: string, options: ExecuteOptions): Promise<ExecuteReply> {
    if (this.#execution) throw new Error("Cannot execute: the kernel is still running other code");
    const setting = { kernel: this, conversation: this.#conversation, signal: () => this.#signal() };
    const onMessage = (message: KernelMessage): void => {
      if (options.storeHistory && message.type === "execute_input") this.#noteCount(message.content);
      options.onMessage(message);
    };
    const past = { lastCount: this.#lastCount, scratch: this.#scratch };
    this.#execution = new Execution({ ...setting, ...past }, code, { ...options, onMessage });
    this.#scratch = options.storeHistory ? undefined : this.#execution;
    try {
      const reply = await this.#execution.run(() => this.#awaitTurn());
      if (options.storeHistory) this.#lastCount = reply.execution_count ?? this.#lastCount;
      return reply;
    } finally {
      this.#execution = undefined;
    }
  }

  request(type: string, content: Content): Promise<Content> {
    return type === "kernel_info_request" && !this.#leaving ? this.#info : this.#ask(type, content);
  }

  send(message: KernelMessage): void {
    this.#conversation.tell(message);
  }

  interrupt(): void {
    this.interruptOthers?.();
    if (this.#execution) this.#execution.interrupt();
    else if (this.#conversation.isBusyForUs) this.#signal();
  }

  async shutdown(): Promise<void> {
    // A kernel that stays must not go on with code whose output nobody keeps.
    if (this.#isShared && !this.#leaving) this.#execution?.interrupt();
    await Promise.all([this.#leave("was shut down"), this.#signalling]);
  }

  /** One that is ours alone is replaced instead, so that a new choice of kernel, or a new folder, takes effect. */
  async restart(): Promise<void> {
    await this.#leave("was restarted");
    if (this.#isShared && await this.#api.model()) await this.#api.act("restart");
  }

  /** The REST API does not tell. */
  memory(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  /** Requests other than executions change nothing, so one that was lost is simply made again. */
  async #ask(type: string, content: Content): Promise<Content> {
    for (let attempt = 0; attempt < REQUEST_ATTEMPTS; attempt++) {
      const exchange = this.#conversation.ask(type, content);
      const reply = await exchange.done;
      if (reply) return reply;
      // Only this one is required of every kernel.
      if (!exchange.gap && type !== "kernel_info_request") return { status: "error" };
    }
    throw new Failure("kernel_unavailable", `The kernel does not answer ${type}. Try again, or restart it.`);
  }

  async #awaitTurn(): Promise<void> {
    await this.#api.connection.silence.requireAnswer();
    await this.#info;
    // The question also has a channel that is pausing try again at once.
    if (this.#abandoned?.isOnKernel) await this.#ask("kernel_info_request", {});
    await this.#abandoned?.over;
    while (this.#conversation.isBusyForOthers) await this.#ask("kernel_info_request", {});
  }

  #signal(): void {
    // The run goes on if this fails, and whoever waits for it is told so.
    this.#signalling = this.#api.connection.silence.watch(this.#api.act("interrupt")).catch(() => {});
  }

  #hearOthers({ type, content }: WireMessage): void {
    if (type === "execute_input") {
      disown(this.#api);
      this.#isShared = true;
      this.#noteCount(content);
      this.#othersCode.tell(String(content.code));
    } else if (!this.#isShared && content.execution_state === "idle") {
      // A client greets the kernel as it connects, but so does the server itself.
      noticeGuests(this.#api, 1).then(() => this.#isShared ||= !this.#leaving && !isOwn(this.#api), () => {});
    }
  }

  #noteCount({ execution_count: count }: Content): void {
    if (this.#seenCount === undefined || count === this.#seenCount + 1) this.#seenCount = Number(count);
  }

  /** After an outage. The kernel is asked first, since a false alarm makes every cell stale. */
  async #reportUnseenCode(): Promise<void> {
    const last = (await askOutcome(this))?.last;
    if (this.#leaving || (last !== undefined && last <= (this.#seenCount ?? last))) return;
    this.#seenCount = last;
    this.#othersCode.tell(undefined);
  }

  #leave(reason: string): Promise<void> {
    return this.#leaving ??= (async () => {
      this.#conversation.fail(reason);
      this.#exit.resolve({ reason, log: "" });
      // The socket stays open meanwhile, so that the server's count of sockets is sure to include it.
      this.#isShared = await release(this.#api, this.#conversation.isConnected ? 1 : 0);
      this.#conversation.close();
    })();
  }
}
