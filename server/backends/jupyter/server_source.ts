import type { JupyterConnection } from "../../kernels/remote/server/connection.ts";
import { serverKernels } from "../../kernels/remote/mod.ts";
import { digest } from "../../common/notebook/digest.ts";
import type { Backend } from "../../live/backend.ts";
import { requireNotebookName } from "../../live/files.ts";
import { isWithin } from "../../live/root.ts";
import type { Source } from "../../live/source.ts";
import { Contents } from "./contents.ts";
import { ContentsStore } from "./contents_store.ts";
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

  /** `owner` tells apart those who must not act with each other's credentials. Each has a history of its own. */
  constructor(owner: string, connection: JupyterConnection) {
    this.connection = connection;
    this.rooms = new Rooms(connection);
    this.#contents = new Contents(connection);
    const top = `jupyter-${digest(`${owner} ${connection.url}`, 20)}`;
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

  close(): void {
    this.rooms.close();
    this.connection.takeCredentials(undefined);
  }

  backendFor(key: string): Backend {
    const path = this.files.pathOf(key);
    return {
      store: new RoomOrFile(this.rooms, path, new ContentsStore(this.#contents, path)),
      kernels: serverKernels(this.connection, path),
    };
  }
}
