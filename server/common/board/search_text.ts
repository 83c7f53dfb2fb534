/** What a search compares, for the tool and the page alike. */
import type { Note } from "./types.ts";

export interface SearchText {
  readonly note: Note;
  /** The title and tags. */
  readonly head: string;
  readonly whole: string;
}

const known = new WeakMap<Note, SearchText>();

/** So that full-width letters, and accents however they are encoded, match the plain ones. */
export const plain = (text: string): string => text.normalize("NFKC").toLowerCase();

export const wordsOf = (query: string): string[] => plain(query).split(/\s+/).filter(Boolean);

export function searchTextOf(note: Note): SearchText {
  if (!known.has(note)) {
    const head = [note.title, ...note.tags].join(" #");
    known.set(note, { note, head: plain(head), whole: plain(`${head}\n${note.body}`) });
  }
  return known.get(note)!;
}
