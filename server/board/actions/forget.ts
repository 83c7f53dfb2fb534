/** A pin is a copy of a cell, so what was removed from pins goes when their notebook is forgotten. */
import type { Client } from "../../clients/client.ts";
import { encode } from "../../common/bytes.ts";
import type { Note } from "../../common/board/types.ts";
import { attempt } from "../../files/lenient.ts";
import { exists } from "../../files/stat.ts";
import { lineFor, totalsOf } from "../../history/lines.ts";
import { editLog } from "../../history/log.ts";
import type { LogRecord } from "../../history/record.ts";
import { boardOf } from "../board.ts";
import { ASSETS, NOTES } from "../folder.ts";
import { type BoardRecord, type FileRecord, readSaves } from "../history.ts";
import { parseNote } from "../note_file.ts";
import { isPinned } from "../pins.ts";

/** The note that a change made or deleted, of which history has all. */
function wholeNoteIn({ path, before, after, patches: [patch] = [] }: FileRecord): Note[] {
  if (!path.startsWith(NOTES) || !patch || (before !== null && after !== null)) return [];
  const note = attempt(() => parseNote(encode(patch.before + patch.after), path));
  return note ? [note] : [];
}

/** `notebook` is as replies name it. Gives the number of entries that had such pins. The notes themselves stay. */
export async function forgetPinHistory(client: Client, notebook: string): Promise<number> {
  const board = boardOf(client);
  const log = board.folder.ownPath("log.jsonl");
  if (!exists(log)) return 0;
  const { notes } = await board.read(client);
  const saves = await readSaves(board.folder);
  const pins = [...notes.values(), ...saves.flatMap(({ files }) => files.flatMap(wholeNoteIn))]
    .filter((note) => isPinned(note) && note.source.notebook === notebook);
  const isOfPin = ({ path }: FileRecord): boolean =>
    pins.some((pin) => path === pin.path || path.startsWith(`${ASSETS}/${pin.id}-`));
  const entries = new Set(saves.filter(({ files }) => files.some(isOfPin)).map(({ entry }) => entry));
  if (entries.size === 0) return 0;
  await editLog(log, (lines) => {
    const left = lines.flatMap((line) => {
      if (!entries.has(line.record.entry)) return line;
      const save = line.record as LogRecord as BoardRecord;
      const others = { ...save, files: save.files.filter((file) => !isOfPin(file)) };
      return others.files.some(({ path }) => path.startsWith(NOTES)) ? lineFor(others) : [];
    });
    // This line is never listed. It keeps a number from being given twice.
    const entry = totalsOf(lines).latest + 1;
    return [...left, lineFor({ who: client.name, what: "forget", entry, time: new Date().toISOString() })];
  });
  board.listeners.tell();
  return entries.size;
}
