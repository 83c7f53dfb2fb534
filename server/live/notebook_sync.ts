import { asFailure, Failure } from "../common/failure.ts";
import { Listeners } from "../common/listeners.ts";
import type { CellChange } from "../common/notebook/changes.ts";
import { type CellDelta, compare } from "../common/notebook/delta.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { successorsIn } from "../common/notebook/successors.ts";
import { Turns } from "../common/turns.ts";
import type { History } from "../history/history.ts";
import { type Action, OUTSIDE } from "../history/record.ts";
import type { Persistence, Store } from "./store.ts";

/** A change that has happened. It has no deltas if it came to nothing. */
export interface Commit {
  readonly action: Action;
  readonly before: Notebook;
  readonly after: Notebook;
  readonly deltas: readonly CellDelta[];
  /** The new ids, by the old, of cells that another program has given other ids. The deltas have them as gone and new. */
  readonly successors?: ReadonlyMap<string, string>;
  readonly persistence?: Persistence;
  /**
   * What another program did. An editor's unsaved change was typed, but where its document is saved or shared, it may
   * also have loaded a file that changed beneath it.
   */
  readonly cause?: "save" | "typing" | "typing or reload";
  /** Its number in history, or why it has none. */
  readonly entry?: number;
  readonly historyFailure?: Failure;
}

/** May be called again, on a newer notebook, so it has no effects of its own. */
export type Plan = (notebook: Notebook) => readonly CellChange[];

const MAX_ATTEMPTS = 100;
const SETTLE_MS = 30;

function causeIn({ isUnsaved, isShared }: Store): Commit["cause"] {
  return isShared || isUnsaved === false ? "typing or reload" : isUnsaved ? "typing" : "save";
}

/** The content of an open notebook. All reads and changes pass through here, one at a time and in the order asked. */
export class NotebookSync {
  history: History;
  /** Why the store could not be read the last time it was tried. */
  problem?: Failure;
  /** The action of the last change, by anyone. */
  lastAction?: Action;
  #store: Store;
  readonly #onState: () => void;
  #rereadTimer?: ReturnType<typeof setTimeout>;
  #known?: Notebook;
  readonly #turns = new Turns();
  readonly #listeners = new Listeners<[Commit]>();
  #watchers = 0;
  #stopWatching?: () => void;

  /** `onState` hears when the content, the store or `problem` may have changed. */
  constructor(store: Store, history: History, onState: () => void = () => {}) {
    this.#onState = onState;
    this.history = history;
    this.#store = store;
  }

  /** The notebook as it is now, with any change by another program taken in. */
  read(): Promise<Notebook> {
    return this.exclusively(() => this.#refresh());
  }

  /** As `read`, but cheap enough to call between cells: it may miss a change, and passes over a broken file. */
  async glance(): Promise<Notebook | undefined> {
    if (!this.#known || this.#store.looksChanged(this.#known)) await this.read().catch(() => {});
    return this.#known;
  }

  /** The notebook as it was last read or changed, without asking the store. */
  get known(): Notebook | undefined {
    return this.#known;
  }

  change(action: Action, plan: Plan, { dryRun = false } = {}): Promise<Commit> {
    return this.exclusively(async () => {
      // The store checks the base as it saves, so reading it first would only double the cost of the usual case.
      let base = this.#known ?? await this.#refresh();
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        let changes: readonly CellChange[] = [];
        let refusal: unknown;
        try {
          changes = plan(base);
        } catch (error) {
          refusal = error;
        }
        const writes = changes.length > 0 && !dryRun;
        const applied = writes && await this.#store.apply(base, changes);
        if (applied) {
          const commit = await this.#commit(action, base, applied.notebook, changes, applied.persistence);
          await applied.durable;
          return commit;
        }
        const fresh = await this.#refresh();
        if (fresh === base && !writes) {
          if (refusal) throw refusal;
          const after = base.apply(changes);
          return { action, before: base, after, deltas: compare(base, after, changes) };
        }
        base = fresh;
      }
      throw new Failure("locked", "Another program keeps rewriting the notebook. Try again when it has finished.");
    });
  }

  /** Runs work between reads and changes. It must not itself call `read` or `change`. */
  exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#turns.take(work);
  }

  /** Resolves once the reads and changes that were asked for so far have ended. */
  settled(): Promise<void> {
    return this.#turns.settled();
  }

  /** Goes on in another store, for use inside `exclusively`. Cells keep their handles. */
  swapStore(store: Store): void {
    this.#store = store;
    this.#rewatch();
    this.#onState();
  }

  /** Lets go of the content, to be read again when it is next needed. */
  forget(): void {
    this.#known = undefined;
  }

  /** Hears of every change as it is made or noticed, until the returned function is called. */
  listen(listener: (commit: Commit) => void): () => void {
    return this.#listeners.add(listener);
  }

  get outputIntervalMs(): number | undefined {
    return this.#store.outputIntervalMs;
  }

  get isWatched(): boolean {
    return this.#watchers > 0;
  }

  /** Has changes by other programs noticed at once, and not at the next read, until the returned function is called. */
  watch(): () => void {
    if (this.#watchers === 0) this.#stopWatching = this.#store.watch(() => this.#reread());
    this.#watchers++;
    return () => {
      if (--this.#watchers === 0) this.#rewatch();
    };
  }

  #rewatch(): void {
    this.#stopWatching?.();
    this.#stopWatching = this.#watchers > 0 ? this.#store.watch(() => this.#reread()) : undefined;
  }

  /** One save makes several events. */
  #reread(): void {
    clearTimeout(this.#rereadTimer);
    this.#rereadTimer = setTimeout(() => this.read().catch(() => {}), SETTLE_MS);
  }

  async #refresh(): Promise<Notebook> {
    const known = this.#known;
    let notebook: Notebook;
    try {
      notebook = this.#known = await this.#store.snapshot(known);
    } catch (error) {
      this.problem = asFailure(error);
      this.#onState();
      throw error;
    }
    if (this.problem || !known) this.#onState();
    this.problem = undefined;
    if (known && known !== notebook) {
      await this.#commit(this.#store.outsideAction ?? { who: OUTSIDE, what: "save" }, known, notebook);
    }
    return notebook;
  }

  async #commit(
    action: Action,
    before: Notebook,
    after: Notebook,
    changes?: readonly CellChange[],
    persistence?: Persistence,
  ): Promise<Commit> {
    this.#known = after;
    this.#onState();
    const deltas = compare(before, after, changes);
    const commit = {
      action,
      before,
      after,
      deltas,
      successors: changes ? undefined : successorsIn(deltas),
      persistence,
      cause: changes ? undefined : causeIn(this.#store),
    };
    if (commit.deltas.length === 0) return commit;
    this.lastAction = action;
    this.#listeners.tell(commit);
    try {
      return { ...commit, entry: await this.history.recordCells(action, commit.deltas, before, after) };
    } catch (error) {
      return { ...commit, historyFailure: asFailure(error) };
    }
  }
}
