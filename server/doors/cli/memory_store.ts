import type { CellChange } from "../../common/notebook/changes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { History } from "../../history/history.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import type { Applied, Store } from "../../live/store.ts";

class MemoryStore implements Store {
  #notebook: Notebook;

  constructor(notebook: Notebook) {
    this.#notebook = notebook;
  }

  snapshot(): Promise<Notebook> {
    return Promise.resolve(this.#notebook);
  }

  looksChanged(): boolean {
    return false;
  }

  apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied> {
    return Promise.resolve({ notebook: this.#notebook = base.apply(changes), persistence: "unsaved" });
  }

  watch(): () => void {
    return () => {};
  }
}

class NoHistory extends History {
  override recordCells(): Promise<undefined> {
    return Promise.resolve(undefined);
  }
}

/** Has the notebook go on with this content, for a pipe. It touches no file and keeps no history. */
export function continueInMemory({ sync, path }: LiveNotebook, content: Notebook): void {
  sync.history = new NoHistory(path);
  sync.swapStore(new MemoryStore(content));
  sync.forget();
}
