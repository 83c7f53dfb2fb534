/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { Check, type IconNode } from "lucide";
import { icon } from "./icon.ts";
import { ancestorsOf, focusedElement, overlayFor } from "./overlay.ts";
import { controls } from "./theme.ts";

export interface MenuAction {
  readonly label: string;
  readonly run: () => unknown;
  readonly icon?: IconNode;
  /** Only shown. Whoever opens the menu handles the keys. */
  readonly shortcut?: string;
  readonly disabled?: boolean;
  readonly danger?: boolean;
  /** Makes it one of several choices. */
  readonly checked?: boolean;
}

export type MenuItem = MenuAction | "separator";

const EDGE = 6;

/** Opens a menu under `anchor`, or at a pointer's place. Focus goes back to where it was before an action runs. */
export function openMenu(anchor: Element, items: readonly MenuItem[], at?: { clientX: number; clientY: number }): void {
  // The press that closes a menu from its own button must not open it again.
  if (!at && anchor.matches("[aria-haspopup][aria-expanded=true]")) return;
  const overlay = overlayFor(anchor);
  const menu = new Menu();
  menu.items = items;
  // Everything outside a modal dialog is inert.
  ([...ancestorsOf(anchor)].find((element) => element.matches("dialog:modal")) ?? overlay).append(menu);
  void menu.open(anchor, at ? new DOMRect(at.clientX, at.clientY) : anchor.getBoundingClientRect());
}

class Menu extends LitElement {
  static override styles = [
    controls,
    css`
      :host {
        inset: auto;
        box-sizing: border-box;
        min-width: 190px;
        max-width: calc(100vw - 12px);
        max-height: calc(100vh - 12px);
        margin: 0;
        padding: 4px;
        border: 1px solid var(--nb-border);
        border-radius: 8px;
        color: var(--nb-text);
        background: var(--nb-bg);
        box-shadow: var(--nb-shadow);
        font: 13px/1.4 var(--nb-font);
      }
      button {
        display: flex;
        gap: 8px;
        width: 100%;
        padding: 0 10px 0 8px;
        border: 0;
        border-radius: 4px;
        background: none;
        text-align: start;
      }
      button:focus {
        background: var(--nb-hover);
      }
      .mark {
        display: flex;
        flex: none;
        width: 16px;
        color: var(--nb-muted);
      }
      .label {
        flex: 1;
        overflow: hidden;
        text-overflow: ellipsis;
      }
      .shortcut {
        margin-left: 16px;
        color: var(--nb-muted);
        font-size: 12px;
      }
      .destructive,
      .destructive .mark {
        color: var(--nb-danger);
      }
      hr {
        margin: 4px -4px;
        border: 0;
        border-top: 1px solid var(--nb-border);
      }
    `,
  ];

  items: readonly MenuItem[] = [];
  #anchor?: Element;
  #returnTo = focusedElement();

  async open(anchor: Element, beside: DOMRect): Promise<void> {
    if (anchor.hasAttribute("aria-haspopup")) this.#anchor = anchor;
    this.#anchor?.setAttribute("aria-expanded", "true");
    this.popover = "auto";
    this.addEventListener("toggle", (event) => (event as ToggleEvent).newState === "closed" && this.remove());
    await this.updateComplete;
    this.showPopover();
    const { width, height } = this.getBoundingClientRect();
    const left = beside.left + width > innerWidth - EDGE ? beside.right - width : beside.left;
    const top = beside.bottom + height > innerHeight - EDGE ? beside.top - height - 2 : beside.bottom + 2;
    this.style.left = `${Math.max(EDGE, left)}px`;
    this.style.top = `${Math.max(EDGE, top)}px`;
    this.#buttons()[0]?.focus();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#anchor?.setAttribute("aria-expanded", "false");
  }

  #buttons(): HTMLButtonElement[] {
    return [...this.renderRoot.querySelectorAll<HTMLButtonElement>("button:enabled")];
  }

  #close(): void {
    this.remove();
    this.#returnTo?.focus({ preventScroll: true });
  }

  #choose(item: MenuAction): void {
    this.#close();
    item.run();
  }

  #onKey(event: KeyboardEvent): void {
    event.stopPropagation();
    const buttons = this.#buttons();
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const moves: Record<string, number> = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 };
    if (event.key === "Escape" || event.key === "Tab") this.#close();
    else if (event.key in moves) buttons.at(moves[event.key])?.focus();
    else if (/^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey) {
      const following = [...buttons.slice(at + 1), ...buttons.slice(0, at)];
      following.find((button) => button.innerText.trim().toLowerCase().startsWith(event.key.toLowerCase()))?.focus();
    } else return;
    event.preventDefault();
  }

  override render(): unknown {
    const entries = this.items.map((item) => item === "separator" ? html`<hr>` : this.#action(item));
    return html`<div role="menu" @keydown=${this.#onKey}>${entries}</div>`;
  }

  #action(item: MenuAction): unknown {
    const mark = item.checked ? Check : item.icon;
    return html`
      <button role=${item.checked === undefined ? "menuitem" : "menuitemradio"} aria-checked=${item.checked ?? nothing}
        class=${item.danger ? "destructive" : ""} ?disabled=${item.disabled} @click=${() => this.#choose(item)}
        @pointermove=${(event: Event) => (event.currentTarget as HTMLElement).focus()}>
        <span class="mark">${mark ? icon(mark) : nothing}</span>
        <span class="label">${item.label}</span>
        ${item.shortcut ? html`<span class="shortcut" aria-hidden="true">${item.shortcut}</span>` : nothing}
      </button>
    `;
  }
}

customElements.define("nb-menu", Menu);
