/**
 * An HTTP server that closes the connections which nobody is using. `Deno.serve` keeps each for as long as its peer
 * does, and has no way to hang up. So it serves on a loopback port of its own, and connections are relayed to that.
 */
import { delay } from "../delay.ts";

/** What a handler gets beside the request. */
export interface Delivery {
  readonly completed: Promise<unknown>;
  /** Says that the request has shown the token. It may then take as long as it likes. */
  trust(): void;
}

export type Handler = (request: Request, delivery: Delivery) => Response | Promise<Response>;

export interface ListenOptions {
  readonly hostname: string;
  readonly port: number;
  readonly tls?: Deno.TlsCertifiedKeyPem;
}

const FIRST_REQUEST_MS = 10_000;
/** Longer than clients and proxies keep a spare connection, so that one is not closed just as they use it. */
const IDLE_MS = 300_000;
/** Past this many connections that have never shown the token, the oldest goes. */
const MAX_STRANGERS = 256;
const ACCEPT_RETRY_MS = 100;
const BUFFER_SIZE = 128 * 1024;
const LOOPBACK = "127.0.0.1";

export class HttpListener {
  readonly port: number;
  readonly #listener: Deno.TcpListener;
  readonly #tls?: Deno.TlsCertifiedKeyPem;
  readonly #handler: Handler;
  /** By the port from which each reaches the server. */
  readonly #peers = new Map<number, Peer>();
  /** The oldest first. */
  readonly #strangers = new Set<Peer>();
  readonly #relays = new Set<Promise<void>>();
  #server?: Deno.HttpServer<Deno.NetAddr>;
  #isClosed = false;

  constructor({ hostname, port, tls }: ListenOptions, handler: Handler) {
    this.#tls = tls;
    this.#handler = handler;
    this.#listener = Deno.listen({ hostname, port });
    try {
      this.#serve();
    } catch (error) {
      this.#listener.close();
      throw error;
    }
    this.port = this.#listener.addr.port;
    this.#accept();
  }

  /** Frees the port at once, and resolves when the replies that are under way have gone out. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#listener.close();
    for (const peer of this.#strangers) peer.hangUp();
    await Promise.allSettled([this.#server?.shutdown(), ...this.#relays]);
  }

  /** Gives the server's port. Deno's server gives up for good when it cannot accept, as when descriptors run out. */
  #serve(): number {
    if (!this.#server) {
      this.#server = Deno.serve({ hostname: LOOPBACK, port: 0, ...this.#tls, onListen() {} }, this.#handle);
      this.#server.finished.catch(() => {}).then(() => this.#server = undefined);
    }
    return this.#server.addr.port;
  }

  readonly #handle: Deno.ServeHandler<Deno.NetAddr> = (request, { completed, remoteAddr }) => {
    const peer = this.#peers.get(remoteAddr.port);
    peer?.allow(IDLE_MS);
    const trust = (): void => {
      if (!peer) return;
      this.#strangers.delete(peer);
      // A WebSocket's request is complete when its talk begins.
      peer.keepUntil(request.headers.has("upgrade") ? new Promise(() => {}) : completed);
    };
    return this.#handler(request, { completed, trust });
  };

  async #accept(): Promise<void> {
    while (!this.#isClosed) {
      const connection = await this.#listener.accept().catch(() => undefined);
      // Descriptors may have run out, and will come free again.
      if (!connection) await delay(ACCEPT_RETRY_MS);
      else this.#admit(connection);
    }
  }

  #admit(connection: Deno.TcpConn): void {
    const peer = new Peer(connection);
    if (this.#strangers.add(peer).size > MAX_STRANGERS) {
      const [oldest] = this.#strangers;
      this.#strangers.delete(oldest);
      oldest.hangUp();
    }
    const relay = this.#relay(connection, peer).catch(() => {}).then(() => {
      peer.hangUp();
      this.#strangers.delete(peer);
      this.#relays.delete(relay);
    });
    this.#relays.add(relay);
  }

  async #relay(outer: Deno.TcpConn, peer: Peer): Promise<void> {
    // Until it says something, a connection costs one descriptor and no buffer.
    const first = new Uint8Array(1024);
    const length = await outer.read(first);
    if (length === null || this.#isClosed) return;
    const inner = await Deno.connect({ hostname: LOOPBACK, port: this.#serve() });
    const { port } = inner.localAddr;
    this.#peers.set(port, peer);
    try {
      peer.ends.push(inner);
      for (const end of peer.ends) end.setNoDelay(true);
      // The system then notices a peer that has vanished in the middle of a request.
      outer.setKeepAlive(true);
      // A server that has stopped reading may still have a reply to give.
      writeAll(inner, first.subarray(0, length)).then(() => copy(outer, inner)).catch(() => {})
        .then(() => inner.closeWrite()).catch(() => {});
      await copy(inner, outer);
    } finally {
      this.#peers.delete(port);
    }
  }
}

/** A client's connection, with the time that it has left. */
class Peer {
  readonly ends: Deno.TcpConn[];
  #timer?: ReturnType<typeof setTimeout>;
  #trustedRequests = 0;

  constructor(connection: Deno.TcpConn) {
    this.ends = [connection];
    this.allow(FIRST_REQUEST_MS);
  }

  allow(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#trustedRequests === 0 && this.ends.length > 0) this.#timer = setTimeout(() => this.hangUp(), ms);
  }

  keepUntil(completed: Promise<unknown>): void {
    this.#trustedRequests++;
    clearTimeout(this.#timer);
    completed.catch(() => {}).then(() => {
      this.#trustedRequests--;
      this.allow(IDLE_MS);
    });
  }

  hangUp(): void {
    clearTimeout(this.#timer);
    for (const end of this.ends.splice(0)) end.close();
  }
}

/** A connection's own streams would close it as soon as either direction ended. */
async function copy(from: Deno.TcpConn, to: Deno.TcpConn): Promise<void> {
  const buffer = new Uint8Array(BUFFER_SIZE);
  for (let length; (length = await from.read(buffer)) !== null;) await writeAll(to, buffer.subarray(0, length));
}

async function writeAll(to: Deno.TcpConn, bytes: Uint8Array): Promise<void> {
  while (bytes.length > 0) bytes = bytes.subarray(await to.write(bytes));
}
