import type { CellUpdate, KernelUpdate, NotebookEvent } from "../../../server/doors/http/events.ts";
import { Listeners } from "../../../server/common/listeners.ts";
import { NAMED_PATH } from "../../../server/common/named_path.ts";
import type { Api } from "../../api/client.ts";
import { Cell, isAgent } from "./cell.ts";
import { Drafts } from "./drafts.ts";
import { cellFinder } from "./whereabouts.ts";

/** How long after the person's last rearrangement the stream is taken to have caught up with it. */
const CATCH_UP_MS = 300;
const RETRY_MS = 1_000;

/** A notebook as the stream describes it, with the person's unacknowledged changes laid over it. */
export class NotebookModel {
  readonly api: Api;
  path: string;
  isLoaded = false;
  /** In the order shown. Replaced, never changed. */
  cells: readonly Cell[] = [];
  language = "python";
  kernel: KernelUpdate = { state: "none" };
  problem: NotebookEvent["problem"] = null;
  /** It is on a server that is not connected. */
  lacksServer = false;
  unsaved: string | null = null;
  secrets: NonNullable<NotebookEvent["secrets"]> = [];
  persistence: NotebookEvent["persistence"];
  readonly drafts: Drafts = new Drafts(this);
  /** Deleted here, but not yet on the stream. */
  readonly removed = new Set<Cell>();
  /** The host that gave the cells their ids. */
  host?: string;
  /** The cell that an agent last edited or ran, until the person has seen it. */
  unseen?: { readonly cell: Cell; readonly by: string };
  /** Grows with whatever history may have recorded. */
  version = 0;
  /** Grows whenever the kernel's variables may have changed. */
  kernelVersion = 0;

  readonly #listeners = new Listeners();
  readonly #byId = new Map<string, Cell>();
  #order: readonly string[] = [];
  #isOrderShown = true;
  #rearrangements = 0;
  #catchUp?: ReturnType<typeof setTimeout>;
  #stopWatching!: () => void;
  #retry?: ReturnType<typeof setTimeout>;

  constructor(api: Api, path: string) {
    this.api = api;
    this.path = path;
    this.#watch();
  }

  /** Whether the states of the kernel and of running cells are only the last that were heard of. */
  get isCutOff(): boolean {
    return this.api.isCutOff || this.kernel.isOutOfReach === true;
  }

  /** Tells this notebook from one of the same name under another root. */
  get storageName(): string {
    return JSON.stringify([this.api.hello?.root, this.path]);
  }

  cell(id?: string): Cell | undefined {
    return this.cells.find((cell) => id !== undefined && cell.id === id);
  }

  listen(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  notify(): void {
    this.#listeners.tell();
  }

  /** Shows an order ahead of the host. The stream's order is held back until `endRearranging`. */
  beginRearranging(cells: readonly Cell[]): void {
    const kept = new Set(cells);
    for (const cell of this.cells) if (!kept.has(cell)) this.removed.add(cell);
    this.cells = cells;
    this.#rearrangements++;
  }

  endRearranging(): void {
    this.#rearrangements--;
    clearTimeout(this.#catchUp);
    this.#catchUp = setTimeout(() => {
      if (this.#isOrderShown) return;
      this.#arrange();
      this.notify();
    }, CATCH_UP_MS);
  }

  /** Takes back a rearrangement that the host refused. */
  revert(added: readonly Cell[], removed: readonly Cell[]): void {
    this.#drop(added);
    for (const cell of removed) this.removed.delete(cell);
    this.#isOrderShown = false;
    this.#arrange();
  }

  /** Gives a cell made here the id that the host chose. The stream may have been quicker to tell of it. */
  name(cell: Cell, id: string): void {
    const twin = this.#byId.get(id);
    if (twin) cell.apply({ ...twin, outputs: { keep: 0, add: twin.outputs } });
    cell.id = id;
    this.#byId.set(id, cell);
  }

  /** Stops expecting the stream to repeat the person's changes, which it does not if they were undone at once. */
  trustStream(): void {
    this.removed.clear();
    for (const cell of this.cells) cell.trustStream();
    this.#drop(this.cells.filter((cell) => cell.id !== undefined && !cell.isStreamed));
    this.#isOrderShown = false;
    this.#arrange();
    this.drafts.store();
  }

  stopWatching(): void {
    this.#stopWatching();
    this.#listeners.clear();
  }

  #apply(event: NotebookEvent): void {
    if (event.movedTo) return this.follow(event.movedTo);
    if (event.reset) [this.problem, this.unsaved, this.secrets] = [null, null, []];
    if (event.problem !== undefined) this.problem = event.problem;
    if (event.reset) this.lacksServer = NAMED_PATH.test(this.path) && !event.kernel;
    if (this.lacksServer) this.#watchAgainLater();
    if (event.unsaved !== undefined) this.unsaved = event.unsaved;
    this.secrets = event.secrets ?? this.secrets;
    this.language = event.language ?? this.language;
    this.persistence = event.persistence ?? this.persistence;
    this.kernel = event.kernel ?? this.kernel;
    const updates = event.cells ?? [];
    const hadDrafts = this.drafts.strays.length > 0 || this.removed.size > 0 || this.cells.some(({ draft }) => draft);

    // A file that cannot be read says nothing about which cells there are.
    if (event.reset && this.problem && updates.length === 0) this.host = undefined;
    else if (event.reset || this.host === undefined) event.order && this.#reset(event.order, updates);
    else this.#update(updates, event.order);

    if (
      event.order || event.historyCuts ||
      updates.some((update) =>
        ["source", "type", "metadata", "run"].some((field) => field in update) ||
        ("outputs" in update && this.#byId.get(update.id)?.state !== "running")
      )
    ) {
      this.version++;
    }
    if (event.kernel) this.kernelVersion++;
    if (hadDrafts || this.drafts.strays.length > 0) this.drafts.store();
    else this.notify();
  }

  #update(updates: readonly CellUpdate[], order?: readonly string[]): void {
    for (const update of updates) {
      if (!this.#byId.has(update.id)) this.#byId.set(update.id, Object.assign(new Cell(), { id: update.id }));
      const cell = this.#byId.get(update.id)!;
      cell.apply(update);
      const by = [update.changed?.by, update.run?.by].find(isAgent);
      if (by) this.unseen = { cell, by };
    }
    if (!order) return;
    const present = new Set<string | undefined>(this.#order = order);
    this.#drop([...this.#byId.values()].filter((cell) => cell.isStreamed && !present.has(cell.id)));
    this.#isOrderShown = false;
    this.#arrange();
    this.drafts.placeStrays();
  }

  /** Starts again from the host's account, keeping the objects of cells that can be recognised: editors hang on them. */
  #reset(order: readonly string[], updates: readonly CellUpdate[]): void {
    const host = this.api.hello?.host ?? "";
    const fresh = updates.map(({ id, type, source }) => Object.assign(new Cell(type, source), { id }));
    const find = cellFinder(fresh, host);
    const previous = [...this.cells, ...this.removed].filter(({ id }) => id !== undefined);
    const ids = new Set<string | undefined>(order);
    this.#byId.clear();
    this.removed.clear();
    for (const cell of previous) if (ids.has(cell.id)) this.#byId.set(cell.id!, cell);
    const gone = previous.filter((cell, index) => {
      if (ids.has(cell.id)) return false;
      const id = find(this.drafts.whereabouts(cell, index))?.id;
      if (id === undefined || this.#byId.has(id)) return true;
      this.#byId.set(cell.id = id, cell);
      return false;
    });
    this.#drop(gone);
    for (const cell of this.#byId.values()) {
      cell.trustStream();
      cell.outputs = [];
    }
    this.host = host;
    this.#update(updates, order);
    this.unseen = undefined;
    this.isLoaded = true;
    if (!this.drafts.isOpen) this.#openDrafts();
  }

  /** Goes on under a new name, and takes the drafts along. */
  follow(path: string): void {
    this.#stopWatching();
    this.path = path;
    if (this.drafts.isOpen) this.#openDrafts();
    this.#watch();
  }

  #watch(): void {
    const stop = this.api.watchNotebook(this.path, (event) => this.#apply(event));
    this.#stopWatching = () => {
      clearTimeout(this.#retry);
      stop();
    };
  }

  /** The host has nothing to watch until someone connects the server, and does not say when they have. */
  #watchAgainLater(): void {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      this.#stopWatching();
      this.#watch();
    }, RETRY_MS);
  }

  #openDrafts(): void {
    this.drafts.open(this.storageName, !this.api.hello?.readOnly);
  }

  #arrange(): void {
    if (this.#rearrangements > 0) return;
    const cells = this.#order.flatMap((id) => this.#byId.get(id) ?? []).filter((cell) => !this.removed.has(cell));
    this.cells.forEach((cell, index) => {
      if (!cell.isStreamed) cells.splice(cells.indexOf(this.cells[index - 1]) + 1, 0, cell);
    });
    this.cells = cells;
    this.#isOrderShown = true;
  }

  #drop(cells: readonly Cell[]): void {
    if (cells.length === 0) return;
    for (const cell of cells) {
      this.drafts.rescue(cell);
      if (cell.id !== undefined) this.#byId.delete(cell.id);
      this.removed.delete(cell);
    }
    const dropped = new Set(cells);
    this.cells = this.cells.filter((cell) => !dropped.has(cell));
  }
}
