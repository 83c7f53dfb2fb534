import type { Metadata } from "../common/notebook/format.ts";
import type { Kernel } from "./kernel.ts";
import type { KernelChoice } from "./python/mod.ts";

/** Where a client's kernels run, and what they are given. */
export interface KernelSettings {
  readonly python?: string;
  /** What a command line asks for in place of a notebook's own kernel and folder. Neither is remembered. */
  readonly kernel?: string;
  readonly workFolder?: string;
  /** The URL of a Jupyter gateway, which then runs the kernels of local notebooks. */
  readonly gateway?: string;
  readonly env: Record<string, string>;
  /** Also for the files that are made for the client. Windows has none. */
  readonly umask?: number;
}

export interface KernelClient {
  readonly grant: KernelSettings;
  readonly root: { readonly path: string };
  /** How replies to this client name a key. */
  show(key: string): string;
}

/** Who wants a kernel, and for which notebook. */
export interface KernelRequest {
  readonly client: KernelClient;
  /** The notebook's key in its source. */
  readonly path: string;
  readonly metadata: Metadata;
  readonly language: string;
  /** The TOML of its `# /// script` block. */
  readonly scriptBlock?: string;
}

export interface LaunchOptions {
  readonly onProgress: (message: string) => void;
  /** In place of the remembered choice. */
  readonly kernel?: string;
  /** A new kernel that nobody else joins, and that leaves the notebook's own alone. */
  readonly isPrivate?: boolean;
}

/** Where a Python kernel on this machine would look for things, as far as files tell. */
export interface KernelSite {
  readonly workFolder: string;
  readonly env: Readonly<Record<string, string>>;
  /** Absent where the interpreter is yet to be made, or only running it would tell its folders. */
  readonly python?: { readonly executable: string; readonly importFolders: readonly string[] };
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
  /** Runs nothing. Undefined for a kernel that is elsewhere, or that a launcher of its own starts. */
  site?(request: KernelRequest): Promise<KernelSite | undefined>;
  /** What is warmed is never a new kernel, but one on which someone else may have run cells. */
  readonly warmsByJoining?: boolean;
}
