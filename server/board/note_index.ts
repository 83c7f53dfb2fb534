/** A board's notes in order. */
import { basename } from "node:path";
import { Failure } from "../common/failure.ts";
import type { CachedFile } from "./folder_cache.ts";
import type { BrokenFile, Note } from "../common/board/types.ts";

export interface IndexedNotes {
  /** Newest first. */
  readonly byId: ReadonlyMap<string, Note>;
  readonly broken: readonly BrokenFile[];
}

export const compareText = (a: string, b: string): number => a < b ? -1 : a > b ? 1 : 0;

/** Of a file and its copy, the original has the shorter name. */
const newestFirst = (a: Note, b: Note): number =>
  compareText(b.created, a.created) || a.path.length - b.path.length || compareText(a.path, b.path);

export function indexNotes(files: ReadonlyMap<string, CachedFile<Note | null>>): IndexedNotes {
  const notes: Note[] = [];
  const broken: BrokenFile[] = [];
  for (const [path, { value }] of files) {
    if (value instanceof Failure) broken.push({ path, message: value.message });
    else if (value) notes.push(value);
  }
  const byId = new Map<string, Note>();
  for (const note of notes.sort(newestFirst)) {
    const first = byId.get(note.id);
    if (!first) byId.set(note.id, note);
    else broken.push({ path: note.path, message: `It has the id of ${basename(first.path)}. Give it another.` });
  }
  return { byId, broken };
}
