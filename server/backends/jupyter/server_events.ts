/** What a Jupyter Server announces about its files and rooms. */
import type WebSocket from "ws";
import { Listeners } from "../../common/listeners.ts";
import { attempt } from "../../files/lenient.ts";
import type { JupyterConnection } from "../../kernels/remote/server/connection.ts";
import { openSocket } from "../../kernels/remote/server/socket.ts";

const ROOM_EVENT = "https://schema.jupyter.org/jupyter_collaboration/session/v1";
const FILE_EVENT = "https://events.jupyter.org/jupyter_server/contents_service/v1";
/** A server that has no events, or a token that may not hear them, is not asked at every call. */
const RETRY_MS = 60_000;

/** A path that is renamed or deleted may be a folder's. After `lost`, events have been missed. */
export type ServerEvent =
  | { readonly kind: "room used" | "deleted"; readonly path: string }
  | { readonly kind: "renamed"; readonly path: string; readonly to: string }
  | { readonly kind: "lost" };

function eventOf(
  { schema_id: schema, action, path, source_path: from }: Record<string, string>,
): ServerEvent | undefined {
  // The server passes on a path as its client spelt it.
  const plain = (path: string): string => path.replace(/^\/+|\/+$/g, "");
  // A room saves only when someone has changed it.
  if (schema === ROOM_EVENT && (action === "initialize" || action === "save")) return { kind: "room used", path };
  if (schema === FILE_EVENT && action === "delete") return { kind: "deleted", path: plain(path) };
  if (schema === FILE_EVENT && action === "rename") return { kind: "renamed", path: plain(from), to: plain(path) };
}

export class ServerEvents {
  readonly #connection: JupyterConnection;
  readonly #listeners = new Listeners<[ServerEvent]>();
  #link?: { socket: WebSocket; isOpen: Promise<boolean> };
  #refusedAt = -Infinity;

  constructor(connection: JupyterConnection) {
    this.#connection = connection;
  }

  listen(listener: (event: ServerEvent) => void): () => void {
    return this.#listeners.add(listener);
  }

  get isSubscribed(): boolean {
    return this.#link !== undefined;
  }

  /** Says whether events will come. It costs nothing while they do, and never fails. */
  async subscribe(): Promise<boolean> {
    if (performance.now() - this.#refusedAt < RETRY_MS) return false;
    try {
      return await (this.#link ??= this.#open()).isOpen;
    } catch {
      return false;
    }
  }

  /** The next `subscribe` starts afresh. */
  close(): void {
    this.#link?.socket.terminate();
    this.#link = undefined;
    this.#refusedAt = -Infinity;
  }

  #open(): { socket: WebSocket; isOpen: Promise<boolean> } {
    const { socket, opened } = openSocket(this.#connection, "api/events/subscribe");
    socket.on("message", (data) => {
      // Any extension may send events, and none of those matter here.
      const event = attempt(() => eventOf(JSON.parse(String(data))));
      if (event) this.#listeners.tell(event);
    });
    socket.on("close", () => {
      if (this.#link?.socket !== socket) return;
      this.#link = undefined;
      this.#listeners.tell({ kind: "lost" });
    });
    const isOpen = opened.then(() => true, (failure) => {
      if (failure.code !== "server_unreachable") this.#refusedAt = performance.now();
      return false;
    });
    return { socket, isOpen };
  }
}
