/** Knows which notebooks of a server are open in jupyter-collaboration, and joins those. */
import { posix } from "node:path";
import {
  encodePath,
  type JupyterConnection,
  Refusal,
  unlessRefused,
} from "../../../kernels/remote/server/connection.ts";
import { Listeners } from "../../../common/listeners.ts";
import { isWithin } from "../../../live/root.ts";
import { Contents } from "../contents.ts";
import type { ServerEvent, ServerEvents } from "../server_events.ts";
import type { RoomAddress } from "./room.ts";
import type { RoomStore } from "./room_store.ts";

/** What is answered for a route that is not there, or to a token that may not use it. */
const NOT_OFFERED = [403, 404, 405];
/** The socket for events can drop unnoticed. This is longer than the minute for which an empty room is kept. */
const VACANCY_MS = 120_000;

export class Rooms {
  readonly #connection: JupyterConnection;
  readonly #stores = new Map<string, Promise<RoomStore | undefined>>();
  /** When a path was found to have no room, which is remembered only while events would tell of a new one. */
  readonly #vacant = new Map<string, number>();
  readonly #listeners = new Listeners<[path: string]>();
  #isInstalled?: boolean;
  readonly #events: ServerEvents;

  constructor(connection: JupyterConnection, events: ServerEvents) {
    this.#connection = connection;
    this.#events = events;
    events.listen((event) => this.#hear(event));
  }

  /** Undefined if nobody has the notebook open in a room. */
  storeFor(path: string): Promise<RoomStore | undefined> | undefined {
    if (this.#isInstalled === false || Date.now() - (this.#vacant.get(path) ?? 0) < VACANCY_MS) return undefined;
    if (!this.#stores.has(path)) {
      const store = this.#join(path);
      const forget = (): void => void (this.#stores.get(path) === store && this.#stores.delete(path));
      this.#stores.set(path, store);
      store.then((joined) => joined?.room.closed).then((cause) => {
        forget();
        if (cause === "alone" && this.#events.isSubscribed) this.#vacant.set(path, Date.now());
        if (cause) this.#listeners.tell(path);
      }, forget);
    }
    return this.#stores.get(path);
  }

  /** Whether a tab would have this notebook in a room. */
  async isOffered(path: string): Promise<boolean> {
    return this.#isInstalled ?? await this.#addressOf(path) !== undefined;
  }

  /** Hears when a notebook's room opens, changes or closes, until the returned function is called. */
  listen(path: string, onChange: () => void): () => void {
    return this.#listeners.add((changed) => changed === path && onChange());
  }

  /** Leaves the rooms at and below a path, having had the server save what was typed there. */
  async leave(path: string, { save = true } = {}): Promise<void> {
    for (const [joined, store] of [...this.#stores]) {
      if (!isWithin(path, joined)) continue;
      this.#stores.delete(joined);
      const left = await store.catch(() => undefined);
      left?.showRunning(undefined);
      if (save && left?.room.notebook.dirty) await left.room.save().catch(() => {});
      left?.room.close();
    }
  }

  /** Lets go of everything. The next question starts afresh. */
  close(): void {
    for (const path of this.#stores.keys()) this.leave(path, { save: false });
    this.#events.close();
    this.#isInstalled = undefined;
    this.#vacant.clear();
  }

  async #join(path: string): Promise<RoomStore | undefined> {
    // The server would give an id to a path with no file too, and then lose a room that is later renamed to that path.
    if (!await new Contents(this.#connection).stat(path)) return undefined;
    const address = await this.#addressOf(path);
    if (!address) return undefined;
    const hearsEvents = await this.#events.subscribe();
    // Marked first, so that a room which opens during the question takes the mark off again.
    if (hearsEvents) this.#vacant.set(path, Date.now());
    const isOpen = await this.#isOpen(address).catch((error) => {
      this.#vacant.delete(path);
      throw error;
    });
    if (!isOpen) return undefined;
    this.#vacant.delete(path);
    const [{ RoomStore }] = await Promise.all([import("./room_store.ts"), this.#identifyFolders(path)]);
    const store = await RoomStore.join(this.#connection, address, () => this.#listeners.tell(path));
    if (!store && hearsEvents) this.#vacant.set(path, Date.now());
    return store;
  }

  /** The server keeps a room with its file through a folder's rename only if that folder has been given an id. */
  async #identifyFolders(path: string): Promise<void> {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      await this.#addressOf(folder).catch(() => {});
    }
  }

  async #addressOf(path: string): Promise<RoomAddress | undefined> {
    const { silence } = this.#connection;
    await silence.requireAnswer();
    try {
      const { fileId, sessionId } = await silence.watch(this.#connection.json<{ fileId: string; sessionId: string }>(
        "PUT",
        `api/collaboration/session/${encodePath(path)}`,
        { body: { format: "json", type: "notebook" } },
      ));
      this.#isInstalled = true;
      return { id: `json:notebook:${fileId}`, sessionId };
    } catch (error) {
      if (!(error instanceof Refusal) || !NOT_OFFERED.includes(error.status)) throw error;
      if (!/does not exist/.test(error.reason)) this.#isInstalled ??= false;
    }
  }

  /** Joining would open the room. The one request that asks without doing so is for a fork, which is then dropped. */
  async #isOpen({ id }: RoomAddress): Promise<boolean> {
    const route = "api/collaboration/fork";
    const answer = await this.#connection.request("PUT", `${route}/${id}`, { body: {}, expect: NOT_OFFERED });
    const text = await answer.text();
    // A version that has no forks cannot say, and then the person's typing matters more than the file's spelling.
    if (!answer.ok) return !/room not found/i.test(text);
    const query = { merge: "false" };
    await unlessRefused([404], this.#connection.json("DELETE", `${route}/${JSON.parse(text).fork_roomid}`, { query }));
    return true;
  }

  #hear(event: ServerEvent): void {
    if (event.kind === "room used") {
      if (this.#vacant.delete(event.path)) this.#listeners.tell(event.path);
      return;
    }
    this.#vacant.clear();
    if (event.kind !== "lost") this.leave(event.path, { save: false });
  }
}
