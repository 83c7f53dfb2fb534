/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { LayoutDashboard, MessagesSquare } from "lucide";
import { oneLine } from "../../../../server/common/outputs/clip.ts";
import { TINTS } from "../../../../ui/board/colors.ts";
import { icon } from "../../../../ui/kit/icon.ts";
import { canvasOf, type CardNote, notesOf, rowsOf, skippedIn } from "../../replies/board.ts";
import { boardText, boardToolTitles } from "../board/text.ts";
import { CallCard, textsAmong } from "./call_card.ts";

const FIRST_SHOWN = 6;
const EXCERPT = 200;

/** Without the commonest of Markdown's marks. */
const plainStart = (markdown: string): string =>
  oneLine(markdown, EXCERPT).replace(/\\([^\w\s]|_)|\*\*|`+|^#+ /g, "$1");

const styles = css`
  .notes {
    grid-template-columns: repeat(auto-fill, minmax(190px, 1fr));
    gap: 8px;
    padding-top: 10px;
  }
  .note {
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    min-width: 0;
    padding: 8px 10px;
    border: 1px solid color-mix(in srgb, var(--tint) 45%, transparent);
    background: color-mix(in srgb, var(--tint) 12%, transparent);
    text-align: start;
  }
  .note:hover {
    background: color-mix(in srgb, var(--tint) 22%, transparent);
  }
  .excerpt {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    overflow: hidden;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .tags {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    margin-top: 3px;
  }
  .rows {
    grid-template-columns: auto minmax(0, 1fr);
    gap: 2px 12px;
  }
`;

/** A board tool's call in the conversation. It shows the notes as they were then, and only as text. */
export class BoardCard extends CallCard {
  static override styles = [...CallCard.styles, styles];

  #notes: CardNote[] = [];
  #rows: ReturnType<typeof rowsOf> = [];

  get #readsConversations(): boolean {
    return /session/.test(this.props.toolName!);
  }

  protected override takeReply(toolName: string): void {
    // A diff in the history can quote anything.
    const hasNotes = !this.block.isError && toolName !== "noteboard_history";
    this.#notes = hasNotes ? notesOf(this.reply, this.args) : [];
    this.#rows = this.#readsConversations ? rowsOf(this.reply) : [];
  }

  #open(noteId?: string): void {
    void this.page.showBoard({ rootKey: this.block.meta!.rootKey!, noteId });
  }

  override render(): unknown {
    const { page: { language }, props: { toolName }, args, block } = this;
    const text = boardText(language);
    const titles: Record<string, string> = boardToolTitles(language);
    const skipped = toolName === "noteboard_create" ? skippedIn(this.reply).length : 0;
    const opener = html`
      <button class="open" aria-label=${text.openBoard} title=${text.openBoard}
        @click=${() => this.#open()}>${this.text.open}${icon(LayoutDashboard, 14)}</button>
    `;
    const head = {
      picture: this.#readsConversations ? MessagesSquare : LayoutDashboard,
      title: titles[toolName!],
      subject: textsAmong(args.query, this.#readsConversations ? "" : canvasOf(this.reply))[0],
      marks: [this.outcomeMark(), skipped > 0 ? html`<span class="mark">${text.duplicates(skipped)}</span>` : nothing],
      opener: block.meta?.rootKey ? opener : nothing,
    };
    const startsOpen = this.#notes.length > 0 && toolName !== "noteboard_query";
    return this.frame(head, startsOpen, () => block.content ? this.withReply(this.#drawn()) : nothing);
  }

  #drawn(): unknown {
    if (this.#notes.length > 0) return this.#first("notes", this.#notes, (note) => this.#note(note));
    const { user, assistant } = boardText(this.page.language);
    const roles: Record<string, string> = { user, assistant };
    return this.#rows.length > 0 &&
      this.#first(
        "rows",
        this.#rows,
        ({ name, text }) =>
          html`<span class="muted">${roles[name] ?? name}</span><span class="clipped">${oneLine(text, EXCERPT)}</span>`,
      );
  }

  #first<Item>(look: string, items: readonly Item[], draw: (item: Item) => unknown): unknown {
    const shown = this.showsAll ? items : items.slice(0, FIRST_SHOWN);
    const hidden = items.length - shown.length;
    return html`<section class=${look}>${shown.map(draw)}</section>${hidden > 0 ? this.moreButton(hidden) : nothing}`;
  }

  #note({ id, title, excerpt, color = "gray", tags }: CardNote): unknown {
    const text = boardText(this.page.language);
    const chips = tags.map((tag) => html`<span class="mark clipped">${tag}</span>`);
    return html`
      <button class="note" style="--tint: ${TINTS[color]}" aria-label=${text.openNamed(title)}
        @click=${() => this.#open(id)}>
        <span class="title clipped">${title || text.untitled}</span>
        ${excerpt ? html`<span class="excerpt muted">${plainStart(excerpt)}</span>` : nothing}
        ${chips.length > 0 ? html`<span class="tags">${chips}</span>` : nothing}
      </button>
    `;
  }
}
