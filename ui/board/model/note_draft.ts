import type { Note, NoteColor } from "../../../server/common/board/types.ts";
import { type Choice, mergeTexts } from "../../kit/text_merge.ts";
import type { Point } from "../canvas/geometry.ts";

const FIELDS = ["title", "body", "tags", "color"] as const;

export type Field = (typeof FIELDS)[number];
/** All as text, so that they compare alike. Tags are one to a line. */
export type Fields = Readonly<Record<Field, string>>;

export interface DraftState {
  /** Absent until the note is first saved. */
  id?: string;
  /** The id that its first save asks for, by which to know the note if the reply is lost. */
  newId?: string;
  /** Where a note that is not yet saved will go. */
  place?: { readonly canvas: string; readonly at: Point };
  typed: Fields;
  /** What had been typed when the file last agreed, and what the file then said: the host trims, for one. */
  saved: Fields;
  base: Fields;
  /** The latest save, which may have reached the file though its reply never came. */
  sent?: Fields;
  /** As they were before the person typed, for as long as the note stays open: see `mergeTexts`. */
  found?: Partial<Fields>;
}

export function fieldsOf({ title, body, tags, color }: Pick<Note, Field>): Fields {
  return { title, body, tags: tags.join("\n"), color };
}

export function valuesOf(
  { title, body, tags, color }: Fields,
): { title: string; body: string; tags: string[]; color: NoteColor } {
  return { title, body, tags: tags.split("\n").filter(Boolean), color: color as NoteColor };
}

/** What the editor shows of a note. A field that the person has not changed follows the file. */
export class NoteDraft {
  /** Fields that someone else has changed too. Nothing is saved until the person chooses. */
  clashes: Field[] = [];
  /** The note's file was deleted, or can no longer be read. */
  isOrphan = false;
  isSending = false;
  /** Why the latest save failed. */
  failure?: unknown;

  constructor(readonly state: DraftState) {}

  static of(fields: Fields, where: Pick<DraftState, "id" | "place">): NoteDraft {
    return new NoteDraft({ ...where, typed: fields, saved: fields, base: fields });
  }

  get changed(): Field[] {
    const { id, typed, saved } = this.state;
    if (id === undefined && !typed.title.trim() && !typed.body.trim()) return [];
    return FIELDS.filter((field) => typed[field] !== saved[field] || this.clashes.includes(field));
  }

  get isDirty(): boolean {
    return this.changed.length > 0;
  }

  get needsChoice(): boolean {
    return this.isDirty && (this.isOrphan || this.clashes.length > 0);
  }

  type(field: Field, text: string): void {
    const { state } = this;
    if (field === "title" || field === "body") state.found = { [field]: state.typed[field], ...state.found };
    state.typed = { ...state.typed, [field]: text };
  }

  follow(note: Note | undefined): void {
    const { state } = this;
    if (this.isSending) return;
    if (state.id === undefined && note) this.confirm(FIELDS, fieldsOf(note), note);
    if (state.id === undefined) return;
    this.isOrphan = !note;
    this.clashes = [];
    if (!note) return;
    const theirs = fieldsOf(note);
    for (const field of FIELDS.filter((field) => theirs[field] !== state.base[field])) {
      const isAlike = (fields?: Fields): boolean => fields?.[field].trim() === theirs[field].trim();
      if (isAlike(state.typed)) this.#agree(field, state.typed[field], theirs[field]);
      else if (isAlike(state.sent)) this.#agree(field, state.sent![field], theirs[field]);
      else this.merge(field, theirs[field], field === "tags" ? "both" : undefined);
    }
  }

  /** Goes on from the file's text with the typing merged in. An overlap without a `choice` is a clash. */
  merge(field: Field, theirs: string, choice?: Choice): void {
    const { state } = this;
    const found = state.found?.[field];
    const merge = mergeTexts({ base: state.base[field], mine: state.typed[field], theirs, found });
    if (merge.overlaps && !choice) return void this.clashes.push(field);
    const text = merge[field === "color" && choice === "both" ? "mine" : choice ?? "mine"];
    this.#agree(field, theirs, theirs);
    state.typed = { ...state.typed, [field]: field === "title" ? text.replaceAll("\n", " / ") : text };
    if (found !== undefined) state.found = { ...state.found, [field]: merge.found };
  }

  /** The host has saved these fields of `sent`, and `note` is the result. */
  confirm(fields: readonly Field[], sent: Fields, note: Note): void {
    for (const field of fields) this.#agree(field, sent[field], fieldsOf(note)[field]);
    Object.assign(this.state, { id: note.id, newId: undefined, place: undefined, sent: undefined });
    this.failure = undefined;
  }

  /** Makes it a note that is yet to be saved. */
  startOver(): void {
    const blank = { title: "", body: "", tags: "", color: "" };
    Object.assign(this.state, { id: undefined, saved: blank, base: blank });
    this.isOrphan = false;
  }

  #agree(field: Field, saved: string, base: string): void {
    this.state.saved = { ...this.state.saved, [field]: saved };
    this.state.base = { ...this.state.base, [field]: base };
  }
}
