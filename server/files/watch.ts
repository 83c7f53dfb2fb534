/**
 * Watches a path, whichever folder is there. Deno binds a path to the folder that it first led to, until every watcher
 * of that path has ended. So each path has one watcher here, which is ended and begun again when the folder is replaced.
 */
import { Listeners } from "../common/listeners.ts";
import { isHeard } from "./inotify.ts";

/** For what makes no event: a folder that is new, or whose parent was replaced. */
const CHECK_MS = 500;

const watches = new Map<string, FolderWatch>();

/**
 * Calls back with the paths in a folder that may have changed, until the returned function is called. The folder's own
 * path stands for all of them. The folder need not exist.
 */
export function watchFolder(folder: string, onChange: (paths: string[]) => void): () => void {
  const watch = watches.get(folder) ?? new FolderWatch(folder);
  watches.set(folder, watch);
  const remove = watch.listeners.add((paths) => onChange(paths));
  return () => {
    if (watch.listeners.isEmpty) return;
    remove();
    if (watch.listeners.isEmpty) watch.renew();
  };
}

class FolderWatch {
  readonly listeners = new Listeners<[paths: string[]]>();
  readonly #folder: string;
  readonly #timer = setInterval(() => this.#check(), CHECK_MS);
  /** Undefined while there is no folder, or the user has no watches left. */
  #watcher?: Deno.FsWatcher;
  #inode?: number | null;
  #isRenewing = false;

  constructor(folder: string) {
    this.#folder = folder;
    this.#begin();
  }

  /** Ends the watcher, and begins another if anyone still listens. */
  renew(): void {
    if (this.#isRenewing) return;
    this.#isRenewing = true;
    if (this.#watcher) this.#watcher.close();
    else this.#ended();
  }

  #inodeNow(): number | null | undefined {
    try {
      return Deno.statSync(this.#folder).ino;
    } catch {
      // Reading the folder says what is wrong with it.
      return undefined;
    }
  }

  #begin(): void {
    this.#inode = this.#inodeNow();
    try {
      this.#watcher = Deno.watchFs(this.#folder, { recursive: false });
    } catch {
      return;
    }
    this.#listen(this.#watcher).catch(() => {}).then(() => this.#ended());
  }

  async #listen(watcher: Deno.FsWatcher): Promise<void> {
    for await (const { kind, paths, flag } of watcher) {
      if (kind === "access") continue;
      // A new folder often gets the inode of the one that was just removed, so this is the only sign of it.
      if (paths.includes(this.#folder)) this.renew();
      else this.listeners.tell(flag === "rescan" ? [this.#folder] : paths);
    }
  }

  #ended(): void {
    this.#watcher = undefined;
    this.#isRenewing = false;
    if (this.listeners.isEmpty) {
      clearInterval(this.#timer);
      watches.delete(this.#folder);
      return;
    }
    this.#begin();
    this.listeners.tell([this.#folder]);
  }

  /** A folder that cannot be watched is renewed each time, which amounts to polling it. */
  #check(): void {
    const inode = this.#inodeNow();
    if (inode !== this.#inode || (inode !== undefined && (!this.#watcher || isHeard(inode) === false))) this.renew();
  }
}
