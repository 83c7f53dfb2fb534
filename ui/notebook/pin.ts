/// <reference lib="dom" />
import { toast } from "../kit/toast.ts";
import type { Cell } from "./model/cell.ts";
import type { Session } from "./session.ts";

export function canPin({ model, readOnly }: Session): boolean {
  return !readOnly && model.api.hello?.hasBoard !== false;
}

/** Makes a note of a cell, or of one of its outputs. To be shown the note, the frame fires `nb-show-board`. */
export function pin(session: Session, cell: Cell, output?: number): void {
  const { model, writer, text, frame } = session;
  const work = writer.after(async () => {
    const { note } = await model.api.call("canvas_add_note", { notebook: model.path, cellId: cell.id, output });
    const run = () => frame.dispatchEvent(new CustomEvent("nb-show-board", { detail: { noteId: note.id } }));
    toast(frame, text.pinned(note.title), { kind: "success", action: { label: text.showNote, run } });
  });
  session.attempt(work, text.pinFailed);
}
