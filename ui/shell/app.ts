/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Ellipsis, type IconNode, Lock, PanelLeftClose, PanelLeftOpen, SunMoon, Unplug } from "lucide";
import type { Api } from "../api/client.ts";
import type { CellAction, Language, PanelContext, Theme } from "../kit/context.ts";
import { confirm } from "../kit/dialog.ts";
import { icon } from "../kit/icon.ts";
import { type MenuItem, openMenu } from "../kit/menu.ts";
import { focusedElement, registerOverlay } from "../kit/overlay.ts";
import { controls, themeVariables } from "../kit/theme.ts";
import { toast } from "../kit/toast.ts";
import "../notebook/notebook.ts";
import type { Notebook, NotebookStatus } from "../notebook/notebook.ts";
import { appStyles } from "./app_styles.ts";
import { type Desk, folderName } from "./desk.ts";
import "./files.ts";
import type { Files } from "./files.ts";
import { logo } from "./logo.ts";
import { folderOf, nameOf, normalise, ROOT } from "./paths.ts";
import { SideBar } from "./side_bar.ts";
import { tabMenu } from "./tab_bar.ts";
import { type Tab, TabSet } from "./tab_set.ts";
import { shellText } from "./text.ts";
import { carriesFiles, uploadFiles } from "./upload.ts";
import "./welcome.ts";

/**
 * The whole panel, for one root. It fires `nb-active`, with detail `{ path }`, when another notebook or none comes to
 * the front.
 */
@customElement("nb-app")
export class App extends LitElement implements Desk {
  static override styles = [themeVariables, controls, appStyles];

  /** Set once, before the element is connected. */
  api!: Api;
  /** The choices of theme and language. An application that mounts the panel has its own, and gives none. */
  settingsMenu?: () => MenuItem[];

  @property({ reflect: true })
  accessor theme: Theme = "light";
  @property({ reflect: true, attribute: "lang" })
  accessor language: Language = "en";
  @property({ attribute: false })
  accessor cellActions: readonly CellAction[] | undefined;
  @state()
  accessor folder = ROOT;
  @state()
  private accessor isDropping = false;
  @query("nb-files")
  private accessor files!: Files | null;

  context!: PanelContext;
  undoFileAction?: () => void;
  readonly tabs: TabSet = new TabSet(() => this.requestUpdate());
  readonly #side = new SideBar(this);
  readonly #overlay = document.createElement("div");
  #host?: string;
  #announced?: string | null;
  #stops: (() => void)[] = [];

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stops = [registerOverlay(this, this.#overlay), this.api.onConnection(() => this.#onConnection())];
    this.#onConnection();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const stop of this.#stops) stop();
  }

  async open(given: string, { cellId, focus = true }: { cellId?: string; focus?: boolean } = {}): Promise<void> {
    const path = normalise(given, this.api.hello?.root);
    if (!this.hasUpdated) this.folder = folderOf(path).startsWith("/") ? ROOT : folderOf(path);
    this.tabs.open(path);
    if (this.#side.isDrawer) this.#side.isOpen = false;
    await this.updateComplete;
    const notebook = this.#notebookAt(path);
    await notebook?.updateComplete;
    if (focus && !notebook?.matches(":focus-within")) {
      // A notebook that is still loading takes the keyboard later, but only if nothing else has it by then.
      focusedElement()?.blur();
      notebook?.focus();
    }
    if (cellId) notebook?.revealCell(cellId);
  }

  async flush(path: string): Promise<void> {
    await this.#notebookAt(path)?.flush();
  }

  async close(path: string): Promise<boolean> {
    const isFlushed = await this.flush(path).then(() => true, () => false);
    if (!isFlushed || ["unsaved", "conflict"].includes(this.tabs.find(path)?.saving ?? "")) {
      const { closeUnsaved, closeUnsavedWhy: message, closeAnyway: confirmLabel } = shellText(this.language);
      if (!await confirm(this, { title: closeUnsaved(nameOf(path)), message, confirmLabel, danger: true })) {
        return false;
      }
    }
    const hadFocus = this.matches(":focus-within");
    this.tabs.close(path);
    this.refreshFiles();
    await this.updateComplete;
    if (hadFocus && (this.tabs.all.length === 0 || !this.matches(":focus-within"))) this.#focusStage();
    return true;
  }

  async showInFiles(path?: string): Promise<void> {
    if (path) this.folder = folderOf(path);
    this.#side.isOpen = true;
    await this.updateComplete;
    this.files?.focusEntry(path);
  }

  refreshFiles(): void {
    void this.files?.listing.refresh();
  }

  #notebookAt(path: string | undefined): Notebook | undefined {
    return [...this.renderRoot?.querySelectorAll<Notebook>("nb-notebook") ?? []].find((one) => one.path === path);
  }

  #focusStage(): void {
    (this.#notebookAt(this.tabs.active?.path) ?? this.renderRoot.querySelector<HTMLElement>("nb-welcome"))?.focus();
  }

  async #hideFiles(): Promise<void> {
    this.#side.isOpen = false;
    await this.updateComplete;
    this.#focusStage();
  }

  #onConnection(): void {
    this.requestUpdate();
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
    void this.#checkUnloadedTabs();
  }

  /** Tabs that are not loaded have no watch, so one listing gives their marks, and closes those whose file is gone. */
  async #checkUnloadedTabs(): Promise<void> {
    const byFolder = Map.groupBy(this.tabs.all.filter(({ isLoaded }) => !isLoaded), ({ path }) => folderOf(path));
    for (const [folder, tabs] of byFolder) {
      const listed = await this.api.call("list_folder", { path: folder })
        .then(({ entries }) => entries, (error) => error.code === "not_found" ? [] : undefined);
      for (const { path } of tabs) {
        if (!listed || this.tabs.find(path)?.isLoaded !== false) continue;
        const entry = listed.find((entry) => entry.path === path);
        if (entry) this.tabs.change(path, { kernel: entry.kernel ?? "none" });
        else this.tabs.close(path);
      }
    }
  }

  override willUpdate(changed: PropertyValues): void {
    const { api, theme, language, cellActions } = this;
    const readOnly = api.hello?.readOnly ?? false;
    const isChanged = changed.has("theme") || changed.has("language") || changed.has("cellActions");
    if (!this.context || isChanged || readOnly !== this.context.readOnly) {
      this.context = { api, theme, language, readOnly, cellActions };
    }
  }

  override updated(): void {
    const path = this.tabs.active?.path ?? null;
    if (path === this.#announced || (!path && !this.#host)) return;
    // An agent that asks what is selected should not hear of a notebook that has been closed.
    if (!path && this.#announced) this.api.call("set_selection", {}).catch(() => {});
    this.#announced = path;
    this.dispatchEvent(new CustomEvent("nb-active", { detail: { path: path ?? undefined } }));
  }

  #onKey(event: KeyboardEvent): void {
    const { key, altKey, shiftKey } = event;
    const hasCommand = event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || event.isComposing || shiftKey) return;
    if (hasCommand && !altKey && key.toLowerCase() === "b") {
      const isInFiles = this.renderRoot.querySelector(".side:focus-within");
      void (isInFiles ? this.#hideFiles() : this.showInFiles());
    } else if (altKey && !hasCommand && (key === "PageUp" || key === "PageDown")) {
      this.tabs.step(key === "PageUp" ? -1 : 1);
      if (this.tabs.active) void this.open(this.tabs.active.path);
    } else return;
    event.preventDefault();
  }

  #onSideKey({ key, target }: KeyboardEvent): void {
    if (key !== "Escape" || (target === this.files && this.files!.shadowRoot!.querySelector("input:focus"))) return;
    if (this.#side.isDrawer) void this.#hideFiles();
    else this.#focusStage();
  }

  /** Files are caught even when read-only, or the browser would leave the page to show them. */
  #onDragOver(event: DragEvent): void {
    const isOurs = carriesFiles(event) && !event.defaultPrevented;
    this.isDropping = isOurs && !this.context.readOnly;
    if (!isOurs) return;
    event.preventDefault();
    event.dataTransfer!.dropEffect = this.isDropping ? "copy" : "none";
  }

  /** Heard before an editor under the pointer, which would paste the file's text though the hint promised an upload. */
  #onDrop(event: DragEvent): void {
    if (!this.isDropping) return;
    this.isDropping = false;
    event.preventDefault();
    event.stopPropagation();
    void uploadFiles(this, [...event.dataTransfer!.files]);
  }

  override render(): unknown {
    const { isOpen, isDrawer } = this.#side;
    return html`
      <div class="frame ${isDrawer ? "narrow" : ""}" @keydown=${this.#onKey} @dragover=${this.#onDragOver}
        @dragleave=${() => this.isDropping = false} @drop=${{
          handleEvent: (event: DragEvent) => this.#onDrop(event),
          capture: true,
        }}>
        ${isOpen ? this.#sideBar() : nothing}
        ${isOpen && isDrawer ? html`<div class="scrim" @click=${this.#hideFiles}></div>` : nothing}
        <div class="work" role=${this.settingsMenu ? "main" : nothing} ?inert=${isOpen && isDrawer}>
          ${this.#topBar()}
          <div role="status">${this.#banner()}</div>
          ${this.#stage()}
        </div>
        ${this.#overlay}
      </div>
    `;
  }

  #button(label: string, picture: IconNode, run: () => unknown, className = ""): unknown {
    return html`
      <button class="icon-button ${className}" aria-label=${label} title=${label} @click=${run}>${icon(
        picture,
      )}</button>
    `;
  }

  #menuButton(label: string, picture: IconNode, items: () => MenuItem[]): unknown {
    return html`
      <button class="icon-button" aria-label=${label} title=${label} aria-haspopup="menu"
        @click=${(event: Event) => openMenu(event.currentTarget as Element, items())}>${icon(picture)}</button>
    `;
  }

  #sideBar(): unknown {
    const text = shellText(this.language);
    return html`
      <aside class="side" aria-label=${text.files} style="width: ${this.#side.width}px" @keydown=${this.#onSideKey}>
        <div class="bar">
          <span class="brand">${logo(20)}notebench</span>
          ${this.settingsMenu ? this.#menuButton(text.settings, SunMoon, this.settingsMenu) : nothing}
          ${this.#button(text.hideFiles, PanelLeftClose, () => this.#hideFiles())}
        </div>
        <nb-files .desk=${this} .context=${this.context} .folder=${this.folder} .tabs=${this.tabs.all}></nb-files>
        ${this.#side.isDrawer ? nothing : this.#side.splitter(text.resizeFiles)}
      </aside>
    `;
  }

  #topBar(): unknown {
    const text = shellText(this.language);
    const { active, all } = this.tabs;
    const showFiles = this.#button(text.showFiles, PanelLeftOpen, () => this.showInFiles(), "show-files");
    const readOnly = html`<span class="badge" title=${text.readOnlyWhy}>${icon(Lock, 12)}${text.readOnly}</span>`;
    return html`
      <div class="bar">
        ${this.#side.isOpen && !this.#side.isDrawer ? nothing : showFiles}
        <nb-tab-bar .desk=${this} .context=${this.context} .tabs=${all}></nb-tab-bar>
        ${this.context.readOnly ? readOnly : nothing}
        ${active ? this.#menuButton(text.fileMenu, Ellipsis, () => tabMenu(this, active)) : nothing}
      </div>
    `;
  }

  #banner(): unknown {
    const { connection } = this.api;
    if (connection !== "offline" && connection !== "unauthorized") return nothing;
    const { offline, refused } = shellText(this.language);
    return html`<div class="banner ${connection}">${icon(Unplug)}${connection === "offline" ? offline : refused}</div>`;
  }

  #stage(): unknown {
    const { active, all } = this.tabs;
    // In the order of their making, since moving an element in the document would disconnect it.
    const loaded = all.filter(({ isLoaded }) => isLoaded).sort((a, b) => a.id - b.id);
    const hint = shellText(this.language).dropToUpload(folderName(this.context, this.folder));
    return html`
      <div class="stage" role=${active ? "tabpanel" : nothing} aria-label=${active?.path ?? nothing}>
        ${repeat(loaded, ({ id }) => id, (tab) => this.#notebook(tab, tab === active))}
        ${!active && this.#host ? html`<nb-welcome .desk=${this} .context=${this.context}></nb-welcome>` : nothing}
        ${this.isDropping ? html`<div class="drop-hint">${hint}</div>` : nothing}
      </div>
    `;
  }

  #notebook({ path }: Tab, isActive: boolean): unknown {
    return html`
      <nb-notebook .context=${this.context} .path=${path} .active=${isActive} ?inert=${!isActive}
        @nb-status=${({ detail }: CustomEvent<NotebookStatus>) => this.tabs.change(path, detail)}
        @nb-moved=${({ detail }: CustomEvent<{ to: string }>) => this.tabs.rename(path, detail.to)}
        @nb-open=${({ detail }: CustomEvent<{ path: string }>) => this.open(detail.path)}></nb-notebook>
    `;
  }
}
