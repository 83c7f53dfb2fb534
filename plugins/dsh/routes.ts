/** What the page reaches under /notebench. */
import { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { Failure } from "../../server/common/failure.ts";
import { htmlAsMarkdown } from "../../server/common/outputs/html.ts";
import { distil, listModels } from "./board/distil.ts";
import { guard, Refusal, requireLogin } from "./guard.ts";
import type { Arguments, Context } from "./harness.ts";
import { sendError, sendJson } from "./json_response.ts";
import { listRoots, type Root } from "./roots.ts";
import type { Server } from "./server.ts";
import type { Servers } from "./servers.ts";
import type { Settings } from "./settings.ts";
import { faultsOf } from "./settings_faults.ts";

const ASSET = /^\/notebench(?:\/w\/\w+)?(\/assets\/[\w.-]+)$/;
/** `login` is left out because its answer is the token. */
const API = /^\/notebench\/w\/(\w+)(\/api\/(?!login$)\w+)$/;
const LARGEST_PASSAGE_BYTES = 4_000_000;
/** DSH's cookies, and whatever else the browser adds, stay here. */
const FORWARDED_HEADERS = /^(accept-encoding|content-(length|type)|if-none-match|x-notebench-(client|call))$/;
const HANDSHAKE_HEADERS = /^(connection|upgrade|sec-websocket-(key|version|protocol|accept))$/;

function headersOf({ headers }: IncomingMessage, names: RegExp): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => names.test(name)));
}

/** The start of a response, for a socket that Node has handed over. */
function headOf(status: number, headers: OutgoingHttpHeaders = { connection: "close", "content-length": 0 }): string {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n`;
}

/** For the routes that the plugin answers itself. `left` fires when the page stops waiting. */
async function answerPost(
  request: IncomingMessage,
  response: ServerResponse,
  work: (body: Arguments | undefined, left: AbortSignal) => unknown,
): Promise<void> {
  if (request.method !== "POST") throw new Refusal(405, "invalid_arguments", "This route takes only POST.");
  if (!(Number(request.headers["content-length"]) <= LARGEST_PASSAGE_BYTES)) {
    throw new Refusal(413, "too_large", "The passage is too long. Select less.");
  }
  const leaving = new AbortController();
  response.on("close", () => leaving.abort());
  try {
    sendJson(response, 200, await work(await json(request) as Arguments, leaving.signal));
  } catch (error) {
    const isBadInput = error instanceof SyntaxError || error instanceof Failure;
    throw isBadInput ? new Refusal(400, "invalid_arguments", error.message) : error;
  }
}

/** Resolves when the response has begun. From then on, either side's leaving ends the other. */
function forward(server: Server, path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const headers = headersOf(request, FORWARDED_HEADERS);
  return new Promise((resolve, reject) => {
    // The page may have left while the server was starting.
    if (response.destroyed) return resolve();
    const onward = server.request(path, { method: request.method, headers });
    onward.on("error", () => reject(new Error("notebench cannot be reached. It is starting again.")));
    onward.on("response", (answer) => {
      const { connection: _connection, "transfer-encoding": _encoding, ...kept } = answer.headers;
      response.writeHead(answer.statusCode!, kept).flushHeaders();
      pipeline(answer, response, () => {});
      resolve();
    });
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  });
}

/** Passes on a WebSocket's handshake, and then its bytes both ways. Either side's leaving ends the other. */
function tunnel(server: Server, path: string, request: IncomingMessage, page: Duplex, pageHead: Uint8Array): void {
  const onward = server.request(path, { headers: headersOf(request, HANDSHAKE_HEADERS) });
  onward.on("error", () => page.destroy());
  onward.on("response", (answer) => page.end(headOf(answer.resume().statusCode!)));
  onward.on("upgrade", (answer, host, hostHead) => {
    page.write(headOf(answer.statusCode!, headersOf(answer, HANDSHAKE_HEADERS)));
    page.write(hostHead);
    host.setNoDelay().write(pageHead);
    const end = (): void => [page, host].forEach((socket) => socket.destroy());
    pipeline(host, page, end);
    pipeline(page, host, end);
  });
  page.on("close", () => onward.destroy());
  onward.end();
}

export class Routes {
  readonly #ctx: Context;
  readonly #servers: Servers;
  readonly #settings: Settings;
  readonly #start: () => Promise<string | undefined>;
  /** The keys of the roots that have a route for WebSockets. */
  readonly #socketRoutes = new Set<string>();

  /** `start` gives the reason why notebench does not run, if it still does not after another try. */
  constructor(ctx: Context, servers: Servers, settings: Settings, start: () => Promise<string | undefined>) {
    this.#ctx = ctx;
    this.#servers = servers;
    this.#settings = settings;
    this.#start = start;
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      await this.#route(request, response);
    } catch (error) {
      sendError(response, error);
    }
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, search } = new URL(request.url!, "http://localhost");
    const asset = ASSET.exec(pathname)?.[1];
    guard(request, { isAsset: asset !== undefined });
    // A sandboxed frame sends no cookie, so DSH's login cannot be asked of assets.
    if (asset) return await forward(await this.#servers.common(), asset, request, response);
    requireLogin(this.#ctx, request);

    if (pathname === "/notebench/state") {
      const roots = listRoots(this.#ctx, this.#settings);
      return sendJson(response, 200, { roots, defaultKey: roots[0]?.key, error: await this.#start() });
    }
    if (pathname === "/notebench/models") return sendJson(response, 200, await listModels(this.#ctx));
    if (pathname === "/notebench/distil") {
      return await answerPost(request, response, (body, left) => distil(this.#ctx, body, left));
    }
    if (pathname === "/notebench/markdown") {
      return await answerPost(request, response, (body) => htmlAsMarkdown(String(body?.html ?? ""), "person").text);
    }
    if (pathname === "/notebench/check_settings") {
      return await answerPost(request, response, (body) => faultsOf(body ?? {}, listRoots(this.#ctx, this.#settings)));
    }
    const { root, path } = this.#apiRoute(pathname);
    if (path === "/api/ticket") this.#offerSocket(root.key);
    await forward(await this.#servers.for(root.path), path + search, request, response);
    if (path === "/api/events") this.#endWithServer(response);
  }

  async #upgrade(request: IncomingMessage, socket: Duplex, head: Uint8Array): Promise<void> {
    try {
      guard(request, { isAsset: false });
      requireLogin(this.#ctx, request);
      const { pathname, search } = new URL(request.url!, "http://localhost");
      const { root, path } = this.#apiRoute(pathname);
      const server = await this.#servers.for(root.path);
      if (socket.destroyed) return;
      tunnel(server, path + search, request, socket, head);
      this.#endWithServer(socket);
    } catch (error) {
      socket.end(headOf(error instanceof Refusal ? error.status : 503));
    }
  }

  /** DSH routes a WebSocket only by its exact path, so each root's is added when a page is about to open one. */
  #offerSocket(key: string): void {
    if (this.#socketRoutes.has(key)) return;
    this.#socketRoutes.add(key);
    const route = { path: `/notebench/w/${key}/api/socket`, handler: this.#upgrade.bind(this) };
    this.#ctx.inject(
      ["webServer"],
      (scope) => scope.effect(() => scope.webServer.registerUpgrade?.(route) ?? (() => {})),
    );
  }

  #apiRoute(pathname: string): { root: Root; path: string } {
    const [, key, path] = API.exec(pathname) ?? [];
    const root = listRoots(this.#ctx, this.#settings).find((one) => one.key === key);
    if (!root) throw new Refusal(404, "not_found", "There is no such route or workspace.");
    return { root, path };
  }

  /** Events have to come from the server that gets the page's calls, and the page connects again by itself. */
  #endWithServer(connection: ServerResponse | Duplex): void {
    connection.on("close", this.#settings.onPythonChange(() => connection.destroy()));
  }
}
