import type { BoardHost } from "../board/host.ts";
import type { CellAction } from "../kit/context.ts";

/** What an application that mounts the panel adds to it, or takes over from it. */
export interface Embedding {
  readonly cellActions?: readonly CellAction[];
  /** What the board can ask of the application, such as its conversations. */
  readonly boardHost?: BoardHost;
  /** Called in place of showing the board in the panel. */
  readonly onShowBoard?: (noteId?: string) => unknown;
  /** Called in place of opening the notebook that a note links to. */
  readonly onOpenCell?: (path: string, cellId?: string) => unknown;
}
