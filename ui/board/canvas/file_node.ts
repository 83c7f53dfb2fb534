/// <reference lib="dom" />
import { css, html, LitElement, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { File, FileQuestion, FileText, NotebookText } from "lucide";
import { imageResolver } from "../../../server/common/html/images.ts";
import type { PanelContext } from "../../kit/context.ts";
import { icon } from "../../kit/icon.ts";
import { controls } from "../../kit/theme.ts";
import { openCell } from "../actions/notes.ts";
import "../prose.ts";
import { sharedStyles } from "../styles/shared.ts";
import { text } from "../text.ts";

const IMAGE = /\.(png|jpe?g|gif|webp|svg)$/i;
const MARKDOWN = /\.(md|markdown)$/i;

/** A JSON Canvas file node: a picture, a Markdown file's text, a way to a notebook, or else the file's name. */
@customElement("nb-board-file")
export class FileNode extends LitElement {
  static override styles = [
    controls,
    sharedStyles,
    css`
      :host {
        display: block;
        height: 100%;
      }
      img {
        display: block;
        width: 100%;
        height: 100%;
        object-fit: contain;
      }
      .name {
        margin-bottom: 8px;
        color: var(--nb-muted);
        font-size: 12px;
      }
    `,
  ];

  @property({ attribute: false })
  accessor context!: PanelContext;
  @property()
  accessor canvas = "";
  @property()
  accessor nodeId = "";
  /** From the root. */
  @property()
  accessor path = "";

  /** An image's data: URI or a file's text; null if it cannot be read. */
  @state()
  private accessor content: string | null | undefined;

  override willUpdate(changed: PropertyValues): void {
    if (!changed.has("path")) return;
    const { path } = this;
    this.content = undefined;
    this.#read().catch(() => null).then((content) => path === this.path && (this.content = content));
  }

  async #read(): Promise<string | null | undefined> {
    const { context: { api }, path, canvas, nodeId } = this;
    if (MARKDOWN.test(path)) return (await api.call("board_read_file", { canvas, nodeId })).text;
    if (!IMAGE.test(path)) return undefined;
    const readAsset = async (): Promise<Uint8Array> => new Uint8Array(await (await api.file(path)).arrayBuffer());
    return await imageResolver({ attachments: {} }, { readAsset })(encodeURIComponent(path)) ?? null;
  }

  override render(): unknown {
    const { content, context, path } = this;
    if (content === null) {
      return html`
        <div class="absent">${icon(FileQuestion, 22)}<span><b>${path}</b>${text(context.language)
          .fileMissing}</span></div>
      `;
    }
    if (/\.ipynb$/i.test(path)) {
      const open = html`<button @click=${() => openCell(this, path)}>${path}</button>`;
      return html`<div class="absent">${icon(NotebookText, 22)}${open}</div>`;
    }
    if (content === undefined) return html`<div class="absent">${icon(File, 22)}<b>${path}</b></div>`;
    if (IMAGE.test(path)) return html`<img src=${content} alt=${path}>`;
    return html`
      <div class="name">${icon(FileText, 14)} ${path}</div>
      <nb-board-prose .context=${context} .source=${content} .path=${path}></nb-board-prose>
    `;
  }
}
