/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { LayoutDashboard, X } from "lucide";
import type { PanelContext } from "../kit/context.ts";
import { icon } from "../kit/icon.ts";
import { openMenu } from "../kit/menu.ts";
import { scrollWithin } from "../kit/scroll.ts";
import { controls } from "../kit/theme.ts";
import { type Desk, folderName } from "./desk.ts";
import { kernelMark, markStyles, pictureOf, saveMark } from "./marks.ts";
import { BOARD, folderOf, serverOf, titleOf } from "./paths.ts";
import type { Tab } from "./tab_set.ts";
import { shellText } from "./text.ts";

const DRAGGED_TAB = "application/x-notebench-tab";

@customElement("nb-tab-bar")
export class TabBar extends LitElement {
  static override styles = [
    controls,
    markStyles,
    css`
      :host {
        display: flex;
        min-width: 0;
      }
      [role="tablist"] {
        display: flex;
        overflow: auto hidden;
        scrollbar-width: none;
      }
      [role="tab"] {
        display: flex;
        flex: none;
        align-items: center;
        gap: 6px;
        max-width: min(240px, 100%);
        padding: 0 6px 0 12px;
        border-right: 1px solid var(--nb-border);
        color: var(--nb-muted);
        white-space: nowrap;
        cursor: pointer;
        user-select: none;
        -webkit-user-select: none;
        outline-offset: -2px;
      }
      [role="tab"]:hover {
        color: var(--nb-text);
      }
      [aria-selected="true"] {
        color: var(--nb-text);
        background: var(--nb-bg);
        box-shadow: inset 0 2px var(--nb-accent);
      }
      .name,
      small {
        overflow: hidden;
        text-overflow: ellipsis;
        unicode-bidi: isolate;
      }
      small {
        color: var(--nb-muted);
      }
      /* The marks stand in for the two icons, so that tabs keep their width as states change.
        Firefox and WebKit leave a flex basis out of a tab's own width, so these have widths. */
      .sign {
        display: grid;
        flex: none;
        width: 15px;
        place-items: center;
      }
      .end {
        display: grid;
        flex: none;
        width: 22px;
        place-items: center;
        height: 22px;
        border-radius: 4px;
        color: var(--nb-muted);
      }
      .end > * {
        grid-area: 1 / 1;
      }
      .end:hover {
        background: var(--nb-hover);
      }
      .end:hover .save-mark,
      .end:not(:hover) .save-mark + .icon {
        opacity: 0;
      }
    `,
  ];

  @property({ attribute: false })
  accessor desk!: Desk;
  @property({ attribute: false })
  accessor context!: PanelContext;
  @property({ attribute: false })
  accessor tabs: readonly Tab[] = [];

  #hadFocus = false;
  /** The order of the tabs and the one in front, as last drawn. */
  #arrangement = "";
  /** A narrower bar or a longer name can push the tab in front out of view. */
  readonly #sizes = new ResizeObserver(() => this.#scrollToSelected());

  override focus(): void {
    this.#selected()?.focus();
  }

  override willUpdate(): void {
    this.#hadFocus = this.matches(":focus-within");
  }

  override updated(): void {
    if (this.#hadFocus) this.focus();
    const arrangement = `${this.desk.tabs.active?.id} in ${this.tabs.map(({ id }) => id)}`;
    if (arrangement === this.#arrangement) return;
    this.#arrangement = arrangement;
    // A new observation is reported too, once the layout is done.
    this.#sizes.disconnect();
    for (const part of this.renderRoot.querySelectorAll("[role=tablist], [role=tab]")) this.#sizes.observe(part);
  }

  #selected(): HTMLElement | null {
    return this.renderRoot.querySelector("[aria-selected=true]");
  }

  #scrollToSelected(): void {
    const tab = this.#selected();
    if (tab) scrollWithin(tab.parentElement!, tab);
  }

  #onKey(event: KeyboardEvent, tab: Tab): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { tabs } = this.desk;
    const by = ({ ArrowLeft: -1, ArrowRight: 1 } as const)[event.key];
    if (by && event.shiftKey) tabs.reorder(tab.path, tabs.all.indexOf(tab) + by);
    else if (by) tabs.step(by);
    else if (event.key === "Home" || event.key === "End") tabs.open(tabs.all.at(event.key === "Home" ? 0 : -1)!.path);
    else if (event.key === "Enter") void this.desk.open(tab.path);
    else if (event.key === "Delete") void this.desk.close(tab.path);
    else if (event.key === "F2") this.#rename(tab);
    else return;
    event.preventDefault();
  }

  #rename({ path }: Tab): void {
    if (!this.context.readOnly && path !== BOARD) {
      this.desk.act(({ renameFile }) => renameFile(this.desk, path));
    }
  }

  #close(event: Event, { path }: Tab): void {
    event.stopPropagation();
    void this.desk.close(path);
  }

  #openMenu(event: MouseEvent, tab: Tab): void {
    event.preventDefault();
    const anchor = event.currentTarget as Element;
    this.desk.act(({ tabMenu }) => openMenu(anchor, tabMenu(this.desk, tab), event.button === 2 ? event : undefined));
  }

  #onWheel(event: WheelEvent): void {
    (event.currentTarget as Element).scrollLeft += event.deltaY;
  }

  override render(): unknown {
    if (this.tabs.length === 0) return nothing;
    const allowDrop = (event: DragEvent) => event.dataTransfer!.types.includes(DRAGGED_TAB) && event.preventDefault();
    return html`
      <div role="tablist" aria-label=${shellText(this.context.language).openNotebooks} @dragover=${allowDrop}
        @wheel=${{ handleEvent: this.#onWheel, passive: true }}>
        ${repeat(this.tabs, ({ id }) => id, (tab, index) => this.#tab(tab, index))}
      </div>
    `;
  }

  /** A tab may not hold a button, so the cross is for pointers only. Delete and the menu serve the keyboard. */
  #tab(tab: Tab, index: number): unknown {
    const { language } = this.context;
    const { path, kernel, saving } = tab;
    const isSelected = tab.id === this.desk.tabs.active?.id;
    const hasNamesake = this.tabs.some((other) => other !== tab && titleOf(other.path) === titleOf(path));
    const title = path === BOARD ? shellText(language).board : titleOf(path);
    const place = hasNamesake ? folderName(this.context, folderOf(path)) : serverOf(path);
    const picture = icon(path === BOARD ? LayoutDashboard : pictureOf(path), 15);
    return html`
      <div role="tab" aria-selected=${isSelected} tabindex=${isSelected ? 0 : -1} title=${path === BOARD
        ? title
        : path} draggable="true"
        aria-keyshortcuts="Delete F2" @click=${() => this.desk.open(path)} @dblclick=${() => this.#rename(tab)}
        @auxclick=${(event: MouseEvent) => event.button === 1 && this.#close(event, tab)}
        @keydown=${(event: KeyboardEvent) => this.#onKey(event, tab)}
        @contextmenu=${(event: MouseEvent) => this.#openMenu(event, tab)}
        @dragstart=${(event: DragEvent) => event.dataTransfer!.setData(DRAGGED_TAB, path)}
        @drop=${(event: DragEvent) => this.desk.tabs.reorder(event.dataTransfer!.getData(DRAGGED_TAB), index)}>
        <span class="sign">${kernel === "none" ? picture : kernelMark(kernel, language)}</span>
        <span class="name">${title}</span>
        ${place ? html`<small>${place}</small>` : nothing}
        <span class="end" title=${shellText(language).closeTab} @click=${(event: Event) => this.#close(event, tab)}
          @dblclick=${(event: Event) => event.stopPropagation()}>
          ${saveMark(saving, language)}${icon(X, 14)}
        </span>
      </div>
    `;
  }
}
