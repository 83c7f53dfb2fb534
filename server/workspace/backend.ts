import type { Kernel } from "../kernels/kernel.ts";
import type { KernelChoice } from "../kernels/python/mod.ts";
import type { Metadata } from "../notebook/format.ts";
import type { Client } from "./client.ts";
import type { Run } from "./runs/run.ts";
import type { Store } from "./store.ts";

/** Who wants a kernel, and for which notebook. */
export interface KernelRequest {
  readonly client: Client;
  /** The notebook's key in its source. */
  readonly path: string;
  readonly metadata: Metadata;
  readonly language: string;
}

export interface LaunchOptions {
  readonly onProgress: (message: string) => void;
  /** In place of the remembered choice. */
  readonly kernel?: string;
  /** A new kernel that nobody else joins, and that leaves the notebook's own alone. */
  readonly isPrivate?: boolean;
}

/** Where a notebook's kernels come from. */
export interface KernelProvider {
  list(request: KernelRequest): Promise<KernelChoice[]>;
  /** Whether this is an entry of an editor's own kernel picker, which says nothing about a language. */
  isEditorsChoice?(kernel: string): Promise<boolean>;
  /** Remembers a choice for the next kernel that starts. */
  choose(request: KernelRequest, kernel: string): Promise<void>;
  /** Starts a kernel, or joins the one that the notebook has in another program. */
  launch(request: KernelRequest, options: LaunchOptions): Promise<Kernel>;
  /** Whether merely opening the notebook may launch one. */
  canWarm(request: KernelRequest): Promise<boolean>;
}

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
  /**
   * Has an editor close the notebook, so that its file can be moved or removed. Fails if edits would be lost. The
   * function it gives opens the notebook again under its key, if there still is such a file.
   */
  close?(): Promise<(key: string) => Promise<void>>;
}
