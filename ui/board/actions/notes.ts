/// <reference lib="dom" />
import { CARD } from "../../../server/common/board/choices.ts";
import type { Note } from "../../../server/common/board/types.ts";
import { ApiError } from "../../api/client.ts";
import { confirm } from "../../kit/dialog.ts";
import { toast } from "../../kit/toast.ts";
import type { Point } from "../canvas/geometry.ts";
import { NoteDraft } from "../model/note_draft.ts";
import type { Session } from "../session.ts";
import { clearBoxNear } from "./nodes.ts";

export function openDraft(session: Session, draft: NoteDraft): void {
  session.drafts.show(draft);
  void session.frame.focusPart("sheet");
}

export function openNote(session: Session, note: Note): void {
  openDraft(session, session.drafts.of(note));
}

/** Opens a note in the editor, and any other item's text where it stands. */
export function openItem(session: Session, id: string): void {
  const { layout } = session.model;
  const [node, edge] = [layout.nodes.get(id), layout.edges.get(id)];
  const note = node && session.model.noteOn(node);
  session.select([id]);
  if (note) openNote(session, note);
  else if (isEditable(session, id)) session.captions.begin(node ? { node } : { edge });
}

export function isEditable({ model, isReadOnly }: Session, id: string): boolean {
  const node = model.layout.nodes.get(id);
  if (isReadOnly || !node) return !isReadOnly && model.layout.edges.has(id);
  return node.type === "group" || (node.type === "text" && node.noteboard?.kind !== "note");
}

function cornerNear(session: Session, point?: Point): Point {
  const { x, y } = clearBoxNear(session, CARD, point);
  return { x, y };
}

/** It gets a file only once it has a title or a body. */
export function addNote(session: Session, point?: Point): void {
  const { canvas } = session.model.facts;
  const fields = {
    title: "",
    body: "",
    tags: [...session.filter.tags].join("\n"),
    color: session.settings.values.noteColor,
  };
  const at = cornerNear(session, point);
  session.select([]);
  session.viewport.keepInView({ ...at, ...CARD });
  openDraft(session, NoteDraft.of(fields, { place: { canvas, at } }));
}

export async function placeNote(session: Session, id: string, point?: Point): Promise<void> {
  const { model } = session;
  await model.call("board_place_notes", { canvas: model.facts.canvas, ids: [id], at: cornerNear(session, point) });
  session.reveal(id);
}

export async function deleteNotes(session: Session, notes: readonly Note[]): Promise<void> {
  const { frame, model, text } = session;
  const title = notes.length === 1 ? text.deleteOne(notes[0].title) : text.deleteMany(notes.length);
  if (!await confirm(frame, { title, message: text.deleteMeans, confirmLabel: text.delete, danger: true })) return;
  await session.flush();
  await model.call("board_delete_notes", {
    notes: notes.map((note) => ({ id: note.id, version: (model.notes.get(note.id) ?? note).version })),
  });
  model.trustEvents();
  await frame.focusPart("canvas");
}

export async function refreshPin(session: Session, { id, source }: Note): Promise<void> {
  const { frame, model, text } = session;
  await session.flush();
  try {
    await model.call("board_refresh_pin", { id });
  } catch (error) {
    if (!(error instanceof ApiError && error.forPerson)) throw error;
    const { notebook, cellId } = model.facts.pinnedCells[id] ?? source;
    const action = { label: text.openCell, run: () => openCell(frame, notebook, cellId) };
    toast(frame, error.forPerson[frame.context.language], { kind: "warning", action });
  }
}

export function openCell(from: Element, path: string, cellId?: string): void {
  from.dispatchEvent(new CustomEvent("nb-open", { detail: { path, cellId }, bubbles: true, composed: true }));
}
