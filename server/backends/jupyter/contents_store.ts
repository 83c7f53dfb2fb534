import { basename } from "node:path";
import { asFailure, Failure } from "../../common/failure.ts";
import { AT_REST_MS, waitOutWriter } from "../../files/half_written.ts";
import { Refusal } from "../../kernels/remote/server/connection.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import { concat, sameBytes } from "../../common/bytes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { requireNotebookFile } from "../../live/files.ts";
import { chunksToSave, parseFile } from "../notebook_bytes.ts";
import type { Applied, Store } from "../../live/store.ts";
import { type Contents, factsOfModel } from "./contents.ts";
import { poll } from "./poll.ts";

/** Between the cells of a run, the server is asked at most this often. */
const GLANCE_MS = 1_000;

/** A notebook in a file on a Jupyter Server. */
export class ContentsStore implements Store {
  readonly #contents: Contents;
  readonly #path: string;
  readonly #bytes = new WeakMap<Notebook, Uint8Array>();
  #checkedAt = -Infinity;

  constructor(contents: Contents, path: string) {
    this.#contents = contents;
    this.#path = path;
  }

  async snapshot(known?: Notebook): Promise<Notebook> {
    if (known && await this.#isCurrent(known)) return known;
    await this.#requireFile();
    // The server saves in place, so a file can be read while it is empty or cut short.
    let earlier: { bytes: Uint8Array; since: number } | undefined;
    const { notebook, error } = await waitOutWriter(async () => {
      const bytes = await this.#contents.read(this.#path);
      if (!earlier || !sameBytes(earlier.bytes, bytes)) earlier = { bytes, since: Date.now() };
      const rest = Date.now() - earlier.since;
      const restMs = (): number => rest;
      try {
        return { notebook: parseFile(this.#path, bytes, known), looksUnfinished: bytes.length === 0, restMs };
      } catch (error) {
        return { error, looksUnfinished: asFailure(error).code === "invalid_notebook", restMs };
      }
    }, AT_REST_MS / 2);
    if (!notebook) throw error;
    return this.#remember(notebook, earlier!.bytes);
  }

  looksChanged(known: Notebook): boolean {
    return !this.#bytes.has(known) || performance.now() - this.#checkedAt > GLANCE_MS;
  }

  /** The API has no conditional write, so a save by another program between the check and the write would be lost. */
  async apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined> {
    const notebook = base.apply(changes);
    const bytes = concat([...chunksToSave(notebook)]);
    if (!await this.#isCurrent(base)) return undefined;
    try {
      await this.#contents.write(this.#path, bytes);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "server_refused") throw error;
      const name = JSON.stringify(basename(this.#path));
      throw new Failure("save_failed", `Cannot save ${name}: ${error.message}`, { cause: error });
    }
    return { notebook: this.#remember(notebook, bytes), persistence: "disk" };
  }

  watch(onChange: () => void): () => void {
    return poll(() => this.#contents.stat(this.#path), onChange);
  }

  async #requireFile(): Promise<void> {
    const model = await this.#contents.stat(this.#path);
    requireNotebookFile(this.#path, model && factsOfModel(model));
  }

  async #isCurrent(notebook: Notebook): Promise<boolean> {
    const bytes = this.#bytes.get(notebook);
    this.#checkedAt = performance.now();
    return bytes !== undefined && await this.#contents.holds(this.#path, bytes);
  }

  #remember(notebook: Notebook, bytes: Uint8Array): Notebook {
    this.#bytes.set(notebook, bytes);
    this.#checkedAt = performance.now();
    return notebook;
  }
}
