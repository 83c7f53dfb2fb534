import type { CellChange } from "../common/notebook/changes.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Action } from "../history/record.ts";

/** Where a change is once a store has taken it: in the file, in a document shared with others, or in an editor only. */
export type Persistence = "disk" | "shared" | "unsaved";

export interface Applied {
  readonly notebook: Notebook;
  readonly persistence: Persistence;
  /** Resolves once the change would outlast a power cut, and never rejects. History is written meanwhile. */
  readonly durable?: Promise<void>;
}

/** Where one notebook lives. Its caller makes one call at a time. */
export interface Store {
  /** Whether an editor holds changes that the file lacks. */
  readonly isUnsaved?: boolean;
  /** The notebook is in a document that others edit at the same time. */
  readonly isShared?: boolean;
  /** The least time between saves of a running cell, where the store takes them more cheaply than a file does. */
  readonly outputIntervalMs?: number;
  /** What history calls the changes that the last snapshot brought, if they are not another program's save. */
  readonly outsideAction?: Action;
  /** The notebook as it is now: `known` itself if nothing changed, and otherwise with the same handles for its cells. */
  snapshot(known?: Notebook): Promise<Notebook>;
  /** A guess that costs next to nothing, at whether a new snapshot would differ. */
  looksChanged(known: Notebook): boolean;
  /** Makes all the changes, or none. Gives undefined if the notebook is no longer `base`. */
  apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined>;
  /** Shows others which cell is running, or that none is. Often called again with the same one. */
  showRunning?(cellId: string | undefined): void;
  /** Calls back whenever a new snapshot may differ, until the returned function is called. */
  watch(onChange: () => void): () => void;
}
