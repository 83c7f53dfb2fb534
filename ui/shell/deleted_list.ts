/// <reference lib="dom" />
import { css, html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import type { DeletedFile } from "../../server/operations/deleted.ts";
import { foldText } from "../../server/common/fold_text.ts";
import { showDialog } from "../kit/dialog.ts";
import { icon } from "../kit/icon.ts";
import { controls } from "../kit/theme.ts";
import { timeAgo } from "../kit/time.ts";
import { describeError } from "../kit/toast.ts";
import { type Desk, folderName } from "./desk.ts";
import { restoreDeleted } from "./file_actions.ts";
import { pictureOf } from "./marks.ts";
import { folderOf, isTop, nameOf, serverOf, topFolder } from "./paths.ts";
import { deletedText, fileText } from "./text.ts";

const FILTER_FROM = 8;
const MOST_SHOWN = 200;

const idOf = ({ entry, path }: DeletedFile): string => `${entry} ${path}`;

/** Lists what was deleted anywhere in the source that the files list shows. */
export async function showDeleted(desk: Desk): Promise<void> {
  const list = Object.assign(new DeletedList(), { desk });
  void list.load();
  const path = await showDialog<string>(
    desk,
    { heading: fileText(desk.context.language).deletedFiles, width: 560 },
    (finish) => {
      list.open = finish;
      return list;
    },
  );
  if (path) await desk.open(path);
}

@customElement("nb-deleted-list")
class DeletedList extends LitElement {
  static override styles = [
    controls,
    css`
      p {
        margin: 0 0 8px;
      }
      p,
      small,
      li > .icon {
        color: var(--nb-muted);
      }
      [role="alert"] {
        color: var(--nb-danger);
      }
      input {
        width: 100%;
        margin-bottom: 8px;
      }
      ul {
        margin: 0;
        padding: 0;
        list-style: none;
      }
      li {
        display: flex;
        align-items: center;
        gap: 10px;
        padding: 6px 0;
        border-top: 1px solid var(--nb-border);
      }
      li div {
        display: grid;
        flex: 1;
      }
      small {
        font-size: 12px;
      }
    `,
  ];

  desk!: Desk;
  open?: (path: string) => void;

  @state()
  private accessor deleted: readonly DeletedFile[] | undefined;
  @state()
  private accessor failure: string | undefined;
  @state()
  private accessor filter = "";
  /** Where each has come back, or null while it is on its way. Its row stays, so that no other moves under the pointer. */
  readonly #restored = new Map<string, string | null>();

  async load(): Promise<void> {
    const { context: { api, language }, folder } = this.desk;
    try {
      this.deleted = (await api.call("list_deleted", { path: topFolder(serverOf(folder)) })).deleted;
    } catch (error) {
      this.failure = describeError(error, language).message;
    }
  }

  async #restore(file: DeletedFile): Promise<void> {
    const id = idOf(file);
    if (this.#restored.has(id)) return;
    const { language } = this.desk.context;
    this.#restored.set(id, null);
    this.failure = undefined;
    try {
      this.#restored.set(id, await restoreDeleted(this.desk, file.path, file.entry));
    } catch (error) {
      this.#restored.delete(id);
      this.failure = `${fileText(language).failedTo(nameOf(file.path))} ${describeError(error, language).message}`;
    }
    this.desk.refreshFiles();
    this.requestUpdate();
  }

  override render(): unknown {
    const { language } = this.desk.context;
    const text = deletedText(language);
    const { deleted = [], failure } = this;
    const matching = deleted.filter(({ path }) => foldText(path).includes(foldText(this.filter.trim())));
    const { filter: label, noMatch } = fileText(language);
    const filter = html`
      <input type="search" placeholder=${label} aria-label=${label}
        @input=${({ target }: Event) => this.filter = (target as HTMLInputElement).value}>
    `;
    return html`
      <p>${text.kept}</p>
      ${failure ? html`<p role="alert">${failure}</p>` : nothing} ${deleted.length >= FILTER_FROM ? filter : nothing}
      <ul>${repeat(matching.slice(0, MOST_SHOWN), idOf, (file) => this.#row(file))}</ul>
      ${matching.length > MOST_SHOWN ? html`<p>${text.more(matching.length - MOST_SHOWN)}</p>` : nothing}
      ${this.deleted && matching.length === 0 ? html`<p>${deleted.length > 0 ? noMatch : text.none}</p>` : nothing}
    `;
  }

  #row(file: DeletedFile): unknown {
    const { context } = this.desk;
    const text = deletedText(context.language);
    const { path, time, who } = file;
    const [name, folder] = [nameOf(path), folderOf(path)];
    const now = this.#restored.get(idOf(file));
    const facts = [isTop(folder) ? folderName(context, folder) : folder, timeAgo(time, context.language)];
    const status = now === path
      ? text.restored
      : now
      ? text.restoredAs(nameOf(now))
      : [...facts, who === "person" ? text.you : who].join(" · ");
    // The second click of a double click is no wish to open it.
    const act = ({ detail }: MouseEvent) => now ? detail < 2 && this.open?.(now) : this.#restore(file);
    const verb = now ? text.open : text.restore;
    return html`
      <li>
        ${icon(pictureOf(path))}
        <div><bdi>${name}</bdi><small aria-live="polite" title=${new Date(time).toLocaleString(
          context.language,
        )}>${status}</small></div>
        <button aria-label="${verb} ${name}" @click=${act}>${verb}</button>
      </li>
    `;
  }
}
