/** A board at one moment. */
import { Failure } from "../common/failure.ts";
import { Canvas, isNoteNode } from "./canvas_file.ts";
import { CANVASES } from "./folder.ts";
import type { CachedFile } from "./folder_cache.ts";
import { compareText, type IndexedNotes } from "./note_index.ts";
import type { BrokenFile, ListedNote, Note } from "../common/board/types.ts";

const FIRST_CANVAS = "Main";

const unplacedForms = new WeakMap<Note, ListedNote>();

export class BoardState {
  readonly notes: ReadonlyMap<string, Note>;
  /** By name, in order. There is always one. */
  readonly canvases: ReadonlyMap<string, Canvas | Failure>;
  readonly activeCanvas: string;
  readonly broken: readonly BrokenFile[];
  readonly #canvasKeys = new Map<string, string>();

  /** `wanted` is the canvas that meta.json names, or why that file cannot be read. */
  constructor(notes: IndexedNotes, canvases: ReadonlyMap<string, CachedFile<Canvas>>, wanted?: string | BrokenFile) {
    const broken = [...notes.broken, ...typeof wanted === "object" ? [wanted] : []];
    const named = [...canvases].sort(([a], [b]) => compareText(a, b)).map(([path, { value }]) => {
      const name = path.slice(CANVASES.length + 1, path.lastIndexOf("."));
      if (value instanceof Failure) broken.push({ path, message: value.message });
      this.#canvasKeys.set(name, path);
      return [name, value] as const;
    });
    this.notes = notes.byId;
    this.canvases = new Map(named.length > 0 ? named : [[FIRST_CANVAS, Canvas.EMPTY]]);
    this.activeCanvas = [wanted, FIRST_CANVAS, ...this.canvases.keys()].find((name) =>
      this.canvases.has(name as string)
    ) as string;
    this.broken = broken;
  }

  /** The name of a canvas that exists; by default the active one's. */
  canvasName(name?: string): string {
    if (!name || this.canvases.has(name)) return name || this.activeCanvas;
    const names = [...this.canvases.keys()].map((known) => JSON.stringify(known)).join(", ");
    throw new Failure("not_found", `There is no canvas ${JSON.stringify(name)}. Use one of ${names}.`);
  }

  /** Undefined for a canvas that has no file yet. */
  keyOfCanvas(name: string): string | undefined {
    return this.#canvasKeys.get(name);
  }

  canvas(name: string): Canvas {
    const canvas = this.canvases.get(this.canvasName(name))!;
    if (!(canvas instanceof Failure)) return canvas;
    throw new Failure(canvas.code, `Cannot read the canvas ${JSON.stringify(name)}. ${canvas.message}`);
  }

  note(id: string): Note {
    const note = this.notes.get(id);
    if (note) return note;
    const broken = this.broken.find(({ path }) => path.endsWith(`-${id}.md`));
    if (broken) throw new Failure("invalid_file", `Cannot read ${broken.path}. ${broken.message}`);
    throw new Failure("not_found", `No note has the id ${JSON.stringify(id)}. noteboard_query finds notes.`);
  }

  /** The same object for as long as the note and its being on a canvas stay the same. */
  listed(note: Note): ListedNote {
    for (const canvas of this.canvases.values()) {
      if (canvas instanceof Canvas && isNoteNode(canvas.nodes.get(note.id))) return note;
    }
    if (!unplacedForms.has(note)) unplacedForms.set(note, { ...note, unplaced: true });
    return unplacedForms.get(note)!;
  }
}

/** Replies shorten versions in lists to this many digits, so that many are enough to name one. */
export const SHORT_VERSION = 12;

export function isVersion(given: string, actual: string): boolean {
  return given.length >= SHORT_VERSION && actual.startsWith(given);
}
