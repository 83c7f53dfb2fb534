import type { KernelProvider } from "../kernels/provider.ts";
import type { Run } from "./runs/run.ts";
import type { Store } from "./store.ts";

/** An editor's part in each run. */
export interface RunHooks {
  /** Comes before the run gets its kernel. A failure is the run's. */
  before(run: Run): Promise<void>;
  /** Comes once the outputs are in the store, and before the run counts as finished. Never fails. */
  after(run: Run): Promise<void>;
}

/** Where a notebook lives, and what runs its cells. */
export interface Backend {
  readonly store: Store;
  readonly kernels: KernelProvider;
  readonly runs?: RunHooks;
  /** Whether a JupyterLab tab seemed to have the notebook open when it was last changed from here. */
  isOpenInTab?(): boolean;
  /** Takes the notebook back from a server before its file is moved or removed, which the server would not hear of. */
  leave?(): Promise<void>;
  /**
   * Has an editor close the notebook, so that its file can be moved or removed. Fails if edits would be lost. The
   * function it gives opens the notebook again under its key, if there still is such a file.
   */
  close?(): Promise<(key: string) => Promise<void>>;
}
