import { Failure } from "../common/failure.ts";
import type { Backend } from "./backend.ts";
import type { Files } from "./files.ts";
import type { Root } from "./root.ts";

/** Hears the keys of a file or folder, and says whether a notebook that has a kernel went with it. */
export type RenameListener = (from: string, to: string) => Promise<boolean>;

/**
 * A place that holds notebooks. A path is what a client writes; a key is the one name that the host has for the same
 * notebook, whoever asks.
 */
export interface Source {
  /** Whether a client's path means something here. */
  claims(path: string): boolean;
  /** The key of a notebook, which need not exist. Fails if the path leads outside. */
  resolveNotebook(path: string): string;
  contains(key: string): boolean;
  /** The path by which replies name a key. */
  show(key: string): string;
  backendFor(key: string): Backend;
  /** Tells of renames by others. Calling it again with the same listener mends a link that has dropped. */
  watchRenames?(listener: RenameListener): void;
  /** Lets go of what it holds open, once no client reaches it. */
  close?(): void;
  /** Missing where there is nothing but open notebooks, as in an editor. */
  readonly files?: Files;
}

/** The folder on this machine that a client is confined to. */
export type RootSource = Root & Source & { readonly files: Files };

export function filesOf({ files }: Source): Files {
  if (files) return files;
  throw new Failure("outside_root", "That notebook is reached only through its editor. Manage its file there.");
}
