/// <reference lib="dom" />
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { X } from "lucide";
import type { Note } from "../../../server/common/board/types.ts";
import { clashStyles, clashView } from "../../kit/clash.ts";
import { icon } from "../../kit/icon.ts";
import { isComposing } from "../../kit/keys.ts";
import { fieldText } from "../../kit/outside_change.ts";
import type { Choice } from "../../kit/text_merge.ts";
import { controls } from "../../kit/theme.ts";
import { describeError, errorDetail } from "../../kit/toast.ts";
import "../prose.ts";
import { swatches } from "../colors.ts";
import { countTags } from "../model/filter.ts";
import { type Field, fieldsOf, type NoteDraft, valuesOf } from "../model/note_draft.ts";
import { SessionElement } from "../session_element.ts";
import { sourceLine } from "../source_line.ts";
import { editorStyles } from "../styles/editor.ts";
import { sharedStyles } from "../styles/shared.ts";

/** Images in a note that has no file yet are found as they will be once it has. */
const UNSAVED_PATH = ".noteboard/notes/new.md";

/** One note: its fields, a preview that follows the typing, and where it came from. */
@customElement("nb-board-editor")
export class Editor extends SessionElement {
  static override styles = [controls, sharedStyles, clashStyles, editorStyles];

  @property({ attribute: false })
  accessor draft!: NoteDraft;

  /** Tags that are saved like the others, but still stand as text in their field. */
  #unfinishedTags: readonly string[] = [];

  override focus(): void {
    const field = this.session.isReadOnly ? ".preview" : this.draft.state.typed.title ? "textarea" : ".title";
    this.renderRoot.querySelector<HTMLElement>(field)?.focus();
  }

  #type(field: Field, text: string): void {
    this.session.drafts.type(this.draft, field, text);
  }

  #onInput(field: Field): (event: Event) => void {
    return ({ target }) => this.#type(field, (target as HTMLInputElement).value);
  }

  /** Those shown as chips. */
  get #tags(): string[] {
    return valuesOf(this.draft.state.typed).tags.filter((tag) => !this.#unfinishedTags.includes(tag));
  }

  #setTags(chips: readonly string[], unfinished = this.#unfinishedTags): void {
    this.#unfinishedTags = unfinished;
    this.#type("tags", [...chips, ...unfinished].join("\n"));
  }

  #onTagInput({ target }: Event): void {
    const typed = (target as HTMLInputElement).value.split(/[,，]/).map((tag) => tag.trim().replace(/^#/, ""));
    const chips = this.#tags;
    this.#setTags(chips, [...new Set(typed)].filter((tag) => tag && !chips.includes(tag)));
  }

  #finishTags({ target }: Event): void {
    (target as HTMLInputElement).value = "";
    this.#unfinishedTags = [];
    this.requestUpdate();
  }

  #onTagKey(event: KeyboardEvent): void {
    const input = event.target as HTMLInputElement;
    if (isComposing(event)) return;
    if (event.key === "Backspace" && !input.value && !event.repeat) {
      this.#setTags(this.#tags.slice(0, -1));
    }
    if (!["Enter", ",", "Escape"].includes(event.key)) return;
    event.preventDefault();
    this.#finishTags(event);
  }

  #tagField(): unknown {
    const { model, text } = this.session;
    const known = (): unknown => countTags(model.notes.values()).map(([tag]) => html`<option value=${tag}></option>`);
    const remove = (tag: string): void => this.#setTags(this.#tags.filter((other) => other !== tag));
    return html`
      <div class="tag-field">
        ${this.#tags.map((tag) =>
          html`<button class="chip" aria-label=${text.removeTag(tag)} @click=${() => remove(tag)}>${tag}${
            icon(X, 12)
          }</button>`
        )}
        <input list="tags" aria-label=${text.addTag} placeholder=${text.addTag} @keydown=${this.#onTagKey}
          @input=${this.#onTagInput} @blur=${this.#finishTags}>
        <datalist id="tags">${guard([model.notes], known)}</datalist>
      </div>
    `;
  }

  #fields(): unknown {
    const { frame, text } = this.session;
    const { title, body, color } = this.draft.state.typed;
    const onTitleKey = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || isComposing(event)) return;
      event.preventDefault();
      this.renderRoot.querySelector("textarea")!.focus();
    };
    return html`
      <input class="title" aria-label=${text.title} placeholder=${text.title} ${fieldText(title)}
        @input=${this.#onInput("title")} @keydown=${onTitleKey}>
      <textarea aria-label=${text.body} placeholder=${text.bodyHint} ${fieldText(body)}
        @input=${this.#onInput("body")}></textarea>
      ${this.#tagField()}
      <div class="row">
        ${swatches(frame.context.language, text.color, color, (color) => this.#type("color", color))}
        <span class="saving" role="status">${this.#saving()}</span>
      </div>
    `;
  }

  #saving(): string {
    const { draft, session: { text } } = this;
    if (!draft.isDirty) return draft.state.id === undefined ? "" : text.saved;
    if (draft.failure || draft.needsChoice) return text.notSaved;
    return draft.state.id === undefined && !draft.isSending ? text.draft : text.saving;
  }

  #trouble(note?: Note): unknown {
    const { draft, session: { drafts, frame, text } } = this;
    const choice = (label: string, run: () => unknown): unknown => html`<button @click=${run}>${label}</button>`;
    const alert = (message: string, detail: unknown, ...choices: unknown[]): unknown =>
      html`
        <div class="trouble" role="alert">
          <b>${message}</b>${detail && typeof detail === "string" ? html`<pre tabindex="0">${detail}</pre>` : detail}
          <div class="row">${choices}</div>
        </div>
      `;
    if (!draft.isDirty) return nothing;
    const discard = choice(text.discard, () => drafts.discard(draft));
    if (draft.isOrphan) {
      return alert(text.noteGone, "", choice(text.saveAsNew, () => (draft.startOver(), drafts.flush())), discard);
    }
    if (draft.clashes.length > 0) {
      const [mine, theirs] = [draft.state.typed, fieldsOf(note!)]
        .map((fields) => draft.clashes.map((field) => fields[field]).join("\n\n"));
      const choose = (choice: Choice): void => {
        if (!this.renderRoot.querySelector("input:focus")) this.focus();
        drafts.resolve(draft, choice);
      };
      return clashView(frame.context.language, { mine, theirs, choose });
    }
    if (!draft.failure) return nothing;
    const { language } = frame.context;
    return alert(
      drafts.isSafe ? text.saveFailed : text.saveFailedUnsafe,
      html`<div>${describeError(draft.failure, language).message}${errorDetail(draft.failure, language)}</div>`,
      choice(text.retry, () => drafts.flush()),
      discard,
    );
  }

  #provenance(note: Note): unknown {
    const { session } = this;
    const { model, text } = session;
    const parents = note.derivedFrom.flatMap((id) => model.notes.get(id) ?? []).map(({ id, title }) =>
      html`<button class="chip" @click=${() =>
        session.drafts.show(session.drafts.of(model.notes.get(id)!))}>${title}</button>`
    );
    const passage = note.source?.notebook ? undefined : note.source?.text;
    return html`
      ${sourceLine(session, note)} ${passage ? html`<blockquote tabindex="0">${passage}</blockquote>` : nothing}
      ${parents.length > 0 ? html`<div class="row"><h3>${text.derivedFrom}</h3>${parents}</div>` : nothing}
    `;
  }

  override render(): unknown {
    const { frame, model, text, isReadOnly } = this.session;
    const { id, typed } = this.draft.state;
    const note = model.notes.get(id ?? "");
    const heading = html`
      <div class="title">${typed.title}</div>
      <div class="row">${this.#tags.map((tag) => html`<span class="tag">${tag}</span>`)}</div>
    `;
    return html`
      ${this.#trouble(note)} ${isReadOnly ? heading : html`${this.#fields()}<h3>${text.preview}</h3>`}
      <div class="preview" role="group" aria-label=${text.preview} tabindex="0">
        <nb-board-prose .context=${frame.context} .source=${typed.body} .path=${note?.path ??
          UNSAVED_PATH}></nb-board-prose>
      </div>
      ${note ? this.#provenance(note) : nothing}
    `;
  }
}
