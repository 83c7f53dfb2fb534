import type * as Y from "yjs";
import type { JupyterConnection } from "../../../kernels/remote/server/connection.ts";
import { Cell } from "../../../common/notebook/cell.ts";
import type { CellChange } from "../../../common/notebook/changes.ts";
import { compare } from "../../../common/notebook/delta.ts";
import { parseExactJson } from "../../../common/notebook/exact_json.ts";
import { joinText, splitLines } from "../../../common/notebook/format.ts";
import { identifyCells } from "../../../common/notebook/identify.ts";
import { readJson } from "../../../common/notebook/json_spans.ts";
import { encode } from "../../../common/bytes.ts";
import { CELL_LAYOUT, serialise } from "../../../common/notebook/json_splice.ts";
import { type Notebook, storesIds } from "../../../common/notebook/notebook.ts";
import { parseNotebook } from "../../../common/notebook/parse.ts";
import { chunksToSave } from "../../notebook_bytes.ts";
import type { Applied, Store } from "../../../live/store.ts";
import { Room, type RoomAddress } from "./room.ts";
import { isStateOnly, RunningMark } from "./running_mark.ts";
import { type SharedCell, sharedCells, writeChanges } from "./write_changes.ts";
import { withJoinedStreams } from "./write_outputs.ts";

/** Integers beyond 2^53 come as BigInt. */
function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, item) => typeof item === "bigint" ? JSON.rawJSON(String(item)) : item);
}

/** A cell as the file would have it, without what the server keeps only in memory. */
function readCell(shared: SharedCell, hasIds: boolean): Cell {
  const { execution_state: _state, id, source, metadata: { trusted: _trusted, ...metadata } = {}, ...rest } = shared
    .toJSON();
  const json = { ...rest, ...hasIds && { id }, metadata, source: splitLines(joinText(source)) };
  const bytes = serialise(parseExactJson(toJson(json)), CELL_LAYOUT);
  return new Cell("", bytes, readJson(bytes));
}

/** A notebook in a room, which the person's JupyterLab shows and edits at the same time. */
export class RoomStore implements Store {
  readonly room: Room;
  /** The cells that have not changed since they were read or written. */
  readonly #cells = new WeakMap<SharedCell, Cell>();
  /** From the room's ids, which below nbformat 4.5 it makes up, to the handles that clients know. */
  #handles = new Map<unknown, string>();
  #current?: Notebook;
  readonly #mark = new RunningMark((cellId) => this.#codeCell(cellId));

  private constructor(room: Room, onChange: () => void) {
    this.room = room;
    const changed = (): void => {
      this.#current = undefined;
      onChange();
    };
    const cells = sharedCells(room.notebook);
    room.notebook.ymeta.observeDeep(changed);
    cells.observeDeep((all, { local }) => {
      if (!local) this.#mark.hear(all);
      const events = all.filter((event) => !isStateOnly(event));
      if (events.length === 0) return;
      for (const { target } of events) {
        let part: Y.AbstractType<unknown> | null = target;
        while (part && part.parent !== cells) part = part.parent;
        if (part) this.#cells.delete(part as SharedCell);
      }
      changed();
    });
  }

  /** Gives undefined if the server turns this client away, or cannot load the notebook itself. */
  static async join(
    connection: JupyterConnection,
    address: RoomAddress,
    onChange: () => void,
  ): Promise<RoomStore | undefined> {
    const store = new RoomStore(new Room(connection, address), onChange);
    try {
      await store.room.opened;
      await store.room.catchUp({ isLong: true });
      if (store.room.notebook.nbformat === 4) return store;
    } catch {
      // The file's own store meets the same fault, if it is one, and has the words for it.
    }
    store.room.close();
  }

  async snapshot(known?: Notebook): Promise<Notebook> {
    await this.room.catchUp();
    return this.#current ??= this.#read(known);
  }

  looksChanged(known: Notebook): boolean {
    return known !== this.#current;
  }

  async apply(base: Notebook, asked: readonly CellChange[]): Promise<Applied | undefined> {
    for (const change of asked) {
      // With a count, the kernel has got to this run, and so is done with any before it.
      const hasBegun = change.kind === "replace" && change.isRunOutput && change.cell.executionCount;
      if (hasBegun) await this.#mark.untilTabIsDone(change.cell.id);
    }
    // A link that has dropped should show before the change, when it can still be made elsewhere.
    if (!await this.room.catchUp().then(() => base === this.#current, () => false)) return undefined;
    const changes = asked
      .filter((change) => !(change.kind === "replace" && change.isRunOutput && this.#mark.isSuperseded(change.cell.id)))
      .map((change) => withJoinedStreams(base, change));
    if (changes.length === 0) return { notebook: base, persistence: "shared" };
    const notebook = base.apply(changes);
    chunksToSave(notebook);
    writeChanges(this.room.notebook, base, notebook, changes);
    this.#current = this.#remember(notebook);
    await this.room.save();
    return this.#wasOverwritten(base, notebook, changes) ? undefined : { notebook, persistence: "shared" };
  }

  showRunning(cellId: string | undefined): void {
    this.#mark.show(cellId);
  }

  #codeCell(cellId: string): SharedCell | undefined {
    if (this.room.isClosed) return undefined;
    const cell = sharedCells(this.room.notebook).toArray().find((one) => this.#handles.get(one.get("id")) === cellId);
    return cell?.get("cell_type") === "code" ? cell : undefined;
  }

  /** The room that owns this tells of its changes. */
  watch(): () => void {
    return () => {};
  }

  /** If another program has just written the file, the server puts that in the room in place of saving. */
  #wasOverwritten(base: Notebook, notebook: Notebook, changes: readonly CellChange[]): boolean {
    if (this.#current === notebook) return false;
    const made = compare(base, notebook, changes);
    const now = new Map(compare(base, this.#current = this.#read(notebook)).map((delta) => [delta.id, delta]));
    return made.length > 0 &&
      made.every(({ id, moved }) => moved ? ![...now.values()].some((one) => one.moved) : !now.has(id));
  }

  #read(known?: Notebook): Notebook {
    const { notebook } = this.room;
    const frame = parseNotebook(encode(toJson({ ...notebook.ymeta.toJSON(), cells: [] })));
    const hasIds = storesIds(frame.fields);
    // Where the file's cells lack ids, those of the room are as new to clients as they are below 4.5.
    const trustsIds = hasIds && (known?.cells.every((cell) => cell.hasStoredId) ?? true);
    const shared = sharedCells(notebook).toArray();
    const read = shared.map((cell) => this.#cells.get(cell) ?? readCell(cell, hasIds));
    const claims = read.map(({ bytes, json }, at) => {
      const id = shared[at].get("id");
      return new Cell("", bytes, { ...json, id: this.#handles.get(id) ?? (trustsIds ? id : undefined) });
    });
    const cells = identifyCells(claims, known?.cells ?? []).map(({ id }, at) =>
      read[at].id === id ? read[at] : new Cell(id, read[at].bytes, read[at].json)
    );
    return this.#remember(frame.apply(cells.reverse().map((cell) => ({ kind: "insert", cell, after: null }))));
  }

  /** The notebook must have the room's cells as they are now, in their order. */
  #remember(notebook: Notebook): Notebook {
    const shared = sharedCells(this.room.notebook).toArray();
    shared.forEach((cell, at) => this.#cells.set(cell, notebook.cells[at]));
    this.#handles = new Map(shared.map((cell, at) => [cell.get("id"), notebook.cells[at].id]));
    return notebook;
  }
}
