/// <reference lib="dom" />
import type { BoardEvent } from "../../server/board/types.ts";
import type { FailureCode } from "../../server/failure.ts";
import type { ApiInput, ApiName, ApiOutput } from "../../server/http/api_types.ts";
import type { HelloEvent, NotebookEvent, PanelEvent } from "../../server/http/events.ts";
import { StreamTurns } from "./stream_turns.ts";

export type { ApiInput, ApiName, ApiOutput };

export type Connection = "connecting" | "online" | "offline" | "unauthorized";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2_000;
/** The host sends something every 15 s, so a longer silence is a connection that died unnoticed. */
const SILENCE_MS = 45_000;

export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly code: FailureCode | "offline" | "unauthorized" | "forbidden";

  constructor(code: ApiError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

async function request(url: URL, init: RequestInit): Promise<Response> {
  let response: Response;
  try {
    response = await fetch(url, { cache: "no-store", ...init });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new ApiError("offline", "notebench cannot be reached.");
  }
  if (response.ok) return response;
  // What is not in our own form comes from a proxy that could not reach the host.
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(error?.code ?? "offline", error?.message ?? `The server answered with status ${response.status}.`);
}

const asFolder = (baseUrl: string): URL => new URL(baseUrl.replace(/\/?$/, "/"), document.baseURI);

/** The host's JSON API, and one event stream that serves every watch and reconnects by itself. */
export class Api {
  connection: Connection = "connecting";
  hello?: HelloEvent;
  readonly baseUrl: URL;
  readonly #headers: Record<string, string>;
  readonly #notebooks = new Map<string, Set<(event: NotebookEvent) => void>>();
  readonly #folders = new Map<string, Set<() => void>>();
  readonly #boards = new Map<string, Set<(event: BoardEvent) => void>>();
  readonly #connectionListeners = new Set<(connection: Connection) => void>();
  /** Notebooks and canvases with a new listener, which has to hear of them from nothing. */
  readonly #afresh = new Set<string>();
  /** Listeners that have not had their `reset` yet, and could make nothing of other events. */
  readonly #waiting = new WeakSet<object>();
  readonly #closed = new AbortController();
  #stream?: AbortController;
  #turns?: StreamTurns;
  #isSyncDue = false;
  #synced: Promise<void> = Promise.resolve();

  static async login(baseUrl: string, code: string): Promise<string> {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ code }) };
    return (await (await request(new URL("api/login", asFolder(baseUrl)), init)).json()).token;
  }

  /** Without a token, whatever serves `baseUrl` is taken to add it. */
  constructor({ baseUrl, token }: { baseUrl: string; token?: string }) {
    this.baseUrl = asFolder(baseUrl);
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#headers = { "x-notebench-client": id, ...token && { authorization: `Bearer ${token}` } };
    // By then the first elements have said what they watch, which saves a round trip before the first paint.
    setTimeout(() => this.#begin());
  }

  async call<Name extends ApiName>(
    name: Name,
    input: ApiInput<Name>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<ApiOutput<Name>> {
    return await (await this.#post(name, input, signal)).json();
  }

  /** A notebook or an image, by its path from the root. */
  async file(path: string): Promise<Blob> {
    const url = new URL(`api/file?${new URLSearchParams({ path })}`, this.baseUrl);
    if (!/\.ipynb$/i.test(path)) url.searchParams.set("optional", "");
    const response = await request(url, { headers: this.#headers });
    if (response.status === 204) throw new ApiError("not_found", "There is no such image.");
    return await response.blob();
  }

  /** Each watch begins with a `reset` event, and gets another after each reconnection. */
  watchNotebook(path: string, onEvent: (event: NotebookEvent) => void): () => void {
    return this.#watchAfresh(this.#notebooks, path, onEvent);
  }

  /** As `watchNotebook`, for a canvas by name. "" follows the active one. */
  watchBoard(canvas: string, onEvent: (event: BoardEvent) => void): () => void {
    return this.#watchAfresh(this.#boards, canvas, onEvent);
  }

  watchFolder(path: string, onChange: () => void): () => void {
    return this.#watch(this.#folders, path, onChange);
  }

  onConnection(listener: (connection: Connection) => void): () => void {
    this.#connectionListeners.add(listener);
    return () => this.#connectionListeners.delete(listener);
  }

  close(): void {
    this.#closed.abort();
    this.#stream?.abort();
    this.#turns?.close();
  }

  #post(route: string, body: unknown, signal?: AbortSignal): Promise<Response> {
    const headers = { ...this.#headers, "content-type": "application/json" };
    return request(new URL(`api/${route}`, this.baseUrl), {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal,
    });
  }

  #watchAfresh<Listener extends object>(
    watches: Map<string, Set<Listener>>,
    name: string,
    listener: Listener,
  ): () => void {
    this.#afresh.add(name);
    this.#waiting.add(listener);
    queueMicrotask(() => this.#begin());
    return this.#watch(watches, name, listener);
  }

  #watch<Listener>(watches: Map<string, Set<Listener>>, path: string, listener: Listener): () => void {
    watches.set(path, (watches.get(path) ?? new Set()).add(listener));
    this.#sync();
    return () => {
      if (watches.get(path)?.delete(listener) && watches.get(path)!.size === 0) watches.delete(path);
      this.#sync();
    };
  }

  /** Tells the host what is watched now, one request at a time. */
  #sync(): void {
    if (this.#isSyncDue) return;
    this.#isSyncDue = true;
    this.#synced = this.#synced.then(async () => {
      if (this.connection !== "online" || this.#closed.signal.aborted) return;
      this.#isSyncDue = false;
      const [notebooks, folders, boards, afresh] = [this.#notebooks, this.#folders, this.#boards, this.#afresh]
        .map((watched) => [...watched.keys()]);
      this.#afresh.clear();
      const stream = this.#stream;
      await this.#post("watch", { notebooks, folders, boards, afresh }, this.#closed.signal).catch(() =>
        stream?.abort()
      );
    });
  }

  #begin(): void {
    if (this.#turns || this.#closed.signal.aborted) return;
    this.#stayConnected(this.#turns = new StreamTurns(() => this.#stream?.abort()));
  }

  async #stayConnected(turns: StreamTurns): Promise<void> {
    for (let delay = FIRST_RETRY_MS; !this.#closed.signal.aborted; delay = Math.min(delay * 2, LONGEST_RETRY_MS)) {
      const failure = await this.#listen().catch((error) => error);
      if (this.#closed.signal.aborted) return;
      if (turns.pause) {
        this.#setConnection("connecting");
        await turns.pause;
        continue;
      }
      if (this.connection === "online") delay = FIRST_RETRY_MS;
      const isRefused = failure instanceof ApiError && failure.code === "unauthorized";
      this.#setConnection(isRefused ? "unauthorized" : "offline");
      if (isRefused) return;
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }

  async #listen(): Promise<void> {
    const stream = this.#stream = new AbortController();
    const url = new URL("api/events", this.baseUrl);
    for (const path of this.#notebooks.keys()) url.searchParams.append("notebook", path);
    for (const path of this.#folders.keys()) url.searchParams.append("folder", path);
    for (const canvas of this.#boards.keys()) url.searchParams.append("board", canvas);
    this.#afresh.clear();
    this.#isSyncDue = false;
    const { body } = await request(url, { headers: this.#headers, signal: stream.signal });
    const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = "";;) {
      const silence = setTimeout(() => stream.abort(), SILENCE_MS);
      const { done, value } = await reader.read().finally(() => clearTimeout(silence));
      if (done) return;
      const lines = value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines) if (line.startsWith("data: ")) this.#deliver(JSON.parse(line.slice("data: ".length)));
    }
  }

  #deliver(event: PanelEvent): void {
    if (event.type === "notebook") this.#tellAll(this.#notebooks.get(event.path), event);
    else if (event.type === "board") this.#tellAll(this.#boards.get(event.watched), event);
    else if (event.type === "folder") this.#folders.get(event.path)?.forEach(tell);
    else {
      const isReturn = this.hello !== undefined;
      this.hello = event;
      this.#setConnection("online");
      if (isReturn) { for (const listeners of this.#folders.values()) listeners.forEach(tell); }
      if (this.#isSyncDue) {
        this.#isSyncDue = false;
        this.#sync();
      }
    }
  }

  #tellAll<Event extends { reset?: true }>(listeners: Set<(event: Event) => void> | undefined, event: Event): void {
    for (const listener of [...listeners ?? []]) {
      if (event.reset) this.#waiting.delete(listener);
      if (!this.#waiting.has(listener)) tell(() => listener(event));
    }
  }

  #setConnection(connection: Connection): void {
    if (connection === this.connection) return;
    this.connection = connection;
    for (const listener of this.#connectionListeners) tell(() => listener(connection));
  }
}

/** One listener's fault must not end the stream for all. */
function tell(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    reportError(error);
  }
}
