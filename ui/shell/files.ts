/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { ArchiveRestore, ChevronRight, FilePlus, FolderPlus, Plus, Upload } from "lucide";
import { foldText } from "../../server/common/fold_text.ts";
import type { FolderEntry } from "../../server/operations/folders.ts";
import type { PanelContext } from "../kit/context.ts";
import { oncePerGesture } from "../kit/clicks.ts";
import { codeOf } from "../kit/error_code.ts";
import { icon, iconButton } from "../kit/icon.ts";
import { controls } from "../kit/theme.ts";
import { describeError } from "../kit/toast.ts";
import { type Desk, folderName } from "./desk.ts";
import { fileRow, type RowList } from "./file_row.ts";
import { filesStyles, ROW_HEIGHT } from "./files_styles.ts";
import { FolderDrops } from "./folder_drops.ts";
import { FolderListing } from "./folder_listing.ts";
import { markStyles } from "./marks.ts";
import { folderOf, isTop, ROOT, serverOf, trailTo } from "./paths.ts";
import { sourceButton } from "./source_button.ts";
import type { Tab } from "./tab_set.ts";
import { fileText, shellText } from "./text.ts";

const FILTER_FROM = 12;
/** Rows are drawn this many at a time: the batch at the top of the view, the one before it and the two after. */
const BATCH = 50;

/** One folder's entries. The list is one stop for Tab, and arrows move within it. */
@customElement("nb-files")
export class Files extends LitElement implements RowList {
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
  accessor cursor: string | undefined;
  @state()
  private accessor batch = 0;

  readonly listing: FolderListing = new FolderListing(this, () => this.desk.folder = folderOf(this.folder));
  readonly drops: FolderDrops = new FolderDrops(this);
  #shown: readonly FolderEntry[] = [];
  /** The row that had the focus before a render that may remove it. */
  #focusedRow = -1;
  #wantsFocus = false;

  /** Puts the keyboard on an entry, as soon as the folder is listed. */
  focusEntry(path = this.cursor): void {
    this.cursor = path;
    this.#wantsFocus = true;
    this.requestUpdate();
  }

  async chooseSource(): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".source")!.click();
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("folder")) this.filter = "";
    this.listing.follow(this.context.api, this.folder);
    const hasFocus = this.renderRoot.querySelector("li:focus-within") !== null;
    this.#focusedRow = hasFocus ? this.#shown.findIndex(({ path }) => path === this.cursor) : -1;
    const wanted = foldText(this.filter.trim());
    const all = this.listing.entries ?? [];
    this.#shown = wanted ? all.filter(({ name }) => foldText(name).includes(wanted)) : all;
  }

  override updated(): void {
    if (this.#wantsFocus && this.listing.isSettled) {
      this.#wantsFocus = false;
      const find = (selector: string) => this.renderRoot.querySelector<HTMLElement>(selector);
      (find('.entry[tabindex="0"]') ?? find("nav [aria-current]")!).focus();
    } else if (this.#focusedRow >= 0 && !this.shadowRoot!.activeElement) {
      this.focusEntry((this.#shown[this.#focusedRow] ?? this.#shown.at(-1))?.path);
    }
  }

  enter(folder: string): void {
    this.focusEntry(this.folder);
    this.folder = this.desk.folder = folder;
  }

  #onListKey(event: KeyboardEvent): void {
    const at = this.#shown.findIndex(({ path }) => path === this.cursor);
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: this.#shown.length - 1 };
    if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return this.#onFolderKey(event);
    event.preventDefault();
    this.focusEntry(this.#shown[moves[event.key]]?.path);
  }

  /** These also work on the trail, which has the focus in an empty folder. */
  #onFolderKey({ key, altKey, ctrlKey, metaKey }: KeyboardEvent): void {
    const goesUp = ["ArrowLeft", "Backspace"].includes(key) && !altKey;
    if (goesUp && !isTop(this.folder)) this.enter(folderOf(this.folder));
    else if (key === "z" && (ctrlKey || metaKey)) this.desk.undoFileAction?.();
  }

  #onScroll({ target }: Event): void {
    this.batch = Math.floor((target as Element).scrollTop / ROW_HEIGHT / BATCH);
  }

  override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot() as HTMLElement;
    this.drops.listenOn(root);
    return root;
  }

  override render(): unknown {
    const text = fileText(this.context.language);
    const all = this.listing.entries ?? [];
    const shown = this.#shown;
    const tabStop = [this.cursor, this.desk.tabs.active?.path]
      .map((path) => shown.findIndex((entry) => entry.path === path)).find((index) => index >= 0) ?? 0;
    const isNear = (index: number): boolean => index >= (this.batch - 1) * BATCH && index < (this.batch + 3) * BATCH;
    const drawn = [...shown.keys()].filter((index) => index === tabStop || isNear(index));
    const row = (index: number) =>
      fileRow(this, shown[index], { index, count: shown.length, isTabStop: index === tabStop });
    const filter = html`
      <input type="search" placeholder=${text.filter} aria-label=${text.filter} .value=${this.filter}
        @input=${(event: Event) => this.filter = (event.target as HTMLInputElement).value}>
    `;
    const deleted = html`
      <button class="quiet deleted" @click=${() => this.desk.act(({ showDeleted }) => showDeleted(this.desk))}>
        ${icon(ArchiveRestore, 15)}${text.deletedFiles}
      </button>
    `;
    return html`
      ${sourceButton(this.desk)}${this.context.readOnly ? nothing : this.#tools()}
      <nav aria-label=${text.location} @keydown=${this.#onFolderKey}>
        ${trailTo(this.folder).map((folder) => this.#crumb(folder))}
      </nav>
      ${all.length >= FILTER_FROM || this.filter ? filter : nothing}
      <div class="list" @scroll=${this.#onScroll}>
        <ul aria-label=${shellText(this.context.language).files} @keydown=${this.#onListKey}
          style="height: ${shown.length * ROW_HEIGHT}px">
          ${repeat(drawn, (index) => shown[index].path, row)}
        </ul>
        ${shown.length === 0 ? this.#note() : nothing}
      </div>
      ${this.context.readOnly ? nothing : deleted}
    `;
  }

  #tools(): unknown {
    const text = fileText(this.context.language);
    const run = (name: "createNotebook" | "createTextFile" | "createFolder" | "chooseAndUpload") =>
      oncePerGesture(() => this.desk.act((actions) => actions[name](this.desk)));
    return html`
      <div class="tools">
        <button class="new" @click=${run("createNotebook")}>${icon(Plus)}${text.newNotebook}</button>
        ${iconButton(text.newFile, FilePlus, run("createTextFile"))}
        ${iconButton(text.newFolder, FolderPlus, run("createFolder"))} ${iconButton(
          text.upload,
          Upload,
          run("chooseAndUpload"),
        )}
      </div>
    `;
  }

  #crumb(folder: string): unknown {
    const name = folder === ROOT && !this.context.api.hello ? "…" : folderName(this.context, folder);
    return html`
      ${isTop(folder) ? nothing : icon(ChevronRight, 12)}
      <button class="quiet ${this.drops.target === folder ? "drop-target" : ""}" data-folder=${folder}
        title=${folder === ROOT ? this.context.api.hello?.root ?? "" : folder}
        aria-current=${folder === this.folder ? "location" : nothing} @click=${() => this.enter(folder)}>
        <span class="name">${name}</span>
      </button>
    `;
  }

  #note(): unknown {
    const { language } = this.context;
    const text = fileText(language);
    const { failure, entries } = this.listing;
    if (!failure) return entries && html`<p class="note">${entries.length > 0 ? text.noMatch : text.emptyFolder}</p>`;
    const lacksServer = codeOf(failure) === "not_found" && serverOf(this.folder);
    return html`
      <p class="note">
        ${lacksServer ? text.notConnected : describeError(failure, language).message}
        <button @click=${() => this.listing.refresh()}>${text.retry}</button>
      </p>
    `;
  }
}
