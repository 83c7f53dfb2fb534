/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { NotebookText, Plus, Upload } from "lucide";
import type { PanelContext } from "../kit/context.ts";
import { oncePerGesture } from "../kit/clicks.ts";
import { icon } from "../kit/icon.ts";
import { controls } from "../kit/theme.ts";
import { timeAgo } from "../kit/time.ts";
import type { Desk } from "./desk.ts";
import { FolderListing } from "./folder_listing.ts";
import { logo } from "./logo.ts";
import { kernelMark, type KernelState, markStyles } from "./marks.ts";
import { folderOf, ROOT, titleOf } from "./paths.ts";
import { screenStyles } from "./screen_styles.ts";
import { fileText, shellText } from "./text.ts";

const LISTED = 6;

interface Recent {
  readonly path: string;
  readonly modified?: string;
  readonly kernel: KernelState;
}

/** Stands in for a notebook while none is open. */
@customElement("nb-welcome")
export class Welcome extends LitElement {
  static override styles = [
    controls,
    markStyles,
    screenStyles,
    css`
      h2 {
        margin: 28px 0 4px;
        color: var(--nb-muted);
        font-size: 12px;
        font-weight: 600;
      }
      .recent {
        gap: 8px;
        width: calc(100% + 16px);
        height: 32px;
        margin: 0 -8px;
        padding: 0 8px;
      }
      .recent :is(span, small) {
        overflow: hidden;
        text-overflow: ellipsis;
        unicode-bidi: isolate;
      }
      .recent :is(.icon, small, time) {
        color: var(--nb-muted);
        font-size: 12px;
      }
      time {
        margin-left: auto;
      }
    `,
  ];

  @property({ attribute: false })
  accessor desk!: Desk;
  @property({ attribute: false })
  accessor context!: PanelContext;

  @state()
  private accessor recent: readonly Recent[] | undefined;

  /** Only a cue: whenever the root is listed again, the notebooks below it are too. */
  readonly #root = new FolderListing(this, () => {});
  #seen: unknown;
  #isLoading = false;

  override async focus(): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".column")?.focus();
  }

  override willUpdate(): void {
    this.#root.follow(this.context.api, ROOT);
    if (this.#root.entries !== this.#seen && !this.#isLoading) void this.#load();
  }

  async #load(): Promise<void> {
    this.#seen = this.#root.entries;
    this.#isLoading = true;
    // The files list and the banner tell of failures.
    const data = await this.context.api.call("list_notebooks", {}).catch(() => undefined);
    this.#isLoading = false;
    const notebooks: readonly Recent[] = data && "notebooks" in data ? data.notebooks : this.recent ?? [];
    this.recent = notebooks.toSorted((a, b) => (b.modified ?? "").localeCompare(a.modified ?? "")).slice(0, LISTED);
  }

  override render(): unknown {
    return html`<div class="column" tabindex="-1" style="outline: none">${
      this.recent && this.#content(this.recent)
    }</div>`;
  }

  #content(recent: readonly Recent[]): unknown {
    const { language, readOnly } = this.context;
    const text = shellText(language);
    const { newNotebook, upload } = fileText(language);
    const isEmpty = recent.length === 0;
    const create = oncePerGesture(() => this.desk.act(({ createNotebook }) => createNotebook(this.desk)));
    const choose = () => this.desk.act(({ chooseAndUpload }) => chooseAndUpload(this.desk));
    const start = html`
      <p>${isEmpty ? text.noNotebooksHint : text.pickNotebookHint}</p>
      <div class="row">
        <button class="primary" @click=${create}>${icon(Plus)}${newNotebook}</button>
        <button @click=${choose}>${icon(Upload)}${upload}</button>
      </div>
    `;
    return html`
      ${logo(40)}
      <h1>${isEmpty ? text.noNotebooks : text.pickNotebook}</h1>
      ${readOnly ? html`<p>${text.readOnlyWhy}</p>` : start} ${isEmpty ? nothing : html`<h2>${text.recent}</h2>`}
      ${recent.map((notebook) => this.#row(notebook))}
    `;
  }

  #row({ path, modified, kernel }: Recent): unknown {
    const { language } = this.context;
    return html`
      <button class="quiet recent" title=${path} @click=${() => this.desk.open(path)}>
        ${icon(NotebookText)}<span>${titleOf(path)}</span>
        ${folderOf(path) === ROOT ? nothing : html`<small>${folderOf(path)}</small>`} ${kernelMark(kernel, language)}
        <time>${modified ? timeAgo(modified, language) : ""}</time>
      </button>
    `;
  }
}
