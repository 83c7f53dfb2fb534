/// <reference lib="dom" />
import { html, nothing } from "lit";
import type { SurroundingsRequest } from "../outputs/surroundings.ts";
import { addButtons, agentPointer } from "./cell_parts.ts";
import { CellView } from "./cell_view.ts";
import { dragCells } from "./drag.ts";
import type { Cell } from "./model/cell.ts";
import { Layout } from "./model/layout.ts";
import { SessionElement } from "./session_element.ts";

export type Placement = "nearest" | "top";

/** How far beyond the viewport cells are kept ready, in pixels. */
const OVERSCAN = 700;
/** The room above the first cell, which is also left around a cell that is scrolled to. */
const MARGIN = 20;
/** New cells off screen are made a few to a frame, so that no frame is long. */
const NEW_PER_FRAME = 3;

/** Each frame that is kept out of view holds some tens of megabytes. */
const MOST_KEPT = 20;

function cellOf({ target }: Event): Cell {
  return ((target as Element).closest("nb-cell") as CellView).cell;
}

/** The scroller. Only the cells near the viewport, the current one and those that are kept are in the document. */
export class CellList extends SessionElement {
  readonly layout = new Layout();
  readonly #views = new Map<Cell, CellView>();
  readonly #sizes = new ResizeObserver((entries) => this.#onResize(entries));
  /** The scroll position as last seen or set, which the browser forgets while the tab is hidden. */
  #top = 0;
  #height = 0;
  /** After a jump, the cell that stays in view while its neighbours take their true heights, until the person scrolls. */
  #pinned?: Cell;
  /** A selector for what matters most in that cell. */
  #pinnedPart?: string;
  /** The cell after one that was just run. It stays in view as that one's output grows, until the person scrolls. */
  #followed?: Cell;
  /** Cells with a frame whose state, such as a zoom, would go with it. The last to ask comes last. */
  #kept: Cell[] = [];
  #frame?: number;
  #allowance = 0;
  #focused: HTMLElement | null = null;

  constructor() {
    super();
    this.addEventListener("scroll", () => this.#onScroll(), { passive: true });
    this.addEventListener("pointerdown", (event) => dragCells(this, event));
    this.addEventListener("nb-surroundings", (event) => {
      const { cells, storageName } = this.session.model;
      (event as SurroundingsRequest).detail.answer = { cells, index: cells.indexOf(cellOf(event)), storageName };
    });
    this.addEventListener("nb-keep", (event) => {
      this.#kept = [...this.#kept.filter((cell) => cell !== cellOf(event)), cellOf(event)].slice(-MOST_KEPT);
    });
  }

  get column(): HTMLElement {
    return this.querySelector(".column")!;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#height = this.clientHeight;
    this.#sizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#sizes.disconnect();
  }

  /** The indexes of the first and the last cell in the viewport. */
  get inView(): [first: number, last: number] {
    return [this.layout.indexAt(this.#top), this.layout.indexAt(this.#top + this.#height)];
  }

  viewOf(cell: Cell): CellView | undefined {
    return this.#views.get(cell);
  }

  /** Scrolls to a cell, which is in the document and drawn by the time this returns. */
  show(cell: Cell, placement: Placement = "nearest"): CellView | undefined {
    this.#drawAndMeasure();
    const index = this.layout.indexOf(cell);
    if (index < 0) return undefined;
    const [top, bottom] = [this.layout.top(index), this.layout.top(index + 1) + 2 * MARGIN];
    const [viewTop, viewBottom] = [this.#top, this.#top + this.#height];
    const isFar = bottom < viewTop - OVERSCAN || top > viewBottom + OVERSCAN;
    const isTall = bottom - top > this.#height;
    const showsEnough = isTall && top < viewBottom - 4 * MARGIN && bottom > viewTop + 4 * MARGIN;
    this.#pinned = this.#pinnedPart = undefined;
    if (placement === "top" || isFar) {
      this.#scroll(top);
      this.#pinned = cell;
    } else if (showsEnough) return this.#views.get(cell);
    else if (top < viewTop) this.#scroll(top);
    else if (bottom > viewBottom) this.#scroll(isTall ? top - this.#height / 2 : bottom - this.#height);
    if (this.#top !== viewTop) this.#drawAndMeasure();
    return this.#views.get(cell);
  }

  /** Scrolls to the top of a cell, and on from there if its first element with this selector is out of view. */
  showPart(cell: Cell, selector: string): void {
    this.show(cell, "top");
    this.#pinnedPart = selector;
    this.#keepInView();
  }

  follow(cell?: Cell): void {
    this.#followed = cell;
  }

  override willUpdate(): void {
    const { model, current } = this.session;
    if (current !== this.#followed) this.#followed = undefined;
    this.#focused = this.querySelector(":focus");
    if (model.cells !== this.layout.cells) this.#arrange();
    const { layout } = this;
    const [first, last] = this.inView;
    const wanted = new Set(layout.cells.slice(first, last + 1));
    if (current) wanted.add(current);
    const asking = model.kernel.prompt && model.cell(model.kernel.prompt.cellId);
    if (asking) wanted.add(asking);
    this.#kept = this.#kept.filter((cell) => this.#views.has(cell) && layout.indexOf(cell) >= 0);
    for (const cell of this.#kept) wanted.add(cell);

    const above = layout.cells.slice(layout.indexAt(this.#top - OVERSCAN), first).reverse();
    const below = layout.cells.slice(last + 1, layout.indexAt(this.#top + this.#height + OVERSCAN) + 1);
    for (const cell of [...below, ...above]) {
      if (this.#views.has(cell) || this.#allowance-- > 0) wanted.add(cell);
      else this.#drawNextFrame();
    }
    this.#allowance = 0;

    for (const [cell, view] of this.#views) {
      if (wanted.has(cell)) continue;
      this.#sizes.unobserve(view);
      this.#views.delete(cell);
      view.remove();
    }
    for (const cell of wanted) {
      if (this.#views.has(cell)) continue;
      const view = Object.assign(new CellView(), { session: this.session, cell });
      this.#views.set(cell, view);
      this.#sizes.observe(view);
    }
  }

  override render(): unknown {
    const { layout, session } = this;
    return html`
      <div class="column">
        <div class="drop-line" hidden></div>
      </div>
      <div class="column-end">
        ${layout.cells.length === 0 ? html`<p>${session.text.noCells}</p>` : nothing}
        ${addButtons(session, () => session.model.cells.length)}
      </div>
      <div class="pointer-rail">${this.#agentPointer()}</div>
    `;
  }

  override updated(): void {
    this.#placeViews();
    this.#position();
    if (!this.#focused || this.matches(":focus-within")) return;
    // An element loses the focus when it is moved or removed, and the person's next key must not go astray.
    const editor = this.#views.get(this.session.current!)?.editor;
    if (editor?.view.contentDOM === this.#focused) editor.view.focus();
    else if (this.#focused.isConnected) this.#focused.focus({ preventScroll: true });
    else if (this.#focused.matches(".cm-content")) this.session.frame.catchTyping();
    else this.focus({ preventScroll: true });
  }

  /** Lit's `repeat` moves elements that have kept their order, and a frame that is moved starts afresh. */
  #placeViews(): void {
    const { layout, column } = this;
    const views = [...this.#views.values()].sort((a, b) => layout.indexOf(a.cell) - layout.indexOf(b.cell));
    let next = column.firstElementChild;
    for (const view of views) {
      if (view === next) next = view.nextElementSibling;
      else column.insertBefore(view, next);
    }
  }

  #agentPointer(): unknown {
    const { layout, session: { model } } = this;
    const index = layout.indexOf(model.unseen?.cell);
    if (index < 0) return nothing;
    const isAbove = layout.top(index + 1) + MARGIN < this.#top;
    if (isAbove || layout.top(index) + MARGIN > this.#top + this.#height) {
      return agentPointer(this.session, index, isAbove);
    }
    model.unseen = undefined;
    return nothing;
  }

  #drawAndMeasure(): void {
    this.#noteScroll();
    this.requestUpdate();
    this.drawNow();
    for (const view of this.#views.values()) view.drawNow();
    this.#measure([...this.#views.values()]);
  }

  #drawNextFrame(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      this.#allowance = NEW_PER_FRAME;
      this.requestUpdate();
    });
  }

  #noteScroll(): void {
    if (this.#height === 0 || this.clientHeight === 0 || this.scrollTop === this.#top) return;
    // The browser itself scrolls back when the column shrinks or the viewport grows.
    const wasCutShort = this.scrollTop < this.#top && this.scrollHeight - this.clientHeight - this.scrollTop < 1;
    this.#top = this.scrollTop;
    if (!wasCutShort) this.#pinned = this.#followed = undefined;
  }

  #onScroll(): void {
    this.#noteScroll();
    this.#drawNextFrame();
  }

  #scroll(top: number): void {
    this.scrollTop = top;
    this.#top = this.#height > 0 ? this.scrollTop : top;
  }

  #onResize(entries: ResizeObserverEntry[]): void {
    const wasHidden = this.#height === 0;
    this.#height = this.clientHeight;
    if (wasHidden) this.#scroll(this.#top);
    this.#noteScroll();
    this.#measure(entries.map(({ target }) => target).filter((target) => target instanceof CellView));
    this.#keepInView();
    this.#drawNextFrame();
  }

  #measure(views: readonly CellView[]): void {
    const heights = views.map((view) => [view.cell, view.offsetHeight] as const).filter(([, height]) => height > 0);
    if (heights.filter(([cell, height]) => this.layout.measured(cell, height)).length > 0) this.#arrange();
  }

  /** Lays the cells out again, and scrolls by as much as what the person is looking at has moved. */
  #arrange(): void {
    const { layout, session } = this;
    this.#noteScroll();
    const [first, last] = this.inView;
    const visible = layout.cells.slice(first, last + 1);
    // A cell that the person has moved says nothing about where the view belongs.
    const moved = layout.cells === session.model.cells ? [] : session.selected;
    const anchors = [this.#pinned, ...visible.filter((cell) => !moved.includes(cell))]
      .filter((cell) => layout.indexOf(cell) >= 0).map((cell) => ({ cell, top: layout.top(layout.indexOf(cell)) }));
    layout.arrange(session.model.cells);
    if (!this.hasUpdated) return;
    this.#position();
    const anchor = anchors.find(({ cell }) => layout.indexOf(cell) >= 0);
    const shift = anchor && this.#top > 0 ? layout.top(layout.indexOf(anchor.cell)) - anchor.top : 0;
    if (shift !== 0) this.#scroll(this.#top + shift);
    this.#keepInView();
  }

  /** Scrolls down as far as it takes to show the start of the followed cell, and all that fits of the pinned one. */
  #keepInView(): void {
    const { layout } = this;
    const followed = layout.indexOf(this.#followed);
    const pinned = this.#pinned === this.session.current ? layout.indexOf(this.#pinned) : -1;
    const leastTop = Math.max(
      followed < 0 ? 0 : layout.top(followed) + 4 * MARGIN - this.#height,
      pinned < 0 ? 0 : Math.min(layout.top(pinned), layout.top(pinned + 1) + 2 * MARGIN - this.#height),
      pinned < 0 ? 0 : this.#leastTopForPart(),
    );
    if (this.#height > 0 && leastTop > this.#top) this.#scroll(leastTop);
  }

  #leastTopForPart(): number {
    const part = this.#pinnedPart && this.#views.get(this.#pinned!)?.querySelector(this.#pinnedPart);
    if (!part) return 0;
    const [inner, outer] = [part, this].map((one) => one.getBoundingClientRect());
    return this.#top + Math.min(inner.top - outer.top, inner.bottom + MARGIN - outer.bottom);
  }

  #position(): void {
    this.column.style.height = `${this.layout.height}px`;
    for (const [cell, view] of this.#views) view.style.top = `${this.layout.top(this.layout.indexOf(cell))}px`;
  }
}

customElements.define("nb-cell-list", CellList);
