/** What an operation did, for history. Agents read it in English; a page words it in its own language. */
import { oneLine } from "../common/outputs/clip.ts";
import { countOf } from "../common/quantities.ts";
import type { Deed, Note } from "../common/board/types.ts";

const PREPOSITIONS: Partial<Record<Deed["verb"], string>> = { took: "off", saved: "as" };

export function nameNotes(notes: readonly Pick<Note, "title">[]): Deed["object"] {
  return notes.length === 1 ? { title: oneLine(notes[0].title, 60) } : { count: notes.length, unit: "note" };
}

export function inEnglish({ verb, object, canvas }: Deed): string {
  const named = "title" in object
    ? `"${object.title}"`
    : "count" in object
    ? countOf(object.count, object.unit)
    : `the canvas ${object.canvas}`;
  return `${verb} ${named}${canvas ? ` ${PREPOSITIONS[verb] ?? "on"} ${canvas}` : ""}`;
}
