import type { WireMessage } from "./wire.ts";

type Content = Record<string, unknown>;

/** One request on the shell channel, and what has been heard of it. */
export class Exchange {
  readonly request: WireMessage;
  /** Set for an execution, which is over only once its output is in too. */
  readonly onOutput?: (message: WireMessage) => void;
  /** The reply's content, or undefined if that was lost. */
  readonly done: Promise<Content | undefined>;
  readonly fail: (error: Error) => void;
  /** Set if the socket dropped after it was sent. "buffered" means that the server kept what came meanwhile. */
  gap?: "buffered" | "open";
  hasBegun = false;
  /** Set by each message, for whoever wants to know if more are coming. */
  wasHeardOf = false;
  #reply?: Content;
  #isIdle = false;
  readonly #resolve: (reply: Content | undefined) => void;

  constructor(request: WireMessage, onOutput?: (message: WireMessage) => void) {
    this.request = request;
    this.onOutput = onOutput;
    const { promise, resolve, reject } = Promise.withResolvers<Content | undefined>();
    [this.done, this.#resolve, this.fail] = [promise, resolve, reject];
  }

  /** Whether the kernel is at work on this, and so not on anyone else's code. */
  get isRunning(): boolean {
    return this.hasBegun && !this.isHalfDone;
  }

  /** The reply and the idle status come on different channels, in either order. */
  get isHalfDone(): boolean {
    return this.#isIdle || this.#reply !== undefined;
  }

  hear(message: WireMessage): void {
    this.wasHeardOf = true;
    if (message.channel === "shell") this.#reply = message.content;
    else if (message.type === "status" && message.content.execution_state === "idle") this.#isIdle = true;
    else this.hasBegun = true;
    if (this.#reply && (this.#isIdle || !this.onOutput)) this.settle();
  }

  /** Ends it with whatever has come. */
  settle(): void {
    this.#resolve(this.#reply);
  }
}
