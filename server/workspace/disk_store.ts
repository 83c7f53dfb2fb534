import { basename, dirname } from "node:path";
import { Failure } from "../failure.ts";
import { replaceLocked, withLock } from "../files/atomic.ts";
import { type Chunks, fill, holds, totalLength } from "../files/blocks.ts";
import { ifExists, signature } from "../files/stat.ts";
import { watchFolder } from "../files/watch.ts";
import type { CellChange } from "../notebook/changes.ts";
import type { Notebook } from "../notebook/notebook.ts";
import { parseNotebook } from "../notebook/parse.ts";
import type { Applied, Store } from "./store.ts";

export const NOTEBOOK_LIMIT = 500_000_000;

/** The coarsest tick of a file system's clock. A write this long after a change is sure to alter the signature. */
const CLOCK_TICK_MS = 2_000;

/** The facts of a notebook's file, which must be an ordinary one within the limit. */
export function statNotebook(path: string): Deno.FileInfo {
  const name = JSON.stringify(basename(path));
  const info = ifExists(() => Deno.statSync(path));
  if (!info) {
    throw new Failure(
      "not_found",
      `There is no notebook ${name} there. list_notebooks shows those there are; open_notebook with create: true makes one.`,
    );
  }
  if (!info.isFile) throw new Failure("invalid_notebook", `${name} is not a file. Give the path of a notebook.`);
  if (info.size > NOTEBOOK_LIMIT) {
    throw new Failure("too_large", `${name} is over the limit of 500 MB. Clear its outputs with another tool first.`);
  }
  return info;
}

/** A notebook in a local file. */
export class DiskStore implements Store {
  readonly #path: string;
  /** What the file held for each snapshot, which for an empty or version 3 file is not what a save would write. */
  readonly #contents = new WeakMap<Notebook, Chunks>();
  /** Saves reading a large file again where it has long been at rest. */
  readonly #settled = new WeakMap<Notebook, string>();

  constructor(path: string) {
    this.#path = path;
  }

  async snapshot(known?: Notebook): Promise<Notebook> {
    const checkedAt = Date.now();
    if (signature(statNotebook(this.#path)) === (known && this.#settled.get(known))) return known!;
    const file = Deno.openSync(this.#path);
    try {
      const info = file.statSync();
      const contents = known && this.#contents.get(known);
      const notebook = contents && await holds(file, info.size, contents) ? known : await this.#read(file, info, known);
      if (checkedAt - Number(info.ctime ?? checkedAt) > CLOCK_TICK_MS) this.#settled.set(notebook, signature(info));
      return notebook;
    } finally {
      file.close();
    }
  }

  async #read(file: Deno.FsFile, { size }: Deno.FileInfo, known?: Notebook): Promise<Notebook> {
    file.seekSync(0, Deno.SeekMode.Start);
    const bytes = await fill(file, new Uint8Array(size));
    try {
      const notebook = parseNotebook(bytes, known);
      this.#contents.set(notebook, [bytes]);
      return notebook;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.code, `Cannot open ${JSON.stringify(basename(this.#path))}: ${error.message}`);
    }
  }

  async apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined> {
    const expected = this.#contents.get(base);
    if (!expected) return undefined;
    const notebook = base.apply(changes);
    const chunks = notebook.chunks();
    if (totalLength(chunks) > NOTEBOOK_LIMIT) {
      throw new Failure(
        "too_large",
        "That would take the notebook over the limit of 500 MB. Clear some outputs first.",
      );
    }
    statNotebook(this.#path);
    try {
      const saved = await withLock(
        this.#path,
        (at) => replaceLocked(at, chunks, holds(at.file, at.info.size, expected)),
      );
      if (!saved) return undefined;
    } catch (error) {
      if (error instanceof Failure) throw error;
      const reason = (error as Error).message.replace(/ \(os error.*/s, "");
      const message = `Cannot save ${JSON.stringify(basename(this.#path))}: ${reason}. The file is as it was.`;
      throw new Failure("save_failed", `${message} Mend that and try again.`, { cause: error });
    }
    this.#contents.set(notebook, chunks);
    return { notebook, persistence: "disk" };
  }

  watch(onChange: () => void): () => void {
    // A watch on the file itself would end with the first save, which replaces it.
    return watchFolder(dirname(this.#path), (paths) => paths.includes(this.#path) && onChange());
  }
}
