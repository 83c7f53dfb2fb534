/** Knows which notebooks of a server are open in jupyter-collaboration, and joins those. */
import type WebSocket from "ws";
import {
  encodePath,
  type JupyterConnection,
  Refusal,
  unlessRefused,
} from "../../../kernels/remote/server/connection.ts";
import { openSocket } from "../../../kernels/remote/server/socket.ts";
import { Listeners } from "../../../common/listeners.ts";
import { isWithin } from "../../../live/root.ts";
import type { RoomAddress } from "./room.ts";
import type { RoomStore } from "./room_store.ts";

const ROOM_EVENT = "https://schema.jupyter.org/jupyter_collaboration/session/v1";
const FILE_EVENT = "https://events.jupyter.org/jupyter_server/contents_service/v1";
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
  #events?: { socket: WebSocket; isOpen: Promise<boolean> };

  constructor(connection: JupyterConnection) {
    this.#connection = connection;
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
        if (cause === "alone" && this.#events) this.#vacant.set(path, Date.now());
        if (cause) this.#listeners.tell(path);
      }, forget);
    }
    return this.#stores.get(path);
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
    this.#events?.socket.terminate();
    this.#events = this.#isInstalled = undefined;
    this.#vacant.clear();
  }

  async #join(path: string): Promise<RoomStore | undefined> {
    const address = await this.#addressOf(path);
    if (!address) return undefined;
    const hearsEvents = await this.#subscribe();
    // Marked first, so that a room which opens during the question takes the mark off again.
    if (hearsEvents) this.#vacant.set(path, Date.now());
    const isOpen = await this.#isOpen(address).catch((error) => {
      this.#vacant.delete(path);
      throw error;
    });
    if (!isOpen) return undefined;
    this.#vacant.delete(path);
    const { RoomStore } = await import("./room_store.ts");
    const store = await RoomStore.join(this.#connection, address, () => this.#listeners.tell(path));
    if (!store && hearsEvents) this.#vacant.set(path, Date.now());
    return store;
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

  #subscribe(): Promise<boolean> {
    if (this.#events) return this.#events.isOpen;
    const { socket, opened } = openSocket(this.#connection, "api/events/subscribe");
    const events = this.#events = { socket, isOpen: opened.then(() => true, () => false) };
    socket.on("message", (data) => {
      try {
        this.#hear(JSON.parse(String(data)));
      } catch {
        // Any extension may send events, and none of those matter here.
      }
    });
    socket.on("close", () => {
      if (this.#events !== events) return;
      this.#events = undefined;
      this.#vacant.clear();
    });
    return events.isOpen;
  }

  #hear({ schema_id: schema, action, path, source_path: from }: Record<string, string>): void {
    // A room saves only when someone has changed it.
    if (schema === ROOM_EVENT && (action === "initialize" || action === "save")) {
      if (this.#vacant.delete(path)) this.#listeners.tell(path);
    } else if (schema === FILE_EVENT && (action === "rename" || action === "delete")) {
      this.#vacant.clear();
      this.leave(from ?? path, { save: false });
    }
  }
}
