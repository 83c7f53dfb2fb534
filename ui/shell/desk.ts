/// <reference lib="dom" />
import type { PanelContext } from "../kit/context.ts";
import type * as actions from "./actions.ts";
import type { Embedding } from "./embedding.ts";
import { isTop, nameOf, serverOf } from "./paths.ts";
import type { TabSet } from "./tab_set.ts";

export type Actions = typeof actions;

/** What the app lends to its parts. */
export interface Desk extends HTMLElement {
  readonly context: PanelContext;
  readonly embedding: Embedding;
  readonly tabs: TabSet;
  /** The folder that the files list shows, in which new and uploaded files go. */
  folder: string;
  /** Takes back the latest move or delete, once. It outlasts the toast that offers it. */
  undoFileAction?: () => void;
  /** Brings a notebook or another file to the front and gives it the keyboard. */
  open(path: string, options?: { cellId?: string }): Promise<void>;
  /** Saves what has been typed, and asks first if that fails. Says whether the tab closed. */
  close(path: string): Promise<boolean>;
  /** Saves what has been typed in a file, if it is open. */
  flush(path: string): Promise<void>;
  showInFiles(path?: string): Promise<void>;
  /** Calls `use` at once if the code of the actions is here, and otherwise when it has come. */
  act(use: (actions: Actions) => unknown): void;
  /** Reads the listed folder again, for a change that its watch does not report. */
  refreshFiles(): void;
}

/** The last part of the root's path stands for the root, and a server's name for its top folder. */
export function folderName({ api }: PanelContext, folder: string): string {
  if (!isTop(folder)) return nameOf(folder);
  return serverOf(folder) ?? (api.hello?.root.split(/[\\/]/).at(-1) || "/");
}
