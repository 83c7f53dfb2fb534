import { isNotebookName } from "../live/files.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import { isWithin } from "../live/root.ts";

/** Goes on with a notebook under the key that its file has been given. It takes its turn in `sync` at once. */
export type FollowRename = (notebook: LiveNotebook, to: string) => Promise<void>;

/** A notebook's key after a file or folder went from one key to another, if that moved it and it is still in reach. */
export function keyAfterRename({ path, source }: LiveNotebook, from: string, to: string): string | undefined {
  const key = to + path.slice(from.length);
  return isWithin(from, path) && key !== path && source.contains(key) && isNotebookName(key) ? key : undefined;
}
