/** Keeps pins with their notebooks as those are renamed. */
import { asFailure } from "../../common/failure.ts";
import type { Client } from "../../clients/client.ts";
import { boardOf } from "../board.ts";
import { nameNotes } from "../summaries.ts";
import { linkTo } from "../pin_content.ts";
import { atPath, isPinned } from "../pins.ts";

/** `from` and `to` are a notebook or a folder, as replies name it. A failure is only told, since the move is made. */
export async function relinkPins(client: Client, from: string, to: string): Promise<void> {
  try {
    await boardOf(client).change(client, (pending) => {
      const notes = [...pending.state.notes.values()].filter(isPinned).flatMap((note) => {
        const { source, body } = note;
        if (!`${source.notebook}/`.startsWith(`${from}/`)) return [];
        const moved = atPath(source, to + source.notebook.slice(from.length));
        const relinked = body.replace(`\n${linkTo(source)}\n`, () => `\n${linkTo({ ...source, ...moved })}\n`);
        return pending.updateNote(note, { body: relinked, source: moved });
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
