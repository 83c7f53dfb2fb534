/** One change to a board while it is planned. Nothing is written here. */
import { Buffer } from "node:buffer";
import { Failure } from "../common/failure.ts";
import { CanvasEditor } from "./canvas_editor.ts";
import { Canvas, isNoteNode } from "./canvas_file.ts";
import { ASSETS, canvasKey, META } from "./folder.ts";
import type { RecordedSwap } from "./history.ts";
import { withActiveCanvas } from "./meta.ts";
import { keyForNote, type NewNote, type NoteChanges, parseNote, rewriteNote, writeNote } from "./note_file.ts";
import type { BoardState } from "./state.ts";
import { newId } from "./text.ts";
import type { ChangeSummary, Note } from "../common/board/types.ts";

export interface PlannedSwap extends RecordedSwap {
  /** What `after` means, where that is known already. */
  readonly value?: Note | Canvas;
}

export class PendingChange {
  /** The board before the change. */
  readonly state: BoardState;
  /** For history, which takes `undoes` in its place. */
  summary?: ChangeSummary;
  /** Whom history names, if not the client. */
  who?: string;
  undoes?: number;
  /** The local notebook whose content the change takes in. New files are as private as that. */
  pinnedFrom?: string;
  /** Small changes that follow each other closely, and have the same text here, are one entry. */
  undoGroup?: string;
  readonly #base: (key: string) => Uint8Array | undefined;
  readonly #swaps = new Map<string, PlannedSwap>();
  readonly #editors = new Map<string, CanvasEditor>();
  readonly #newIds = new Set<string>();

  /** `base` gives a file as `state` was made from it. */
  constructor(state: BoardState, base: (key: string) => Uint8Array | undefined) {
    this.state = state;
    this.#base = base;
  }

  read(key: string): Uint8Array | undefined {
    return this.#swaps.has(key) ? this.#swaps.get(key)!.after : this.#base(key);
  }

  /** Without `after`, it removes the file. */
  write(key: string, after: Uint8Array | undefined, more: Pick<PlannedSwap, "value" | "items"> = {}): void {
    const before = this.#base(key);
    if (before && after ? Buffer.compare(before, after) === 0 : before === after) this.#swaps.delete(key);
    else this.#swaps.set(key, { key, before, after, ...more });
  }

  keyOfCanvas(name: string): string {
    return this.state.keyOfCanvas(name) ?? canvasKey(name);
  }

  /** By default the active one. */
  canvas(wanted?: string): CanvasEditor {
    const name = this.state.canvasName(wanted);
    if (!this.#editors.has(name)) this.#editors.set(name, new CanvasEditor(name, this.state.canvas(name)));
    return this.#editors.get(name)!;
  }

  /** Those that show the note, and that this change does not replace as a whole. */
  canvasesWith(id: string): CanvasEditor[] {
    return [...this.state.canvases].flatMap(([name, canvas]) =>
      canvas instanceof Canvas && isNoteNode(canvas.nodes.get(id)) && !this.#swaps.has(this.keyOfCanvas(name))
        ? [this.canvas(name)]
        : []
    );
  }

  activate(name: string): void {
    const broken = this.state.broken.find(({ path }) => path === META);
    if (broken) throw new Failure("invalid_file", `Cannot change ${META}. ${broken.message}`);
    this.write(META, withActiveCanvas(this.#base(META), name));
  }

  /** Gives the canvas that is active afterwards. */
  deleteCanvas(name: string): string {
    const { canvases, activeCanvas } = this.state;
    const other = [...canvases.keys()].find((one) => one !== name);
    if (other === undefined) {
      throw new Failure("invalid_arguments", "A board keeps its last canvas. Make another first.", {
        forPerson: {
          en: "A board keeps its last canvas. Make another first.",
          zh: "看板至少要保留一个画布，请先新建一个。",
        },
      });
    }
    this.write(this.keyOfCanvas(name), undefined);
    if (name !== activeCanvas) return activeCanvas;
    this.activate(other);
    return other;
  }

  newNoteId(canvas: CanvasEditor): string {
    const id = newId((id) => this.state.notes.has(id) || this.#newIds.has(id) || canvas.nodes.get(id) !== undefined);
    this.#newIds.add(id);
    return id;
  }

  /** The note that this change writes under the key. */
  noteAt(key: string): Note | undefined {
    const value = this.#swaps.get(key)?.value;
    return value instanceof Canvas ? undefined : value;
  }

  createNote(note: NewNote): Note {
    return this.#writeNote(keyForNote(note), writeNote(note));
  }

  updateNote(note: Note, changes: NoteChanges): Note {
    let updated: Note;
    try {
      updated = this.#writeNote(note.path, rewriteNote(this.read(note.path)!, note, changes));
    } catch (cause) {
      const reason = "another key of its front matter refers to what would change";
      throw new Failure("invalid_file", `Cannot change ${note.path}: ${reason}. Edit the file itself.`, { cause });
    }
    for (const canvas of this.canvasesWith(note.id)) {
      if (changes.color) canvas.follow(updated);
      canvas.grow(note, updated);
    }
    return updated;
  }

  /** Removes the figures that were made for these notes, as they were, unless a note will still show them. */
  dropFigures(notes: readonly Note[]): void {
    const keys = notes.flatMap(({ id, body }) =>
      [...body.matchAll(/\.\.\/assets\/(([\w-]+)-[\da-f]{8}\.(?:png|jpe?g|gif|webp|bmp|svg))\b/g)]
        .filter(([, , owner]) => owner === id).map(([, name]) => `${ASSETS}/${name}`)
    );
    for (const key of keys) if (!this.isShown(key)) this.write(key, undefined);
  }

  /** Whether a note will name this figure after the change. */
  isShown(assetKey: string): boolean {
    const name = assetKey.slice(ASSETS.length);
    const unchanged = [...this.state.notes.values()].filter(({ path }) => !this.#swaps.has(path));
    const written = [...this.#swaps.keys()].map((key) => this.noteAt(key));
    return [...unchanged, ...written].some((note) => note?.body.includes(name));
  }

  /** The files to change. No change may follow. */
  finish(): PlannedSwap[] {
    for (const [name, editor] of this.#editors) {
      const { canvas, changes } = editor.finish();
      if (changes) this.write(this.keyOfCanvas(name), canvas.bytes, { value: canvas, items: changes });
    }
    return [...this.#swaps.values()];
  }

  #writeNote(key: string, bytes: Uint8Array): Note {
    const note = parseNote(bytes, key)!;
    this.write(key, bytes, { value: note });
    return note;
  }
}
