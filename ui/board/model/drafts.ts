import type { Note } from "../../../server/common/board/types.ts";
import { Autosave, isOvertaken } from "../../kit/autosave.ts";
import { DraftStore } from "../../kit/draft_store.ts";
import type { Choice } from "../../kit/text_merge.ts";
import type { Session } from "../session.ts";
import { newId } from "./layout.ts";
import { type DraftState, type Field, fieldsOf, NoteDraft, valuesOf } from "./note_draft.ts";

const PACE = { pauseMs: 700 };
const LONGEST_MADE_TITLE = 60;

/** The note in the editor, and any others with typing that is not yet in their files. The browser holds a copy. */
export class Drafts {
  open?: NoteDraft;
  #all: NoteDraft[] = [];
  readonly #session: Session;
  readonly #store: DraftStore<DraftState & { text: string }>;
  readonly #autosave = new Autosave(() => this.flush(), PACE, () => this.follow());

  constructor(session: Session, name: string) {
    this.#session = session;
    this.#store = new DraftStore(`notes:${name}`);
  }

  /** Out of the editor, and not on their way to being saved. */
  get stranded(): NoteDraft[] {
    return this.#all.filter((draft) => draft !== this.open && draft.isDirty && (draft.needsChoice || draft.failure));
  }

  get isSafe(): boolean {
    return this.#store.isSafe;
  }

  /** Takes over what a page that has gone left unsaved. */
  inherit(): void {
    this.#store.inherit((stored) => {
      this.#all.push(...stored.map(({ text: _text, ...state }) => new NoteDraft(state)));
      this.#changed();
      void this.flush();
    });
  }

  of(note: Note): NoteDraft {
    return this.#all.find(({ state }) => state.id === note.id) ?? NoteDraft.of(fieldsOf(note), { id: note.id });
  }

  /** Puts a draft in the editor, or none. */
  show(draft?: NoteDraft): void {
    if (draft === this.open) return;
    this.endTyping();
    this.open = draft;
    if (draft && !this.#all.includes(draft)) this.#all.push(draft);
    void this.flush();
  }

  /** From now on, others may change what the person has typed and saved. */
  endTyping(): void {
    if (this.open?.clashes.length === 0) this.open.state.found = undefined;
  }

  /** A note's file is named after its first title, so a new note is not saved while only that is being typed. */
  type(draft: NoteDraft, field: Field, text: string): void {
    draft.type(field, text);
    if (draft.state.id !== undefined || field !== "title") this.#autosave.typed();
    this.#changed();
  }

  resolve(draft: NoteDraft, choice: Choice): void {
    const theirs = fieldsOf(this.#session.model.notes.get(draft.state.id!)!);
    for (const field of draft.clashes) draft.merge(field, theirs[field], choice);
    void this.flush();
  }

  discard(draft: NoteDraft): void {
    this.#all = this.#all.filter((other) => other !== draft);
    if (this.open === draft) this.open = undefined;
    this.#changed();
  }

  follow(): void {
    for (const draft of this.#all) {
      draft.follow(this.#session.model.notes.get(draft.state.id ?? draft.state.newId ?? ""));
    }
    if (this.open?.isOrphan && !this.open.isDirty) this.open = undefined;
    this.#all = this.#all.filter((draft) => draft === this.open || draft.isDirty);
    // No key need follow a merge, or the return of a file that was broken.
    const waiting = this.#all.find(({ state, isDirty, needsChoice }) => state.id && isDirty && !needsChoice);
    if (waiting && this.#autosave.isIdle) this.#autosave.retry(waiting.failure);
  }

  /** A failure is not thrown: the draft stays, and is tried again. */
  async flush(): Promise<void> {
    this.#autosave.cancel();
    this.#changed();
    await this.#autosave.enqueue(async () => {
      for (const draft of this.#all) if (draft.isDirty && !draft.needsChoice) await this.#save(draft);
    });
  }

  async close(): Promise<void> {
    await this.#autosave.close();
    this.#store.close();
  }

  #changed(): void {
    this.follow();
    this.#store.write(this.#all.filter(({ isDirty }) => isDirty).map(({ state }) => ({ ...state, text: "" })));
    this.#session.changed();
  }

  async #save(draft: NoteDraft): Promise<void> {
    const { changed, state } = draft;
    const sent = state.sent = state.typed;
    if (state.id === undefined) state.newId ??= newId().slice(0, 8);
    draft.isSending = true;
    this.#changed();
    try {
      draft.confirm(changed, sent, await this.#send(draft));
    } catch (error) {
      // A change that got in first may well be to another field.
      draft.failure = isOvertaken(error) ? undefined : error;
      this.#autosave.retry(draft.failure);
    }
    draft.isSending = false;
    this.#changed();
  }

  /** The version is the one that the draft was last compared with, so that a change since then is refused. */
  async #send({ changed, state: { id, newId, place, typed } }: NoteDraft): Promise<Note> {
    const { model, text } = this.#session;
    const firstLine = /[^\s#>*-].*/.exec(typed.body)?.[0].slice(0, LONGEST_MADE_TITLE);
    const values = valuesOf({ ...typed, title: typed.title.trim() || firstLine || text.untitled });
    if (id === undefined) {
      const isPlaceThere = place && model.facts.canvases.includes(place.canvas);
      const { note } = await model.call("board_new_note", { ...values, id: newId, ...isPlaceThere && place });
      if (this.open?.state.sent === typed) this.#session.select([note.id]);
      return note;
    }
    const change = Object.fromEntries(changed.map((field) => [field, values[field]]));
    const notes = [{ id, version: model.notes.get(id)!.version, ...change }];
    return (await model.call("noteboard_update", { notes })).notes[0];
  }
}
