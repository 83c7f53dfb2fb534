import { within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import type { Client } from "../../clients/client.ts";
import type { EventStream } from "./event_stream.ts";

/** The longest that a page's call holds a connection. */
const HOLD_MS = 200;
/** How long a reply waits for a page that is slow to fetch it. */
const KEEP_MS = 5 * 60_000;
const MAX_CALLS = 2_000;

interface Call {
  readonly reply: Promise<Response>;
  readonly abort: AbortController;
  /** Set while no request waits for the reply, which is therefore to be announced. */
  isDeferred: boolean;
  expiry?: ReturnType<typeof setTimeout>;
}

/**
 * A browser has six connections for all its pages, and a call that waits for a kernel would hold one. So a page numbers
 * its calls. One that takes long is answered with 202, and a `reply` event says when to fetch its result.
 */
export class LongCalls {
  readonly #calls = new WeakMap<Client, Map<string, Call>>();
  readonly #streamOf: (client: Client) => EventStream | undefined;

  constructor(streamOf: (client: Client) => EventStream | undefined) {
    this.#streamOf = streamOf;
  }

  /** `work` must give its failure as a response too. */
  start(client: Client, id: string, work: (signal: AbortSignal) => Promise<Response>): void {
    const calls = this.#calls.get(client) ?? new Map<string, Call>();
    if (calls.has(id)) throw new Failure("invalid_arguments", "A call of that number is under way. Use another.");
    if (calls.size >= MAX_CALLS) throw new Failure("locked", "Too many of this page's calls are under way. Try later.");
    const abort = new AbortController();
    this.#calls.set(client, calls.set(id, { reply: work(abort.signal), abort, isDeferred: false }));
  }

  /** The reply, or 202 if it is yet to come. Nothing if there is no such call. `left` fires if the asker goes. */
  async collect(client: Client, id: string, left: AbortSignal): Promise<Response | undefined> {
    const calls = this.#calls.get(client);
    const call = calls?.get(id);
    if (!call) return undefined;
    call.isDeferred = false;
    clearTimeout(call.expiry);
    // Without a stream, the page could not be told when to ask again.
    do {
      const reply = await within(HOLD_MS, call.reply);
      if (left.aborted) this.cancel(client, id);
      if (calls!.get(id) !== call) return undefined;
      if (reply) {
        calls!.delete(id);
        return reply;
      }
    } while (!this.#streamOf(client));
    this.#defer(client, id, call);
    return new Response(null, { status: 202 });
  }

  cancel(client: Client, id: string): void {
    const call = this.#calls.get(client)?.get(id);
    if (!call) return;
    this.#calls.get(client)!.delete(id);
    clearTimeout(call.expiry);
    call.abort.abort();
    // A large reply counts as unread until then.
    call.reply.then(({ body }) => body?.cancel());
  }

  /** For a page that has gone. */
  cancelDeferred(client: Client): void {
    for (const [id, { isDeferred }] of this.#calls.get(client) ?? []) if (isDeferred) this.cancel(client, id);
  }

  async #defer(client: Client, id: string, call: Call): Promise<void> {
    call.isDeferred = true;
    await call.reply;
    if (!call.isDeferred || call.abort.signal.aborted) return;
    this.#streamOf(client)?.announceReply(id);
    call.expiry ??= setTimeout(() => this.cancel(client, id), KEEP_MS);
  }
}
