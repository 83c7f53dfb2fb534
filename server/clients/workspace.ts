import { dropOldest } from "../common/drop_oldest.ts";
import type { Grant } from "./grant.ts";
import type { Kernel } from "../kernels/kernel.ts";
import { Client } from "./client.ts";
import { Connections } from "./connections.ts";
import { LiveNotebook } from "../live/live_notebook.ts";
import type { RootSource, Source } from "../live/source.ts";

/** Opening many notebooks should not leave a Python behind for each. */
const MAX_UNUSED_KERNELS = 2;
/** Past this many kernels in use, those that have rested longest are put to sleep. */
const MAX_AWAKE_KERNELS = 8;
const SLEEP_AFTER_MS = 15_000;
const INTERRUPT_PATIENCE_MS = 2_000;
const REST_AFTER_MS = 10 * 60_000;
const FORGET_MISSING_MS = 60_000;
const REMEMBERED_RENAMES = 1_000;

/** A window of an editor that has notebooks open. */
export interface Editor {
  /** The key of the notebook in front. */
  readonly activeNotebook?: string;
  readonly focusedAt: number;
}

/** Every open notebook, whichever client opened it, by its key. */
export class Workspace {
  /** Differs between hosts, and so tells a client that kernels and handles are new. */
  readonly instance = crypto.randomUUID().slice(0, 8);
  readonly clients = new Set<Client>();
  readonly editors = new Set<Editor>();
  readonly connections = new Connections();
  readonly #open = new Map<string, LiveNotebook>();
  /** By the keys that they once had. */
  readonly #renamed = new Map<string, LiveNotebook>();
  /** Kernels whose starter has gone, and which only other embedded services keep. */
  readonly #orphaned = new WeakSet<Kernel>();
  #isThinningOut = false;
  readonly #openRoot: (path: string, umask?: number) => RootSource;
  readonly #onActivity?: () => void;

  /** `onActivity` hears whenever a client comes or goes, or a kernel or run changes state. */
  constructor(openRoot: (path: string, umask?: number) => RootSource, onActivity?: () => void) {
    this.#openRoot = openRoot;
    this.#onActivity = onActivity;
  }

  /** Those whose content is held, or that have a kernel. */
  get notebooks(): LiveNotebook[] {
    return [...this.#open.values()].filter((one) => one.sync.known || one.slot.isOccupied || one.isVerifying);
  }

  newClient(grant: Grant, name: string, linkToPanel?: Client["linkToPanel"]): Client {
    const client = new Client(grant, this.#openRoot(grant.root, grant.umask), name, linkToPanel);
    client.otherSources = () => this.connections.reachedBy(client);
    return client;
  }

  /** The notebook in front of the last focused window whose notebook this client reaches. */
  activeNotebookFor(client: Client): string | undefined {
    return [...this.editors].sort((a, b) => b.focusedAt - a.focusedAt).map((editor) => editor.activeNotebook)
      .find((key) => key !== undefined && client.reaches(key));
  }

  join(client: Client): void {
    this.clients.add(client);
    this.#onActivity?.();
  }

  leave(client: Client): void {
    this.clients.delete(client);
    this.connections.forget(client);
    this.#onActivity?.();
  }

  find(path: string): LiveNotebook | undefined {
    return this.#open.get(path);
  }

  /** The present key of the notebook that was last renamed away from this one. */
  renamedTo(key: string): string | undefined {
    return this.#renamed.get(key)?.path;
  }

  /** Reads nothing yet, so that calls on one notebook take their turns in the order they came. */
  open(source: Source, path: string): LiveNotebook {
    const key = source.resolveNotebook(path);
    const notebook = this.#open.get(key) ?? new LiveNotebook(key, source, this.#onActivity);
    this.#open.set(key, notebook);
    notebook.lastUsed = Date.now();
    return notebook;
  }

  /** For use inside the notebook's `sync.exclusively`. */
  rename(notebook: LiveNotebook, path: string): void {
    this.#open.get(path)?.stopKernel("was shut down when another notebook took its notebook's name");
    this.#open.delete(notebook.path);
    this.#renamed.set(notebook.path, notebook).delete(path);
    dropOldest(this.#renamed, REMEMBERED_RENAMES);
    this.#open.set(path, notebook);
    notebook.continueAt(path);
  }

  /** Lets go of what costs memory and can be had again unnoticed. */
  trim(): void {
    for (const [path, { sync, slot, lastUsed, isAttached }] of this.#open) {
      const neverOpened = !sync.known && !isAttached && sync.problem && !sync.isWatched && !slot.isOccupied;
      if (neverOpened && Date.now() - lastUsed > FORGET_MISSING_MS) this.#open.delete(path);
    }
    const byRecency = this.notebooks.sort((a, b) => b.lastUsed - a.lastUsed);
    const unused = byRecency.filter(({ slot, queue }) => slot.isOccupied && slot.isUnused && queue.active.length === 0);
    for (const { slot } of unused.slice(MAX_UNUSED_KERNELS)) slot.stop("was not needed");
    for (const { slot, sync, preloader, isAttached, lastUsed } of unused) {
      if (Date.now() - lastUsed < REST_AFTER_MS) continue;
      preloader.discard();
      if (!sync.isWatched && !isAttached && !slot.kernel?.sharedWith) slot.stop("was not needed");
    }
    if (!this.#isThinningOut) this.#thinOut(byRecency);
    for (const { slot, saver, sync, lastUsed } of byRecency) {
      if (slot.isOccupied || saver.failure || sync.isWatched || Date.now() - lastUsed < REST_AFTER_MS) continue;
      // Handles exist only in memory, and have to last as long as the host.
      if (sync.known?.cells.every((cell) => cell.hasStoredId)) sync.forget();
    }
  }

  /** One at a time, so that saving does not take the machine from the kernels that are at work. */
  async #thinOut(byRecency: readonly LiveNotebook[]): Promise<void> {
    this.#isThinningOut = true;
    for (const notebook of byRecency.filter(hasOwnVariables).slice(MAX_AWAKE_KERNELS).reverse()) {
      if (notebook.sync.isWatched || Date.now() - notebook.lastUsed < SLEEP_AFTER_MS) continue;
      await notebook.hibernation.sleep("was put to sleep to make room for others", { isForced: false });
    }
    this.#isThinningOut = false;
  }

  /** Says whether all the kernels that only this host has are now asleep. */
  async sleepAll(reason: string, { isForced }: { isForced: boolean }): Promise<boolean> {
    for (const notebook of this.notebooks.filter(hasOwnVariables)) {
      if (this.clients.size === 0) await putToSleep(notebook, reason, isForced);
    }
    return !this.notebooks.some(hasOwnVariables);
  }

  /**
   * Ends the kernels that were started under a grant, except those of notebooks that another client has opened.
   * One application may have several services, so a kernel that only they have opened ends with the last of them.
   */
  async releaseKernels(grant: Grant): Promise<void> {
    const others = [...this.clients].filter((client) => client.grant !== grant);
    const unshared = this.notebooks.filter((notebook) => {
      const { kernel, startedBy } = notebook.slot;
      const isOrphaned = kernel !== undefined && this.#orphaned.delete(kernel);
      if (startedBy?.grant !== grant && !isOrphaned) return false;
      const users = others.filter((client) => client.hasOpened(notebook));
      if (kernel && users.every((client) => client.grant.isEmbedded)) this.#orphaned.add(kernel);
      return users.length === 0;
    });
    const verifications = this.notebooks.flatMap(({ verification }) => verification ?? []);
    await Promise.all([
      ...unshared.map(async (notebook) => {
        const reason = "was shut down with the application that started it";
        if (!await putToSleep(notebook, reason, true)) await notebook.stopKernel(reason);
      }),
      ...verifications.filter(({ startedBy }) => startedBy.grant === grant).map((verification) => verification.stop()),
    ]);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(async (notebook) => {
      await Promise.all([notebook.stopKernel("was shut down with the host"), notebook.verification?.stop()]);
      await Promise.all([notebook.sync.settled(), notebook.hibernation.settled()]);
    }));
  }
}

function hasOwnVariables({ slot }: LiveNotebook): boolean {
  return slot.kernel !== undefined && !slot.isUnused && !slot.kernel.sharedWith;
}

/** One that `isForced` first interrupts what is running, such as a cell that waits for input from nobody. */
async function putToSleep({ queue, hibernation }: LiveNotebook, reason: string, isForced: boolean): Promise<boolean> {
  if (isForced) {
    queue.interrupt();
    await queue.until(() => queue.active.length === 0, { timeoutMs: INTERRUPT_PATIENCE_MS });
  }
  return await hibernation.sleep(reason, { isForced });
}
