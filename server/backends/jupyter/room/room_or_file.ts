import type { Silence } from "../../../kernels/remote/server/silence.ts";
import type { CellChange } from "../../../common/notebook/changes.ts";
import type { Notebook } from "../../../common/notebook/notebook.ts";
import type { Applied, Store } from "../../../live/store.ts";
import type { Rooms } from "./rooms.ts";

export interface RoomOrFileOptions {
  /** With it, the file can be had without the server, and reading does not wait for one that is silent. */
  readonly silence?: Silence;
  /** Runs beside each save to the file, which ends only when this has. */
  readonly onFileSave?: (changes: readonly CellChange[]) => Promise<void>;
}

/**
 * A notebook's room while someone has it open there, and otherwise its file. A room is saved by the server, which
 * lays the whole file out anew and turns `1.0` into `1`, so none is opened for notebench alone.
 */
export class RoomOrFile implements Store {
  readonly #rooms: Rooms;
  readonly #path: string;
  readonly #file: Store;
  readonly #silence?: Silence;
  readonly #onFileSave: RoomOrFileOptions["onFileSave"];
  #last: Store;
  #running?: string;

  constructor(rooms: Rooms, path: string, file: Store, { silence, onFileSave }: RoomOrFileOptions) {
    this.#silence = silence;
    this.#onFileSave = onFileSave;
    this.#rooms = rooms;
    this.#path = path;
    this.#last = this.#file = file;
  }

  get isShared(): boolean {
    return this.#last !== this.#file;
  }

  async snapshot(known?: Notebook): Promise<Notebook> {
    if (known && this.isShared && this.#silence?.isSilent) return known;
    const store = await this.#current();
    try {
      return await store.snapshot(known);
    } catch (error) {
      // A room that has dropped is joined again, or gives way to the file.
      if (await this.#current() === store) throw error;
      return await this.#last.snapshot(known);
    }
  }

  looksChanged(known: Notebook): boolean {
    return this.#last.looksChanged(known);
  }

  async apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined> {
    // A server that comes back to a changed file puts that in the room, over what the person has typed there.
    if (this.isShared) await this.#silence?.requireAnswer();
    const store = await this.#current();
    const [applied] = await Promise.all([
      store.apply(base, changes),
      store === this.#file && this.#onFileSave?.(changes),
    ]);
    return applied;
  }

  showRunning(cellId: string | undefined): void {
    this.#last.showRunning?.(this.#running = cellId);
  }

  watch(onChange: () => void): () => void {
    const stops = [this.#file.watch(onChange), this.#rooms.listen(this.#path, onChange)];
    return () => stops.forEach((stop) => stop());
  }

  async #current(): Promise<Store> {
    if (this.#silence?.isSilent) return this.#last;
    this.#last = await this.#rooms.storeFor(this.#path) ?? this.#file;
    this.showRunning(this.#running);
    return this.#last;
  }
}
