/** What a search compares, for the tool and the page alike. */
import { foldText } from "../fold_text.ts";
import { withoutCellStyles } from "../outputs/styled_cells.ts";
import type { Note } from "./types.ts";

export interface SearchText {
  readonly note: Note;
  /** The title and tags. */
  readonly head: string;
  readonly whole: string;
}

const known = new WeakMap<Note, SearchText>();

export const wordsOf = (query: string): string[] => foldText(query).split(/\s+/).filter(Boolean);

export function searchTextOf(note: Note): SearchText {
  if (!known.has(note)) {
    const head = [note.title, ...note.tags].join(" #");
    known.set(note, { note, head: foldText(head), whole: foldText(`${head}\n${withoutCellStyles(note.body)}`) });
  }
  return known.get(note)!;
}
