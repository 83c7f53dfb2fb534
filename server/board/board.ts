/** The board of one root. All reads and changes pass through here, one at a time. */
import { join } from "node:path";
import { Failure } from "../common/failure.ts";
import { hideFromNonReaders } from "../files/access.ts";
import { withLock } from "../files/atomic.ts";
import { exists } from "../files/stat.ts";
import {
  dropJournal,
  type Journal,
  readJournal,
  reversalOf,
  rollBack,
  type Swap,
  transact,
} from "../files/transaction.ts";
import { versionOf } from "../files/version.ts";
import { Listeners } from "../common/listeners.ts";
import { Turns } from "../common/turns.ts";
import type { Client } from "../clients/client.ts";
import { Canvas } from "./canvas_file.ts";
import { inEnglish } from "./summaries.ts";
import { PendingChange, type PlannedSwap } from "./pending_change.ts";
import { BoardFolder, CANVASES, canvasKey, META, NOTES } from "./folder.ts";
import { FolderCache } from "./folder_cache.ts";
import { isRecorded, recordChange, recordOf } from "./history.ts";
import { isSame } from "./item_list.ts";
import { loadLibraries } from "./libraries.ts";
import { readActiveCanvas, withActiveCanvas } from "./meta.ts";
import { parseNote } from "./note_file.ts";
import { type IndexedNotes, indexNotes } from "./note_index.ts";
import { BoardState } from "./state.ts";
import type { Changed, Note } from "../common/board/types.ts";

const MAX_ATTEMPTS = 20;
/** The longest burst of typing or nudging that one undo takes back. */
const UNDO_GROUP_MS = 60_000;
const FORGET_AFTER_MS = 10 * 60_000;

/** May be called again, on a newer board, so it has no effects beyond the pending change. */
export type Plan<Result> = (pending: PendingChange) => Result | Promise<Result>;

const boards = new Map<string, Board>();

export function boardOf({ root }: Client): Board {
  if (!boards.has(root.path)) boards.set(root.path, new Board(new BoardFolder(root)));
  return boards.get(root.path)!;
}

export class Board {
  readonly folder: BoardFolder;
  /** They hear of each change that this process makes. */
  readonly listeners = new Listeners();
  readonly #notes: FolderCache<Note | null>;
  readonly #canvases: FolderCache<Canvas>;
  #index?: IndexedNotes;
  #known?: { readonly wanted: unknown; readonly state: BoardState };
  #undoGroup?: { client: Client; name: string; entry?: number; since: number; versions: Map<string, string> };
  readonly #turns = new Turns();
  #forgetTimer?: ReturnType<typeof setTimeout>;

  constructor(folder: BoardFolder) {
    this.folder = folder;
    this.#notes = new FolderCache(folder, NOTES, ".md", parseNote);
    this.#canvases = new FolderCache(folder, CANVASES, ".canvas", Canvas.parse);
    this.#notes.onChange = () => this.#index = this.#known = undefined;
    this.#canvases.onChange = () => this.#known = undefined;
  }

  /** The board as it is now. It writes only to clear up after a crash, and for a read-only client not even then. */
  read({ grant }: Client): Promise<BoardState> {
    return this.#inTurn(async () => {
      const isBusy = (): boolean => exists(this.folder.ownPath("journal"));
      const wasBusy = isBusy();
      await this.#refresh();
      if (!wasBusy && !isBusy()) return this.#state();
      // Another process is in the middle of a change, or died there.
      if (!grant.readOnly) return await this.#locked(grant.umask, () => Promise.resolve(this.#state()));
      const journal = await this.#unsealedJournal();
      for (const { key, after } of journal ? reversalOf(this.folder, journal) : []) this.#assume({ key, after });
      return this.#state();
    });
  }

  /** Plans a change on the board as it is now, and makes all of it or none. */
  change<Result extends object>(client: Client, plan: Plan<Result>): Promise<Result & Changed> {
    return this.#inTurn(async () => {
      if (!this.folder.hasBeenWritten) {
        // A change that is refused, or comes to nothing, should not leave a board where there was none.
        await this.#refresh();
        const { result, swaps } = await this.#plan(plan);
        if (swaps.length === 0) return result;
      }
      return await this.#locked(client.grant.umask, async () => {
        await this.#makeFirstFiles(client.grant.umask);
        for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
          const { result, swaps, pending } = await this.#plan(plan);
          const changed = await this.#commit(client, pending, swaps);
          if (changed) return { ...result, ...changed };
          await this.#refresh();
        }
        throw new Failure("locked", "Another program keeps rewriting the board. Try again when it has finished.");
      });
    });
  }

  async #plan<Result>(plan: Plan<Result>): Promise<{ result: Result; swaps: PlannedSwap[]; pending: PendingChange }> {
    const base = (key: string): Uint8Array | undefined =>
      (this.#notes.files.get(key) ?? this.#canvases.files.get(key))?.bytes ?? this.folder.read(key);
    const pending = new PendingChange(this.#state(), base);
    return { result: await plan(pending), swaps: pending.finish(), pending };
  }

  /** Undefined if a program that takes no lock got in between. */
  async #commit(
    client: Client,
    pending: PendingChange,
    swaps: readonly PlannedSwap[],
  ): Promise<Changed | undefined> {
    const { summary, who = client.name, undoes, undoGroup } = pending;
    if (swaps.length === 0 && undoes === undefined) return {};
    // Which canvas is in front is not worth an undo, and would keep other entries from being restored.
    const recorded = swaps.filter(({ key }) => key !== META);
    const last = this.#undoGroup;
    const isEdit = swaps.every(({ before, after }) => before && after);
    const goesOn = last?.client === client && last.name === undoGroup && Date.now() - last.since < UNDO_GROUP_MS &&
      isEdit &&
      swaps.every(({ key, before }) => !last.versions.has(key) || last.versions.get(key) === versionOf(before!));
    let entry = goesOn ? last.entry : undefined;
    const isDone = await transact(
      this.folder,
      this.folder.ownPath("journal"),
      this.#guarded(swaps, client, pending),
      async (id) => {
        if (recorded.length === 0 && undoes === undefined) return;
        const what = summary ? inEnglish(summary) : `undid entry ${undoes}`;
        entry = await recordChange(
          this.folder,
          { who, what, deed: summary, undoes, entry },
          id,
          recorded.map(recordOf),
        );
      },
    );
    if (!isDone) return undefined;
    this.#undoGroup = undoGroup === undefined || !isEdit ? undefined : {
      client,
      name: undoGroup,
      entry,
      since: goesOn ? last.since : Date.now(),
      versions: new Map([
        ...goesOn ? last.versions : [],
        ...swaps.map(({ key, after }) => [key, versionOf(after!)] as const),
      ]),
    };
    for (const swap of swaps) this.#assume(swap);
    this.listeners.tell();
    return { entry };
  }

  /** Sees to it that neither new files nor history show anything to a user who could not read it before. */
  #guarded(swaps: readonly Swap[], { grant: { umask } }: Client, { pinnedFrom, undoes }: PendingChange): Swap[] {
    const originals = [...swaps.map(({ key }) => this.folder.pathOf(key)), ...pinnedFrom ? [pinnedFrom] : []];
    hideFromNonReaders(this.folder.ownPath("log.jsonl"), originals);
    const access = pinnedFrom ? { copyOf: pinnedFrom } : undoes === undefined ? undefined : this.folder.accessToPast;
    return swaps.map((swap) => ({ ...swap, access, umask }));
  }

  /** Runs work on a board that is whole and up to date, with other processes kept out. */
  #locked<Result>(umask: number | undefined, work: () => Promise<Result>): Promise<Result> {
    return withLock(this.folder.prepare(umask), async () => {
      const path = this.folder.ownPath("journal");
      if (exists(path)) {
        const journal = await this.#unsealedJournal();
        if (journal) await rollBack(this.folder, journal);
        await dropJournal(path);
      }
      await this.#refresh();
      return await work();
    }, { create: true });
  }

  async #unsealedJournal(): Promise<Journal | undefined> {
    const journal = readJournal(this.folder.ownPath("journal"));
    return journal && !await isRecorded(this.folder, journal.id) ? journal : undefined;
  }

  /** Apart from the change itself, so that undoing that leaves a board which other programs can open. */
  async #makeFirstFiles(umask?: number): Promise<void> {
    const { activeCanvas } = this.#state();
    const swaps: Swap[] = [];
    if (this.#canvases.files.size === 0) swaps.push({ key: canvasKey(activeCanvas), after: Canvas.EMPTY.bytes, umask });
    if (!exists(join(this.folder.root.path, META))) {
      swaps.push({ key: META, after: withActiveCanvas(undefined, activeCanvas), umask });
    }
    if (swaps.length === 0) return;
    await transact(this.folder, this.folder.ownPath("journal"), swaps);
    await this.#canvases.refresh();
  }

  async #refresh(): Promise<void> {
    await this.#notes.refresh();
    await this.#canvases.refresh();
  }

  #assume({ key, after, value }: PlannedSwap): void {
    if (value instanceof Canvas || key.startsWith(CANVASES)) this.#canvases.assume(key, after, value as Canvas);
    else this.#notes.assume(key, after, value);
  }

  /** The same object for as long as nothing changes. */
  #state(): BoardState {
    const wanted = readActiveCanvas(this.folder);
    if (!this.#known || !isSame(this.#known.wanted, wanted)) {
      this.#index ??= indexNotes(this.#notes.files);
      this.#known = { wanted, state: new BoardState(this.#index, this.#canvases.files, wanted) };
    }
    return this.#known.state;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.#forgetTimer);
    Deno.unrefTimer(this.#forgetTimer = setTimeout(() => this.#forget(), FORGET_AFTER_MS));
    return this.#turns.take(async () => {
      await loadLibraries();
      return await work();
    });
  }

  #forget(): void {
    if (!this.listeners.isEmpty) return;
    boards.delete(this.folder.root.path);
    for (const cache of [this.#notes, this.#canvases]) cache.stop();
  }
}
