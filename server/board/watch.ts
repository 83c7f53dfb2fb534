/** Keeps one page up to date with one canvas. Like a notebook's watch, it tells differences and queues nothing. */
import { asFailure } from "../common/failure.ts";
import { watchFolder } from "../files/watch.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import type { Client } from "../clients/client.ts";
import type { LiveNotebook } from "../live/live_notebook.ts";
import type { Workspace } from "../clients/workspace.ts";
import { type Board, boardOf } from "./board.ts";
import { BOARD, CANVASES, NOTES } from "./folder.ts";
import { historyStamp } from "./history.ts";
import { isSame } from "./item_list.ts";
import { pinStates } from "./pin_states.ts";
import { readSettings, settingsListeners } from "./settings.ts";
import type { BoardState } from "./state.ts";
import type { BoardEvent, BoardView, ListPatch } from "../common/board/types.ts";
import { viewOf } from "./view.ts";

/** One save makes several events. */
const SETTLE_MS = 30;
/** For what makes no event: a network's files, the target of a link, another host's settings. */
const POLL_MS = 1_500;
const LISTS = ["nodes", "edges", "notes"] as const;

type Picture = Partial<BoardView> & Pick<BoardEvent, "problem" | "history">;

function patchBetween<Item extends { id: string }>(
  old: readonly Item[],
  now: readonly Item[],
): ListPatch<Item> | undefined {
  if (old === now) return undefined;
  const left = new Map(old.map((item) => [item.id, item]));
  const added: Item[] = [];
  const set = now.filter((item) => {
    const known = left.get(item.id);
    if (!left.delete(item.id)) added.push(item);
    return !isSame(known, item);
  });
  const implied = [...old.filter(({ id }) => !left.has(id)), ...added];
  const order = implied.some(({ id }, index) => id !== now[index].id) ? now.map(({ id }) => id) : undefined;
  return set.length > 0 || left.size > 0 || order ? { set, removed: [...left.keys()], order } : undefined;
}

export class BoardWatch {
  readonly #watched: string;
  readonly #client: Client;
  readonly #workspace: Workspace;
  readonly #board: Board;
  readonly #onChange: () => void;
  readonly #stops: readonly (() => void)[];
  /** How to stop watching each folder, by its path. */
  readonly #folders = new Map<string, () => void>();
  readonly #notebooks = new Map<LiveNotebook, () => void>();
  #picture: Picture = {};
  #told?: Picture;
  #state?: BoardState;
  #timer?: ReturnType<typeof setTimeout>;
  #dueAt = Infinity;
  #isReadingPins = false;
  #isStopped = false;

  constructor(watched: string, client: Client, workspace: Workspace, onChange: () => void) {
    this.#watched = watched;
    this.#client = client;
    this.#workspace = workspace;
    this.#board = boardOf(client);
    this.#onChange = onChange;
    this.#stops = [this.#board.listeners, settingsListeners].map((listeners) => listeners.add(this.#lookNow));
    this.#lookNow();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    for (const stop of [...this.#stops, ...this.#folders.values(), ...this.#notebooks.values()]) stop();
  }

  /** What has changed since the last call, if anything. */
  take(): BoardEvent | undefined {
    const [told, now] = [this.#told, this.#picture];
    if (told === now || now.problem === undefined) return undefined;
    this.#told = now;
    const changes = Object.entries(now).flatMap(([key, value]): [string, unknown][] => {
      const list = LISTS.find((name) => name === key);
      if (!list) return told && isSame(told[key as keyof Picture], value) ? [] : [[key, value]];
      const patch = patchBetween<{ id: string }>(told?.[list] ?? [], now[list]!) ??
        (told ? undefined : { set: [], removed: [] });
      // The order of notes means nothing, and each new one would change it.
      return patch ? [[key, list === "notes" ? { ...patch, order: undefined } : patch]] : [];
    });
    if (changes.length === 0) return undefined;
    return { type: "board", watched: this.#watched, ...!told && { reset: true }, ...Object.fromEntries(changes) };
  }

  readonly #lookNow = (): void => this.#lookIn(0);
  readonly #lookSoon = (): void => this.#lookIn(SETTLE_MS);

  #lookIn(ms: number): void {
    if (this.#isStopped || this.#dueAt <= performance.now() + ms) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.#look(), ms);
  }

  async #look(): Promise<void> {
    this.#dueAt = Infinity;
    this.#watchFolders();
    try {
      const state = await this.#board.read(this.#client);
      if (state !== this.#state) {
        const { view, problem } = viewOf(this.#state = state, this.#watched);
        this.#show({ ...view, problem: problem ? { code: problem.code, message: problem.message } : null });
      }
      this.#lookAtPins(state);
    } catch (error) {
      const { code, message } = asFailure(error);
      this.#state = undefined;
      this.#show({ nodes: [], edges: [], problem: { code, message } });
    }
    this.#show({ settings: readSettings(), history: historyStamp(this.#board.folder) });
    this.#lookIn(POLL_MS);
  }

  #show(part: Picture): void {
    this.#picture = { ...this.#picture, ...part };
    this.#onChange();
  }

  #watchFolders(): void {
    const spent = new Map(this.#folders);
    for (const key of [BOARD, NOTES, CANVASES]) {
      try {
        const path = this.#client.root.resolve(key);
        if (!spent.delete(path)) this.#folders.set(path, watchFolder(path, this.#lookSoon));
      } catch {
        // Reading the board says what is wrong with it.
      }
    }
    for (const [path, stop] of spent) if (this.#folders.delete(path)) stop();
  }

  /** Apart from the rest, which should not wait for a large notebook or a distant server. */
  async #lookAtPins(state: BoardState): Promise<void> {
    if (this.#isReadingPins) return;
    this.#isReadingPins = true;
    const spent = new Map(this.#notebooks);
    const pins = await pinStates(this.#client.root, state.notes.values(), (path) => {
      const live = this.#workspace.open(this.#client.sourceOf(path), path);
      spent.delete(live);
      return this.#follow(live);
    });
    for (const [live, stop] of spent) if (!this.#isStopped && this.#notebooks.delete(live)) stop();
    this.#isReadingPins = false;
    this.#show(pins);
  }

  async #follow(live: LiveNotebook): Promise<Notebook> {
    const { sync } = live;
    if (!this.#notebooks.has(live) && !this.#isStopped) {
      const stops = [sync.watch(), sync.listen(this.#lookSoon)];
      this.#notebooks.set(live, () => stops.forEach((stop) => stop()));
      return await sync.read();
    }
    const notebook = await sync.glance();
    return notebook && !sync.problem ? notebook : await sync.read();
  }
}
