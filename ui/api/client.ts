/// <reference lib="dom" />
import type { BoardEvent } from "../../server/common/board/types.ts";
import { delay } from "../../server/common/delay.ts";
import type { ApiInput, ApiName, ApiOutput } from "../../server/doors/http/api_types.ts";
import type { HelloEvent, NotebookEvent } from "../../server/doors/http/events.ts";
import type { StreamEvent } from "../../server/doors/http/page_messages.ts";
import { Listeners } from "../../server/common/listeners.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import { Turns } from "../../server/common/turns.ts";
import { Calls } from "./calls.ts";
import { type BinaryChannel, receiveEvents } from "./events.ts";
import { ApiError, Http } from "./http.ts";
import { shielded, Watches } from "./watches.ts";

export { ApiError };
export type { ApiInput, ApiName, ApiOutput };

export type Connection = "connecting" | "online" | "offline" | "unauthorized";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2_000;

/** The host's JSON API, and one event stream that serves every watch and reconnects by itself. */
export class Api {
  connection: Connection = "connecting";
  hello?: HelloEvent;
  readonly origin: string;
  readonly binary: BinaryChannel = {};
  readonly #http: Http;
  readonly #calls: Calls;
  readonly #notebooks = new Watches<[NotebookEvent]>(() => this.#sync());
  readonly #folders = new Watches(() => this.#sync());
  readonly #boards = new Watches<[BoardEvent]>(() => this.#sync());
  readonly #connectionListeners = new Listeners<[Connection]>();
  /** Notebooks and canvases with a new listener, which has to hear of them from nothing. */
  readonly #afresh = new Set<string>();
  readonly #selections = new Turns();
  /** A cell may have hundreds of images, and a browser has six connections for them and every save. */
  readonly #outputLanes = [new Turns(), new Turns(), new Turns()];
  #outputCount = 0;
  readonly #closed = new AbortController();
  #stream?: AbortController;
  #hasBegun = false;
  #isSyncDue = false;
  #synced: Promise<void> = Promise.resolve();

  static async login(baseUrl: string, code: string): Promise<string> {
    return (await (await new Http(baseUrl).post("login", { code })).json()).token;
  }

  /** Without a token, whatever serves `baseUrl` is taken to add it. */
  constructor({ baseUrl, token }: { baseUrl: string; token?: string }) {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#http = new Http(baseUrl, { "x-notebench-client": id, ...token && { authorization: `Bearer ${token}` } });
    this.#calls = new Calls(this.#http);
    this.origin = this.#http.urlOf("").origin;
    // By then the first elements have said what they watch, which saves a round trip before the first paint.
    setTimeout(() => this.#begin());
  }

  async call<Name extends ApiName>(
    name: Name,
    input: ApiInput<Name>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<ApiOutput<Name>> {
    return await (await this.#calls.make(name, input, signal)).json();
  }

  /** Each waits for the last, which could otherwise arrive after it. It is only a hint, so a failure is passed over. */
  tellSelection(selection: ApiInput<"set_selection">): void {
    this.#selections.take(() => this.call("set_selection", selection)).catch(() => {});
  }

  /** Any file, by its path from the root. */
  async download(path: string): Promise<Blob> {
    return await (await this.#http.get(`file?${new URLSearchParams({ path })}`)).blob();
  }

  /** An image or a notebook that some content names. The browser logs no error for one that is missing. */
  async file(path: string): Promise<Blob> {
    const response = await this.#http.get(`file?${new URLSearchParams({ path, optional: "" })}`);
    if (response.status === 204) throw new ApiError("not_found", "There is no such image.");
    return await response.blob();
  }

  /** An output that the stream has referred to. */
  output(key: string, signal?: AbortSignal): Promise<Output> {
    const lane = this.#outputLanes[this.#outputCount++ % this.#outputLanes.length];
    return lane.take(async () => await (await this.#http.get(`output?${new URLSearchParams({ key })}`, signal)).json());
  }

  /** Whether what was last heard from the host may no longer be so. */
  get isCutOff(): boolean {
    return this.connection === "offline" || this.connection === "unauthorized";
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
      await this.#http.post("watch", { notebooks, folders, boards, afresh }, this.#closed.signal).catch(() =>
        stream?.abort()
      );
    });
  }

  #begin(): void {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    void this.#stayConnected();
  }

  async #stayConnected(): Promise<void> {
    for (let wait = FIRST_RETRY_MS; !this.#closed.signal.aborted; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      this.#stream = new AbortController();
      const failure = await receiveEvents(
        this.#http,
        () => this.#takeWatched(),
        (event) => this.#deliver(event),
        this.binary,
        this.#stream,
      )
        .catch((error) => error);
      this.#calls.askAllAgain();
      if (this.#closed.signal.aborted) return;
      if (this.connection === "online") wait = FIRST_RETRY_MS;
      const isRefused = failure instanceof ApiError && failure.code === "unauthorized";
      this.#setConnection(isRefused ? "unauthorized" : "offline");
      if (isRefused) return;
      await delay(wait);
    }
  }

  /** All that is watched, for a stream that begins now. */
  #takeWatched(): URLSearchParams {
    this.#afresh.clear();
    this.#isSyncDue = false;
    return new URLSearchParams(
      Object.entries({ notebook: this.#notebooks, folder: this.#folders, board: this.#boards })
        .flatMap(([kind, { names }]) => names.map((name) => [kind, name])),
    );
  }

  #deliver(event: StreamEvent): void {
    if (event.type === "notebook") this.#notebooks.tell(event.path, event);
    else if (event.type === "board") this.#boards.tell(event.watched, event);
    else if (event.type === "folder") this.#folders.tell(event.path);
    else if (event.type === "reply") this.#calls.askAgain(event.call);
    else {
      this.hello = event;
      this.#calls.askAllAgain();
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
