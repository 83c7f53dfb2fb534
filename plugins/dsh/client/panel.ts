/// <reference lib="dom" />
import { html, nothing } from "lit";
import { property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { Folder, MessageSquarePlus } from "lucide";
import type { MountedPanel, MountOptions } from "../../../ui/entries/notebench.ts";
import type { CellAction, CellFacts } from "../../../ui/kit/context.ts";
import { icon } from "../../../ui/kit/icon.ts";
import { BOARD } from "../../../ui/shell/paths.ts";
import { boardHost } from "./board/host.ts";
import { focusComposer, sendToComposer } from "./composer.ts";
import { TABS, type Target } from "./page.ts";
import { panelStyles } from "./panel_styles.ts";
import { baseUrlOf, callApi, importPanel, type Root } from "./routes.ts";
import { dshStyles, SlotElement } from "./slot_element.ts";

const NOTICE_MS = 4_000;
/** Our own heading says this, in the person's language. */
const FAILURE_HEADING = /^notebench could not start: /;

/** The panel, or the board alone, under a choice of roots. It follows the conversation's workspace until another is chosen. */
export class Panel extends SlotElement {
  static override styles = [dshStyles, panelStyles];

  @property({ attribute: false })
  accessor target: Target | undefined;
  /** The tab beside Chat that holds it, if one does. Set once. */
  tab?: string;
  @state()
  private accessor chosenKey: string | undefined;
  @state()
  private accessor failure: string | undefined;
  @state()
  private accessor notice = "";
  @state()
  private accessor mounted: MountedPanel | undefined;
  @query(".box")
  private accessor box!: HTMLElement;

  /** The root that is mounted or on its way. A new object makes an earlier start give up. */
  #attempt?: { readonly key?: string };
  #home?: string;
  #taken?: Target;
  #due?: Target;
  #followed?: Target;
  #isEmpty?: boolean;
  #look?: string;
  #noticeTimer?: ReturnType<typeof setTimeout>;

  get #sessionId(): string | undefined {
    return this.props.sessionId ?? this.page.sessionId;
  }

  get #root(): Root | undefined {
    const { roots = [], defaultKey } = this.page.state ?? {};
    const withKey = (wanted?: string) => roots.find(({ key }) => key === wanted);
    return withKey(this.chosenKey) ?? this.page.rootOf(this.#sessionId) ?? withKey(defaultKey) ?? roots[0];
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stop();
  }

  override firstUpdated(): void {
    void this.page.refresh();
  }

  override willUpdate(): void {
    const home = this.page.folderOf(this.#sessionId);
    if (home !== this.#home) this.chosenKey = undefined;
    this.#home = home;
    if (this.target && this.target !== this.#taken) {
      this.#due = this.#taken = this.target;
      this.chosenKey = this.target.rootKey;
    }
  }

  override updated(): void {
    const key = this.#root?.key;
    if (!this.#attempt || this.#attempt.key !== key) return void this.#start(key);
    if (!this.mounted) return;
    const { theme, language } = this.page;
    if (this.#look !== theme + language) this.mounted.update({ theme, language, cellActions: this.#cellActions() });
    this.#look = theme + language;
    this.#followAgent(key);
    const due = this.#due;
    this.#due = undefined;
    if (!due) return;
    if (due.rootKey !== key) this.#tell(this.text.outside);
    else if (due.path === BOARD) void this.mounted.showBoard(due.noteId);
    else void this.mounted.open(due.path, due.cellId);
  }

  /** An empty panel shows what the agent works on. One that the person is using is left alone. */
  #followAgent(key: string | undefined): void {
    const target = this.page.agentsNotebook;
    if (this.#isEmpty === undefined || !target || target === this.#followed || target.rootKey !== key) return;
    this.#followed = target;
    if (this.#isEmpty) this.mounted!.update({ path: target.path });
  }

  readonly #onActive = {
    capture: true,
    handleEvent: ({ detail }: CustomEvent<{ path?: string }>): void => {
      this.#isEmpty = detail.path === undefined;
      this.requestUpdate();
    },
  };

  #stop(): void {
    void this.mounted?.unmount();
    this.mounted = this.failure = undefined;
    this.#attempt = this.#look = this.#isEmpty = undefined;
  }

  async #start(key: string | undefined): Promise<void> {
    this.#stop();
    const attempt = this.#attempt = { key };
    if (key === undefined) return;
    try {
      // The panel by itself would only say that it is offline, and not why.
      await callApi(key, "list_folder", { path: "." });
      const { mount } = await importPanel();
      if (attempt === this.#attempt) this.mounted = mount(this.box, this.#optionsFor(key));
    } catch (error) {
      if (attempt === this.#attempt) this.failure = (error as Error).message;
    }
  }

  #optionsFor(rootKey: string): MountOptions {
    const { page, tab } = this;
    const seat = () => ({ sessionId: this.#sessionId, root: this.#root!, tab });
    const host = boardHost(page, seat, () => this.dispatchEvent(new Event("uncover")));
    const options = { baseUrl: baseUrlOf(rootKey), theme: page.theme, language: page.language, boardHost: host };
    if (tab !== TABS.board) return options;
    const onOpenCell = (path: string, cellId?: string) => page.update({ dock: { target: { rootKey, path, cellId } } });
    return { ...options, view: "board", onOpenCell };
  }

  #cellActions(): CellAction[] {
    const send = (cell: CellFacts): void => {
      const isSent = sendToComposer(this.page, this.#sessionId, this.#root!, cell);
      this.#tell(isSent ? this.text.sent : this.text.noConversation);
      if (!isSent) return;
      this.dispatchEvent(new Event("uncover"));
      focusComposer(this.page, this.#sessionId);
    };
    const { sendCell, sendError } = this.text;
    return [
      { on: "cell", label: sendCell, icon: MessageSquarePlus, run: (cell) => send({ ...cell, error: undefined }) },
      { on: "error", label: sendError, icon: MessageSquarePlus, run: send },
    ];
  }

  #tell(notice: string): void {
    this.notice = notice;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => this.notice = "", NOTICE_MS);
  }

  override render(): unknown {
    const root = this.#root;
    return html`
      <header>
        ${root ? this.#chooser(root) : nothing}
        <span class="path muted clipped" title=${root?.path ?? nothing}>${root?.path}</span>
        <span class="clipped" role="status">${this.notice}</span>
        <slot></slot>
      </header>
      <div class="box" ?hidden=${!this.mounted} @nb-active=${this.#onActive}></div>
      ${this.mounted ? nothing : this.#message(root)}
    `;
  }

  #chooser(root: Root): unknown {
    const choose = ({ target }: Event) => this.chosenKey = (target as HTMLSelectElement).value;
    const options = this.page.state!.roots.map(({ key, path, title }) =>
      html`<option value=${key} title=${path} .selected=${live(key === root.key)}>${title}</option>`
    );
    return html`${icon(Folder)}<select aria-label=${this.text.folder} @change=${choose}>${options}</select>`;
  }

  #message(root: Root | undefined): unknown {
    const { text, page } = this;
    const failure = (this.failure ?? (root ? undefined : page.state?.error))?.replace(FAILURE_HEADING, "");
    if (failure) {
      const retry = (): void => {
        this.#stop();
        void page.refresh();
      };
      return html`
        <div class="message" role="alert"><h2>${text.cannotStart}</h2><p class="muted">${failure}</p><button
          class="outlined" @click=${retry}>${text.retry}</button></div>
      `;
    }
    if (root || !page.state) return html`<p class="message muted">${text.starting}</p>`;
    return html`
      <div class="message">
        <h2>${text.noRoot}</h2>
        <p class="muted">${text.noRootWhy}</p>
      </div>
    `;
  }
}
