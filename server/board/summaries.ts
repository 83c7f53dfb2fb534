/** What an operation did, for history. Agents read it in English; a page words it in its own language. */
import { oneLine } from "../common/outputs/clip.ts";
import { countOf } from "../common/quantities.ts";
import type { ChangeSummary, Note } from "../common/board/types.ts";

const PREPOSITIONS: Partial<Record<ChangeSummary["verb"], string>> = { took: "off", saved: "as" };

export function nameNotes(notes: readonly Pick<Note, "title">[]): ChangeSummary["object"] {
  return notes.length === 1 ? { title: oneLine(notes[0].title, 60) } : { count: notes.length, unit: "note" };
}

export function inEnglish({ verb, object, canvas }: ChangeSummary): string {
  const named = "title" in object
    ? `"${object.title}"`
    : "count" in object
    ? countOf(object.count, object.unit)
    : `the canvas ${object.canvas}`;
  return `${verb} ${named}${canvas ? ` ${PREPOSITIONS[verb] ?? "on"} ${canvas}` : ""}`;
}
