/** What concerns a canvas, or the board, as a whole. */
import { confirm, prompt } from "../../kit/dialog.ts";
import { codeOf } from "../../kit/error_code.ts";
import { toast } from "../../kit/toast.ts";
import type { Session } from "../session.ts";

/** Where nothing may be written, only this page turns to it. */
export async function switchCanvas(session: Session, name: string): Promise<void> {
  await session.flush();
  if (session.isReadOnly) session.model.watch(name);
  else await session.model.call("board_manage_canvas", { action: "switch", name });
}

function askName(session: Session, title: string, value: string, make: (name: string) => Promise<unknown>) {
  const { frame, text } = session;
  return prompt(frame, {
    title,
    label: text.canvasName,
    value,
    confirmLabel: text.save,
    async submit(name) {
      try {
        await make(name);
      } catch (error) {
        if (codeOf(error) === "invalid_arguments") return text.badCanvasName;
        throw error;
      }
    },
  });
}

export async function newCanvas(session: Session): Promise<void> {
  const { model, text } = session;
  await askName(
    session,
    text.newCanvasTitle,
    "",
    (name) => model.call("board_manage_canvas", { action: "create", name }),
  );
}

export async function saveAs(session: Session): Promise<void> {
  const { model, text } = session;
  const { canvas } = model.facts;
  await askName(
    session,
    text.saveAsTitle,
    text.copyOf(canvas),
    (name) => model.call("noteboard_save_as", { canvas, name }).then(() => switchCanvas(session, name)),
  );
}

export async function deleteCanvas({ frame, model, text }: Session): Promise<void> {
  const name = model.facts.canvas;
  const question = { title: text.deleteOne(name), message: text.deleteCanvasMeans, confirmLabel: text.delete };
  if (!await confirm(frame, { ...question, danger: true })) return;
  await model.call("board_manage_canvas", { action: "delete", name });
}

export async function layOut(
  session: Session,
  how: { action: "rearrange" | "align" | "distribute"; ids?: string[]; side?: "left" | "top" },
): Promise<void> {
  const { model } = session;
  const { canvas } = model.facts;
  const { canvasVersion } = await model.call(
    "noteboard_layout",
    () => ({ ...how, canvas, canvasVersion: model.version }),
  );
  model.trustEvents();
  if (how.action === "rearrange") session.when(() => model.facts.canvasVersion === canvasVersion, () => session.fit());
}

export async function undo(session: Session, redo = false): Promise<void> {
  const { frame, model, text } = session;
  await session.flush();
  session.drafts.endTyping();
  const { entry } = await model.call("board_undo", { redo, canvas: model.facts.canvas });
  model.trustEvents();
  if (entry === undefined) toast(frame, redo ? text.nothingToRedo : text.nothingToUndo);
}
