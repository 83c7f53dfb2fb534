/** What a person is shown of a tool's call. Applications store cards, so a field's meaning must never change. */
import type { NoteColor } from "./board/choices.ts";
import type { FailureCode } from "./failure.ts";
import type { Output } from "./notebook/format.ts";
import type { Rewound } from "./rewound.ts";

/** In the `_meta` of a call, `true` asks for its card. That comes under the same key in the `_meta` of the result. */
export const CARD_KEY = "notebench/card";

export type CellMark =
  | "inserted"
  | "deleted"
  | "edited"
  | "moved"
  | "changed"
  | "ran"
  | "notRun"
  | "queued"
  | "skipped"
  | "failed"
  | "unfinished"
  | "interrupted"
  | "otherOutput";

/** Only the application knows of `refused` and `stopped`, which are the person's doing. */
export type Outcome =
  | "failed"
  | "unfinished"
  | "waiting"
  | "interrupted"
  | "reproduces"
  | "partlyCompared"
  | "notCompared"
  | "differs"
  | "refused"
  | "stopped";

/** Stands where an output was too large to keep. */
export interface OmittedOutput {
  readonly output_type: "omitted";
}

export interface CellName {
  readonly id: string;
  readonly index: number;
}

/** Scratch code has neither `id` nor `index`. */
export interface CardCell extends Partial<CellName> {
  readonly type?: string;
  readonly marks: readonly CellMark[];
  readonly source?: string;
  /** Of the source before it was masked or cut. */
  readonly rev?: string;
  /** Of the cell's outputs when its run ended. Empty if another run had replaced them by the end of the call. */
  readonly outputsRev?: string;
  /** Unified: of its source, or of its outputs if it is marked `otherOutput`. */
  readonly diff?: string;
  /** Why it failed or was skipped, where no output says so. */
  readonly detail?: string;
  readonly outputs: readonly (Output | OmittedOutput)[];
}

export interface CardNote {
  readonly id: string;
  readonly title: string;
  /** The start of its Markdown. */
  readonly excerpt: string;
  readonly color: NoteColor;
  readonly tags: readonly string[];
}

/** A call as it was when it ended, whatever has become of the notebook since. */
export interface Card {
  /** The notebook, from the root or on a server. Absent if there is none to open. */
  readonly path?: string;
  /** Anything other than that it went well. */
  readonly outcome?: Outcome;
  readonly failure?: FailureCode;
  readonly cells: readonly CardCell[];
  /** How many more cells the call had than a card keeps. */
  readonly omittedCells?: number;
  /** The formulas that define a macro or a label, each with the index of its Markdown cell. */
  readonly definitions?: readonly { readonly index: number; readonly source: string }[];
  /** The resume with which the call began. */
  readonly resumed?: Rewound;
  /** Its rewinds and discards. */
  readonly rewound?: readonly Rewound[];
  /** The cells that the call made stale. */
  readonly stale?: readonly CellName[];
  /** The arguments of `execute_cells` for the rest of a run that ended at code that had not been approved. */
  readonly unapproved?: { readonly cellIds: readonly string[]; readonly stopOnError: boolean };
  readonly canvas?: string;
  readonly notes?: readonly CardNote[];
  /** How many notes were not made, because the board had them. */
  readonly duplicates?: number;
}

/** A cell that comes twice, as when it is edited and then run, is shown once, where it came first. */
export function mergeCells(cells: readonly CardCell[]): CardCell[] {
  const merged = new Map<unknown, CardCell>();
  for (const cell of cells) {
    const key = cell.id ?? cell;
    const { marks = [], outputs = [], diff, source } = merged.get(key) ?? {};
    const isOutdated = source !== undefined && source !== cell.source;
    merged.set(key, {
      ...cell,
      diff: cell.diff ?? (isOutdated ? undefined : diff),
      marks: [...new Set([...marks.filter((mark) => mark !== "notRun" && mark !== "queued"), ...cell.marks])],
      outputs: [...outputs, ...cell.outputs],
    });
  }
  return [...merged.values()];
}
