import { posix } from "node:path";
import { Failure } from "../../common/failure.ts";
import { Turns } from "../../common/turns.ts";
import type { JupyterConnection } from "../../kernels/remote/server/connection.ts";
import { beingSaved, type FileFacts, type Files, type FolderItem } from "../../live/files.ts";
import { NAMED_PATH } from "../../common/named_path.ts";
import { type Contents, factsOfModel } from "./contents.ts";
import { poll } from "./poll.ts";
import type { Rooms } from "./room/rooms.ts";
import { moveSessions } from "./sessions.ts";

/** The files of a Jupyter Server. A key is `top`, a slash, and the path on the server. */
export class ServerFiles implements Files {
  readonly top: string;
  readonly label: string;
  readonly #contents: Contents;
  readonly #rooms: Rooms;
  readonly #connection: JupyterConnection;
  readonly #claims = new Turns();
  /** The moves from here that the server has yet to announce, from path to path. */
  readonly #moves = new Map<string, string>();

  constructor(top: string, connection: JupyterConnection, contents: Contents, rooms: Rooms) {
    this.top = top;
    this.label = connection.url;
    this.#connection = connection;
    this.#contents = contents;
    this.#rooms = rooms;
  }

  pathOf(key: string): string {
    return key.slice(this.top.length + 1);
  }

  resolve(path: string): string {
    return this.resolveIn(this.top, path.replace(NAMED_PATH, ""));
  }

  resolveIn(folder: string, relativePath: string): string {
    const path = posix.join(".", this.pathOf(folder), relativePath).replace(/\/$/, "");
    if (path.includes("\0") || !path.isWellFormed()) {
      throw new Failure("invalid_arguments", "A path cannot hold a NUL or half a character. Remove it.");
    }
    // A server on Windows takes a backslash as a separator.
    if (!path.split(/[/\\]/).includes("..")) return path === "." ? this.top : `${this.top}/${path}`;
    const message = `${JSON.stringify(relativePath)} leads outside the server's folder. Give a path inside it.`;
    throw new Failure("outside_root", message);
  }

  /** The API does not tell. */
  isLink(): boolean {
    return false;
  }

  async stat(key: string): Promise<FileFacts | undefined> {
    const model = await this.#contents.stat(this.pathOf(key));
    return model && factsOfModel(model);
  }

  async list(folder: string): Promise<FolderItem[]> {
    return (await this.#contents.list(this.pathOf(folder))).map((model) => ({
      name: model.name,
      key: `${folder}/${model.name}`,
      isFolder: model.type === "directory",
      facts: () => factsOfModel(model),
    }));
  }

  read(key: string): Promise<Uint8Array> {
    return this.#contents.read(this.pathOf(key));
  }

  readRange(key: string, start: number, end: number): Promise<Uint8Array> {
    return this.#contents.readRange(this.pathOf(key), start, end);
  }

  async stream(key: string): Promise<ReadableStream<Uint8Array>> {
    return new Blob([await this.read(key) as Uint8Array<ArrayBuffer>]).stream();
  }

  create(key: string, bytes: Uint8Array): Promise<boolean> {
    return this.#claim(key, () => this.write(key, bytes));
  }

  makeFolder(key: string): Promise<boolean> {
    return this.#claim(key, () => this.#contents.makeFolder(this.pathOf(key)));
  }

  async move(fromKey: string, toKey: string): Promise<boolean> {
    const [from, to] = [this.pathOf(fromKey), this.pathOf(toKey)];
    await this.#rooms.leave(from);
    let isMoved = false;
    await this.#claim(toKey, async () => {
      await this.#contents.makeFoldersFor(to);
      this.#moves.set(from, to);
      isMoved = await this.#contents.move(from, to);
    }).finally(() => isMoved || this.#moves.delete(from));
    if (isMoved) await moveSessions(this.#connection, from, to);
    return isMoved;
  }

  /** Whether a rename that the server announces was made here. Each is owned up to once. */
  takeOwnMove(from: string, to: string): boolean {
    return this.#moves.get(from) === to && this.#moves.delete(from);
  }

  async write(key: string, bytes: Uint8Array): Promise<void> {
    await this.#contents.makeFoldersFor(this.pathOf(key));
    await this.#contents.write(this.pathOf(key), bytes);
  }

  /** The API has no conditional write, so only this host's own saves are sure to be kept apart. */
  replace(key: string, before: Uint8Array, after: Uint8Array): Promise<boolean> {
    const path = this.pathOf(key);
    return this.#claims.take(async () =>
      await this.#contents.holds(path, before) && await this.#contents.write(path, after).then(() => true)
    );
  }

  async remove<T>(key: string, keep: (bytes: Uint8Array) => Promise<T>): Promise<T> {
    const path = this.pathOf(key);
    await this.#rooms.leave(path);
    const bytes = await this.read(key);
    const kept = await keep(bytes);
    if (!await this.#contents.holds(path, bytes)) throw beingSaved();
    await this.#contents.remove(path);
    return kept;
  }

  discard(key: string): Promise<void> {
    return this.#contents.remove(this.pathOf(key));
  }

  /** Hidden files are not listed, and so go with the folder: by the server's default, into its trash. */
  async removeFolder(key: string): Promise<boolean> {
    if ((await this.list(key)).length > 0) return false;
    await this.#contents.remove(this.pathOf(key));
    return true;
  }

  watchFolder(key: string, onChange: () => void): () => void {
    return poll(() => this.#contents.list(this.pathOf(key)), onChange);
  }

  /** The API overwrites without asking. Taking turns keeps at least this host's own calls from claiming one path. */
  #claim(key: string, fill: () => Promise<void>): Promise<boolean> {
    return this.#claims.take(async () => !await this.stat(key) && await fill().then(() => true));
  }
}
