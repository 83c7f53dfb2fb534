/// <reference lib="dom" />
import { type CSSResultGroup, html, LitElement, nothing } from "lit";
import { property } from "lit/decorators.js";
import { Unplug } from "lucide";
import type { Api } from "../api/client.ts";
import type { Board } from "../board/board.ts";
import type { Language, PanelContext, Theme } from "../kit/context.ts";
import { icon } from "../kit/icon.ts";
import { chordOf } from "../kit/keys.ts";
import { registerOverlay } from "../kit/overlay.ts";
import { controls, themeVariables } from "../kit/theme.ts";
import { showError } from "../kit/toast.ts";
import { appStyles } from "./app_styles.ts";
import type { Embedding } from "./embedding.ts";
import { shellText } from "./text.ts";

/** JupyterLab's keys, VS Code's two, and those of most web applications. A browser keeps some of them for itself. */
const PALETTE_KEYS = ["Mod-Shift-c", "Mod-Shift-p", "Mod-p", "Mod-k"];

/** What the whole panel and the board alone have in common: a connection, a look, and a place for the board. */
export abstract class Shell extends LitElement {
  static override styles: CSSResultGroup = [themeVariables, controls, appStyles];

  /** Set once, before the element is connected. */
  api!: Api;

  @property({ reflect: true })
  accessor theme: Theme = "light";
  @property({ reflect: true, attribute: "lang" })
  accessor language: Language = "en";
  @property({ attribute: false })
  accessor embedding: Embedding = {};

  context!: PanelContext;
  protected readonly overlay: HTMLElement = document.createElement("div");
  #stops: (() => void)[] = [];
  #boardCode?: Promise<unknown>;
  #hasBoardCode = false;

  abstract open(path: string, options?: { cellId?: string; focus?: boolean }): Promise<void>;
  abstract showBoard(noteId?: string): Promise<void>;
  /** Saves all that has been typed. */
  abstract flushAll(): Promise<unknown>;
  abstract showPalette(): void;

  constructor() {
    super();
    this.addEventListener("keydown", (event) => this.handlePaletteKey(event));
  }

  handlePaletteKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || !PALETTE_KEYS.includes(chordOf(event))) return;
    event.preventDefault();
    // The application that mounts the panel may have a use of its own for the key.
    event.stopPropagation();
    if (!event.repeat) this.showPalette();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stops = [registerOverlay(this, this.overlay), this.api.onConnection(() => this.onConnection())];
    this.onConnection();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const stop of this.#stops) stop();
  }

  protected onConnection(): void {
    // Without the host, what the marks say of kernels may no longer be so.
    this.style.setProperty("--nb-kernel-marks", this.api.isCutOff ? "hidden" : "");
    this.requestUpdate();
  }

  override willUpdate(): void {
    const { api, theme, language, embedding: { cellActions } } = this;
    const context = { api, theme, language, readOnly: api.hello?.readOnly ?? false, cellActions };
    const isSame = Object.entries(context).every(([key, value]) => this.context?.[key as keyof PanelContext] === value);
    if (!isSame) this.context = context;
  }

  protected get board(): Board | null {
    return this.renderRoot?.querySelector("nb-board");
  }

  /** For when the board has just been asked for. Waits for its code, and gives it the keyboard. */
  protected async enterBoard(noteId?: string): Promise<void> {
    await this.#loadBoard();
    await this.updateComplete;
    await this.board?.updateComplete;
    this.board?.focus();
    if (noteId) this.board?.revealNote(noteId);
  }

  #loadBoard(): Promise<unknown> {
    return this.#boardCode ??= import("../board/board.ts").then(() => {
      this.#hasBoardCode = true;
      this.requestUpdate();
    }, (error) => showError(this, error));
  }

  protected renderBoard(isActive: boolean): unknown {
    if (this.api.connection === "online") void this.#loadBoard();
    if (!this.#hasBoardCode) return nothing;
    const { boardHost, onOpenCell = (path, cellId) => this.open(path, { cellId }) } = this.embedding;
    const follow = ({ detail }: CustomEvent<{ path: string; cellId?: string }>) =>
      onOpenCell(detail.path, detail.cellId);
    return html`<nb-board .context=${this.context} .active=${isActive} .host=${boardHost} @nb-open=${follow}></nb-board>`;
  }

  protected renderBanner(): unknown {
    const { connection } = this.api;
    const { offline, refused } = shellText(this.language);
    const words = connection === "offline" ? offline : connection === "unauthorized" && refused;
    return html`<div role="status">${
      words ? html`<div class="banner ${connection}">${icon(Unplug)}${words}</div>` : nothing
    }</div>`;
  }
}
