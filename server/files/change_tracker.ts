/** Says which files of a folder may have changed, without looking at each. */
import { basename, dirname, join } from "node:path";
import { within } from "../common/delay.ts";
import { makePrivateFolder, runtimeFolder } from "../system/home.ts";
import { isHeard } from "./inotify.ts";

/** ext2 to 4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. On a network's or a container host's, others write unheard. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
const MARK_PATIENCE_MS = 100;

/**
 * Events come late, so having heard none proves nothing. But inotify keeps all of a process's events in one queue: once
 * a mark that is made in a private folder has been heard, so has everything that happened before it.
 */
export class ChangeTracker {
  readonly #folder: string;
  readonly #inode: number | null;
  readonly #marks: string;
  readonly #watcher: Deno.FsWatcher;
  #names = new Set<string>();
  #isSound = true;
  #awaited?: { readonly path: string; readonly heard: () => void };

  /** Undefined where events cannot be relied on. */
  static async start(folder: string): Promise<ChangeTracker | undefined> {
    if (Deno.build.os !== "linux") return undefined;
    let tracker: ChangeTracker | undefined;
    try {
      const { statfsSync } = await import("node:fs");
      if (!LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type >>> 0)) return undefined;
      tracker = new ChangeTracker(folder);
      if (isHeard(tracker.#inode) && isHeard(Deno.statSync(tracker.#marks).ino)) return tracker;
    } catch {
      // The user may have no watches left.
    }
    tracker?.stop();
    return undefined;
  }

  private constructor(folder: string) {
    this.#folder = folder;
    this.#inode = Deno.statSync(folder).ino;
    this.#marks = Deno.realPathSync(makePrivateFolder(join(runtimeFolder(), "marks")));
    this.#watcher = Deno.watchFs([folder, this.#marks], { recursive: false });
    this.#listen().catch(() => {}).then(() => this.#isSound = false);
  }

  /** The names touched since the last call. Undefined if some may have been missed, and this tracker is then spent. */
  async take(folder: string): Promise<Set<string> | undefined> {
    const isComplete = folder === this.#folder && await this.#catchUp().catch(() => false) && this.#isSound;
    const names = this.#names;
    this.#names = new Set();
    return isComplete ? names : undefined;
  }

  stop(): void {
    if (this.#isSound) this.#watcher.close();
    this.#isSound = false;
  }

  async #catchUp(): Promise<boolean> {
    if (!this.#isSound || Deno.statSync(this.#folder).ino !== this.#inode || !isHeard(this.#inode)) return false;
    const path = join(this.#marks, crypto.randomUUID());
    Deno.symlinkSync("mark", path);
    Deno.removeSync(path);
    const isHeardOf = new Promise<boolean>((resolve) => this.#awaited = { path, heard: () => resolve(true) });
    return await within(MARK_PATIENCE_MS, isHeardOf) ?? false;
  }

  async #listen(): Promise<void> {
    for await (const { paths, flag } of this.#watcher) {
      // While this watcher lasts, no other can hear a folder that takes this one's place.
      if (flag === "rescan" || paths.includes(this.#folder)) this.stop();
      for (const path of paths) {
        if (path === this.#awaited?.path) this.#awaited.heard();
        else if (dirname(path) === this.#folder) this.#names.add(basename(path));
      }
    }
  }
}
