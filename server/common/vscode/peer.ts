import { Failure, type FailureCode } from "../failure.ts";

/** Deno refuses a message of over 64 MB, so each is sent in parts, whose first byte says whether more follow. */
const PART_BYTES = 8_000_000;
const MORE = 1;

export type Args<Call> = Call extends (args: infer Given) => unknown ? Given : never;
export type Result<Call> = Call extends (args: never) => infer Value ? Value : never;

export type Handlers<Calls> = {
  [Name in keyof Calls]: (args: Args<Calls[Name]>) => Result<Calls[Name]> | PromiseLike<Result<Calls[Name]>>;
};

interface Message {
  readonly id: number;
  readonly name?: string;
  readonly value?: unknown;
  readonly failure?: { readonly code: FailureCode; readonly message: string };
}

/** One end of a WebSocket over which each side calls the other. Calls start in the order in which they were made. */
export class Peer<Theirs, Ours> {
  readonly closed: Promise<CloseEvent>;
  readonly #socket: WebSocket;
  readonly #gone: Failure;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  /** `gone` is what calls fail with once the other side has. */
  constructor(socket: WebSocket, handlers: Handlers<Ours>, gone: Failure) {
    this.#socket = socket;
    this.#gone = gone;
    socket.binaryType = "arraybuffer";
    const decoder = new TextDecoder();
    let text = "";
    socket.addEventListener("message", ({ data }) => {
      const part = new Uint8Array(data);
      text += decoder.decode(part.subarray(1), { stream: part[0] === MORE });
      if (part[0] === MORE) return;
      const whole = text;
      text = "";
      this.#receive(whole, handlers).catch(() => socket.close());
    });
    this.closed = new Promise((resolve) => socket.addEventListener("close", resolve));
    this.closed.then(() => this.#waiting.forEach(({ reject }) => reject(gone)));
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  async call<Name extends keyof Theirs & string>(name: Name, value: Args<Theirs[Name]>): Promise<Result<Theirs[Name]>> {
    if (!this.isOpen) throw this.#gone;
    const [id, answer] = [++this.#lastId, Promise.withResolvers<unknown>()];
    this.#send({ id, name, value });
    this.#waiting.set(id, answer);
    return await answer.promise as Result<Theirs[Name]>;
  }

  /** A call whose outcome is of no use to the caller. */
  tell<Name extends keyof Theirs & string>(name: Name, value: Args<Theirs[Name]>): void {
    this.call(name, value).catch(() => {});
  }

  close(): void {
    this.#socket.close();
  }

  async #receive(text: string, handlers: Handlers<Ours>): Promise<void> {
    const { id, name, value, failure }: Message = JSON.parse(text);
    if (name === undefined) {
      const answer = this.#waiting.get(id);
      this.#waiting.delete(id);
      return failure ? answer?.reject(new Failure(failure.code, failure.message)) : answer?.resolve(value);
    }
    try {
      this.#send({ id, value: await handlers[name as keyof Ours](value as never) });
    } catch (error) {
      const code = error instanceof Failure ? error.code : "io_error";
      const said = error instanceof Error ? error.message : String(error);
      this.#send({ id, failure: { code, message: error instanceof Failure ? said : `VS Code: ${said}. Try again.` } });
    }
  }

  #send(message: Message): void {
    if (!this.isOpen) return;
    const bytes = new TextEncoder().encode(JSON.stringify(message));
    for (let at = 0; at < bytes.length; at += PART_BYTES) {
      const content = bytes.subarray(at, at + PART_BYTES);
      const part = new Uint8Array(content.length + 1);
      part[0] = at + PART_BYTES < bytes.length ? MORE : 0;
      part.set(content, 1);
      this.#socket.send(part);
    }
  }
}
