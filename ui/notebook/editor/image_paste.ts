/// <reference lib="dom" />
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { base64Of } from "../../kit/base64.ts";
import { canChange, change } from "../actions.ts";
import type { Cell } from "../model/cell.ts";
import type { Session } from "../session.ts";

const IMAGE_TYPE = /^image\/(png|jpeg|gif)$/;

/** An image that is pasted into a Markdown cell becomes its attachment, as in Jupyter. */
export function imagePaste(session: Session, cell: Cell): Extension {
  return EditorView.domEventHandlers({
    paste({ clipboardData }, view) {
      const image = [...clipboardData?.files ?? []].find(({ type }) => IMAGE_TYPE.test(type));
      // Office programs offer a picture of the text that was copied as well.
      if (!image || clipboardData!.getData("text/plain")) return false;
      session.attempt(attach(session, cell, view, image), session.text.changeFailed);
      return true;
    },
  });
}

async function attach(session: Session, cell: Cell, view: EditorView, image: File): Promise<void> {
  const bundle = { [image.type]: await base64Of(image) };
  if (!view.dom.isConnected || !canChange(session, [cell])) return;
  const ending = image.type.replace("image/", "");
  let name = `image.${ending}`;
  for (let n = 2; name in cell.attachments; n++) name = `image-${n}.${ending}`;
  // Set ahead of the host, so that a second paste adds to the first.
  const attachments = cell.attachments = { ...cell.attachments, [name]: bundle };
  view.dispatch(view.state.replaceSelection(`![${name}](attachment:${name})`));
  change(session, { rewrite: new Map([[cell, cell.text]]), content: { attachments } });
}
