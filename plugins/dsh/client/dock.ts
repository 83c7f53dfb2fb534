/// <reference lib="dom" />
/** The entry in DSH's side bar, and the panel that it opens beside the conversation. */
import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { Maximize2, Minimize2, NotebookText, X } from "lucide";
import { icon } from "../../../ui/kit/icon.ts";
import { recall, remember } from "../../../ui/kit/storage.ts";
import { dshStyles, SlotElement } from "./slot_element.ts";

const NARROWEST = 380;
/** DSH's folded side bar and a conversation that can still be read. */
const LEFT_FOR_DSH = 480;
const KEY_STEPS: Record<string, number> = { ArrowLeft: 32, ArrowRight: -32 };
const WIDTH_KEY = "dsh-dock-width";

export class SideBarEntry extends SlotElement {
  static override styles = [
    dshStyles,
    css`
      :host {
        flex: 1;
        min-width: 0;
      }
      button {
        justify-content: center;
        gap: 8px;
        width: 36px;
        height: 36px;
        padding: 0;
        border-radius: 18px;
        font-size: 14px;
      }
      .wide {
        justify-content: start;
        width: 100%;
        padding: 0 6px;
        border-radius: 12px;
      }
      [aria-pressed="true"] {
        background: var(--hover);
      }
    `,
  ];

  override render(): unknown {
    const { page, text, props: { wide } } = this;
    if (page.hasMainPanel) return nothing;
    return html`
      <button class=${wide ? "wide" : ""} aria-label=${text.notebook} title=${wide ? nothing : text.notebook}
        aria-pressed=${page.dock !== undefined} @click=${() => page.update({ dock: page.dock ? undefined : {} })}>
        ${icon(NotebookText, wide ? 16 : 18)}${wide ? text.notebook : nothing}
      </button>
    `;
  }
}

export class Dock extends SlotElement {
  static override styles = [
    dshStyles,
    css`
      aside {
        position: fixed;
        inset: 0 0 0 auto;
        border-left: 1px solid var(--line);
        pointer-events: auto;
      }
      button {
        padding: 6px;
        color: var(--muted);
      }
      [role="separator"] {
        position: absolute;
        z-index: 1;
        inset: 0 auto 0 -3px;
        width: 5px;
        cursor: col-resize;
        touch-action: none;
      }
      [role="separator"]:hover {
        background: var(--accent);
      }
    `,
  ];

  @state()
  private accessor wantedWidth = Number(recall<number>(WIDTH_KEY)) || Math.round(innerWidth * 0.45);
  @state()
  private accessor isWidened = false;

  /** DSH has no slot that takes room, so its frame is narrowed. Were the rule to miss, we would float over it. */
  readonly #room = document.createElement("style");
  readonly #onResize = (): void => this.requestUpdate();

  get #fits(): boolean {
    return innerWidth >= NARROWEST + LEFT_FOR_DSH;
  }

  get #width(): number {
    return Math.max(NARROWEST, Math.min(this.wantedWidth, innerWidth - LEFT_FOR_DSH));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    document.head.append(this.#room);
    addEventListener("resize", this.#onResize);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#room.remove();
    removeEventListener("resize", this.#onResize);
  }

  override updated(): void {
    const rule = this.page.dock && this.#fits
      ? `div:has(> [data-shell-overlay]) { margin-right: ${this.#width}px }`
      : "";
    if (this.#room.textContent !== rule) this.#room.textContent = rule;
  }

  #resize(width: number): void {
    this.wantedWidth = width;
    remember(WIDTH_KEY, this.#width);
  }

  /** The message that something was added to, or a passage, must be in sight. */
  #uncoverComposer(): void {
    this.isWidened = false;
    if (!this.#fits) this.page.update({ dock: undefined });
  }

  override render(): unknown {
    const { page, text, isWidened } = this;
    if (!page.dock) return nothing;
    const fills = isWidened || !this.#fits;
    const widen = isWidened ? text.narrow : text.widen;
    return html`
      <aside aria-label=${text.notebook} style="width: ${fills ? "100%" : `${this.#width}px`}">
        ${fills ? nothing : this.#splitter()}
        <notebench-panel .page=${page} .target=${page.dock.target} @uncover=${this.#uncoverComposer}>
          <button aria-label=${widen} title=${widen} ?hidden=${!this.#fits}
            @click=${() => this.isWidened = !isWidened}>${icon(isWidened ? Minimize2 : Maximize2, 14)}</button>
          <button aria-label=${text.closePanel} title=${text.closePanel}
            @click=${() => page.update({ dock: undefined })}>${icon(X)}</button>
        </notebench-panel>
      </aside>
    `;
  }

  #splitter(): unknown {
    const grab = (event: PointerEvent): void => {
      event.preventDefault();
      (event.target as Element).setPointerCapture(event.pointerId);
    };
    const drag = ({ target, pointerId, clientX }: PointerEvent): void => {
      if ((target as Element).hasPointerCapture(pointerId)) this.#resize(Math.round(innerWidth - clientX));
    };
    const step = ({ key }: KeyboardEvent) => key in KEY_STEPS && this.#resize(this.#width + KEY_STEPS[key]);
    return html`
      <div role="separator" tabindex="0" aria-orientation="vertical" aria-label=${this.text.resize}
        aria-valuenow=${this.#width} aria-valuemin=${NARROWEST} aria-valuemax=${innerWidth - LEFT_FOR_DSH}
        @pointerdown=${grab} @pointermove=${drag} @keydown=${step}></div>
    `;
  }
}
