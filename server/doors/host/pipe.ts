/** `notebench mcp`: passes lines between an MCP client and the host, and outlives the host. It loads no SDK. */
import { asFailure, Failure } from "../../common/failure.ts";
import type { Grant } from "../../clients/grant.ts";
import { KEPT_ENDS, LineReader, LineTooLong, LineWriter } from "../../system/lines.ts";
import { requestTooDeep, textNestsTooDeep } from "../../common/notebook/nesting.ts";
import { REQUEST_LIMIT } from "../../common/request_limit.ts";
import { type Id, INTERNAL_ERROR, INVALID_REQUEST, PARSE_ERROR } from "../mcp/json_rpc.ts";
import { isStateless } from "../mcp/revisions.ts";
import type { Channel } from "./channel.ts";
import { connectToKernelsOf } from "./connect.ts";
import { acknowledgedBy, listChanges } from "./subscriptions.ts";

/** How long replies are still passed on after the client has closed its side. */
const PARTING_MS = 5_000;
const REPLAY_ID = "notebench-replay";

interface Message {
  readonly jsonrpc?: string;
  readonly id?: Id;
  readonly method?: string;
  readonly params?: { requestId?: Id; _meta?: Record<string, unknown> };
  readonly result?: { content?: unknown[] };
}

export class Pipe {
  readonly #grant: Grant;
  readonly #output = new LineWriter(Deno.stdout);
  /** The method of each request that the host has not answered. */
  readonly #inFlight = new Map<Id, string>();
  /** The opening of the session, to be said again to a new host. */
  readonly #opening: Message[] = [];
  /** The requests to listen that are still open, which a new host gets too. */
  readonly #subscriptions = new Map<Id, Message>();
  #isStateless = false;
  #host?: Promise<Channel>;
  #lostHost = false;
  /** For the next tool result, while a host of another build serves. That host cannot be asked to say it. */
  #notice?: string;
  #isOnOtherBuild = false;
  #onDrained?: () => void;

  constructor(grant: Grant) {
    this.#grant = grant;
  }

  /** Resolves when the client has gone. */
  async run(): Promise<void> {
    // The host starts while the client gets ready. If that fails, the first request tries again and tells why.
    this.#connected().catch(() => {});
    const input = new LineReader(Deno.stdin, REQUEST_LIMIT);
    while (true) {
      try {
        const line = await input.next();
        if (line === undefined) break;
        if (textNestsTooDeep(line)) {
          this.#refuseUnread(line.slice(0, KEPT_ENDS), line.slice(-KEPT_ENDS), requestTooDeep());
        } else if (line.trim() !== "") await this.#forward(line);
      } catch (error) {
        if (!(error instanceof LineTooLong)) throw error;
        const failure = new Failure("too_large", "The request is over the limit of 64 MB. Send it in smaller parts.");
        this.#refuseUnread(error.head, error.tail, failure);
      }
    }
    if (this.#inFlight.size > 0) {
      await new Promise<void>((resolve) => setTimeout(this.#onDrained = resolve, PARTING_MS));
    }
    await this.#output.flushed();
  }

  async #forward(line: string): Promise<void> {
    let message: Message;
    try {
      message = JSON.parse(line);
    } catch {
      return this.#answer(null, { error: { code: PARSE_ERROR, message: "That line is not JSON." } });
    }
    const { jsonrpc, id, method, params } = message ?? {};
    const hasPlainParams = params === undefined ||
      (params !== null && Object.getPrototypeOf(params) === Object.prototype);
    if (jsonrpc !== "2.0" || !hasPlainParams) {
      return this.#answer(id ?? null, {
        error: { code: INVALID_REQUEST, message: "That is not one JSON-RPC message." },
      });
    }
    const isRequest = id !== undefined && method !== undefined;
    if (isRequest) this.#isStateless = isStateless(message);
    // A cancelled request gets no reply.
    if (method === "notifications/cancelled") this.#settle(params?.requestId);
    // A host that has been stopped stays stopped until there is work for it.
    if (!this.#host && method === "ping" && isRequest) return this.#answer(id, { result: {} });
    if (this.#host || isRequest) {
      try {
        // Before any wait, in which the host's end may be noticed and the calls in flight answered.
        if (isRequest) this.#inFlight.set(id, method);
        const host = await this.#connected();
        if (isRequest && method === "subscriptions/listen") this.#subscriptions.set(id, message);
        await host.writer.write(line);
      } catch (error) {
        if (isRequest) this.#fail(id, method, asFailure(error));
      }
    }
    if (method === "initialize") this.#opening.splice(0, Infinity, { ...message, id: REPLAY_ID });
    if (method === "notifications/initialized") this.#opening[1] = message;
  }

  #connected(): Promise<Channel> {
    const hello = { role: "mcp", pid: Deno.pid, grant: this.#grant, afterHostLoss: this.#lostHost } as const;
    return this.#host ??= connectToKernelsOf(this.#grant.root, hello).then(async ({ channel, notice }) => {
      const [initialize, initialized] = this.#opening;
      if (initialize) {
        channel.send(initialize);
        if (!await channel.receive()) throw new Failure("host_unavailable", "The host ended as it started. Try again.");
      }
      if (initialized) channel.send(initialized);
      for (const request of this.#subscriptions.values()) channel.send(request);
      if (initialized && (notice || this.#isOnOtherBuild)) {
        this.#output.write(JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed" }));
      }
      this.#notice = notice;
      this.#isOnOtherBuild = notice !== undefined;
      if (notice) console.error(`notebench: ${notice}`);
      this.#relay(channel);
      return channel;
    }).catch((error) => {
      this.#host = undefined;
      throw error;
    });
  }

  async #relay(channel: Channel): Promise<void> {
    for (let line; (line = await channel.lines.next()) !== undefined;) {
      const message: Message = JSON.parse(line);
      const acknowledged = acknowledgedBy(message);
      if (acknowledged !== undefined && !this.#inFlight.delete(acknowledged)) {
        for (const change of listChanges(message)) this.#output.write(JSON.stringify(change));
        continue;
      }
      const written = this.#output.write(this.#withNotice(line, message));
      if (message.method === undefined) this.#settle(message.id);
      await written;
    }
    channel.close();
    this.#host = undefined;
    this.#lostHost = true;
    const failure = new Failure(
      "host_unavailable",
      "The notebench host ended during this call, which was not repeated and may or may not have taken effect. " +
        "Kernels are new, and all variables are gone. Read the notebook to see where it stands.",
    );
    for (const [id, method] of this.#inFlight) this.#fail(id, method, failure);
  }

  #withNotice(line: string, message: Message): string {
    if (!this.#notice || !message.result?.content?.length) return line;
    message.result.content.push({ type: "text", text: this.#notice });
    this.#notice = undefined;
    return JSON.stringify(message);
  }

  /** Clients put the id first or last, so the two ends of a line are enough to answer it. */
  #refuseUnread(head: string, tail: string, failure: Failure): void {
    const id = /^{(?:\s*"(?:jsonrpc|method)":\s*"[^"]*",)*\s*"id":\s*(\d+|"[^"\\]*")/.exec(head)?.[1] ??
      /"id":\s*(\d+|"[^"\\]*")(?:,\s*"(?:jsonrpc|method)":\s*"[^"]*")*\s*}\s*$/.exec(tail)?.[1];
    this.#fail(id ? JSON.parse(id) : null, (head + tail).includes('"tools/call"') ? "tools/call" : "", failure);
  }

  #fail(id: Id | null, method: string, failure: Failure): void {
    const text = String(failure);
    const kind = this.#isStateless && { resultType: "complete" };
    this.#answer(
      id,
      method === "tools/call" && id !== null
        ? { result: { content: [{ type: "text", text }], isError: true, ...kind } }
        : { error: { code: INTERNAL_ERROR, message: text } },
    );
    this.#settle(id ?? undefined);
  }

  #answer(id: Id | null, outcome: object): void {
    this.#output.write(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
  }

  #settle(id: Id | undefined): void {
    if (id !== undefined) {
      this.#inFlight.delete(id);
      this.#subscriptions.delete(id);
    }
    if (this.#inFlight.size === 0) this.#onDrained?.();
  }
}
