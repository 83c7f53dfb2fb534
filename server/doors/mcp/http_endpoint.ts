/** MCP over streamable HTTP. Each request gets a transport of its own, so a client that goes away leaves nothing. */
// @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { delay } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { requestTooDeep, textNestsTooDeep } from "../../common/notebook/nesting.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { type Client, HOST_LOSS_NOTICE } from "../../clients/client.ts";
import { Sessions } from "../../clients/sessions.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { declaresApps, noteApps } from "./apps.ts";
import { answerResumption, failureFor, withEventId } from "./broken_calls.ts";
import { type Id, PARSE_ERROR } from "./json_rpc.ts";
import { mayAnnounceTools } from "./methods.ts";
import { FIRST_STATELESS_REVISION, isStateless } from "./revisions.ts";
import { createMcpServer } from "./server.ts";
import type { StatelessEndpoint } from "./stateless/http.ts";

const SESSION_HEADER = "mcp-session-id", REVISION_HEADER = "mcp-protocol-version";
const HAS_APPS = "-apps";
const BAD_REQUEST = -32000, NO_SESSION = -32001;

interface Message {
  readonly id?: Id;
  readonly method?: string;
  readonly params?: {
    name?: unknown;
    clientInfo?: { name?: unknown };
    capabilities?: { extensions?: Record<string, object> };
    requestId?: Id;
    _meta?: { progressToken?: unknown };
  };
}

export interface Exchange {
  readonly request: Request;
  /** Settles when the response has been sent, or cannot be. */
  readonly completed: Promise<unknown>;
  /** Adds to the request's line in the log. */
  readonly note: (text: string) => void;
}

function refuse(status: number, code: number, message: string, headers?: HeadersInit): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
}

export interface EndpointSettings {
  /** The same for as long as one `notebench serve` runs, whichever host it is on. */
  readonly lease: string;
  readonly sessionIdleMs: number;
}

export class McpEndpoint {
  readonly #settings: EndpointSettings;
  readonly #workspace: Workspace;
  readonly #newClient: () => Client;
  readonly #sessions: Sessions;
  /** Ends each call that is under way, by its session and request id. */
  readonly #calls = new Map<string, (failure?: Failure) => void>();
  /** Sessions of an earlier host that have been taken up here, which happens once for each. */
  readonly #revived = new Set<string>();
  #stateless?: Promise<StatelessEndpoint>;

  constructor(settings: EndpointSettings, workspace: Workspace, newClient: () => Client) {
    this.#settings = settings;
    this.#workspace = workspace;
    this.#newClient = newClient;
    this.#sessions = new Sessions(workspace, settings.sessionIdleMs);
  }

  async handle({ request, completed, note }: Exchange): Promise<Response> {
    const resumed = request.method === "GET" && request.headers.get("last-event-id");
    if (resumed) return answerResumption(resumed);
    if (request.method !== "POST" && request.method !== "DELETE") {
      return refuse(405, BAD_REQUEST, "This server sends only replies, so it has no stream.", {
        allow: "POST, DELETE",
      });
    }
    const text = request.method === "POST" ? await request.text().catch(() => "") : "null";
    if (textNestsTooDeep(text)) return refuse(413, BAD_REQUEST, String(requestTooDeep()));
    let body;
    try {
      body = JSON.parse(text);
    } catch {
      return refuse(400, PARSE_ERROR, "The body is not JSON.");
    }
    const messages: Message[] = [body].flat().map((message) => message ?? {});
    const [{ method, params }] = [...messages, {} as Message];
    if (typeof method === "string") note(method === "tools/call" ? String(params?.name) : method);

    // A request that only its header marks as stateless is that revision's to refuse.
    const hasStatelessHeader = request.method === "POST" && !request.headers.has(SESSION_HEADER) &&
      method !== "initialize" && (request.headers.get(REVISION_HEADER) ?? "") >= FIRST_STATELESS_REVISION;
    if (hasStatelessHeader || messages.some(isStateless)) {
      this.#stateless ??= import("./stateless/http.ts").then(({ StatelessEndpoint }) =>
        new StatelessEndpoint(this.#workspace, this.#settings.sessionIdleMs, this.#newClient)
      );
      const gone = new AbortController();
      const abort = (): void => gone.abort();
      request.signal.addEventListener("abort", abort);
      completed.then(abort, abort);
      return await (await this.#stateless).handle(request, body, gone.signal);
    }

    const isOpening = method === "initialize";
    const id = isOpening ? this.#open(params) : request.headers.get(SESSION_HEADER);
    if (id === null) return refuse(400, BAD_REQUEST, "Send initialize first, and then its Mcp-Session-Id header.");
    const client = this.#sessions.get(id) ?? this.#revive(id);
    if (!client) return refuse(404, NO_SESSION, "The session has expired. Initialize again; kernels are kept.");
    if (request.method === "DELETE") {
      this.#sessions.end(id);
      return new Response(null);
    }

    const keyOf = (requestId: unknown): string => `${id} ${JSON.stringify(requestId)}`;
    for (const { method, params } of messages) {
      if (method === "notifications/cancelled") this.#calls.get(keyOf(params?.requestId))?.();
    }
    const ended = Promise.withResolvers<Failure | void>();
    const ids = messages.flatMap(({ id, method }) => id !== undefined && method ? [id] : []);
    const keys = ids.map(keyOf);
    for (const key of keys) this.#calls.set(key, ended.resolve);
    request.signal.addEventListener("abort", () => ended.resolve());
    completed.then(() => ended.resolve(), () => ended.resolve());

    const release = this.#sessions.use(id);
    // A stream is needed only for notifications, and a client notices a broken plain reply sooner than a broken stream.
    const enableJsonResponse = !messages.some(({ method, params }) =>
      params?._meta?.progressToken !== undefined ||
      (method === "tools/call" && mayAnnounceTools(client, String(params?.name)))
    );
    const server = createMcpServer(client, this.#workspace, enableJsonResponse);
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse });
    await server.connect(transport);
    const unanswered = ended.promise.then(async (failure) => {
      if (failure) await Promise.allSettled(ids.map((id) => transport.send(failureFor(id, failure))));
      for (const key of keys) if (this.#calls.get(key) === ended.resolve) this.#calls.delete(key);
      release();
      await server.close();
      return new Response(null, { status: 202 });
    });
    const response = await Promise.race([transport.handleRequest(request, { parsedBody: body }), unanswered]);
    if (isOpening && response.ok) response.headers.set(SESSION_HEADER, id);
    else if (isOpening) this.#sessions.end(id);
    const canResume = !enableJsonResponse && response.ok &&
      (request.headers.get(REVISION_HEADER) ?? "") >= "2025-11-25";
    return canResume && response.body ? withEventId(response, ids[0]) : response;
  }

  /** Resolves as soon as no client has a session. */
  async deserted(): Promise<void> {
    do {
      await (await this.#stateless)?.sessions.emptied();
      await this.#sessions.emptied();
    } while ((await this.#stateless)?.sessions.size);
  }

  async close(): Promise<void> {
    this.#sessions.close();
    const failure = new Failure(
      "host_unavailable",
      "The server was told to stop during this call, which may have taken effect.",
    );
    for (const end of this.#calls.values()) end(failure);
    await (await this.#stateless)?.close(failure);
    // The calls send that before the connections are closed.
    await delay();
  }

  /** The id carries the client's name, for the history that another host will write, and whether it has MCP Apps. */
  #open(params: Message["params"]): string {
    const name = String(params?.clientInfo?.name ?? "");
    const key = crypto.randomUUID() + (declaresApps(params?.capabilities?.extensions) ? HAS_APPS : "");
    const label = encodeURIComponent(oneLine(name, 60).toWellFormed());
    const id = `${this.#settings.lease}.${this.#workspace.instance}.${key}.${label}`;
    this.#sessions.add(id, this.#newClient());
    return id;
  }

  /** Few clients start again by themselves after a 404, so a session outlives a host as a stdio one does. */
  #revive(id: string): Client | undefined {
    const [lease, instance, key = "", ...label] = id.split(".");
    if (lease !== this.#settings.lease || instance === this.#workspace.instance || this.#revived.has(id)) return;
    this.#revived.add(id);
    const client = this.#sessions.add(id, this.#newClient());
    client.name = oneLine(new URLSearchParams(`name=${label.join(".")}`).get("name")!, 60) || client.name;
    noteApps(client, key.endsWith(HAS_APPS));
    client.notices.push(HOST_LOSS_NOTICE);
    return client;
  }
}
