import type { CellDelta } from "../common/notebook/delta.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { exists } from "../files/stat.ts";
import { Attachment, type Kept, readKept } from "./attachments.ts";
import { noteCopies } from "./copies.ts";
import { appendRecord, logPathFor, readForgetting, readRecords } from "./log.ts";
import {
  type Action,
  type CellRecord,
  contentOf,
  type FileRecord,
  type HistoryRecord,
  OUTSIDE,
  recordCell,
} from "./record.ts";
import { deletedPath, ORIGIN_ENDING } from "./retention.ts";
import { markUndone } from "../common/undone.ts";

const RUNS = /^(edit and )?run$/;

export interface Entry extends Action {
  readonly entry: number;
  readonly time: string;
  readonly records: readonly HistoryRecord[];
  /** The entry that undid this one, unless that was undone in turn. */
  readonly undoneBy?: number;
}

/** Who changed what in one notebook, kept under the user's own folders. */
export class History {
  readonly #key: string;
  readonly #log: string;
  readonly #open = new WeakMap<Action, { entry?: number; keptResults: Set<string> }>();
  #lastRecordedAt = Date.now();

  constructor(notebookPath: string) {
    this.#key = notebookPath;
    this.#log = logPathFor(notebookPath);
  }

  get exists(): boolean {
    return exists(this.#log);
  }

  /** Whether another process has forgotten the history since this state of the notebook was replaced. */
  async #wasForgotten(old: Notebook): Promise<boolean> {
    const record = await readForgetting(this.#log);
    return record !== undefined && Date.parse(record.time) >= this.#lastRecordedAt &&
      record.file!.forgotten !== contentOf(old);
  }

  /** Gives the entry's number. Saves that share an `action` object share an entry. */
  async recordCells(
    action: Action,
    deltas: readonly CellDelta[],
    old: Notebook,
    now: Notebook,
  ): Promise<number | undefined> {
    // A save that is noticed late would put back into history the very text that was forgotten.
    const isForgotten = action.who === OUTSIDE && await this.#wasForgotten(old);
    this.#lastRecordedAt = Date.now();
    if (isForgotten) return undefined;
    const open = this.#open.get(action) ?? { keptResults: new Set() };
    const attachment = new Attachment();
    const hadResults = open.keptResults.size > 0;
    const cells = deltas.map((delta) => recordCell(delta, old, now, open.keptResults, (json) => attachment.keep(json)));
    this.#open.delete(action);
    const beginsRun = !hadResults && open.keptResults.size > 0 && RUNS.test(action.what);
    const time = new Date().toISOString();
    const record = { ...action, entry: open.entry, time, pid: beginsRun ? Deno.pid : undefined, cells };
    const entry = await appendRecord(this.#log, record, { attachment });
    this.#open.set(action, { ...open, entry });
    return entry;
  }

  entryOf(action: Action): number | undefined {
    return this.#open.get(action)?.entry;
  }

  recordFile(action: Action, file: FileRecord): Promise<number> {
    if (file.deleted) Deno.writeTextFileSync(deletedPath(file.deleted + ORIGIN_ENDING), this.#key, { mode: 0o600 });
    return appendRecord(this.#log, { ...action, time: new Date().toISOString(), file });
  }

  /** Notes files that hold outputs of the notebook, for `forget` to find. */
  noteCopies(paths: readonly string[]): void {
    noteCopies(this.#log, paths);
  }

  /** The records with the JSON that they keep at hand, which can be all that a notebook held. */
  async load(records: readonly CellRecord[]): Promise<CellRecord<Uint8Array>[]> {
    const read = (kept: Kept): Promise<Uint8Array> => readKept(this.#log, kept);
    const loaded: CellRecord<Uint8Array>[] = [];
    for (const { removed, before = {}, ...rest } of records) {
      const fields: Record<string, Uint8Array | null> = {};
      for (const [field, kept] of Object.entries(before)) fields[field] = kept === null ? null : await read(kept);
      loaded.push({ ...rest, before: fields, removed: removed === undefined ? undefined : await read(removed) });
    }
    return loaded;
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
