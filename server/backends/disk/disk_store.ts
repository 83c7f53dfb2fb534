import { basename, dirname } from "node:path";
import { delay } from "../../common/delay.ts";
import { asFailure, Failure } from "../../common/failure.ts";
import { settleSave, swapLocked, withLock } from "../../files/atomic.ts";
import { type Chunks, fill, holds, syncFolder, totalLength } from "../../files/blocks.ts";
import { restOnDisk, waitOutWriter } from "../../files/half_written.ts";
import { attempt } from "../../files/lenient.ts";
import { CLOCK_TICK_MS, exists, ifExists, signature } from "../../files/stat.ts";
import { watchFolder } from "../../files/watch.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { factsOf } from "./disk_files.ts";
import { requireNotebookFile } from "../../live/files.ts";
import { chunksToSave, parseFile } from "../notebook_bytes.ts";
import type { Applied, Store } from "../../live/store.ts";

/** git, and some editors, remove a file before they write its successor. */
const ABSENCE_PATIENCE_MS = 150;
const RETRY_MS = 25;
/** A write from outside a container, or from another machine, makes no event in the notebook's folder. */
const POLL_MS = 1_000;

/** The facts of a notebook's file, which must be an ordinary one within the limit. */
function statNotebook(path: string): Deno.FileInfo {
  const info = ifExists(() => Deno.statSync(path));
  requireNotebookFile(path, info && factsOf(info));
  return info!;
}

/** A notebook in a local file. */
export class DiskStore implements Store {
  readonly #path: string;
  /** What the file held for each snapshot, which for an empty or version 3 file is not what a save would write. */
  readonly #contents = new WeakMap<Notebook, Chunks>();
  readonly #signatures = new WeakMap<Notebook, string | undefined>();
  /** Snapshots of a file that had long been at rest, for which the signature alone shows that it is unchanged. */
  readonly #settled = new WeakSet<Notebook>();
  #wasThere = false;

  constructor(path: string) {
    this.#path = path;
  }

  async snapshot(known?: Notebook): Promise<Notebook> {
    const started = Date.now();
    const { notebook, error } = await waitOutWriter(async () => {
      if (this.#wasThere && !exists(this.#path)) await this.#awaitSuccessor();
      const info = statNotebook(this.#path);
      this.#wasThere = true;
      const restMs = (): number => restOnDisk(this.#path, info);
      try {
        const notebook = await this.#look(info, known);
        // While a file is being emptied, its size changes before its time does.
        const isNews = known !== undefined && notebook !== known;
        return {
          notebook,
          looksUnfinished: totalLength(this.#contents.get(notebook)!) === 0,
          restMs: () => Math.min(restMs(), isNews ? Date.now() - started : Infinity),
        };
      } catch (error) {
        const looksUnfinished = error instanceof Deno.errors.NotFound || asFailure(error).code === "invalid_notebook";
        return { error, looksUnfinished, restMs };
      }
    });
    if (!notebook) throw error;
    return notebook;
  }

  async #awaitSuccessor(): Promise<void> {
    this.#wasThere = false;
    for (const end = Date.now() + ABSENCE_PATIENCE_MS; !exists(this.#path) && Date.now() < end;) await delay(RETRY_MS);
  }

  looksChanged(known: Notebook): boolean {
    return this.#signatures.get(known) !== this.#signatureNow();
  }

  #signatureNow(): string | undefined {
    return ifExists(() => signature(Deno.statSync(this.#path)));
  }

  async #look(before: Deno.FileInfo, known?: Notebook): Promise<Notebook> {
    const checkedAt = Date.now();
    if (known && this.#settled.has(known) && signature(before) === this.#signatures.get(known)) return known;
    const file = Deno.openSync(this.#path);
    try {
      let info = file.statSync();
      const contents = known && this.#contents.get(known);
      let notebook = contents && await holds(file, info.size, contents) ? known : undefined;
      if (!notebook) {
        await settleSave(this.#path);
        notebook = await this.#read(file, info = file.statSync(), known);
      }
      this.#signatures.set(notebook, signature(info));
      if (checkedAt - Number(info.ctime ?? checkedAt) > CLOCK_TICK_MS) this.#settled.add(notebook);
      else this.#settled.delete(notebook);
      return notebook;
    } finally {
      file.close();
    }
  }

  async #read(file: Deno.FsFile, { size }: Deno.FileInfo, known?: Notebook): Promise<Notebook> {
    file.seekSync(0, Deno.SeekMode.Start);
    const bytes = await fill(file, new Uint8Array(size));
    const notebook = parseFile(this.#path, bytes, known);
    this.#contents.set(notebook, [bytes]);
    return notebook;
  }

  async apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined> {
    const expected = this.#contents.get(base);
    if (!expected) return undefined;
    const notebook = base.apply(changes);
    const chunks = chunksToSave(notebook);
    if (!ifExists(() => Deno.statSync(this.#path))?.isFile) return undefined;
    let saved: Deno.FileInfo | undefined;
    try {
      saved = await withLock(
        this.#path,
        (at) => swapLocked(at, chunks, holds(at.file, at.info.size, expected)),
      );
      if (!saved) return undefined;
    } catch (error) {
      if (error instanceof Failure) throw error;
      if (error instanceof Deno.errors.NotFound) return undefined;
      const reason = (error as Error).message.replace(/ \(os error.*/s, "");
      const message = `Cannot save ${JSON.stringify(basename(this.#path))}: ${reason}. The file is as it was.`;
      throw new Failure("save_failed", `${message} Mend that and try again.`, {
        cause: error,
        forPerson: {
          en: "The notebook could not be saved. The file is as it was.",
          zh: "无法保存笔记本，文件保持原样。",
          quote: reason,
        },
      });
    }
    this.#contents.set(notebook, chunks);
    // Another program may have saved already, and its signature must not pass for this one's.
    const now = ifExists(() => Deno.statSync(this.#path));
    if (now?.size === saved.size && Number(now.mtime) === Number(saved.mtime)) {
      this.#signatures.set(notebook, signature(now));
    }
    return { notebook, persistence: "disk", durable: syncFolder(dirname(this.#path)) };
  }

  watch(onChange: () => void): () => void {
    // A watch on the file itself would end with the first save, which replaces it.
    const folder = dirname(this.#path);
    let seen: string | undefined;
    const hasChanged = (): boolean => seen !== (seen = attempt(() => this.#signatureNow()));
    hasChanged();
    const timer = setInterval(() => hasChanged() && onChange(), POLL_MS);
    const unwatch = watchFolder(folder, (paths) => {
      if (!paths.includes(this.#path) && !paths.includes(folder)) return;
      hasChanged();
      onChange();
    });
    return () => {
      clearInterval(timer);
      unwatch();
    };
  }
}
