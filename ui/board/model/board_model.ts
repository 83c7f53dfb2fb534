import { DEFAULT_SETTINGS } from "../../../server/common/board/choices.ts";
import type { BoardEvent, BoardView, CanvasNode, ListedNote, Note } from "../../../server/common/board/types.ts";
import { Turns } from "../../../server/common/turns.ts";
import type { Api, ApiInput, ApiName, ApiOutput } from "../../api/client.ts";
import { type CanvasEdit, Layout, patched } from "./layout.ts";

/** How long the host's reply outranks its events, which may never show that very version. */
const AHEAD_MS = 2_000;

type Facts = Omit<BoardView, "nodes" | "edges" | "notes"> & Pick<BoardEvent, "problem">;

interface PendingEdit {
  readonly canvas: string;
  readonly edit: CanvasEdit;
  /** The canvas's version after it, once the host has replied. */
  version?: string;
}

/** The active canvas and all notes as the host tells of them, with the person's latest changes laid over. */
export class BoardModel {
  isLoaded = false;
  facts: Facts = {
    canvas: "",
    canvasVersion: "",
    canvases: [],
    activeCanvas: "",
    broken: [],
    pins: {},
    pinnedCells: {},
    settings: DEFAULT_SETTINGS,
  };
  layout = new Layout();
  notes: ReadonlyMap<string, ListedNote> = new Map();
  close: () => void = () => {};
  readonly #api: Api;
  readonly #changed: () => void;
  #told = { layout: new Layout(), notes: this.notes };
  #pending: PendingEdit[] = [];
  readonly #notesAhead = new Map<string, Note>();
  readonly #calls = new Turns();

  constructor(api: Api, changed: () => void) {
    this.#api = api;
    this.#changed = changed;
    this.watch("");
  }

  /** The canvas's version after the person's own edits, whose events may be yet to come. */
  get version(): string {
    return this.#pending.findLast(({ version }) => version)?.version ?? this.facts.canvasVersion;
  }

  /** "" follows the active canvas. */
  watch(canvas: string): void {
    this.close();
    this.close = this.#api.watchBoard(canvas, (event) => this.#hear(event));
  }

  noteOn(node: CanvasNode): ListedNote | undefined {
    return node.noteboard?.kind === "note" ? this.notes.get(node.id) : undefined;
  }

  /** Calls go one at a time, in the order they were made. An `input` that is a function is read when its turn comes. */
  call<Name extends ApiName>(name: Name, input: ApiInput<Name> | (() => ApiInput<Name>)): Promise<ApiOutput<Name>> {
    return this.#calls.take(async () => {
      const output = await this.#api.call(name, typeof input === "function" ? input() : input);
      const { note, notes = note ? [note] : [] } = output as { note?: Note; notes?: Note[] };
      this.#expect(notes);
      return output;
    });
  }

  /** Shows at once, and is taken back if the host refuses it. */
  async edit(edit: CanvasEdit, canvas = this.facts.canvas): Promise<void> {
    const pending: PendingEdit = { canvas, edit };
    const drop = (): void => {
      if (!this.#pending.includes(pending)) return;
      this.#pending = this.#pending.filter((other) => other !== pending);
      this.#layOver();
    };
    this.#pending.push(pending);
    this.#layOver();
    try {
      pending.version = (await this.call("board_edit_canvas", { canvas, ...edit })).canvasVersion;
    } catch (error) {
      drop();
      throw error;
    }
    if (pending.version === this.facts.canvasVersion) this.#layOver();
    else setTimeout(drop, AHEAD_MS);
  }

  /** For a change that may take back earlier ones, whose events might then never come. */
  trustEvents(): void {
    this.#pending = this.#pending.filter(({ version }) => version === undefined);
    this.#notesAhead.clear();
    this.#layOver();
  }

  #expect(notes: readonly Note[]): void {
    if (notes.length === 0) return;
    for (const note of notes) this.#notesAhead.set(note.id, note);
    this.#layOver();
    setTimeout(() => {
      const late = notes.filter((note) => this.#notesAhead.get(note.id) === note);
      for (const { id } of late) this.#notesAhead.delete(id);
      if (late.length > 0) this.#layOver();
    }, AHEAD_MS);
  }

  #hear({ type: _type, watched: _watched, reset, nodes, edges, notes, ...facts }: BoardEvent): void {
    const { layout, notes: known } = reset ? { layout: new Layout(), notes: new Map() } : this.#told;
    this.#told = {
      layout: nodes || edges ? new Layout(patched(layout.nodes, nodes), patched(layout.edges, edges)) : layout,
      notes: patched(known, notes),
    };
    this.facts = { ...this.facts, ...reset && { problem: null }, ...facts };
    this.isLoaded = true;
    this.#layOver();
  }

  #layOver(): void {
    const { canvas, canvasVersion } = this.facts;
    this.#pending = this.#pending.slice(this.#pending.findLastIndex(({ version }) => version === canvasVersion) + 1);
    this.layout = this.#pending.filter((pending) => pending.canvas === canvas)
      .reduce((layout, { edit }) => layout.edited(edit), this.#told.layout);

    const { notes } = this.#told;
    for (const [id, { version }] of this.#notesAhead) {
      if (notes.get(id)?.version === version) this.#notesAhead.delete(id);
    }
    const set = [...this.#notesAhead.values()].map((note) => ({ ...notes.get(note.id), ...note }));
    this.notes = set.length > 0 ? patched(notes, { set, removed: [] }) : notes;
    this.#changed();
  }
}
