import { digest } from "../../../server/common/notebook/digest.ts";
import type { CellType } from "../../../server/common/notebook/format.ts";
import { Autosave, isOvertaken } from "../../kit/autosave.ts";
import { codeOf } from "../../kit/error_code.ts";
import { fetchAll } from "../../outputs/references.ts";
import type { Cell } from "./cell.ts";
import type { NotebookModel } from "./notebook_model.ts";

export type Saving = "saved" | "saving" | "unsaved" | "conflict";

/** One step of history. It shows at once, and is taken back if the host refuses it. */
export interface Change {
  readonly rewrite?: ReadonlyMap<Cell, string>;
  /** For the cells that are rewritten, in place of their own. */
  readonly content?: Partial<Cell["content"]>;
  readonly retype?: { readonly cells: readonly Cell[]; readonly type: CellType };
  readonly remove?: readonly Cell[];
  /** Copies of the cells that are removed, whose outputs have to be fetched while the host still has them. */
  readonly copies?: readonly Cell[];
  /** New cells, or ones that move, and their index among the cells that stay where they are. */
  readonly place?: { readonly cells: readonly Cell[]; readonly index: number };
}

const PACE = { pauseMs: 500, longestUnsavedMs: 3_000 };

/** Sends the person's work to the host, one call at a time and in the order it was done. */
export class Writer {
  /** Why typing is not saved, until it is. */
  failure?: unknown;
  readonly #model: NotebookModel;
  readonly #autosave = new Autosave(() => this.flush(), PACE, () => this.#model.drafts.store());

  constructor(model: NotebookModel) {
    this.#model = model;
    model.listen(() => {
      // A call that waits its turn holds the text as it was, and after a merge would undo the other's change with it.
      if (!this.#autosave.isSending) { for (const cell of model.cells) cell.merge(); }
      // Typing can also reach the file by another way than a save, as when a deleted file is written back.
      if (this.failure && !this.#hasDrafts) this.failure = undefined;
      if (this.#autosave.isIdle && this.#dirtyCells().length > 0) this.#autosave.retry(this.failure);
    });
  }

  get saving(): Saving {
    const { cells, unsaved, drafts: { strays }, problem } = this.#model;
    if (cells.some((cell) => cell.clashes)) return "conflict";
    const hasDrafts = this.#hasDrafts;
    const isFileGone = problem?.code === "not_found" && cells.length > 0;
    if (unsaved || isFileGone || strays.length > 0 || (hasDrafts && this.failure)) return "unsaved";
    return hasDrafts ? "saving" : "saved";
  }

  type(cell: Cell, text: string): void {
    cell.typeIn(text);
    this.#autosave.typed();
    this.#model.drafts.store();
  }

  /** Saves what has been typed so far. A failure is not thrown: the drafts stay, and are tried again. */
  async flush(except?: Cell): Promise<void> {
    this.#autosave.cancel();
    const due = this.#dirtyCells().filter((cell) => cell !== except).map((cell) => ({ cell, text: cell.text }));
    // One turn for all, since the end of each looks at every cell, and "Replace all" may have thousands on their way.
    if (due.length > 0) {
      this.#autosave.enqueue(async () => {
        for (const { cell, text } of due) await this.#save(cell, text);
      });
    }
    await this.#autosave.sent;
  }

  /** Does `work` once all that went before it has been sent. */
  after<T>(work: () => Promise<T>): Promise<T> {
    this.flush();
    return this.#autosave.enqueue(work);
  }

  run(cells: readonly Cell[]): Promise<unknown> {
    const model = this.#model;
    const texts = new Map(cells.map((cell) => [cell, cell.text]));
    const only = cells.length === 1 ? cells[0] : undefined;
    this.flush(only);
    return this.#autosave.enqueue<unknown>(() => {
      const { path } = model;
      if (only?.draft && only.source !== texts.get(only)) {
        // The usual case, a cell that was just typed in, is saved and started by one call.
        return this.#write(texts, (operations) => model.api.call("edit_cells", { path, operations, run: true }));
      }
      if (cells.some((cell) => cell.draft && cell.source !== texts.get(cell))) this.#refuseUnsaved();
      return model.api.call("execute_cells", { path, timeoutSeconds: 0, cellIds: cells.flatMap(({ id }) => id ?? []) });
    });
  }

  /** For a run whose cells the host chooses, which must not run text that the person has typed over. */
  runAll(start: () => Promise<unknown>): Promise<unknown> {
    const typed = this.#model.cells.filter(({ draft, type }) => draft && type === "code")
      .map((cell) => ({ cell, text: cell.text }));
    return this.after(() => {
      if (typed.some(({ cell, text }) => cell.draft && cell.source !== text)) this.#refuseUnsaved();
      return start();
    });
  }

  change({ rewrite = new Map(), content, retype, remove = [], copies = [], place }: Change): Promise<void> {
    const model = this.#model;
    this.flush();
    const existing = new Set(model.cells);
    const placed = place?.cells ?? [];
    const added = placed.filter((cell) => !existing.has(cell));
    const leaving = new Set([...remove, ...placed]);
    const staying = model.cells.filter((cell) => !leaving.has(cell));
    const predecessor: Cell | undefined = staying[(place?.index ?? 0) - 1];
    const touched = [...rewrite.keys(), ...retype?.cells ?? [], ...leaving];
    const before = new Map(touched.map((cell) => [cell, { text: cell.text, type: cell.type as CellType }]));

    model.beginRearranging(staying.toSpliced(place?.index ?? 0, 0, ...placed));
    for (const [cell, text] of rewrite) cell.edit(text);
    for (const cell of retype?.cells ?? []) cell.type = retype!.type;
    model.drafts.store();

    const target = ({ id = "", source }: Cell, seen = source) => ({ cellId: id, expectedRevision: digest(seen) });
    const operations = () => {
      const position = predecessor?.id ? { after: predecessor.id } : { index: predecessor ? place!.index : 0 };
      return [
        ...retype?.cells.map((cell) => ({ op: "set_type" as const, ...target(cell), type: retype.type })) ?? [],
        ...remove.map((cell) => ({ op: "delete" as const, ...target(cell, before.get(cell)!.text) })),
        // Each goes right behind the same predecessor, so the last goes first.
        ...placed.toReversed().map((cell) =>
          existing.has(cell) ? { op: "move" as const, ...target(cell), ...position } : {
            op: "insert" as const,
            source: cell.source,
            type: before.get(cell)!.type,
            content: cell.content,
            ...position,
          }
        ),
      ];
    };

    return this.#autosave.enqueue(async () => {
      try {
        const fetching = fetchAll(model.api, [...added, ...copies]);
        if (fetching) await fetching;
        const { changes } = await this.#write(
          rewrite,
          (updates) =>
            model.api.call("edit_cells", {
              path: model.path,
              operations: [
                ...updates.map((update) => ({ ...update, content })),
                ...operations(),
              ],
            }),
        );
        const known = new Set([...existing].map(({ id }) => id));
        const made = changes.filter(({ id }) => !known.has(id)).sort((a, b) => a.index - b.index);
        added.forEach((cell, nth) => model.name(cell, made[nth].id));
        model.endRearranging();
      } catch (error) {
        for (const [cell, text] of rewrite) if (cell.text === text) cell.edit(before.get(cell)!.text);
        for (const cell of retype?.cells ?? []) cell.type = before.get(cell)!.type;
        model.endRearranging();
        model.revert(added, remove);
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.#autosave.close();
  }

  #refuseUnsaved(): never {
    throw this.failure ?? Object.assign(new Error("A cell has two texts."), { code: "revision_conflict" });
  }

  get #hasDrafts(): boolean {
    return this.#model.cells.some((cell) => cell.draft || cell.id === undefined);
  }

  #dirtyCells(): Cell[] {
    return this.#model.cells.filter((cell) => cell.draft && !cell.isBehind);
  }

  async #save(cell: Cell, text: string): Promise<void> {
    if (!cell.draft || cell.isBehind || cell.id === undefined) return;
    if (cell.sent === undefined && cell.source === text) return;
    const { api, path } = this.#model;
    try {
      await this.#write(
        new Map([[cell, text]]),
        ([{ cellId, source, expectedRevision }]) => api.call("save_source", { path, cellId, source, expectedRevision }),
      );
    } catch (error) {
      if (codeOf(error) === "not_found") this.#model.trustStream();
      // The stream is about to bring the other text, which is then merged with this one.
      if (!isOvertaken(error)) this.failure = error;
    }
  }

  /** Makes a call that gives cells new texts, and keeps their drafts in step with its outcome. */
  async #write<T>(
    texts: ReadonlyMap<Cell, string>,
    call: (updates: { op: "update"; cellId: string; source: string; expectedRevision: string }[]) => Promise<T>,
  ): Promise<T> {
    const writes = [...texts].map(([cell, text]) => {
      return { cell, text, base: cell.draft?.base ?? cell.source, inDoubt: cell.sent };
    });
    for (const { cell, text } of writes) cell.sent = text;
    this.#model.drafts.store();
    const wasOnline = this.#model.api.connection === "online";
    try {
      const result = await call(writes.map(({ cell, text, base }) => (
        { op: "update", cellId: cell.id ?? "", source: text, expectedRevision: digest(base) }
      )));
      for (const { cell, text, base } of writes) cell.acknowledge(text, base);
      this.failure = undefined;
      return result;
    } catch (error) {
      for (const { cell, inDoubt } of writes) {
        if (codeOf(error) !== "offline") cell.refuse();
        else if (!wasOnline) cell.sent = inDoubt ?? cell.sent;
        if (isOvertaken(error)) cell.trustStream();
      }
      throw error;
    }
  }
}
