/** The `[*]` beside a running cell, which is also what takes JupyterLab's mark for "changed since it ran" off it. */
import type * as Y from "yjs";
import type { SharedCell } from "./write_changes.ts";

const STATE = "execution_state";

function changesState(event: Y.YEvent<Y.AbstractType<unknown>>): boolean {
  return (event as unknown as Partial<Y.YMapEvent<unknown>>).keysChanged?.has(STATE) === true;
}

export function isStateOnly(event: Y.YEvent<Y.AbstractType<unknown>>): boolean {
  return changesState(event) && (event as unknown as Y.YMapEvent<unknown>).keysChanged.size === 1;
}

export class RunningMark {
  readonly #find: (cellId: string) => SharedCell | undefined;
  #running?: string;
  /** Cells that the person has started again during their last run from here. */
  readonly #superseded = new Set<string>();

  /** `find` gives the room's code cell for a handle. */
  constructor(find: (cellId: string) => SharedCell | undefined) {
    this.#find = find;
  }

  show(cellId: string | undefined): void {
    const ended = this.#running;
    if (cellId === ended) return;
    this.#running = cellId;
    if (ended !== undefined && !this.isSuperseded(ended)) this.#find(ended)?.set(STATE, "idle");
    if (cellId === undefined) return;
    this.#superseded.delete(cellId);
    this.#find(cellId)?.set(STATE, "running");
  }

  /** The tab has emptied such a cell, and would add the outputs of its own run to any that were written now. */
  isSuperseded(cellId: string): boolean {
    return this.#superseded.has(cellId);
  }

  /** Takes in what others have done to the room's cells. */
  hear(events: readonly Y.YEvent<Y.AbstractType<unknown>>[]): void {
    const cellId = this.#running;
    if (cellId === undefined || !events.some(changesState)) return;
    const cell = this.#find(cellId);
    // `keys` lacks a write that crossed one from here and lost, whose "running" must not be taken for the person's.
    if (!cell || !events.some((event) => event.target === cell && event.keys.has(STATE))) return;
    if (cell.get(STATE) === "running") this.#superseded.add(cellId);
    // JupyterLab takes a cell for finished as soon as it has an execution count. Without one, it has been cleared.
    else if (cell.get("execution_count") !== null) {
      queueMicrotask(() => this.#running === cellId && !this.isSuperseded(cellId) && cell.set(STATE, "running"));
    }
  }
}
