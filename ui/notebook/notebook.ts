/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { KernelUpdate } from "../../server/doors/http/events.ts";
import { clashStyles } from "../kit/clash.ts";
import type { PanelContext } from "../kit/context.ts";
import { focusedElement } from "../kit/overlay.ts";
import { controls } from "../kit/theme.ts";
import "./cell_list.ts";
import type { CellList } from "./cell_list.ts";
import { cellStyles } from "./cell_styles.ts";
import { highlightStyles } from "./editor/highlight.ts";
import "./find_bar.ts";
import type { FindBar } from "./find_bar.ts";
import { Keyboard } from "./keyboard.ts";
import { comparisonView, markdownElement, outputElements } from "./later.ts";
import type { Saving } from "./model/writer.ts";
import { Notices } from "./notices.ts";
import { goToHeading } from "./outline.ts";
import { comparisonStyles } from "./review/styles.ts";
import { type Frame, Session, type SidePanel } from "./session.ts";
import { sidePanel } from "./side_panel.ts";
import { staleButtonStyles } from "./stale_button.ts";
import { styles } from "./styles.ts";
import { toolbar } from "./toolbar.ts";

export interface NotebookStatus {
  readonly kernel: KernelUpdate["state"];
  readonly saving: Saving;
}

/** So that holding an arrow key is not a call for every cell. */
const SELECTION_PAUSE_MS = 120;

/** The editor of one notebook. It fires `nb-status` with a {@link NotebookStatus}, and `nb-moved` with `{ to }`. */
@customElement("nb-notebook")
export class Notebook extends LitElement implements Frame {
  static override styles = [
    controls,
    styles,
    staleButtonStyles,
    cellStyles,
    clashStyles,
    comparisonStyles,
    highlightStyles,
  ];

  @property({ attribute: false })
  accessor context!: PanelContext;
  /** Changing it means that the notebook was renamed. Another notebook needs another element. */
  @property()
  accessor path = "";
  /** Whether it is the notebook in front, whose selection agents are told of. */
  @property({ type: Boolean })
  accessor active = true;
  @state()
  accessor side: SidePanel | undefined;
  @query("nb-cell-list")
  accessor list!: CellList | null;

  #session?: Session;
  #ending?: AbortController;
  #notices = new Notices();
  readonly #keyboard = new Keyboard();
  /** What was last said to the page and to the host, so that nothing is said twice. */
  #told: { status?: string; path?: string; selection?: string } = {};
  #selectionTimer?: ReturnType<typeof setTimeout>;
  #wantsFocus = false;
  #wantedCell?: string;
  #isWarm = false;

  /** Selects a cell and scrolls to it, now or once the notebook has loaded. */
  revealCell(id: string): void {
    if (this.list) this.#session?.reveal([id], "top");
    else this.#wantedCell = id;
  }

  /** Saves what has been typed. What cannot be saved stays in the browser, for the next time the notebook is opened. */
  async flush(): Promise<void> {
    await this.#session?.writer.flush();
  }

  /** Goes to the selected cell in command mode, or into the only cell of a new notebook. */
  override focus(): void {
    const session = this.#session;
    this.#wantsFocus = !this.list;
    if (!session || !this.list) return;
    const isNew = session.model.cells.length === 1 && session.current?.text === "" && !session.readOnly;
    if (isNew) session.edit();
    else if (!this.list.matches(":focus-within")) this.list.focus({ preventScroll: true });
  }

  openFind(): void {
    this.renderRoot.querySelector<FindBar>("nb-find-bar")!.open();
  }

  giveWay(): void {
    const side = this.renderRoot.querySelector(".side");
    if (side && getComputedStyle(side).position === "absolute") this.side = undefined;
  }

  catchTyping(): void {
    this.performUpdate();
    const field = [...this.renderRoot.querySelectorAll<HTMLTextAreaElement>(".stray textarea")].at(-1);
    field?.setSelectionRange(field.value.length, field.value.length);
    (field ?? this.renderRoot.querySelector<HTMLElement>(".main"))?.focus({ preventScroll: true });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // Being moved within the page, as when tabs are reordered, is not the end.
    queueMicrotask(() => this.isConnected || this.#end());
  }

  override willUpdate(changed: PropertyValues): void {
    const model = this.#session?.model;
    if (model && model.api !== this.context.api) this.#end();
    else if (model && changed.has("path") && model.path !== this.path) model.follow(this.#told.path = this.path);
    if (!this.#session && this.isConnected && this.context && this.path) this.#begin();
    if (changed.has("context")) this.#session?.model.notify();
    if (changed.has("active")) {
      this.#told.selection = undefined;
      if (!this.active) this.flush();
    }
  }

  #begin(): void {
    const session = this.#session = new Session(this, this.path);
    const { model, writer } = session;
    const { signal } = this.#ending = new AbortController();
    this.#notices = new Notices();
    this.#isWarm = false;
    this.#told = { path: this.path };
    model.listen(() => this.requestUpdate());
    const stopListening = model.api.onConnection(() => {
      this.#told.selection = undefined;
      model.notify();
    });
    signal.addEventListener("abort", stopListening);
    addEventListener("beforeunload", (event) => model.drafts.areSafe || event.preventDefault(), { signal });
    addEventListener("focus", () => {
      this.#told.selection = undefined;
      this.requestUpdate();
    }, { signal });
    document.addEventListener("visibilitychange", () => document.hidden && writer.flush(), { signal });
  }

  /** Opening warms the kernel, so it waits for the first paint, and for the notebook to be the one in front. */
  #warmUp(session: Session): void {
    const { model } = session;
    const [notices, { signal }] = [this.#notices, this.#ending!];
    requestAnimationFrame(async () => {
      // Whatever makes this fail, the stream reports.
      const opened = await model.api.call("open_notebook", { path: model.path }).catch(() => undefined);
      // The first run should not have to wait for the code that shows its output.
      for (const elements of [outputElements, markdownElement]) elements.for(session);
      notices.warnings = opened?.warnings ?? [];
      model.notify();
      const checking = opened && await import("./problems.ts").catch(() => undefined);
      if (checking && !signal.aborted) session.problems = new checking.Problems(session, signal);
    });
  }

  #end(): void {
    clearTimeout(this.#selectionTimer);
    this.#ending?.abort();
    this.#session?.close();
    this.#session = undefined;
  }

  override updated(): void {
    const session = this.#session;
    if (!session) return;
    const { model, writer } = session;
    const status: NotebookStatus = { kernel: model.kernel.state, saving: writer.saving };
    if (this.#isNews("status", JSON.stringify(status))) this.#fire("nb-status", status);
    if (this.#isNews("path", model.path)) this.#fire("nb-moved", { to: model.path });
    if (!this.list || !this.active) return;
    if (!this.#isWarm) this.#warmUp(session);
    this.#isWarm = true;

    const selection = { path: model.path, cellId: session.current?.id, isTyping: session.current?.isBeingTyped };
    if (model.api.connection === "online" && this.#isNews("selection", JSON.stringify(selection))) {
      clearTimeout(this.#selectionTimer);
      this.#selectionTimer = setTimeout(() => this.active && model.api.tellSelection(selection), SELECTION_PAUSE_MS);
    }
    if (this.#wantedCell) session.reveal([this.#wantedCell], "top");
    else if (this.#wantsFocus && !focusedElement()?.matches("input, textarea, [contenteditable]")) this.focus();
    this.#wantedCell = undefined;
    this.#wantsFocus = false;
  }

  #isNews(topic: "status" | "path" | "selection", value: string): boolean {
    const isNews = this.#told[topic] !== value;
    this.#told[topic] = value;
    return isNews;
  }

  #fire(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }

  /** Shortcuts are taken before the editor sees them. Escape is taken after, since it may have a popup to close. */
  #onKey(event: KeyboardEvent): void {
    const isCapturing = event.eventPhase === Event.CAPTURING_PHASE;
    if (isCapturing === (event.key === "Escape")) return;
    const target = event.target as Element;
    const isLeaving = event.key === "Escape" && (this.list?.contains(target) || target.matches(".main"));
    const place = target.matches(".cm-content") ? "edit" : target === this.list || isLeaving ? "command" : "elsewhere";
    this.#keyboard.handle(this.#session!, event, place);
  }

  override render(): unknown {
    const session = this.#session;
    if (!session) return nothing;
    const { model, text, current, index, selected } = session;
    const onKey = (event: KeyboardEvent): void => this.#onKey(event);
    const cells = html`
      <nb-cell-list .session=${session} tabindex="0" role="group" aria-label=${text.cells}
        @nb-anchor=${(event: CustomEvent) => goToHeading(session, event.detail.slug)}></nb-cell-list>
    `;
    const position = selected.length > 1
      ? text.cellsSelected(selected.length)
      : current && text.cellName(index + 1, current.type);
    return keyed(
      session,
      html`
        <div class="frame" @keydown=${{ handleEvent: onKey, capture: true }}>
          <div class="frame" @keydown=${onKey}>
            ${toolbar(session)}
            <nb-find-bar .session=${session}></nb-find-bar>
            ${this.#notices.render(session)}
            <div class="main" tabindex="-1">
              ${model.isLoaded ? cells : model.problem ? nothing : html`<p class="loading">${text.loading}</p>`}
              ${this.side ? sidePanel(session, this.side) : nothing}
            </div>
            ${comparisonView(session)?.comparisonBar(session)}
            <div class="visually-hidden" aria-live="polite">${position}</div>
          </div>
        </div>
      `,
    );
  }
}
