/** The `[*]` beside a running cell, which is also what takes JupyterLab's mark for "changed since it ran" off it. */
import type * as Y from "yjs";
import { within } from "../../../common/delay.ts";
import type { SharedCell } from "./write_changes.ts";

const [STATE, COUNT] = ["execution_state", "execution_count"];
/** A tab that was closed during a run leaves its mark for good. */
const TAB_PATIENCE_MS = 2_000;

function changes(event: Y.YEvent<Y.AbstractType<unknown>>, key: string): boolean {
  return (event as unknown as Partial<Y.YMapEvent<unknown>>).keysChanged?.has(key) === true;
}

export function isStateOnly(event: Y.YEvent<Y.AbstractType<unknown>>): boolean {
  return changes(event, STATE) && (event as unknown as Y.YMapEvent<unknown>).keysChanged.size === 1;
}

export class RunningMark {
  readonly #find: (cellId: string) => SharedCell | undefined;
  #running?: string;
  /** Whether the tab has taken the count off the running cell, as it does before it runs one. */
  #wasCleared = false;
  /** Cells that the person has started again during their last run from here. */
  readonly #superseded = new Set<string>();
  /** The person's runs that were under way as a run of the same cell began from here. */
  readonly #earlierRuns = new Map<string, PromiseWithResolvers<void>>();

  /** `find` gives the room's code cell for a handle. */
  constructor(find: (cellId: string) => SharedCell | undefined) {
    this.#find = find;
  }

  show(cellId: string | undefined): void {
    const ended = this.#running;
    if (cellId === ended) return;
    this.#running = cellId;
    this.#wasCleared = false;
    if (ended !== undefined && !this.isSuperseded(ended)) this.#find(ended)?.set(STATE, "idle");
    if (cellId === undefined) return;
    this.#superseded.delete(cellId);
    const cell = this.#find(cellId);
    if (cell?.get(STATE) === "running") this.#earlierRuns.set(cellId, Promise.withResolvers());
    cell?.set(STATE, "running");
  }

  /** Until a tab has seen its own run end, it does not draw outputs from the room, and will yet write its count. */
  async untilTabIsDone(cellId: string): Promise<void> {
    const run = this.#earlierRuns.get(cellId);
    if (!run) return;
    await within(TAB_PATIENCE_MS, run.promise);
    this.#earlierRuns.delete(cellId);
  }

  /** The tab has emptied such a cell, and would add the outputs of its own run to any that were written now. */
  isSuperseded(cellId: string): boolean {
    return this.#superseded.has(cellId);
  }

  /** Takes in what others have done to the room's cells. */
  hear(events: readonly Y.YEvent<Y.AbstractType<unknown>>[]): void {
    for (const [cellId, run] of this.#earlierRuns) {
      if (!events.some((event) => changes(event, STATE) && event.target === this.#find(cellId))) continue;
      this.#earlierRuns.delete(cellId);
      run.resolve();
    }
    const cellId = this.#running;
    if (cellId === undefined || !events.some((event) => changes(event, STATE) || changes(event, COUNT))) return;
    const cell = this.#find(cellId);
    const event = events.find(({ target }) => target === cell);
    if (!cell || !event) return;
    this.#wasCleared ||= event.keys.has(COUNT) && cell.get(COUNT) === null;
    // `keys` lacks a write that crossed one from here and lost. That was the end of a run, unless a clearing came first.
    if (!event.keys.has(STATE) && !(this.#wasCleared && changes(event, STATE))) return;
    if (cell.get(STATE) === "running") this.#superseded.add(cellId);
    // JupyterLab takes a cell for finished as soon as it has an execution count. Without one, it has been cleared.
    else if (cell.get(COUNT) !== null) {
      queueMicrotask(() => this.#running === cellId && !this.isSuperseded(cellId) && cell.set(STATE, "running"));
    }
  }
}
