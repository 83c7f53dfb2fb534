/// <reference lib="dom" />
import { html, nothing } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { confirm } from "../kit/dialog.ts";
import type { MenuItem } from "../kit/menu.ts";
import { focusedElement } from "../kit/overlay.ts";
import { showError, toast } from "../kit/toast.ts";
import "../notebook/notebook.ts";
import type { Notebook, NotebookStatus } from "../notebook/notebook.ts";
import { paletteCommands } from "../notebook/palette.ts";
import { type Layout, sideBar, topBar } from "./bars.ts";
import { Beside } from "./beside.ts";
import type { Actions } from "./desk.ts";
import { DropZone } from "./drop_zone.ts";
import type { FileView } from "./file_view/file_view.ts";
import type { Files } from "./files.ts";
import { BOARD, folderOf, isNotebook, nameOf, normalise, ROOT } from "./paths.ts";
import { Shell } from "./shell.ts";
import { SideBar } from "./side_bar.ts";
import { type Tab, TabSet } from "./tab_set.ts";
import { paletteText, shellText } from "./text.ts";
import { checkUnloadedTabs } from "./unloaded_tabs.ts";
import "./welcome.ts";

const FIRST_PAINT_MS = 1_000;

/**
 * The whole panel, for one root. It fires `nb-active`, with detail `{ path }`, when another tab or none comes to
 * the front.
 */
@customElement("nb-app")
export class App extends Shell implements Layout {
  /** The choices of theme and language. An application that mounts the panel has its own, and gives none. */
  settingsMenu?: () => MenuItem[];

  @state()
  accessor folder = ROOT;
  @query("nb-files")
  private accessor files!: Files | null;

  undoFileAction?: () => void;
  readonly tabs: TabSet = new TabSet(() => this.requestUpdate());
  readonly side: SideBar = new SideBar(this);
  readonly beside: Beside = new Beside(this);
  readonly #drops = new DropZone(this);
  #actions?: Actions;
  #fileViewCode?: Promise<unknown>;
  #hasFileViewCode = false;
  #host?: string;
  #announced?: string | null;

  override async open(
    given: string,
    { cellId, focus = true }: { cellId?: string; focus?: boolean } = {},
  ): Promise<void> {
    const path = normalise(given, this.api.hello?.root);
    if (!this.hasUpdated) this.folder = folderOf(path).startsWith("/") ? ROOT : folderOf(path);
    this.tabs.open(path);
    if (this.side.isDrawer) this.side.isOpen = false;
    if (path === BOARD) return focus ? await this.enterBoard() : undefined;
    if (!isNotebook(path)) await this.#loadFileView();
    await this.updateComplete;
    const view = this.#viewAt(path);
    await view?.updateComplete;
    if (focus && this.tabs.active?.path === path && !view?.matches(":focus-within")) {
      // A notebook that is still loading takes the keyboard later, but only if nothing else has it by then.
      focusedElement()?.blur();
      view?.focus();
    }
    if (cellId && view && "revealCell" in view) view.revealCell(cellId);
  }

  override async showBoard(noteId?: string): Promise<void> {
    if (this.embedding.onShowBoard) return void await this.embedding.onShowBoard(noteId);
    if (noteId && this.canSplit && this.tabs.active!.path !== BOARD) this.beside.isOn = true;
    else await this.open(BOARD, { focus: false });
    await this.enterBoard(noteId);
  }

  async flush(path: string): Promise<void> {
    await (path === BOARD ? this.board : this.#viewAt(path))?.flush();
  }

  override flushAll(): Promise<unknown> {
    return Promise.allSettled(
      [...new Set([BOARD, ...this.tabs.all.map(({ path }) => path)])].map((path) => this.flush(path)),
    );
  }

  async close(path: string): Promise<boolean> {
    const isFlushed = await this.flush(path).then(() => true, () => false);
    if (!isFlushed || ["unsaved", "conflict"].includes(this.tabs.find(path)?.saving ?? "")) {
      const { board, closeUnsaved, closeUnsavedWhy: message, closeAnyway: confirmLabel } = shellText(this.language);
      if (
        !await confirm(this, {
          title: closeUnsaved(path === BOARD ? board : nameOf(path)),
          message,
          confirmLabel,
          danger: true,
        })
      ) {
        return false;
      }
    }
    const hadFocus = this.matches(":focus-within");
    this.tabs.close(path);
    this.refreshFiles();
    await this.updateComplete;
    if (hadFocus && (this.tabs.all.length === 0 || !this.matches(":focus-within"))) this.focusStage();
    return true;
  }

  async showInFiles(path?: string): Promise<void> {
    if (path) this.folder = folderOf(path);
    this.side.isOpen = true;
    await this.updateComplete;
    this.files?.focusEntry(path);
  }

  act(use: (actions: Actions) => unknown): void {
    if (this.#actions) use(this.#actions);
    else this.#loadActions().then(use, (error) => showError(this, error));
  }

  async #loadActions(): Promise<Actions> {
    return this.#actions = await import("./actions.ts");
  }

  refreshFiles(): void {
    void this.files?.listing.refresh();
  }

  get hasBoard(): boolean {
    return this.api.hello?.hasBoard !== false;
  }

  get canSplit(): boolean {
    const hasNotebook = this.tabs.all.some(({ path }) => path !== BOARD);
    return hasNotebook && this.beside.hasRoom && this.hasBoard && !this.embedding.onShowBoard;
  }

  #viewAt(path: string | undefined): Notebook | FileView | undefined {
    const views = this.renderRoot?.querySelectorAll<Notebook | FileView>("nb-notebook, nb-file") ?? [];
    return [...views].find((one) => one.path === path);
  }

  #loadFileView(): Promise<unknown> {
    return this.#fileViewCode ??= import("./file_view/file_view.ts").then(() => {
      this.#hasFileViewCode = true;
      this.requestUpdate();
    }, (error) => showError(this, error));
  }

  override showPalette(): void {
    const path = this.tabs.active?.path;
    const view = this.#viewAt(path);
    const session = view && "list" in view ? view.list?.session : undefined;
    const isBoardShown = path === BOARD || (this.canSplit && this.beside.isOn);
    const groups = [
      [paletteText(this.language).notebook, session ? paletteCommands(session) : []],
      [nameOf(path ?? ""), view && "commands" in view ? view.commands : []],
      [shellText(this.language).board, isBoardShown && this.board?.commands || []],
    ] as const;
    const inView = this.board?.matches(":focus-within") ? groups.toReversed() : groups;
    this.act(({ openPalette }) => openPalette(this, inView));
  }

  stepTab(by: 1 | -1): void {
    this.tabs.step(by);
    if (this.tabs.active) void this.open(this.tabs.active.path);
  }

  async chooseSource(): Promise<void> {
    this.side.isOpen = true;
    await this.updateComplete;
    await this.files?.chooseSource();
  }

  focusStage(): void {
    const path = this.tabs.active?.path;
    if (path === BOARD) return void this.enterBoard();
    (this.#viewAt(path) ?? this.renderRoot.querySelector<HTMLElement>("nb-welcome"))?.focus();
  }

  async hideFiles(): Promise<void> {
    this.side.isOpen = false;
    await this.updateComplete;
    this.focusStage();
  }

  protected override onConnection(): void {
    super.onConnection();
    const { hello, connection } = this.api;
    if (connection !== "online" || !hello || hello.host === this.#host) return;
    if (this.#host) toast(this, shellText(this.language).newHost, { kind: "warning" });
    else {
      for (const { path } of this.tabs.all) this.tabs.rename(path, normalise(path, hello.root));
      const hadNone = this.tabs.all.length === 0;
      this.tabs.restore(hello.root);
      if (hadNone && this.tabs.active) this.folder = folderOf(this.tabs.active.path);
    }
    this.#host = hello.host;
    // A browser does not try a failed import again, so it is made while the host is there.
    setTimeout(() => this.api.connection === "online" && this.#loadActions().catch(() => {}), FIRST_PAINT_MS);
    void checkUnloadedTabs(this.api, this.tabs);
  }

  override updated(): void {
    const path = this.tabs.active?.path ?? null;
    if (path === this.#announced || (!path && !this.#host)) return;
    // An agent that asks what is selected should not hear of a notebook that has been closed.
    if (!path && this.#announced) this.api.tellSelection({});
    this.#announced = path;
    this.dispatchEvent(new CustomEvent("nb-active", { detail: { path: path ?? undefined } }));
  }

  #onKey(event: KeyboardEvent): void {
    const { key, altKey, shiftKey } = event;
    const hasCommand = event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || event.isComposing || shiftKey) return;
    if (hasCommand && !altKey && key.toLowerCase() === "b") {
      const isInFiles = this.renderRoot.querySelector(".side:focus-within");
      void (isInFiles ? this.hideFiles() : this.showInFiles());
    } else if (altKey && !hasCommand && (key === "PageUp" || key === "PageDown")) {
      this.stepTab(key === "PageUp" ? -1 : 1);
    } else return;
    event.preventDefault();
  }

  override render(): unknown {
    const { isOpen, isDrawer } = this.side;
    return html`
      <div class="frame ${isDrawer ? "narrow" : ""}" @keydown=${this.#onKey} @dragover=${this.#drops.onOver}
        @dragleave=${this.#drops.onLeave} @drop=${this.#drops.onDrop}>
        ${isOpen ? sideBar(this) : nothing}
        ${isOpen && isDrawer ? html`<div class="scrim" @click=${this.hideFiles}></div>` : nothing}
        <div class="work" role=${this.settingsMenu ? "main" : nothing} ?inert=${isOpen && isDrawer}>
          ${topBar(this)}
          ${this.renderBanner()}
          ${this.#stage()}
        </div>
        ${this.overlay}
      </div>
    `;
  }

  #stage(): unknown {
    const { active, all } = this.tabs;
    // In the order of their making, since moving an element in the document would disconnect it.
    const loaded = all.filter(({ isLoaded, path }) => isLoaded && path !== BOARD).sort((a, b) => a.id - b.id);
    const text = shellText(this.language);
    const isBoardInFront = active?.path === BOARD;
    const isSplit = this.canSplit && this.beside.isOn;
    const isBeside = isSplit && !isBoardInFront;
    const isBoardShown = isBoardInFront || isBeside;
    const board = () =>
      html`
        <div class="board ${isBeside ? "beside" : ""}" ?inert=${!isBoardShown}>
          ${isBeside ? this.beside.splitter(text.resizeBoard) : nothing}${this.renderBoard(isBoardShown)}
        </div>
      `;
    return html`
      <div class="stage" role=${active ? "tabpanel" : nothing} style="--share: ${isSplit ? this.beside.share : 100}%"
        aria-label=${isBoardInFront ? text.board : active?.path ?? nothing}>
        ${repeat(
          loaded,
          ({ id }) => id,
          (tab) => isNotebook(tab.path) ? this.#notebook(tab, tab === active) : this.#file(tab, tab === active),
        )}
        ${!active && this.#host ? html`<nb-welcome .desk=${this} .context=${this.context}></nb-welcome>` : nothing}
        ${isBoardShown || this.tabs.find(BOARD)?.isLoaded ? board() : nothing}
        ${this.#drops.hint()}
      </div>
    `;
  }

  #file({ path }: Tab, isActive: boolean): unknown {
    if (this.api.connection === "online") void this.#loadFileView();
    return !this.#hasFileViewCode ? nothing : html`
      <nb-file .desk=${this} .context=${this.context} .path=${path} .active=${isActive} ?inert=${!isActive}
        @nb-status=${({ detail }: CustomEvent<Pick<Tab, "saving">>) => this.tabs.change(path, detail)}></nb-file>
    `;
  }

  #notebook({ path }: Tab, isActive: boolean): unknown {
    return html`
      <nb-notebook .context=${this.context} .path=${path} .active=${isActive} ?inert=${!isActive}
        @nb-status=${({ detail }: CustomEvent<NotebookStatus>) => this.tabs.change(path, detail)}
        @nb-moved=${({ detail }: CustomEvent<{ to: string }>) => this.tabs.rename(path, detail.to)}
        @nb-show-board=${({ detail }: CustomEvent<{ noteId: string }>) => this.showBoard(detail.noteId)}
        @nb-open=${({ detail }: CustomEvent<{ path: string; cellId?: string }>) =>
          this.open(detail.path, detail)}></nb-notebook>
    `;
  }
}
