import { recall, remember } from "../kit/storage.ts";
import type { KernelState, SaveState } from "./marks.ts";

export interface Tab {
  /** Outlasts a rename. */
  readonly id: number;
  readonly path: string;
  /** A restored tab loads nothing, and warms no kernel, until it is first looked at. */
  readonly isLoaded: boolean;
  readonly kernel: KernelState;
  readonly saving: SaveState;
}

interface Stored {
  readonly paths: readonly string[];
  readonly active?: string;
}

/** Which notebooks and files are open, in what order, and which is in front. */
export class TabSet {
  #all: readonly Tab[] = [];
  #activeId?: number;
  #nextId = 1;
  #storageKey?: string;
  #stored = "";
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get all(): readonly Tab[] {
    return this.#all;
  }

  get active(): Tab | undefined {
    return this.#all.find(({ id }) => id === this.#activeId);
  }

  find(path: string): Tab | undefined {
    return this.#all.find((tab) => tab.path === path);
  }

  /** Adds the tabs that were last open in this root to any that are open already, and keeps the list from now on. */
  restore(root: string): void {
    this.#storageKey = `tabs:${root}`;
    const { paths = [], active = paths[0] } = recall<Partial<Stored>>(this.#storageKey) ?? {};
    const restored = paths.map((path) => this.find(path) ?? this.#create(path));
    this.#set([...new Set([...restored, ...this.#all])]);
    if (!this.active && active) this.open(active);
  }

  open(path: string): void {
    const tab = this.find(path) ?? this.#create(path);
    if (!this.#all.includes(tab)) this.#all = [...this.#all, tab];
    this.#activeId = tab.id;
    this.change(path, { isLoaded: true });
  }

  /** Goes to a neighbour of the tab in front, round the ends. */
  step(by: 1 | -1): void {
    if (this.active) this.open(this.#all.at((this.#all.indexOf(this.active) + by) % this.#all.length)!.path);
  }

  close(path: string): void {
    const index = this.#all.findIndex((tab) => tab.path === path);
    if (index < 0) return;
    this.#set(this.#all.toSpliced(index, 1));
    const neighbour = this.#all[index] ?? this.#all.at(-1);
    if (!this.active && neighbour) this.open(neighbour.path);
  }

  rename(from: string, to: string): void {
    if (from === to || !this.find(from)) return;
    // A tab that is left on the new name showed a file that had gone.
    this.close(to);
    this.change(from, { path: to });
  }

  reorder(path: string, index: number): void {
    const tab = this.find(path);
    if (tab) this.#set(this.#all.filter((other) => other !== tab).toSpliced(Math.max(0, index), 0, tab));
  }

  change(path: string, fields: Partial<Omit<Tab, "id">>): void {
    this.#set(this.#all.map((tab) => tab.path === path ? { ...tab, ...fields } : tab));
  }

  #create(path: string): Tab {
    return { id: this.#nextId++, path, isLoaded: false, kernel: "none", saving: "saved" };
  }

  #set(tabs: readonly Tab[]): void {
    this.#all = tabs;
    const stored: Stored = { paths: tabs.map(({ path }) => path), active: this.active?.path };
    // A change of marks in one window must not undo what was opened or closed in another.
    if (this.#storageKey && JSON.stringify(stored) !== this.#stored) {
      this.#stored = JSON.stringify(stored);
      remember(this.#storageKey, stored);
    }
    this.#onChange();
  }
}
