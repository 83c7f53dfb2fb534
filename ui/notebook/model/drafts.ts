import { DraftStore } from "../../kit/draft_store.ts";
import type { Cell, UnsavedText } from "./cell.ts";
import { cellFinder, type StoredText, type Whereabouts } from "./whereabouts.ts";

/** The notebook that the typing belongs to. */
interface Owner {
  readonly cells: readonly Cell[];
  /** Deleted here, but not yet on the stream. */
  readonly removed: ReadonlySet<Cell>;
  /** The host that gave the cells their ids. */
  readonly host?: string;
  notify(): void;
}

/** Keeps one notebook's unsaved typing in the browser, and finds its cells again. */
export class Drafts {
  /** Typing whose cell is gone. */
  strays: readonly StoredText[] = [];
  readonly #owner: Owner;
  #store?: DraftStore<StoredText>;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  get isOpen(): boolean {
    return this.#store !== undefined;
  }

  get areSafe(): boolean {
    return this.#store?.isSafe ?? true;
  }

  /** Takes the drafts along from any earlier name. With `inherits`, also takes up those that closed pages left. */
  open(name: string, inherits: boolean): void {
    const old = this.#store;
    this.#store = new DraftStore(name);
    this.store();
    if (inherits) this.#store.inherit((drafts) => this.#takeUp(drafts));
    old?.write([]);
    old?.close();
  }

  /** Leaves the drafts that remain to the next page. */
  release(): void {
    this.#store?.close();
    this.#store = undefined;
  }

  /** Call after anything that may have changed a draft. */
  store(): void {
    const { cells, removed } = this.#owner;
    const drafts = [...cells, ...removed].flatMap((cell, index) => this.#draftOf(cell, index) ?? []);
    this.#store?.write([...drafts, ...this.strays]);
    this.#owner.notify();
  }

  retypeStray(stray: StoredText, text: string): void {
    this.strays = this.strays.map((other) => other === stray ? { ...stray, text } : other);
    this.store();
  }

  forgetStray(stray: StoredText): void {
    this.strays = this.strays.filter((other) => other !== stray);
    this.store();
  }

  /** Takes up typing that was given up. If its cell has gone or been typed in since, it is offered as a stray. */
  bringBack(cell: Cell, draft: UnsavedText): void {
    this.#takeUp([{ ...this.whereabouts(cell, Math.max(0, this.#owner.cells.indexOf(cell))), ...draft }]);
  }

  /** Makes a stray of the typing in a cell that is about to go. */
  rescue(cell: Cell): void {
    const index = this.#owner.cells.indexOf(cell);
    // Even with all of it saved, the person's next keys need somewhere to go.
    const draft = this.#draftOf(cell, Math.max(0, index), cell.isBeingTyped && index >= 0);
    if (draft?.text.trim()) this.strays = [...this.strays, draft];
    cell.draft = undefined;
  }

  placeStrays(): void {
    if (this.strays.length === 0) return;
    const find = cellFinder(this.#owner.cells, this.#owner.host);
    this.strays = this.strays.filter((stray) => {
      const cell = find(stray);
      if (cell && !cell.draft) cell.resume(stray, stray.sent);
      return cell?.text !== stray.text;
    });
  }

  whereabouts({ id, type, draft, source, sent }: Cell, index: number): Whereabouts {
    return { id, index, type, host: this.#owner.host, base: draft?.base ?? source, sent };
  }

  #takeUp(drafts: readonly StoredText[]): void {
    this.strays = [...this.strays, ...drafts];
    this.placeStrays();
    this.store();
  }

  /** All the text of a cell that the host does not have yet is a draft. */
  #draftOf(cell: Cell, index: number, evenIfSaved = false): StoredText | undefined {
    const isUnsaved = cell.draft !== undefined || (cell.id === undefined && cell.text !== "");
    return isUnsaved || evenIfSaved
      ? { ...this.whereabouts(cell, index), text: cell.text, found: cell.found }
      : undefined;
  }
}
