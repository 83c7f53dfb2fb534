/** One room of jupyter-collaboration: a shared notebook, kept in step over the Yjs sync protocol. */
import type { Decoder } from "lib0/decoding";
import type { Encoder } from "lib0/encoding";
import type WebSocket from "ws";
import { Failure } from "../../../common/failure.ts";
import type { JupyterConnection } from "../../../kernels/remote/server/connection.ts";
import type { Silence } from "../../../kernels/remote/server/silence.ts";
import { openSocket } from "../../../kernels/remote/server/socket.ts";

const { applyAwarenessUpdate, decoding, encoding, sync, YNotebook } = await import("./yjs_library.ts");

const SYNC = 0;
const AWARENESS = 1;
const RAW = 2;

/** With the server answering all else, the link has dropped unnoticed. */
const ANSWER_MS = 15_000;
/** The first answer holds the whole notebook, and the one after a save waits for it to be written. */
const LONG_ANSWER_MS = 300_000;
/** A tab says that it is there every 15 s, or once a minute when its browser has put it to sleep. */
const ALONE_AFTER_MS = 90_000;

export interface RoomAddress {
  readonly id: string;
  readonly sessionId: string;
}

/** It never reconnects: the server may have built the room anew, and merging the old one in would double every cell. */
export class Room {
  readonly notebook = new YNotebook();
  readonly opened: Promise<void>;
  readonly closed: Promise<"alone" | "closed">;
  readonly #socket: WebSocket;
  readonly #silence: Silence;
  readonly #closing = Promise.withResolvers<"alone" | "closed">();
  readonly #waiting: PromiseWithResolvers<void>[] = [];
  readonly #lost: Failure;
  #isClosed = false;
  #aloneTimer?: ReturnType<typeof setTimeout>;

  constructor(connection: JupyterConnection, { id, sessionId }: RoomAddress) {
    const { socket, opened } = openSocket(connection, `api/collaboration/room/${id}`, { query: { sessionId } });
    this.#socket = socket;
    this.#silence = connection.silence;
    this.opened = opened;
    this.closed = this.#closing.promise;
    this.#lost = new Failure(
      "server_unreachable",
      `The link to the shared document on ${connection.url} dropped. Read the notebook to see what it holds now.`,
    );
    socket.on("message", (data) => {
      try {
        this.#receive(decoding.createDecoder(data as Uint8Array));
      } catch {
        this.close();
      }
    });
    socket.on("close", () => this.close());
    this.notebook.ydoc.on("update", (update: Uint8Array, origin: unknown) => {
      if (origin !== this) this.#send(SYNC, (encoder) => sync.writeUpdate(encoder, update));
    });
    this.#heardSomeone();
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Resolves once the server has all that was sent, and this has all that the server had. It answers in order. */
  async catchUp({ isLong = false } = {}): Promise<void> {
    if (!isLong) await this.#silence.requireAnswer();
    if (this.#isClosed) throw this.#lost;
    const answer = Promise.withResolvers<void>();
    this.#waiting.push(answer);
    this.#send(SYNC, (encoder) => sync.writeSyncStep1(encoder, this.notebook.ydoc));
    const timer = setTimeout(() => this.close(), isLong ? LONG_ANSWER_MS : ANSWER_MS);
    await (isLong ? answer.promise : this.#silence.watch(answer.promise)).finally(() => clearTimeout(timer));
  }

  /** Has the server write the file now. It takes that request out of turn, but nothing after it until it is done. */
  async save(): Promise<void> {
    await this.catchUp({ isLong: true });
    this.#send(RAW, (encoder) => {
      encoding.writeVarString(encoder, "save");
      encoding.writeVarUint(encoder, 0);
    });
    await this.catchUp({ isLong: true });
  }

  close(cause: "alone" | "closed" = "closed"): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearTimeout(this.#aloneTimer);
    this.#closing.resolve(cause);
    this.#socket.terminate();
    this.notebook.dispose();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#lost);
  }

  #heardSomeone(): void {
    clearTimeout(this.#aloneTimer);
    // A server that is suspended passes on nobody's word either.
    const leave = (): Promise<void> => this.catchUp().then(() => this.close("alone"), () => {});
    this.#aloneTimer = setTimeout(leave, ALONE_AFTER_MS);
  }

  #send(type: number, write: (encoder: Encoder) => void): void {
    const encoder = encoding.createEncoder();
    encoding.writeVarUint(encoder, type);
    write(encoder);
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(encoding.toUint8Array(encoder));
  }

  #receive(decoder: Decoder): void {
    if (this.#isClosed) return;
    // The server holds back a small message until the last is acknowledged, which would otherwise take 40 ms.
    this.#socket.pong();
    const { ydoc, awareness } = this.notebook;
    const type = decoding.readVarUint(decoder);
    if (type === SYNC) {
      const step = sync.readSyncMessage(decoder, encoding.createEncoder(), ydoc, this);
      if (step === sync.messageYjsSyncStep2) this.#waiting.shift()?.resolve();
    } else if (type === AWARENESS) {
      applyAwarenessUpdate(awareness, decoding.readVarUint8Array(decoder), this);
      // The server has a state of its own, with no user in it.
      if ([...awareness.getStates().values()].some(({ user }) => user)) this.#heardSomeone();
    }
  }
}
