import type { CellChange } from "../../common/notebook/changes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { effectiveCode } from "../../live/runs/executed_code.ts";
import type { Applied, Store } from "../../live/store.ts";

/**
 * A notebook's file, for as long as that holds the code that is being run. Once another program has put other code
 * there, as a checkout or a second run does, the run's outputs no longer belong in it.
 */
export class PinnedStore implements Store {
  readonly #file: Store;
  readonly #moveAside: (notebook: Notebook) => Promise<Store>;
  readonly #pinned: Notebook;

  /** `moveAside` keeps the last notebook that had the pinned code somewhere else, and gives the store for that. */
  constructor(file: Store, pinned: Notebook, moveAside: (notebook: Notebook) => Promise<Store>) {
    this.#file = file;
    this.#pinned = pinned;
    this.#moveAside = moveAside;
  }

  async snapshot(known: Notebook = this.#pinned): Promise<Notebook> {
    const notebook = await this.#file.snapshot(known);
    if (notebook === known || codeOf(notebook) === codeOf(this.#pinned)) return notebook;
    return await (await this.#moveAside(known)).snapshot(known);
  }

  looksChanged(known: Notebook): boolean {
    return this.#file.looksChanged(known);
  }

  apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined> {
    return this.#file.apply(base, changes);
  }

  watch(onChange: () => void): () => void {
    return this.#file.watch(onChange);
  }
}

/** An editor may add an empty cell as it saves, which changes no output. */
function codeOf({ cells }: Notebook): string {
  return JSON.stringify(cells.flatMap(({ type, source }) => type === "code" && effectiveCode(source) || []));
}
