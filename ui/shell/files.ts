/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { ChevronRight, Ellipsis, Folder, FolderPlus, type IconNode, NotebookText, Plus, Upload } from "lucide";
import type { FolderEntry } from "../../server/operations/folders.ts";
import type { PanelContext } from "../kit/context.ts";
import { icon } from "../kit/icon.ts";
import { openMenu } from "../kit/menu.ts";
import { controls } from "../kit/theme.ts";
import { timeAgo } from "../kit/time.ts";
import { describeError } from "../kit/toast.ts";
import { type Desk, folderName } from "./desk.ts";
import * as actions from "./file_actions.ts";
import { filesStyles } from "./files_styles.ts";
import { createFolder, deleteFolder, folderMenu, renameFolder } from "./folder_actions.ts";
import { FolderListing } from "./folder_listing.ts";
import { kernelMark, type KernelState, markStyles } from "./marks.ts";
import { folderOf, isTop, ROOT, serverOf, trailTo } from "./paths.ts";
import { sourceButton } from "./source_button.ts";
import type { Tab } from "./tab_set.ts";
import { fileText, shellText } from "./text.ts";
import { carriesFiles, chooseAndUpload, uploadFiles } from "./upload.ts";

const FILTER_FROM = 12;
const DRAGGED_NOTEBOOK = "application/x-notebench-path";

/** One folder's notebooks and folders. The list is one stop for Tab, and arrows move within it. */
@customElement("nb-files")
export class Files extends LitElement {
  static override styles = [controls, markStyles, filesStyles];

  @property({ attribute: false })
  accessor desk!: Desk;
  @property({ attribute: false })
  accessor context!: PanelContext;
  @property()
  accessor folder = ROOT;
  @property({ attribute: false })
  accessor tabs: readonly Tab[] = [];

  @state()
  private accessor filter = "";
  @state()
  private accessor cursor: string | undefined;
  @state()
  private accessor dropTarget: string | undefined;

  readonly listing: FolderListing = new FolderListing(this, () => this.desk.folder = folderOf(this.folder));
  /** The row that had the focus before a render that may remove it. */
  #focusedRow = -1;
  #wantsFocus = false;

  /** Puts the keyboard on an entry, as soon as the folder is listed. */
  focusEntry(path = this.cursor): void {
    this.cursor = path;
    this.#wantsFocus = true;
    this.requestUpdate();
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("folder")) this.filter = "";
    this.listing.follow(this.context.api, this.folder);
    this.#focusedRow = this.#rows().findIndex((row) => row.parentElement!.matches(":focus-within"));
  }

  override updated(): void {
    const rows = this.#rows();
    if (this.#wantsFocus && this.listing.isSettled) {
      this.#wantsFocus = false;
      (rows.find((row) => row.tabIndex === 0) ?? this.#currentCrumb()).focus();
    } else if (this.#focusedRow >= 0 && !this.shadowRoot!.activeElement) {
      (rows[this.#focusedRow] ?? rows.at(-1) ?? this.#currentCrumb()).focus();
    }
  }

  #rows(): HTMLElement[] {
    return [...this.renderRoot.querySelectorAll<HTMLElement>(".entry")];
  }

  #currentCrumb(): HTMLElement {
    return this.renderRoot.querySelector("nav [aria-current]")!;
  }

  #enter(folder: string): void {
    this.focusEntry(this.folder);
    this.folder = this.desk.folder = folder;
  }

  /** An open notebook reports its kernel as it changes; the listing knows only how it was. */
  #kernelOf({ path, kernel }: FolderEntry): KernelState | undefined {
    return this.tabs.find((tab) => tab.isLoaded && tab.path === path)?.kernel ?? kernel;
  }

  #openMenu(event: MouseEvent, entry: FolderEntry): void {
    const { kind, path } = entry;
    const items = kind === "folder"
      ? folderMenu(this.desk, path)
      : actions.notebookMenu(this.desk, path, this.#kernelOf(entry));
    if (items.length === 0) return;
    event.preventDefault();
    openMenu(event.currentTarget as Element, items, event.button === 2 ? event : undefined);
  }

  #onKey(event: KeyboardEvent, { path, kind }: FolderEntry): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const rows = this.#rows();
    const at = rows.findIndex((row) => row.parentElement === event.currentTarget);
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 };
    const canChange = !this.context.readOnly && !event.repeat;
    const [rename, remove] = kind === "folder"
      ? [renameFolder, deleteFolder]
      : [actions.renameNotebook, actions.deleteNotebook];
    if (event.key in moves) rows[moves[event.key]]?.focus();
    else if (event.key === "ArrowRight" && kind === "folder") this.#enter(path);
    else if (event.key === "F2" && canChange) void rename(this.desk, path);
    else if (event.key === "Delete" && canChange) void remove(this.desk, path);
    else return;
    event.preventDefault();
  }

  /** These also work on the trail, which has the focus in an empty folder. */
  #onFolderKey({ key, altKey, ctrlKey, metaKey }: KeyboardEvent): void {
    const goesUp = ["ArrowLeft", "Backspace"].includes(key) && !altKey;
    if (goesUp && !isTop(this.folder)) this.#enter(folderOf(this.folder));
    else if (key === "z" && (ctrlKey || metaKey)) this.desk.undoFileAction?.();
  }

  /** The folder under a drag, if it can take what is dragged. */
  #folderUnder(event: DragEvent): string | undefined {
    const isWelcome = carriesFiles(event) || event.dataTransfer!.types.includes(DRAGGED_NOTEBOOK);
    if (!isWelcome || this.context.readOnly) return undefined;
    return (event.target as Element).closest<HTMLElement>("[data-folder]")?.dataset.folder;
  }

  #onDragOver(event: DragEvent): void {
    this.dropTarget = this.#folderUnder(event);
    if (this.dropTarget !== undefined) event.preventDefault();
  }

  #onDrop(event: DragEvent): void {
    const folder = this.#folderUnder(event);
    this.dropTarget = undefined;
    if (folder === undefined) return;
    event.preventDefault();
    const path = event.dataTransfer!.getData(DRAGGED_NOTEBOOK);
    if (path) void actions.moveNotebook(this.desk, path, folder);
    else void uploadFiles(this.desk, [...event.dataTransfer!.files], folder);
  }

  override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot() as HTMLElement;
    root.addEventListener("dragover", (event) => this.#onDragOver(event));
    root.addEventListener("dragleave", () => this.dropTarget = undefined);
    root.addEventListener("drop", (event) => this.#onDrop(event));
    return root;
  }

  override render(): unknown {
    const text = fileText(this.context.language);
    const all = this.listing.entries ?? [];
    const shown = all.filter(({ name }) => name.toLowerCase().includes(this.filter.trim().toLowerCase()));
    const tabStop = [this.cursor, this.desk.tabs.active?.path, shown[0]?.path]
      .find((path) => shown.some((entry) => entry.path === path));
    const filter = html`
      <input type="search" placeholder=${text.filter} aria-label=${text.filter} .value=${this.filter}
        @input=${(event: Event) => this.filter = (event.target as HTMLInputElement).value}>
    `;
    return html`
      ${sourceButton(this.desk)}${this.context.readOnly ? nothing : this.#tools()}
      <nav aria-label=${text.location} @keydown=${this.#onFolderKey}>
        ${trailTo(this.folder).map((folder) => this.#crumb(folder))}
      </nav>
      ${all.length >= FILTER_FROM || this.filter ? filter : nothing}
      <div class="list">
        <ul aria-label=${shellText(this.context.language).files} @keydown=${this.#onFolderKey}>
          ${repeat(shown, ({ path }) => path, (entry) => this.#row(entry, entry.path === tabStop))}
        </ul>
        ${shown.length === 0 ? this.#note() : nothing}
      </div>
    `;
  }

  #tools(): unknown {
    const text = fileText(this.context.language);
    const tool = (label: string, picture: IconNode, run: (desk: Desk) => unknown) =>
      html`
        <button class="icon-button" aria-label=${label} title=${label} @click=${() => run(this.desk)}>
          ${icon(picture)}
        </button>
      `;
    return html`
      <div class="tools">
        <button class="new" @click=${() => actions.createNotebook(this.desk)}>${icon(Plus)}${text.newNotebook}</button>
        ${tool(text.newFolder, FolderPlus, createFolder)} ${tool(text.upload, Upload, chooseAndUpload)}
      </div>
    `;
  }

  #crumb(folder: string): unknown {
    const name = folder === ROOT && !this.context.api.hello ? "…" : folderName(this.context, folder);
    return html`
      ${isTop(folder) ? nothing : icon(ChevronRight, 12)}
      <button class="quiet ${this.dropTarget === folder ? "drop-target" : ""}" data-folder=${folder}
        title=${folder === ROOT ? this.context.api.hello?.root ?? "" : folder}
        aria-current=${folder === this.folder ? "location" : nothing} @click=${() => this.#enter(folder)}>
        <span class="name">${name}</span>
      </button>
    `;
  }

  #note(): unknown {
    const { language } = this.context;
    const text = fileText(language);
    const { failure, entries } = this.listing;
    if (!failure) return entries && html`<p class="note">${entries.length > 0 ? text.noMatch : text.emptyFolder}</p>`;
    const lacksServer = (failure as { code?: string }).code === "not_found" && serverOf(this.folder);
    return html`
      <p class="note">
        ${lacksServer ? text.notConnected : describeError(failure, language).message}
        <button @click=${() => this.listing.refresh()}>${text.retry}</button>
      </p>
    `;
  }

  #row(entry: FolderEntry, isTabStop: boolean): unknown {
    const { language, readOnly } = this.context;
    const { path, name, modified } = entry;
    const isFolder = entry.kind === "folder";
    const tabIndex = isTabStop ? 0 : -1;
    const facts = html`
      ${kernelMark(this.#kernelOf(entry), language)}
      <time aria-hidden="true">${modified ? timeAgo(modified, language) : ""}</time>
    `;
    const more = html`
      <button class="icon-button more" tabindex=${tabIndex} aria-haspopup="menu"
        aria-label=${fileText(language).actionsFor(name)} @click=${(event: MouseEvent) => this.#openMenu(event, entry)}>
        ${icon(Ellipsis)}
      </button>
    `;
    return html`
      <li class=${this.dropTarget === path ? "drop-target" : ""} data-folder=${isFolder ? path : nothing}
        @focusin=${() => this.cursor = path} @keydown=${(event: KeyboardEvent) => this.#onKey(event, entry)}
        @contextmenu=${(event: MouseEvent) => this.#openMenu(event, entry)}>
        <button class="entry ${entry.kind}" tabindex=${tabIndex} title=${name} draggable=${!isFolder && !readOnly}
          aria-current=${path === this.desk.tabs.active?.path ? "page" : nothing}
          @dragstart=${(event: DragEvent) => event.dataTransfer!.setData(DRAGGED_NOTEBOOK, path)}
          @click=${() => isFolder ? this.#enter(path) : this.desk.open(path)}>
          ${icon(isFolder ? Folder : NotebookText)}<span class="name">${name}</span>${isFolder ? nothing : facts}
        </button>
        ${isFolder && readOnly ? nothing : more}
      </li>
    `;
  }
}
