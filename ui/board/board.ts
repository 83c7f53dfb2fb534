/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { X } from "lucide";
import type { PanelContext } from "../kit/context.ts";
import { isComposing } from "../kit/keys.ts";
import type { MenuAction } from "../kit/menu.ts";
import { controls } from "../kit/theme.ts";
import { words } from "../kit/words.ts";
import { docks, filterBar, topBar } from "./bars.ts";
import { iconButton } from "./buttons.ts";
import "./canvas/surface.ts";
import { handleKey } from "./commands.ts";
import type { BoardHost } from "./host.ts";
import { paletteItems } from "./menus.ts";
import { emptyState, notices } from "./notices.ts";
import { type Frame, Session } from "./session.ts";
import "./sheets/editor.ts";
import "./sheets/history.ts";
import "./sheets/library.ts";
import "./sheets/settings.ts";
import { boardStyles } from "./styles/board.ts";
import { sharedStyles } from "./styles/shared.ts";
import { text } from "./text.ts";

const PARTS = { canvas: "nb-board-surface", search: ".search input", sheet: ".sheet > :last-child" };

/** The note board. It fills its box, and fires `nb-open` with `{ path, cellId }` for a link to a notebook. */
@customElement("nb-board")
export class Board extends LitElement implements Frame {
  static override styles = [controls, sharedStyles, boardStyles];

  @property({ attribute: false })
  accessor context!: PanelContext;
  /** False while it is out of sight. Typing is saved as it goes out. */
  @property({ type: Boolean })
  accessor active = true;
  @property({ attribute: false })
  accessor host: BoardHost | undefined;

  #session?: Session;
  /** Where the keyboard was wanted before there was anything to take it. */
  #wantsFocus = false;

  /** Selects a note and brings it into view. One that is not on this canvas opens beside it. */
  async revealNote(id: string): Promise<void> {
    await this.updateComplete;
    this.#session?.revealNote(id);
  }

  /** Those that apply now, for the command palette. */
  get commands(): MenuAction[] {
    return this.#session?.model.isLoaded ? paletteItems(this.#session) : [];
  }

  /** Saves what has been typed. */
  async flush(): Promise<void> {
    await this.#session?.flush();
  }

  override focus(): void {
    this.#wantsFocus = !this.#session?.model.isLoaded;
    void this.focusPart("canvas");
  }

  async focusPart(name: keyof typeof PARTS): Promise<void> {
    await this.updateComplete;
    const part = this.renderRoot.querySelector<HTMLElement>(PARTS[name]);
    if (part instanceof LitElement) await part.updateComplete;
    part?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#session?.close();
    this.#session = undefined;
  }

  override willUpdate(changed: PropertyValues): void {
    if (this.isConnected && this.#session?.api !== this.context.api) this.#begin();
    if (changed.has("context") || changed.has("host")) this.#session?.changed();
    if (changed.has("active") && !this.active) void this.flush();
  }

  override updated(): void {
    if (this.#wantsFocus && this.#session?.model.isLoaded) this.focus();
  }

  #begin(): void {
    this.#session?.close();
    const session = this.#session = new Session(this);
    session.listen((isPassing) => isPassing || this.requestUpdate());
    let { zoom } = session.viewport;
    session.viewport.onChange(() => {
      if (zoom !== session.viewport.zoom) this.requestUpdate();
      zoom = session.viewport.zoom;
    });
  }

  #onKey(event: KeyboardEvent): void {
    const isInField = (event.composedPath()[0] as Element).matches("input, textarea");
    handleKey(this.#session!, event, isInField ? "fields" : "bars");
  }

  #sheet(session: Session): unknown {
    const { drafts: { open }, sheet, text } = session;
    if (!open && !sheet) return nothing;
    const heading = open ? text.note : text[sheet!];
    const content = open ? keyed(open, html`<nb-board-editor .session=${session} .draft=${open}></nb-board-editor>`) : {
      library: html`<nb-board-library .session=${session}></nb-board-library>`,
      history: html`<nb-board-history .session=${session}></nb-board-history>`,
      settings: html`<nb-board-settings .session=${session}></nb-board-settings>`,
    }[sheet!];
    return html`
      <section class="sheet" aria-label=${heading}
        @keydown=${(event: KeyboardEvent) => event.key === "Escape" && !isComposing(event) && session.closeSheet()}>
        <div class="sheet-title">
          <h2>${heading}</h2>${iconButton(words(this.context.language).close, X, () => session.closeSheet())}
        </div>
        ${content}
      </section>
    `;
  }

  override render(): unknown {
    const session = this.#session;
    if (!session?.model.isLoaded) {
      const { loading, noBoard } = text(this.context.language);
      return html`<div class="empty" role="status">${
        this.context.api.hello?.hasBoard === false ? noBoard : loading
      }</div>`;
    }
    return keyed(
      session,
      html`
        <div class="board" @keydown=${this.#onKey}>
          ${topBar(session)} ${filterBar(session)} ${notices(session)}
          <div class="main">
            <div class="area">
              <nb-board-surface .session=${session}></nb-board-surface>
              ${emptyState(session)} ${docks(session)}
            </div>
            ${this.#sheet(session)}
          </div>
        </div>
      `,
    );
  }
}
