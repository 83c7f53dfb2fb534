import { digest } from "../notebook/digest.ts";
import type { Backend } from "../workspace/backend.ts";
import { requireNotebookName } from "../workspace/files.ts";
import { isWithin } from "../workspace/root.ts";
import type { Source } from "../workspace/source.ts";
import type { JupyterConnection } from "./connection.ts";
import { Contents } from "./contents.ts";
import { ContentsStore } from "./contents_store.ts";
import { serverKernels } from "./kernel/mod.ts";
import { RoomOrFile } from "./room/room_or_file.ts";
import { Rooms } from "./room/rooms.ts";
import { ServerFiles } from "./server_files.ts";

/** A Jupyter Server, as the clients of one root see it. It outlasts a connection, as its open notebooks do. */
export class ServerSource implements Source {
  name = "";
  readonly connection: JupyterConnection;
  readonly files: ServerFiles;
  readonly rooms: Rooms;
  readonly #contents: Contents;

  constructor(root: string, connection: JupyterConnection) {
    this.connection = connection;
    this.rooms = new Rooms(connection);
    this.#contents = new Contents(connection);
    // Roots are kept apart, so that none acts with another's credentials, and localhost:8888 has no single history.
    const top = `jupyter-${digest(`${root} ${connection.url}`, 20)}`;
    this.files = new ServerFiles(top, connection.url, this.#contents, this.rooms);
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

  backendFor(key: string): Backend {
    const path = this.files.pathOf(key);
    return {
      store: new RoomOrFile(this.rooms, path, new ContentsStore(this.#contents, path)),
      kernels: serverKernels(this.connection, () => path),
    };
  }
}
