/// <reference lib="dom" />
import type { PanelContext } from "../kit/context.ts";
import { showError } from "../kit/toast.ts";
import type { CellList, Placement } from "./cell_list.ts";
import type { Cell } from "./model/cell.ts";
import { Folds } from "./model/folds.ts";
import { NotebookModel } from "./model/notebook_model.ts";
import type { Match, Search } from "./model/search.ts";
import { Writer } from "./model/writer.ts";
import type { Problems } from "./problems.ts";
import { AgentWork } from "./review/agent_work.ts";
import type { Comparison } from "./review/comparison.ts";
import { text } from "./text.ts";
import { TypeAhead } from "./type_ahead.ts";

export type SidePanel = "outline" | "history" | "variables" | "verify";

/** The element that shows a session. */
export interface Frame extends HTMLElement {
  readonly context: PanelContext;
  readonly list: CellList | null;
  side?: SidePanel;
  openFind(): void;
  /** Closes the side panel if it covers the cells, for when one of them is to be shown. */
  giveWay(): void;
  /** For when the cell that the person is typing in has been deleted: their next keys must not become commands. */
  catchTyping(): void;
}

/** One person's sitting at one notebook: what the elements share beyond the notebook itself. */
export class Session {
  readonly frame: Frame;
  readonly model: NotebookModel;
  readonly writer: Writer;
  readonly folds: Folds;
  readonly typeAhead: TypeAhead;
  /** The differences that can be shown in the cells. */
  comparison: Comparison;
  /** There once the notebook has been opened. */
  problems?: Problems;
  /** The cell that the keys act on. */
  current?: Cell;
  /** Cells that the person has gone into. A Markdown cell shows its source only then. */
  readonly opened = new Set<Cell>();
  search?: Search;
  match?: Match;
  hasLineNumbers = false;
  /** The other end of a selection of several cells. */
  #anchor?: Cell;
  #index = 0;
  #awaited?: { readonly ids: readonly (string | undefined)[]; readonly work: (cell: Cell) => void };

  constructor(frame: Frame, path: string) {
    this.frame = frame;
    this.model = new NotebookModel(frame.context.api, path);
    this.writer = new Writer(this.model);
    this.folds = new Folds(this.model);
    this.typeAhead = new TypeAhead(this.model);
    this.comparison = new AgentWork(this);
    this.model.listen(() => this.#followCells());
  }

  get text(): ReturnType<typeof text> {
    return text(this.frame.context.language);
  }

  get readOnly(): boolean {
    return this.frame.context.readOnly;
  }

  /** Of the current cell. */
  get index(): number {
    return this.#index;
  }

  get selected(): Cell[] {
    const anchor = this.#anchor ? this.model.cells.indexOf(this.#anchor) : -1;
    const other = anchor < 0 ? this.#index : anchor;
    return this.model.cells.slice(Math.min(other, this.#index), Math.max(other, this.#index) + 1);
  }

  showsEditor(cell: Cell): boolean {
    if (cell.clashes) return true;
    return !this.folds.has(cell, "source") && (cell.type !== "markdown" || this.opened.has(cell));
  }

  /** Selects a cell, or all from `anchor` to it, and leaves the focus and the scroll position alone. */
  select(cell: Cell | undefined, anchor?: Cell): void {
    this.#awaited = undefined;
    if (cell === this.current && anchor === this.#anchor) return;
    this.current = cell;
    this.#anchor = anchor;
    this.model.notify();
  }

  extendTo(cell?: Cell): void {
    if (cell) this.command(cell, this.#anchor ?? this.current);
  }

  /** Goes to a cell in command mode. */
  command(cell: Cell | undefined = this.current, anchor?: Cell, placement?: Placement): void {
    this.select(cell, anchor);
    this.frame.list?.focus({ preventScroll: true });
    this.closeOthers();
    if (cell) this.frame.list?.show(cell, placement);
  }

  /** Goes into a cell's editor before returning, so that the very next key lands there. */
  edit(cell: Cell | undefined = this.current, cursor?: number): void {
    if (!cell) return;
    this.open(cell);
    this.frame.list?.show(cell)?.editor?.focus(cursor);
  }

  /** Shows a cell's source without taking the focus. */
  open(cell: Cell): void {
    this.select(cell);
    this.folds.set([cell], "source", false);
    this.opened.add(cell);
    this.closeOthers();
  }

  closeOthers(): void {
    for (const cell of this.opened) if (cell !== this.current) this.opened.delete(cell);
    this.model.notify();
  }

  /** Goes to the first of these cells as soon as the stream has brought one. */
  reveal(ids: readonly string[], placement?: Placement): void {
    this.#await(ids, (cell) => this.command(cell, undefined, placement));
  }

  /** Likewise, but only scrolls to it. */
  scrollTo(ids: readonly string[]): void {
    this.#await(ids, (cell) => this.frame.list?.show(cell));
  }

  /** Likewise, but goes to whichever cell is then at this position. */
  stayAt(index: number, ids: readonly string[]): void {
    this.#await(ids, () => this.command(this.model.cells[index]));
  }

  /** Lets work go on by itself, and tells the person if it fails. */
  attempt(work: Promise<unknown>, failed?: string): void {
    work.catch((error) => showError(this.frame, error, failed));
  }

  async close(): Promise<void> {
    this.model.stopWatching();
    await this.writer.close();
    this.model.drafts.release();
  }

  #await(ids: readonly (string | undefined)[], work: (cell: Cell) => void): void {
    const cell = this.model.cells.find(({ id }) => ids.includes(id));
    this.#awaited = cell && this.frame.list ? undefined : { ids, work };
    if (!this.#awaited) work(cell!);
  }

  #followCells(): void {
    const { cells } = this.model;
    const index = cells[this.#index] === this.current ? this.#index : cells.indexOf(this.current!);
    this.#index = index >= 0 ? index : Math.max(0, Math.min(this.#index, cells.length - 1));
    this.current = cells[this.#index];
    const awaited = this.#awaited;
    const cell = awaited && cells.find(({ id }) => awaited.ids.includes(id));
    if (!cell) return;
    this.#awaited = undefined;
    this.frame.ownerDocument.defaultView?.requestAnimationFrame(() => awaited.work(cell));
  }
}
