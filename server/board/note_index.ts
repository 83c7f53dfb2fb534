/** A board's notes in order, kept up to date file by file. */
import { basename } from "node:path";
import { Failure } from "../common/failure.ts";
import type { BrokenFile, Note } from "../common/board/types.ts";

export interface IndexedNotes {
  /** Newest first. */
  readonly byId: ReadonlyMap<string, Note>;
  readonly broken: readonly BrokenFile[];
}

type NoteFile = Note | Failure | null | undefined;

export const compareText = (a: string, b: string): number => a < b ? -1 : a > b ? 1 : 0;

/** Of a file and its copy, the original has the shorter name. */
const newestFirst = (a: Note, b: Note): number =>
  compareText(b.created, a.created) || a.path.length - b.path.length || compareText(a.path, b.path);

export class NoteIndex {
  /** Also those that repeat an id. */
  readonly #notes: Note[] = [];
  readonly #broken = new Map<string, BrokenFile>();
  #current?: IndexedNotes;

  replace(path: string, old: NoteFile, now: NoteFile): void {
    this.#current = undefined;
    if (old instanceof Failure) this.#broken.delete(path);
    else if (old) this.#notes.splice(this.#placeOf(old), 1);
    if (now instanceof Failure) this.#broken.set(path, { path, message: now.message });
    else if (now) this.#notes.splice(this.#placeOf(now), 0, now);
  }

  /** The same object until a file changes, and not altered by that. */
  get current(): IndexedNotes {
    if (this.#current) return this.#current;
    const [byId, broken] = [new Map<string, Note>(), [...this.#broken.values()]];
    for (const note of this.#notes) {
      const first = byId.get(note.id);
      if (!first) byId.set(note.id, note);
      else broken.push({ path: note.path, message: `It has the id of ${basename(first.path)}. Give it another.` });
    }
    return this.#current = { byId, broken };
  }

  #placeOf(note: Note): number {
    let [low, high] = [0, this.#notes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (newestFirst(this.#notes[middle], note) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
