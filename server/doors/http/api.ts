/** The JSON API: every operation, the event stream, and files for a page to show or download. */
import { basename, extname } from "node:path";
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { getMimeType } from "hono/utils/mime";
import * as z from "zod";
import { asFailure, Failure, type FailureCode } from "../../common/failure.ts";
import { requestTooDeep, textNestsTooDeep } from "../../common/notebook/nesting.ts";
import { parseArguments } from "../../common/arguments.ts";
import { callForData } from "../../operations/mod.ts";
import { mayRead } from "../../operations/plain_files.ts";
import { type Client, PERSON } from "../../clients/client.ts";
import { isNotebookName } from "../../live/files.ts";
import { Sessions } from "../../clients/sessions.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { OneTimeCodes } from "./credentials.ts";
import { acceptEventSocket } from "./event_socket.ts";
import { EventStream, type Watched } from "./event_stream.ts";
import { refuse } from "./guards.ts";
import { LongCalls } from "./long_calls.ts";
import { referredOutput } from "./output_references.ts";
import type { ServiceSettings } from "./settings.ts";

/** A page that reloads is back within this time, and one that was closed should not hold the host for longer. */
const PAGE_RETURN_MS = 10_000;
const TICKET_LIFETIME_MS = 30_000;
const LARGE_REPLY = 256_000;
const MAX_UNSENT = 64_000_000;

const STATUSES: Record<FailureCode, ContentfulStatusCode> = {
  already_exists: 409,
  ambiguous_match: 409,
  host_unavailable: 503,
  internal_error: 500,
  invalid_arguments: 400,
  invalid_file: 422,
  invalid_notebook: 422,
  io_error: 500,
  kernel_died: 409,
  kernel_unavailable: 409,
  locked: 423,
  no_match: 409,
  not_found: 404,
  outside_root: 403,
  permission_denied: 403,
  plan_changed: 409,
  read_only: 403,
  revision_conflict: 409,
  save_failed: 507,
  server_error: 502,
  server_refused: 403,
  server_unreachable: 502,
  too_large: 413,
};

const paths = z.array(z.string()).max(500).optional();
const watchSchema = z.strictObject({ notebooks: paths, folders: paths, boards: paths, afresh: paths });
const cancelSchema = z.strictObject({ call: z.string() });

export function refuseFor(c: Context, error: unknown): Response {
  const { code, data } = asFailure(error);
  return c.json({ error: data }, STATUSES[code]);
}

function clientIdOf(c: Context): string {
  return c.req.header("x-notebench-client")?.slice(0, 100) ?? "";
}

function watchedIn(c: Context): Watched {
  const [notebooks, folders, boards] = ["notebook", "folder", "board"].map((name) => c.req.queries(name));
  return { notebooks, folders, boards };
}

export async function jsonBody(c: Context): Promise<unknown> {
  const text = await c.req.text().catch(() => "");
  if (textNestsTooDeep(text)) throw requestTooDeep();
  try {
    return JSON.parse(text);
  } catch {
    throw new Failure("invalid_arguments", "The body is not JSON. Send an object with the arguments.");
  }
}

export class Api {
  readonly routes = new Hono();
  readonly #workspace: Workspace;
  readonly #newClient: () => Client;
  readonly #isEmbedded: boolean;
  readonly #sessions: Sessions;
  readonly #streams = new Map<EventStream, Client>();
  /** Each stands for the token and a client's id, which a browser cannot put in a WebSocket's headers. */
  readonly #tickets = new OneTimeCodes<string>(TICKET_LIFETIME_MS);
  readonly #longCalls = new LongCalls((client) => this.#streamOf(client));
  /** Bytes of large replies that their clients have not read yet. */
  #unsent = 0;

  constructor(settings: ServiceSettings, workspace: Workspace, newClient: () => Client) {
    this.#workspace = workspace;
    this.#newClient = newClient;
    this.#isEmbedded = settings.embedded === true;
    this.#sessions = new Sessions(workspace, settings.sessionIdleMs);
    this.routes
      .get("/events", (c) => this.#events(c))
      .post("/ticket", (c) => c.json({ ticket: this.#tickets.issue(clientIdOf(c)) }))
      .get("/reply", (c) => this.#collect(c, c.req.query("call") ?? ""))
      .post("/cancel", (c) => this.#cancel(c))
      .post("/watch", (c) => this.#watch(c))
      .get("/output", (c) => this.#reply(c, referredOutput(c.req.query("key") ?? "")))
      .get("/file", (c) =>
        this.#file(c).catch((error) => {
          // Notebooks often name images that are gone, and a browser logs every failed request as an error.
          if (c.req.query("optional") === undefined) throw error;
          return c.body(null, 204);
        }))
      .post("/:name", (c) => this.#call(c));
  }

  close(): void {
    for (const stream of this.#streams.keys()) stream.close();
    this.#sessions.close();
  }

  /**
   * Any site may open a WebSocket to any other, and a proxy may add the token and drop `Origin`. So the token does not
   * open one. A ticket does, and only a page of the same origin can read the reply that holds it.
   */
  acceptSocket(c: Context): Response {
    const ticket = c.req.header("sec-websocket-protocol") ?? "";
    const id = this.#tickets.redeem(ticket);
    if (id === undefined) {
      return refuse(c, 401, "unauthorized", "Get a ticket from POST /api/ticket, and name it as the subprotocol.");
    }
    if (
      c.req.header("upgrade")?.toLowerCase() !== "websocket" || !/\bupgrade\b/i.test(c.req.header("connection") ?? "")
    ) {
      return refuse(c, 426, "invalid_arguments", "This is a WebSocket. Have the proxy pass on Upgrade and Connection.");
    }
    const watched = watchedIn(c);
    return acceptEventSocket(c.req.raw, ticket, () => this.#openStream(id, watched, true));
  }

  /** A page names itself, and is the person. A program that does not is a new client at each call, who has seen nothing. */
  #enter(id: string): { client: Client; release: () => void } {
    if (!id) return { client: Object.assign(this.#newClient(), { name: "API client" }), release() {} };
    const client = this.#sessions.get(id) ?? this.#sessions.add(id, Object.assign(this.#newClient(), { name: PERSON }));
    const release = this.#sessions.use(id);
    return { client, release: () => release(PAGE_RETURN_MS) };
  }

  async #call(c: Context): Promise<Response> {
    const args = await jsonBody(c);
    const { client, release } = this.#enter(clientIdOf(c));
    const perform = async (signal: AbortSignal): Promise<Response> => {
      const call = { client, workspace: this.#workspace, signal, isEmbeddedPage: this.#isEmbedded };
      return this.#reply(c, await callForData(c.req.param("name")!, args, call).finally(release));
    };
    const number = clientIdOf(c) && c.req.header("x-notebench-call")?.slice(0, 100);
    if (!number) return await perform(c.req.raw.signal);
    try {
      this.#longCalls.start(client, number, (signal) => perform(signal).catch((error) => refuseFor(c, error)));
    } catch (error) {
      release();
      throw error;
    }
    return await this.#collect(c, number);
  }

  async #collect(c: Context, number: string): Promise<Response> {
    const { client, release } = this.#enter(clientIdOf(c));
    // To a page this is a broken connection: the call may or may not have been made.
    return await this.#longCalls.collect(client, number, c.req.raw.signal).finally(release) ??
      refuse(c, 410, "offline", "The reply was lost with the connection. See whether the action took place.");
  }

  async #cancel(c: Context): Promise<Response> {
    const { call } = parseArguments({ name: "cancel", input: cancelSchema }, await jsonBody(c));
    this.#longCalls.cancel(this.#clientOf(c), call);
    return c.json({});
  }

  /** For a request that is dealt with at once. */
  #clientOf(c: Context): Client {
    const { client, release } = this.#enter(clientIdOf(c));
    release();
    return client;
  }

  #reply(c: Context, data: unknown): Response {
    const text = JSON.stringify(data);
    return c.body(text.length > LARGE_REPLY ? this.#metered(text) : text, 200, { "content-type": "application/json" });
  }

  /** Sends a reply only as fast as it is read, so that those which lie unread can be counted. */
  #metered(text: string): ReadableStream<Uint8Array> {
    if (this.#unsent > MAX_UNSENT) {
      throw new Failure(
        "locked",
        "The call was made, but too many large replies lie unread to send this one. Try later.",
      );
    }
    let rest: Uint8Array = new TextEncoder().encode(text);
    this.#unsent += rest.length;
    const take = (length: number): Uint8Array => {
      const piece = rest.subarray(0, length);
      rest = rest.subarray(length);
      this.#unsent -= piece.length;
      return piece;
    };
    return new ReadableStream({
      pull: (stream) => rest.length > 0 ? stream.enqueue(take(LARGE_REPLY)) : stream.close(),
      cancel: () => void take(rest.length),
    });
  }

  #streamOf(client: Client): EventStream | undefined {
    return [...this.#streams].findLast(([, owner]) => owner === client)?.[0];
  }

  #openStream(clientId: string, watched: Watched, drawsWidgets = false): EventStream {
    const { client, release } = this.#enter(clientId);
    const stream = new EventStream(client, this.#workspace, drawsWidgets);
    this.#streams.set(stream, client);
    stream.closed.then(() => {
      this.#streams.delete(stream);
      if (!this.#streamOf(client)) client.selection = undefined;
      release();
      setTimeout(() => this.#streamOf(client) ?? this.#longCalls.cancelDeferred(client), PAGE_RETURN_MS);
    });
    stream.watch(watched);
    return stream;
  }

  #events(c: Context): Response {
    return new Response(this.#openStream(clientIdOf(c), watchedIn(c)).toBody(), {
      headers: {
        "content-type": "text/event-stream",
        "cache-control": "no-store, no-transform",
        "x-accel-buffering": "no",
      },
    });
  }

  async #watch(c: Context): Promise<Response> {
    const { afresh, ...watched } = parseArguments({ name: "watch", input: watchSchema }, await jsonBody(c));
    const stream = this.#streamOf(this.#clientOf(c));
    if (!stream) {
      throw new Failure(
        "not_found",
        "This client has no event stream. Open /api/events first, with the same X-Notebench-Client.",
      );
    }
    stream.watch(watched, afresh);
    return c.json({});
  }

  /** Unless files are shared, a read-only token opens only what notebooks are made of, and so does a notebook that names an image. */
  async #file(c: Context): Promise<Response> {
    const client = this.#clientOf(c);
    const { files, key: path } = client.locate(c.req.query("path") ?? "");
    const type = isNotebookName(path) ? "application/x-ipynb+json" : getMimeType(extname(path).toLowerCase());
    const facts = await files.stat(path);
    const name = JSON.stringify(basename(path));
    const isShown = /^image\/|ipynb/.test(type ?? "");
    if (facts && facts.kind !== "file") throw new Failure("invalid_arguments", `${name} is not a file. Name one.`);
    if (!isShown && (!mayRead(client, path) || c.req.query("optional") !== undefined)) {
      throw new Failure("read_only", `${name} is neither a notebook nor an image. Use a token that may write.`);
    }
    await this.#workspace.find(path)?.saver.flush();
    return new Response(await files.stream(path), {
      headers: {
        "content-type": isShown ? type! : "application/octet-stream",
        "content-disposition": "attachment",
        "content-security-policy": "sandbox",
      },
    });
  }
}
