/// <reference lib="dom" />
import type { BoardEvent } from "../../server/common/board/types.ts";
import { delay } from "../../server/common/delay.ts";
import type { FailureCode } from "../../server/common/failure.ts";
import type { ApiInput, ApiName, ApiOutput } from "../../server/doors/http/api_types.ts";
import type { HelloEvent, NotebookEvent, PanelEvent } from "../../server/doors/http/events.ts";
import { Listeners } from "../../server/common/listeners.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import { Turns } from "../../server/common/turns.ts";
import { StreamTurns } from "./stream_turns.ts";
import { shielded, Watches } from "./watches.ts";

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
  readonly #notebooks = new Watches<[NotebookEvent]>(() => this.#sync());
  readonly #folders = new Watches(() => this.#sync());
  readonly #boards = new Watches<[BoardEvent]>(() => this.#sync());
  readonly #connectionListeners = new Listeners<[Connection]>();
  /** Notebooks and canvases with a new listener, which has to hear of them from nothing. */
  readonly #afresh = new Set<string>();
  readonly #selections = new Turns();
  /** A cell may have hundreds of images, and a browser has six connections for them, the stream and every save. */
  readonly #outputLanes = [new Turns(), new Turns(), new Turns()];
  #outputCount = 0;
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

  /** Each waits for the last, which could otherwise arrive after it. It is only a hint, so a failure is passed over. */
  tellSelection(selection: ApiInput<"set_selection">): void {
    this.#selections.take(() => this.call("set_selection", selection)).catch(() => {});
  }

  /** Any file, by its path from the root. */
  async download(path: string): Promise<Blob> {
    return await (await this.#get(`file?${new URLSearchParams({ path })}`)).blob();
  }

  /** An image or a notebook that some content names. The browser logs no error for one that is missing. */
  async file(path: string): Promise<Blob> {
    const response = await this.#get(`file?${new URLSearchParams({ path, optional: "" })}`);
    if (response.status === 204) throw new ApiError("not_found", "There is no such image.");
    return await response.blob();
  }

  /** An output that the stream has referred to. */
  output(key: string, signal?: AbortSignal): Promise<Output> {
    const lane = this.#outputLanes[this.#outputCount++ % this.#outputLanes.length];
    return lane.take(async () => await (await this.#get(`output?${new URLSearchParams({ key })}`, signal)).json());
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
    return this.#folders.add(path, onChange);
  }

  /** Resolves once the host has been told of every watch so far, or at once without a connection. */
  get watching(): Promise<void> {
    return this.#synced;
  }

  onConnection(listener: (connection: Connection) => void): () => void {
    return this.#connectionListeners.add(shielded(listener));
  }

  close(): void {
    this.#closed.abort();
    this.#stream?.abort();
    this.#turns?.close();
  }

  #get(route: string, signal?: AbortSignal): Promise<Response> {
    return request(new URL(`api/${route}`, this.baseUrl), { headers: this.#headers, signal });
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

  #watchAfresh<Event extends { reset?: true }>(
    watches: Watches<[Event]>,
    name: string,
    listener: (event: Event) => void,
  ): () => void {
    this.#afresh.add(name);
    queueMicrotask(() => this.#begin());
    // Before its `reset`, a listener could make nothing of an event.
    let hasBegun = false;
    return watches.add(name, (event) => (hasBegun ||= event.reset === true) && listener(event));
  }

  /** Tells the host what is watched now, one request at a time. */
  #sync(): void {
    if (this.#isSyncDue) return;
    this.#isSyncDue = true;
    this.#synced = this.#synced.then(async () => {
      if (this.connection !== "online" || this.#closed.signal.aborted) return;
      this.#isSyncDue = false;
      const [notebooks, folders, boards] = [this.#notebooks.names, this.#folders.names, this.#boards.names];
      const afresh = [...this.#afresh];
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
    for (let wait = FIRST_RETRY_MS; !this.#closed.signal.aborted; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      const failure = await this.#listen().catch((error) => error);
      if (this.#closed.signal.aborted) return;
      if (turns.pause) {
        this.#setConnection("connecting");
        await turns.pause;
        continue;
      }
      if (this.connection === "online") wait = FIRST_RETRY_MS;
      const isRefused = failure instanceof ApiError && failure.code === "unauthorized";
      this.#setConnection(isRefused ? "unauthorized" : "offline");
      if (isRefused) return;
      await delay(wait);
    }
  }

  async #listen(): Promise<void> {
    const stream = this.#stream = new AbortController();
    const watched = Object.entries({ notebook: this.#notebooks, folder: this.#folders, board: this.#boards })
      .flatMap(([kind, { names }]) => names.map((name) => [kind, name]));
    this.#afresh.clear();
    this.#isSyncDue = false;
    const { body } = await this.#get(`events?${new URLSearchParams(watched)}`, stream.signal);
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
    if (event.type === "notebook") this.#notebooks.tell(event.path, event);
    else if (event.type === "board") this.#boards.tell(event.watched, event);
    else if (event.type === "folder") this.#folders.tell(event.path);
    else {
      this.hello = event;
      this.#setConnection("online");
      // What changed before the watch began is not reported.
      for (const path of this.#folders.names) this.#folders.tell(path);
      if (this.#isSyncDue) {
        this.#isSyncDue = false;
        this.#sync();
      }
    }
  }

  #setConnection(connection: Connection): void {
    if (connection === this.connection) return;
    this.connection = connection;
    this.#connectionListeners.tell(connection);
  }
}
