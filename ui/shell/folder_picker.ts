/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { CornerLeftUp, Folder, FolderOpen, type IconNode } from "lucide";
import type { PanelContext } from "../kit/context.ts";
import { showDialog } from "../kit/dialog.ts";
import { icon } from "../kit/icon.ts";
import { controls } from "../kit/theme.ts";
import { describeError } from "../kit/toast.ts";
import { words } from "../kit/words.ts";
import { type Desk, folderName } from "./desk.ts";
import { folderOf, isTop, ROOT, trailTo } from "./paths.ts";
import { fileText } from "./text.ts";

/** Asks for a folder other than `start`. `excluded` is not offered, nor what is in it. */
export function pickFolder(desk: Desk, heading: string, start: string, excluded?: string): Promise<string | undefined> {
  const { context } = desk;
  const picker = Object.assign(new FolderPicker(), { context, excluded });
  void picker.enter(start);
  return showDialog<string>(desk, { heading }, (finish, redraw) => {
    picker.onchange = redraw;
    return html`
      ${picker}
      <button slot="actions" @click=${() => finish()}>${words(context.language).cancel}</button>
      <button slot="actions" class="primary" ?disabled=${picker.folder === start} @click=${() => finish(picker.folder)}>
        ${fileText(context.language).moveHere}
      </button>
    `;
  });
}

@customElement("nb-folder-picker")
class FolderPicker extends LitElement {
  static override styles = [
    controls,
    css`
      .place {
        margin-bottom: 8px;
        font-weight: 600;
        outline: none;
      }
      .list {
        height: 200px;
        padding: 4px;
        overflow: auto;
        border: 1px solid var(--nb-border);
        border-radius: var(--nb-radius);
      }
      button {
        justify-content: start;
        width: 100%;
      }
      button span {
        overflow: hidden;
        text-overflow: ellipsis;
      }
      p {
        margin: 16px;
        color: var(--nb-muted);
        text-align: center;
      }
    `,
  ];

  context!: PanelContext;
  folder = ROOT;
  excluded?: string;

  @state()
  private accessor inside: readonly string[] | undefined;
  @state()
  private accessor failure: string | undefined;

  async enter(folder: string): Promise<void> {
    try {
      const { entries } = await this.context.api.call("list_folder", { path: folder });
      this.inside = entries.filter(({ kind, path }) => kind === "folder" && path !== this.excluded).map(({ path }) =>
        path
      );
      this.folder = folder;
      this.failure = undefined;
    } catch (error) {
      this.failure = describeError(error, this.context.language).message;
    }
    this.dispatchEvent(new Event("change"));
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".place")?.focus();
  }

  override render(): unknown {
    const row = (path: string, picture: IconNode) =>
      html`
        <button class="quiet" @click=${() => this.enter(path)}>
          ${icon(picture)}<span>${folderName(this.context, path)}</span>
        </button>
      `;
    const place = trailTo(this.folder).map((folder) => folderName(this.context, folder)).join(" / ");
    const note = this.failure ?? (this.inside?.length === 0 && fileText(this.context.language).noFolders);
    return html`
      <div class="place" tabindex="-1">${icon(FolderOpen)} ${this.inside ? place : ""}</div>
      <div class="list">
        ${isTop(this.folder) ? nothing : row(folderOf(this.folder), CornerLeftUp)}
        ${this.inside?.map((path) => row(path, Folder))} ${note ? html`<p role="status">${note}</p>` : nothing}
      </div>
    `;
  }
}
