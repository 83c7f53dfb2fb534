/** A kernel's WebSocket, which is opened again when it drops. */
import type WebSocket from "ws";
import { within } from "../../common/delay.ts";
import { asFailure, type Failure } from "../../common/failure.ts";
import { isLoopback } from "../../common/loopback.ts";
import { openSocket } from "./server/socket.ts";
import type { KernelApi } from "./kernel_api.ts";
import { BINARY_PROTOCOL, decodeMessage, encodeMessage, type WireMessage } from "./wire.ts";

export interface ChannelListener {
  onMessage(message: WireMessage): void;
  /** What was sent before this may not have arrived, in either direction. */
  onDrop(): void;
  /** With `wasBuffered`, the server has kept what the kernel sent since it noticed the drop, and sends that now. */
  onReturn(wasBuffered: boolean): void;
  /** The server no longer has the kernel. */
  onGone(): void;
  /** An attempt has failed, and nobody should be kept waiting for the next. */
  onOutOfReach(cause: Failure): void;
}

const HEARTBEAT_MS = 20_000;
const LONGEST_PAUSE_MS = 5_000;
const REFUSED_PAUSE_MS = 60_000;
/** A server on this machine that stays away has likely ended. Elsewhere, the network is the likelier cause. */
const OUTAGE_SECONDS = { loopback: 30, remote: 300 };

export class Channel {
  /** The same on every socket, since the server buffers by it and the kernel addresses its replies to it. */
  readonly session: string = crypto.randomUUID();
  readonly #api: KernelApi;
  readonly #listener: ChannelListener;
  #socket?: WebSocket;
  #protocols = [BINARY_PROTOCOL];
  #unsent: WireMessage[] = [];
  #isOpen = false;
  #isClosed = false;
  #wake?: () => void;

  constructor(api: KernelApi, listener: ChannelListener) {
    this.#api = api;
    this.#listener = listener;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Fails as a REST call would. */
  async open(): Promise<void> {
    await this.#connect();
    this.#flush();
  }

  /** During an outage, the message is kept until the socket is back. */
  send(message: WireMessage): void {
    if (this.#isOpen) return this.#socket!.send(encodeMessage(message, this.#socket!.protocol));
    this.#unsent.push(message);
    this.#wake?.();
  }

  /** Takes back a message that has not left yet, and says whether it could. */
  withdraw(message: WireMessage): boolean {
    return this.#unsent.length > (this.#unsent = this.#unsent.filter((one) => one !== message)).length;
  }

  close(): void {
    this.#isClosed = true;
    this.#isOpen = false;
    this.#socket?.close();
    this.#wake?.();
  }

  async #connect(): Promise<void> {
    const options = { query: { session_id: this.session }, protocols: this.#protocols };
    const { socket, opened } = openSocket(this.#api.connection, `${this.#api.path}/channels`, options);
    this.#socket = socket;
    this.#listen(socket);
    try {
      await opened;
    } catch (error) {
      if (this.#isClosed || !/no subprotocol/.test((error as Error).message)) throw error;
      this.#protocols = [];
      return await this.#connect();
    }
    const stopHeartbeat = startHeartbeat(socket);
    this.#isOpen = !this.#isClosed;
    socket.once("close", () => {
      stopHeartbeat();
      this.#isOpen = false;
      if (!this.#isClosed) this.#reconnect();
    });
  }

  #listen(socket: WebSocket): void {
    let owesAcknowledgement = false;
    socket.on("message", (data: Uint8Array, isBinary: boolean) => {
      if (this.#isClosed) return;
      // The server holds each small message until the last is acknowledged, and TCP waits 40 ms for a packet of ours
      // to carry that. An unasked pong, which needs no answer, is such a packet.
      if (!owesAcknowledgement) {
        owesAcknowledgement = true;
        queueMicrotask(() => {
          owesAcknowledgement = false;
          socket.pong();
        });
      }
      try {
        this.#listener.onMessage(decodeMessage(data, isBinary, socket.protocol));
      } catch (error) {
        // Reading has to go on, or the reply would never come.
        console.error("Failed to handle a kernel's message:", error);
      }
    });
  }

  #flush(): void {
    for (const message of this.#unsent.splice(0)) this.send(message);
  }

  async #reconnect(): Promise<void> {
    this.#listener.onDrop();
    const { url } = this.#api.connection;
    const seconds = OUTAGE_SECONDS[isLoopback(new URL(url).hostname) ? "loopback" : "remote"];
    const deadline = performance.now() + seconds * 1000;
    for (let pause = 50; !this.#isClosed; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      let isRefused = false;
      try {
        const model = await this.#api.model();
        if (this.#isClosed) return;
        if (!model) return this.#listener.onGone();
        await this.#connect();
        this.#flush();
        return this.#listener.onReturn(model.connections === 0);
      } catch (error) {
        const cause = asFailure(error);
        isRefused = cause.code === "server_refused";
        if (isRefused || performance.now() > deadline) this.#listener.onOutOfReach(cause);
      }
      await this.#pause(isRefused ? REFUSED_PAUSE_MS : pause);
    }
  }

  /** Ends early when there is something to send, or there are new credentials. */
  async #pause(milliseconds: number): Promise<void> {
    if (this.#isClosed) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const stopListening = this.#api.connection.onRenewal.add(this.#wake = resolve);
    await within(milliseconds, promise);
    stopListening();
  }
}

/** Ends a socket whose other end has vanished without a word. */
function startHeartbeat(socket: WebSocket): () => void {
  let missed = 0;
  for (const event of ["message", "ping", "pong"]) socket.on(event, () => missed = 0);
  const timer = setInterval(() => ++missed > 2 ? socket.terminate() : socket.ping(), HEARTBEAT_MS);
  return () => clearInterval(timer);
}
