import type { CellDelta } from "../../notebook/delta.ts";
import type { Notebook } from "../../notebook/notebook.ts";
import { appendRecord, logPathFor, readRecords } from "./log.ts";
import { type Action, type FileRecord, type HistoryRecord, recordCell } from "./record.ts";
import { markUndone } from "./undo_stack.ts";

export interface Entry extends Action {
  readonly entry: number;
  readonly time: string;
  readonly records: readonly HistoryRecord[];
  /** The entry that undid this one, unless that was undone in turn. */
  readonly undoneBy?: number;
}

/** Who changed what in one notebook, kept under the user's own folders. */
export class History {
  readonly #log: string;
  readonly #open = new WeakMap<Action, { entry?: number; keptResults: Set<string> }>();

  constructor(notebookPath: string) {
    this.#log = logPathFor(notebookPath);
  }

  /** Gives the entry's number. Saves that share an `action` object share an entry. */
  async recordCells(action: Action, deltas: readonly CellDelta[], old: Notebook, now: Notebook): Promise<number> {
    const open = this.#open.get(action) ?? { keptResults: new Set() };
    const cells = deltas.map((delta) => recordCell(delta, old, now, open.keptResults));
    this.#open.delete(action);
    const entry = await appendRecord(this.#log, {
      ...action,
      entry: open.entry,
      time: new Date().toISOString(),
      cells,
    });
    this.#open.set(action, { ...open, entry });
    return entry;
  }

  entryOf(action: Action): number | undefined {
    return this.#open.get(action)?.entry;
  }

  recordFile(action: Action, file: FileRecord): Promise<number> {
    return appendRecord(this.#log, { ...action, time: new Date().toISOString(), file });
  }

  /** Newest first. */
  async entries(): Promise<Entry[]> {
    const groups = [...Map.groupBy(await readRecords(this.#log), ({ entry }) => entry)].sort(([a], [b]) => b - a);
    return markUndone(groups.map(([entry, records]) => {
      const { who, what, time, undoes } = records[0];
      return { entry, time, who, what, undoes, records };
    }));
  }
}
