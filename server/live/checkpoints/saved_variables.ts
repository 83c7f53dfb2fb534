import type { Cell } from "../../common/notebook/cell.ts";
import type { Checkpoint } from "../../common/rewound.ts";
import { attempt } from "../../files/lenient.ts";
import * as States from "../../history/saved_states.ts";
import { newMarkId } from "../../staleness/timeline.ts";
import { momentOf } from "./outcome.ts";
import type { Sleeper } from "./sleeper.ts";
import { decodeRecord, STATE_FORMAT, type StateRecord } from "./state_record.ts";

export interface Saved {
  readonly id: number;
  readonly time: Date;
  readonly isOffered: boolean;
  /** Or why it cannot be loaded, completing "The saved variables ...". */
  readonly record: StateRecord | string;
}

/** What is on disk of one notebook's variables. */
export class SavedVariables {
  readonly #notebook: Sleeper;
  #saved?: Saved;
  #lookedAt?: number;
  #discards = 0;

  constructor(notebook: Sleeper) {
    this.#notebook = notebook;
  }

  /** Saved state that is loaded only on request. */
  offered(): Checkpoint | undefined {
    const saved = this.look();
    if (!saved?.isOffered || typeof saved.record === "string") return undefined;
    return {
      id: saved.id,
      ...momentOf(saved.record.moment, this.#notebook.sync.known),
      time: saved.time.toISOString(),
    };
  }

  /** The record of the variables that the next run will have back. */
  get asleep(): StateRecord | undefined {
    return this.#notebook.slot.isUnused ? recordToResume(this.look()) : undefined;
  }

  /** Tells whether a cell's outputs are from the kernel that is asleep. Every status asks, so it spares the disk. */
  sleepingCells(): (cell: Cell) => boolean {
    if (!this.#notebook.slot.isUnused) return () => false;
    return cellsOf(recordToResume(this.#lastLook()));
  }

  /** As {@link sleepingCells}, but also for a kernel whose variables come back only on request. */
  savedCells(): (cell: Cell) => boolean {
    const record = this.#lastLook()?.record;
    return cellsOf(typeof record === "string" ? undefined : record);
  }

  #lastLook(): Saved | undefined {
    return this.#lookedAt === States.changeCount() ? this.#saved : this.look();
  }

  /** Says whether anything was saved. */
  discard(): boolean {
    this.#discards++;
    return States.discardState(this.#notebook.path);
  }

  /** For a saving that begins now. Tells whether a clean start has voided it since. */
  watchForDiscard(): () => boolean {
    const discards = this.#discards;
    return () => discards !== this.#discards;
  }

  look(): Saved | undefined {
    const { path, sync } = this.#notebook;
    const state = States.savedStateOf(path);
    this.#lookedAt = sync.known && States.changeCount();
    if (!state || !sync.known) return this.#saved = undefined;
    const { time, isOffered } = state;
    const known = this.#saved?.time.getTime() === time.getTime() ? this.#saved : undefined;
    const record = known?.record ?? attempt(() => {
      const text = state.readRecord();
      const { format } = JSON.parse(text);
      return format === STATE_FORMAT
        ? decodeRecord(text, sync.known!.cells)
        : `are in format ${format}, which this version of notebench does not read`;
    }) ?? "are damaged";
    return this.#saved = { id: known?.id ?? newMarkId(), time, isOffered, record };
  }
}

function cellsOf(record: StateRecord | undefined): (cell: Cell) => boolean {
  const outputs = new Map(record?.cells.map(({ cellId, outputs }) => [cellId, outputs]));
  return ({ id, rev, executionCount }) =>
    outputs.get(id)?.rev === rev && outputs.get(id)!.executionCount === executionCount;
}

function recordToResume(saved: Saved | undefined): StateRecord | undefined {
  return saved?.isOffered === false && typeof saved.record !== "string" ? saved.record : undefined;
}
