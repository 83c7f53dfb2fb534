/** Keeps pins with their notebooks as those are renamed. */
import { basename } from "node:path";
import { asFailure } from "../../failure.ts";
import type { Client } from "../../workspace/client.ts";
import { boardOf } from "../board.ts";
import { nameNotes } from "../deeds.ts";
import { linkTo } from "../pin_content.ts";
import { isCellSource } from "../pins.ts";

/** `from` and `to` are a notebook or a folder, as replies name it. A failure is only told, since the move is made. */
export async function relinkPins(client: Client, from: string, to: string): Promise<void> {
  try {
    await boardOf(client).change(client, (draft) => {
      const notes = [...draft.state.notes.values()].flatMap((note) => {
        const { source, body } = note;
        if (!isCellSource(source) || !`${source.notebook}/`.startsWith(`${from}/`)) return [];
        const notebook = to + source.notebook.slice(from.length);
        const label = source.label === basename(source.notebook) ? basename(notebook) : source.label;
        const relinked = body.replace(`\n${linkTo(source)}\n`, () => `\n${linkTo({ ...source, notebook })}\n`);
        return draft.updateNote(note, { body: relinked, source: { notebook, label } });
      });
      draft.deed = { verb: "relinked", object: nameNotes(notes) };
      // Or the person's next undo on the canvas would break the links again.
      draft.who = "notebench";
      return {};
    });
  } catch (error) {
    client.notices.push(`The board's pins still name ${from}. ${asFailure(error).message}`);
  }
}
