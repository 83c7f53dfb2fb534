/// <reference lib="dom" />
/** What the board floats over DSH's page: the toolbar on selected text, and notices. */
import { css, html, nothing } from "lit";
import { query, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Sparkles, StickyNote, X } from "lucide";
import { icon } from "../../../../ui/kit/icon.ts";
import { contained } from "../dsh.ts";
import { dshStyles, SlotElement } from "../slot_element.ts";
import { type Capture, keep, prepareCapture } from "./capture.ts";
import type { Notice, ShownNotice } from "./notices.ts";
import { selectedPassage } from "./passage.ts";
import { boardText } from "./text.ts";

const GAP = 8;
/** A selection that is made with keys changes at every one. */
const SETTLE_MS = 120;

const styles = css`
  [role="toolbar"],
  .notice {
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 3px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--dsw-alias-bg-layer-2);
    box-shadow: 0 4px 16px rgb(0 0 0 / 14%);
    pointer-events: auto;
  }
  [role="toolbar"],
  .notices {
    position: fixed;
    z-index: 1;
  }
  button {
    flex: none;
    white-space: nowrap;
  }
  .notices {
    display: grid;
    justify-items: center;
    gap: 6px;
    pointer-events: none;
  }
  .notice {
    flex-wrap: wrap;
    justify-content: end;
    max-width: min(100%, 680px);
  }
  .notice span {
    flex: 1 1 auto;
    max-width: 100%;
    padding: 4px 8px;
    overflow-wrap: anywhere;
  }
  textarea {
    flex: 1 0 calc(100% - 16px);
    margin: 0 8px 6px;
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
    color: inherit;
    background: none;
    font: inherit;
    resize: none;
  }
  .notice:has(textarea) span {
    flex-basis: 0;
  }
  .action {
    color: var(--accent);
  }
`;

const chatBox = (): DOMRect =>
  (document.querySelector("[data-conversation-scroll]") ?? document.body).getBoundingClientRect();

export class BoardOverlay extends SlotElement {
  static override styles = [dshStyles, styles];

  @state()
  private accessor capture: Capture | undefined;
  @query('[role="toolbar"]')
  private accessor toolbar!: HTMLElement | null;
  @query("textarea")
  private accessor field!: HTMLElement | null;

  #focused?: HTMLElement | null;
  #listening?: AbortController;
  #isDragging = false;
  /** Also tells the latest look at the selection from earlier ones. */
  #timer?: ReturnType<typeof setTimeout>;

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = this.#listening = new AbortController();
    const on = (type: string, listener: (event: Event) => unknown): void =>
      addEventListener(type, listener, { capture: true, passive: true, signal });
    on("selectionchange", () => this.#reconsider());
    on("pointerdown", (event) => this.#isDragging = !event.composedPath().includes(this));
    for (const type of ["pointerup", "pointercancel"]) {
      on(type, () => {
        if (!this.#isDragging) return;
        this.#isDragging = false;
        this.#reconsider();
      });
    }
    on("keydown", (event) => (event as KeyboardEvent).key === "Escape" && this.#hide());
    for (const type of ["scroll", "resize"]) on(type, () => this.#placeToolbar());
    on("resize", () => this.requestUpdate());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
    this.#hide();
  }

  #hide(): void {
    clearTimeout(this.#timer);
    this.#timer = this.capture = undefined;
  }

  #reconsider(): void {
    this.#hide();
    // One within a shadow tree passes for collapsed.
    if (this.#isDragging || getSelection()?.type !== "Range") return;
    const timer = this.#timer = setTimeout(async () => {
      const passage = contained(() => selectedPassage(this.page));
      // Whoever selects text may only want to copy it, and is not told that notebench is down.
      const capture = passage && await prepareCapture(this.page, passage).catch(() => undefined);
      if (timer === this.#timer) this.capture = capture;
    }, SETTLE_MS);
  }

  override updated(): void {
    this.#placeToolbar();
    if (this.field !== this.#focused) this.field?.focus();
    this.#focused = this.field;
  }

  /** Above the selection, or below it where there is no room, and always within the conversation. */
  #placeToolbar(): void {
    if (!this.capture || !this.toolbar) return;
    const [first, last] = this.capture.passage.ends.map((end) => end.getBoundingClientRect());
    const middle = (Math.min(first.left, last.left) + Math.max(first.right, last.right)) / 2;
    const [selected, room] = [{ top: first.top, bottom: last.bottom }, chatBox()];
    const { offsetWidth: width, offsetHeight: height, style } = this.toolbar;
    const above = selected.top - height - GAP;
    const top = above >= room.top ? above : Math.min(selected.bottom + GAP, room.bottom - height - GAP);
    const left = Math.min(middle - width / 2, room.right - width - GAP);
    const isInSight = selected.bottom > room.top && selected.top < room.bottom;
    Object.assign(style, {
      top: `${top}px`,
      left: `${Math.max(room.left + GAP, left)}px`,
      visibility: isInSight ? "" : "hidden",
    });
  }

  #toolbar(capture: Capture): unknown {
    const text = boardText(this.page.language);
    const choose = (how: "save" | "distil") => (): void => {
      void keep(this.page, capture, how);
      this.#hide();
      getSelection()?.removeAllRanges();
    };
    return html`
      <div role="toolbar" aria-label=${text.toolbar} @mousedown=${(event: Event) => event.preventDefault()}>
        <button @click=${choose("save")}>${icon(StickyNote, 15)}${text.save}</button>
        <button @click=${choose("distil")}>${icon(Sparkles, 15)}${text.distil}</button>
      </div>
    `;
  }

  #field({ label, onInput }: NonNullable<Notice["field"]>): unknown {
    return html`
      <textarea rows="2" aria-label=${label} placeholder=${label}
        @input=${({ target }: Event) => onInput((target as HTMLTextAreaElement).value)}></textarea>
    `;
  }

  #notice({ notice: { words, isFailure, actions = [], endLabel, field }, end }: ShownNotice): unknown {
    const label = endLabel ?? boardText(this.page.language).dismiss;
    const buttons = actions.map(({ label, run }) => {
      const choose = (): void => {
        end();
        run();
      };
      return html`<button class="action" @click=${choose}>${label}</button>`;
    });
    return html`
      <div class="notice" role=${isFailure ? "alert" : nothing}>
        <span class=${isFailure ? "danger" : ""}>${words}</span>${buttons}
        <button class="muted" aria-label=${label} title=${label} @click=${end}>${icon(X, 14)}</button>
        ${field ? this.#field(field) : nothing}
      </div>
    `;
  }

  override render(): unknown {
    const shown = [...this.page.notices.shown];
    const box = shown.length > 0 ? chatBox() : undefined;
    const place = box ? `top: ${box.top + GAP}px; left: ${box.left + GAP}px; width: ${box.width - 2 * GAP}px` : nothing;
    return html`
      ${this.capture ? this.#toolbar(this.capture) : nothing}
      <div class="notices" aria-live="polite" style=${place}>${repeat(
        shown,
        (one) => one,
        (one) => this.#notice(one),
      )}</div>
    `;
  }
}
