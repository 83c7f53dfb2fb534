/** What the board's operations and events give. This file holds only types. */
import type { FailureCode } from "../failure.ts";
import type { BoardSettings, NoteColor } from "./choices.ts";

export type { BoardSettings, NoteColor };

/** Where a note came from: a conversation, a file, a web page or a cell. Keys that others wrote are passed on. */
export interface NoteSource {
  readonly label?: string;
  /** The passage that the note rests on. */
  readonly text?: string;
  readonly sessionId?: string;
  readonly seq?: number;
  /** How many times that message has `text` before the passage. */
  readonly occurrence?: number;
  readonly path?: string;
  readonly startLine?: number;
  readonly endLine?: number;
  /** As the file has it, so check its scheme before making a link of it. */
  readonly url?: string;
  readonly notebook?: string;
  readonly cellId?: string;
  readonly rev?: string;
  /** Where the cell stood, if its notebook stores no ids. */
  readonly index?: number;
  /** Which of the cell's outputs was pinned, from 0. Without it, all were. */
  readonly output?: number;
  /** A fingerprint of the outputs that were pinned. */
  readonly shown?: string;
  /** What the one pinned output is, such as "figure" or "stdout". It is "error" for a whole cell that had failed. */
  readonly kind?: string;
  /** A fingerprint of that output's first line without its numbers, such as a table's column names. */
  readonly like?: string;
  /** Where the cell had several outputs of that kind, their fingerprints in order, with spaces between. */
  readonly among?: string;
  /** Fingerprints of the pieces of the pinned part, by which a refresh tells them from what was typed there. */
  readonly written?: string;
  readonly [other: string]: unknown;
}

export type CellPlace = { readonly notebook: string; readonly cellId: string };
export type CellSource = NoteSource & CellPlace;

export interface Note {
  readonly id: string;
  /** From the root, with forward slashes. Images in the body are relative to it. */
  readonly path: string;
  readonly title: string;
  /** Markdown, with `\n` line ends whatever the file has. */
  readonly body: string;
  readonly tags: readonly string[];
  readonly color: NoteColor;
  readonly created: string;
  readonly source?: NoteSource;
  readonly derivedFrom: readonly string[];
  /** The SHA-256 of the file. */
  readonly version: string;
}

export interface ListedNote extends Note {
  /** It is on no canvas, and so in the library. */
  readonly unplaced?: true;
}

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A JSON Canvas node. Notes and headings always have `noteboard.kind` here, even where the file lacks it. */
export interface CanvasNode extends Box {
  readonly id: string;
  readonly type: "text" | "file" | "link" | "group" | (string & Record<never, never>);
  readonly color?: string;
  readonly text?: string;
  readonly file?: string;
  readonly url?: string;
  readonly label?: string;
  readonly noteboard?: {
    readonly kind?: "note" | "heading" | "text";
    readonly sourceTag?: string;
    readonly [other: string]: unknown;
  };
  readonly [other: string]: unknown;
}

export type Side = "top" | "right" | "bottom" | "left";

export interface CanvasEdge {
  readonly id: string;
  readonly fromNode: string;
  readonly toNode: string;
  readonly fromSide?: Side;
  readonly toSide?: Side;
  readonly fromEnd?: "none" | "arrow";
  readonly toEnd?: "none" | "arrow";
  readonly color?: string;
  readonly label?: string;
  readonly [other: string]: unknown;
}

/** A file that cannot be read. The rest of the board works without it. */
export interface BrokenFile {
  readonly path: string;
  readonly message: string;
}

/** How a pinned cell differs from its note. The last three are states of its notebook. */
export type PinState = "current" | "changed" | "gone" | "moved" | "missing" | "unknown";

/** One canvas, and everything that it may show. */
export interface BoardView {
  /** Its name. Where there is no `.noteboard` yet, it is an empty "Main". */
  readonly canvas: string;
  readonly canvasVersion: string;
  readonly canvases: readonly string[];
  readonly activeCanvas: string;
  /** From back to front. */
  readonly nodes: readonly CanvasNode[];
  readonly edges: readonly CanvasEdge[];
  /** All of them, on this canvas or not. */
  readonly notes: readonly ListedNote[];
  readonly broken: readonly BrokenFile[];
  /** By note id, for every note that has a cell as its source. */
  readonly pins: Readonly<Record<string, PinState>>;
  /** By note id, where a pinned cell is now, if that is not what the note says. */
  readonly pinnedCells: Readonly<Record<string, CellPlace>>;
  readonly settings: BoardSettings;
}

/** A change to a list of things with ids. New ones go at the end, unless `order` gives every id. */
export interface ListPatch<Item> {
  /** New and changed items, whole. */
  readonly set: readonly Item[];
  readonly removed: readonly string[];
  readonly order?: readonly string[];
}

/** What has changed in a watched canvas's view since the last event. Fields that are absent have not. */
export interface BoardEvent extends Partial<Omit<BoardView, "nodes" | "edges" | "notes">> {
  readonly type: "board";
  /** The canvas's name as it was given when the watch began; "" follows the active one. */
  readonly watched: string;
  /** The first event of a watch, which describes the view from nothing. `pins` may follow in a later one. */
  readonly reset?: true;
  readonly nodes?: ListPatch<CanvasNode>;
  readonly edges?: ListPatch<CanvasEdge>;
  readonly notes?: ListPatch<ListedNote>;
  /** Differs whenever the history does, which may be with no change to the view. */
  readonly history?: string;
  /** Why the canvas cannot be read now, or null once it can. It then has no nodes or edges. */
  readonly problem?: { readonly code: FailureCode; readonly message: string } | null;
}

/** What every change to the board gives. */
export interface Changed {
  /** Its number in history. There is none if nothing had to change. */
  readonly entry?: number;
}

export interface CanvasChanged extends Changed {
  readonly canvas: string;
  readonly canvasVersion: string;
}

export interface NoteChanged extends Changed {
  readonly note: Note;
}

export interface NotesCreated extends CanvasChanged {
  readonly notes: readonly Note[];
  /** Duplicates, by their place in the input and the id of the note that they equal. */
  readonly skipped: readonly { readonly index: number; readonly id: string }[];
}

/** Where cards have changed colour or size, it names the active canvas too. */
export interface NotesUpdated extends Partial<CanvasChanged> {
  readonly notes: readonly Note[];
}

export interface Restored extends Changed {
  /** The entry that was undone. There is none if the person had nothing to undo or redo. */
  readonly undid?: { readonly entry: number; readonly what: string };
}

export interface FoundNote extends ListedNote {
  /** Where it lies on the canvas that was asked about. */
  readonly box?: Box;
  readonly pin?: PinState;
}

export interface QueryResult extends Pick<BoardView, "canvas" | "canvasVersion" | "canvases" | "broken"> {
  /** How many match. `notes` has those from `offset` on, up to a limit. */
  readonly total: number;
  readonly notes: readonly FoundNote[];
}

/** What an operation did, in parts that each language can word. */
export interface ChangeSummary {
  readonly verb:
    | "added"
    | "aligned"
    | "changed"
    | "created"
    | "deleted"
    | "distributed"
    | "edited"
    | "moved"
    | "ordered"
    | "pinned"
    | "put"
    | "rearranged"
    | "refreshed"
    | "relinked"
    | "removed"
    | "saved"
    | "took";
  readonly object:
    | { readonly title: string }
    | { readonly count: number; readonly unit: "note" | "object" | "edge" }
    | { readonly canvas: string };
  /** Where it was done, or the name that a canvas was saved as. */
  readonly canvas?: string;
}

export interface HistoryEntry {
  readonly entry: number;
  readonly time: string;
  readonly who: string;
  /** A phrase in English, such as `added "Prices"`. */
  readonly what: string;
  /** An entry has either this or `undoes`. */
  readonly deed?: ChangeSummary;
  readonly undoes?: number;
  readonly undoneBy?: number;
  readonly files: readonly FileChange[];
}

export interface FileChange {
  /** From the root, with forward slashes. */
  readonly path: string;
  /** The file's versions; null where there was no file. */
  readonly before: string | null;
  readonly after: string | null;
  /** Unified, without file headers. Only where one entry was asked for. */
  readonly diff?: string;
}
