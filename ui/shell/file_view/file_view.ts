/// <reference lib="dom" />
import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Search, WrapText } from "lucide";
import { fileKindOf } from "../../../server/common/file_kind.ts";
import { formatSize } from "../../../server/common/quantities.ts";
import { clashStyles } from "../../kit/clash.ts";
import type { PanelContext } from "../../kit/context.ts";
import { chordOf, formatKeys } from "../../kit/keys.ts";
import type { MenuAction } from "../../kit/menu.ts";
import { focusedElement } from "../../kit/overlay.ts";
import { reloader } from "../../kit/reloader.ts";
import { controls } from "../../kit/theme.ts";
import { highlightStyles } from "../../notebook/editor/highlight.ts";
import type { Desk } from "../desk.ts";
import { markStyles, type SaveState } from "../marks.ts";
import { folderOf } from "../paths.ts";
import { ImagePane } from "./image_pane.ts";
import { MarkdownPane } from "./markdown_pane.ts";
import type { Pane, PaneHost } from "./pane.ts";
import { fileViewStyles } from "./styles.ts";
import { TablePane } from "./table_pane.ts";
import { viewText } from "./text.ts";
import { TextPane } from "./text_pane.ts";

type View = "text" | "table" | "image" | "preview";

const PANES = { text: TextPane, table: TablePane, image: ImagePane, preview: MarkdownPane };
/** Every save of a neighbour is a change in the folder. */
const GAP_MS = 200;

/** The first is the one that a tab opens with. */
function viewsOf(path: string): View[] {
  const kind = fileKindOf(path);
  if (kind === "image") return /\.svg$/i.test(path) ? ["image", "text"] : ["image"];
  if (/\.(?:md|markdown)$/i.test(path)) return ["text", "preview"];
  return kind === "csv" ? ["table", "text"] : kind === "parquet" ? ["table"] : ["text"];
}

/** The tab of a file that is no notebook. It fires `nb-status` with `{ saving }`. */
@customElement("nb-file")
export class FileView extends LitElement implements PaneHost {
  static override styles = [controls, markStyles, highlightStyles, clashStyles, fileViewStyles];

  @property({ attribute: false })
  accessor desk!: Desk;
  @property({ attribute: false })
  accessor context!: PanelContext;
  /** Changing it means that the file was renamed. */
  @property()
  accessor path = "";
  /** Only the tab in front follows its file. The others catch up when they come to the front. */
  @property({ type: Boolean })
  accessor active = true;

  @state()
  private accessor view: View = "text";
  @state()
  private accessor size: number | undefined;

  readonly #panes: { text?: TextPane; table?: TablePane; image?: ImagePane; preview?: MarkdownPane } = {};
  readonly #reload = reloader(this, GAP_MS, () => this.#load());
  /** What the preview that is shown was read from. */
  #previewed?: string;
  #watch?: { folder: string; stop(): void };
  #ending?: AbortController;
  #saving: SaveState = "saved";
  #wantsFocus = false;

  get #pane(): Pane {
    return this.#panes[this.view] ??
      (Object.assign(this.#panes, { [this.view]: new PANES[this.view](this) }))[this.view]!;
  }

  get commands(): MenuAction[] {
    const text = viewText(this.context.language);
    const views = viewsOf(this.path).filter((view) => view !== this.view)
      .map((view) => ({ label: `${text.view}: ${text[view]}`, run: () => this.#switchTo(view) }));
    return this.view !== "text" ? views : [
      { label: text.find, icon: Search, shortcut: formatKeys("Mod-f"), run: () => this.#panes.text?.find() },
      { label: text.wrap, icon: WrapText, run: () => this.#panes.text?.toggleWrap() },
      ...views,
    ];
  }

  async flush(): Promise<void> {
    await this.#panes.text?.document.flush();
    await this.updateComplete;
  }

  override focus(): void {
    const target = this.renderRoot.querySelector<HTMLElement>(".cm-content, .grid, .picture, .prose");
    this.#wantsFocus = !target;
    if (target?.matches(".cm-content")) this.#panes.text!.focus();
    else (target ?? this.renderRoot.querySelector<HTMLElement>(".pane"))?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = this.#ending = new AbortController();
    addEventListener("beforeunload", (event) => this.#panes.text?.document.isSafe === false && event.preventDefault(), {
      signal,
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.flush(), { signal });
    this.requestUpdate("active", !this.active);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#ending?.abort();
    this.#follow(undefined);
    // Being moved within the page is not the end.
    queueMicrotask(() => this.isConnected || Object.values<Pane>(this.#panes).forEach((pane) => pane.close?.()));
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("path")) {
      if (!this.hasUpdated || !viewsOf(this.path).includes(this.view)) this.view = viewsOf(this.path)[0];
      this.#panes.text?.document.renamed(this.path);
    }
    if (!["path", "active", "view"].some((name) => changed.has(name)) || !this.isConnected) return;
    this.#follow(this.active ? folderOf(this.path) : undefined);
    if (this.active) void this.#reload();
    else void this.#panes.text?.document.leave();
  }

  override updated(): void {
    const saving = this.#panes.text?.document.saving ?? "saved";
    if (saving !== this.#saving) this.dispatchEvent(new CustomEvent("nb-status", { detail: { saving } }));
    this.#saving = saving;
    if (this.#wantsFocus && focusedElement()?.matches(".pane") && this.matches(":focus-within")) this.focus();
  }

  #follow(folder: string | undefined): void {
    if (folder === this.#watch?.folder) return;
    this.#watch?.stop();
    this.#watch = folder === undefined
      ? undefined
      : { folder, stop: this.context.api.watchFolder(folder, this.#reload) };
  }

  async #load(): Promise<void> {
    const { api } = this.context;
    // A change between the reading and the start of the watch would go unseen.
    await api.watching;
    const { path, view } = this;
    // The pane meets the same failure, and says what it is.
    const facts = await api.call("stat_file", { path }).catch(() => undefined);
    if (path !== this.path || view !== this.view || !this.isConnected) return;
    if (facts && this.active) this.#follow(facts.folder);
    this.size = facts?.size;
    const previewed = JSON.stringify([path, view, facts]);
    // Text is always read, since a write can leave both size and time as they were.
    if (view !== "text" && facts && previewed === this.#previewed) return;
    this.#previewed = previewed;
    await this.#pane.load();
  }

  async #switchTo(view: View): Promise<void> {
    await this.flush();
    this.view = view;
    await this.updateComplete;
    this.focus();
  }

  #onKey(event: KeyboardEvent): void {
    if (chordOf(event) !== "Mod-s") return;
    event.preventDefault();
    void this.flush();
  }

  override render(): unknown {
    const text = viewText(this.context.language);
    const views = viewsOf(this.path);
    const choice = (view: View) =>
      html`<button class="quiet" aria-pressed=${view === this.view} @click=${() => this.#switchTo(view)}>${
        text[view]
      }</button>`;
    const content = this.#pane.render();
    return html`
      <div class="frame" @keydown=${this.#onKey}>
        <div class="toolbar">
          ${views.length > 1 ? html`<span role="group" aria-label=${text.view}>${views.map(choice)}</span>` : nothing}
          <span class="size">${this.size === undefined ? nothing : formatSize(this.size)}</span>
          ${this.#pane.tools?.()}
        </div>
        <div class="pane" tabindex="-1">${content}</div>
      </div>
    `;
  }
}
