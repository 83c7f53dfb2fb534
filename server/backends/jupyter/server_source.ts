import type { JupyterConnection } from "../../kernels/remote/server/connection.ts";
import { serverKernels } from "../../kernels/remote/mod.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import { digest } from "../../common/notebook/digest.ts";
import type { Backend } from "../../live/backend.ts";
import { requireNotebookName } from "../../live/files.ts";
import { isWithin } from "../../live/root.ts";
import type { RenameListener, Source } from "../../live/source.ts";
import { Contents } from "./contents.ts";
import { ContentsStore } from "./contents_store.ts";
import { LabLayout } from "./lab_layout.ts";
import { RoomOrFile } from "./room/room_or_file.ts";
import { Rooms } from "./room/rooms.ts";
import { ServerEvents } from "./server_events.ts";
import { ServerFiles } from "./server_files.ts";
import { hasTabSession, moveSessions } from "./sessions.ts";

/** A Jupyter Server, as the clients of one root see it. It outlasts a connection, as its open notebooks do. */
export class ServerSource implements Source {
  name = "";
  readonly connection: JupyterConnection;
  readonly files: ServerFiles;
  readonly rooms: Rooms;
  readonly #contents: Contents;
  readonly #events: ServerEvents;
  readonly #layout: LabLayout;
  readonly #renameListeners = new Set<RenameListener>();

  /** `owner` tells apart those who must not act with each other's credentials. Each has a history of its own. */
  constructor(owner: string, connection: JupyterConnection) {
    this.connection = connection;
    this.#events = new ServerEvents(connection);
    this.rooms = new Rooms(connection, this.#events);
    this.#contents = new Contents(connection);
    this.#layout = new LabLayout(connection);
    const top = `jupyter-${digest(`${owner} ${connection.url}`, 20)}`;
    this.files = new ServerFiles(top, connection, this.#contents, this.rooms);
    this.#events.listen((event) => event.kind === "renamed" && this.#renamed(event.path, event.to).catch(() => {}));
  }

  claims(path: string): boolean {
    return path.startsWith(`${this.name}://`);
  }

  resolveNotebook(path: string): string {
    return requireNotebookName(path, this.files.resolve(path));
  }

  contains(key: string): boolean {
    return isWithin(this.files.top, key);
  }

  show(key: string): string {
    return `${this.name}://${this.files.pathOf(key)}`;
  }

  close(): void {
    this.rooms.close();
    this.connection.takeCredentials(undefined);
  }

  watchRenames(listener: RenameListener): void {
    this.#renameListeners.add(listener);
    this.#events.subscribe();
  }

  backendFor(key: string): Backend {
    const path = this.files.pathOf(key);
    let hasTab = false;
    const onFileSave = async (changes: readonly CellChange[]): Promise<void> => {
      // During a run, the kernel tells who else is on it.
      if (changes.every((change) => change.kind === "replace" && change.isRunOutput)) return;
      const [hasSession, laidOut] = await Promise.all([
        hasTabSession(this.connection, path),
        this.#layout.notebookPaths(),
      ]);
      hasTab = hasSession || laidOut.includes(path);
    };
    return {
      store: new RoomOrFile(this.rooms, path, new ContentsStore(this.#contents, path), { onFileSave }),
      kernels: serverKernels(this.connection, path),
      isOpenInTab: () => hasTab,
    };
  }

  async #renamed(from: string, to: string): Promise<void> {
    if (this.files.takeOwnMove(from, to)) return;
    const { top } = this.files;
    const needs = await Promise.all([...this.#renameListeners].map((hear) => hear(`${top}/${from}`, `${top}/${to}`)));
    if (needs.includes(true)) await moveSessions(this.connection, from, to);
  }
}
