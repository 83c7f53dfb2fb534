/** Keeps pins with their notebooks as those are renamed. */
import { asFailure } from "../../common/failure.ts";
import type { Client } from "../../clients/client.ts";
import { boardOf } from "../board.ts";
import { nameNotes } from "../summaries.ts";
import { isPinned, relinked } from "../pins.ts";

/** `from` and `to` are a notebook or a folder, as replies name it. A failure is only told, since the move is made. */
export async function relinkPins(client: Client, from: string, to: string): Promise<void> {
  try {
    await boardOf(client).change(client, (pending) => {
      const notes = [...pending.state.notes.values()].filter(isPinned).flatMap((note) => {
        const { notebook } = note.source;
        if (!`${notebook}/`.startsWith(`${from}/`)) return [];
        return pending.updateNote(note, relinked(note, to + notebook.slice(from.length)));
      });
      pending.summary = { verb: "relinked", object: nameNotes(notes) };
      // Or the person's next undo on the canvas would break the links again.
      pending.who = "notebench";
      return {};
    });
  } catch (error) {
    client.notices.push(`The board's pins still name ${from}. ${asFailure(error).message}`);
  }
}
