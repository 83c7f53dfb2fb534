/// <reference lib="dom" />
import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Plus, Trash2 } from "lucide";
import type { ListedNote } from "../../../server/common/board/types.ts";
import { controls } from "../../kit/theme.ts";
import { deleteNotes, openNote, placeNote } from "../actions/notes.ts";
import { iconButton } from "../buttons.ts";
import { TINTS } from "../colors.ts";
import { excerptOf } from "../excerpt.ts";
import type { Session } from "../session.ts";
import { SessionElement } from "../session_element.ts";
import { libraryStyles } from "../styles/sheets.ts";
import { sharedStyles } from "../styles/shared.ts";

export const DRAGGED_NOTE = "application/x-notebench-note";

const AT_ONCE = 50;

/** The notes that pass the filter and are on no canvas, or not on this one. */
export function libraryNotes({ model, filter }: Session, scope: Session["libraryScope"]): ListedNote[] {
  return [...model.notes.values()].filter((note) =>
    !model.layout.nodes.has(note.id) && (scope === "elsewhere" || note.unplaced) && filter.passesNote(note)
  );
}

/** Notes that can be put on the canvas, by a button or by dragging. */
@customElement("nb-board-library")
export class Library extends SessionElement {
  static override styles = [controls, sharedStyles, libraryStyles];

  @state()
  private accessor shown = AT_ONCE;

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
  }

  #entry(note: ListedNote): unknown {
    const { session } = this;
    const { text, isReadOnly } = session;
    const place = (): void => {
      // The button is about to go, and would take the focus with it.
      this.focus();
      void session.attempt(() => placeNote(session, note.id));
    };
    const actions = [
      iconButton(text.addToCanvas(note.title), Plus, place),
      iconButton(text.deleteNamed(note.title), Trash2, () => session.attempt(() => deleteNotes(session, [note]))),
    ];
    return html`
      <li style="--tint: ${TINTS[note.color]}" draggable=${!isReadOnly}
        @dragstart=${({ dataTransfer }: DragEvent) => dataTransfer!.setData(DRAGGED_NOTE, note.id)}>
        <button class="entry" @click=${() => openNote(session, note)}>
          <b>${note.title}</b>
          <span class="excerpt">${excerptOf(note.body)}</span>
          <span class="tags">${note.tags.map((tag) => html`<span class="tag">${tag}</span>`)}</span>
        </button>
        ${isReadOnly ? nothing : actions}
      </li>
    `;
  }

  override render(): unknown {
    const { session } = this;
    const { text, filter, libraryScope } = session;
    const notes = libraryNotes(session, libraryScope).sort((a, b) => b.created.localeCompare(a.created));
    const scopes = [["unplaced", text.onNoCanvas], ["elsewhere", text.notOnThisCanvas]] as const;
    const more = html`<button class="quiet" @click=${() => this.shown += AT_ONCE}>${
      text.showMore(notes.length - this.shown)
    }</button>`;
    return html`
      <div class="scopes">
        ${scopes.map(([scope, label]) =>
          html`
            <button class="quiet" aria-pressed=${scope === libraryScope} @click=${() =>
              session.set({ libraryScope: scope })}>
              ${label}
            </button>
          `
        )}
      </div>
      ${notes.length === 0 ? html`<p>${filter.isOn ? text.matches(0) : text.emptyLibrary}</p>` : nothing}
      <ul>${repeat(notes.slice(0, this.shown), ({ id }) => id, (note) => this.#entry(note))}</ul>
      ${notes.length > this.shown ? more : nothing}
    `;
  }
}
