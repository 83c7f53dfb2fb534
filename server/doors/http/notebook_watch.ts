import { Failure } from "../../common/failure.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { Output } from "../../common/notebook/format.ts";
import { sameBytes } from "../../common/bytes.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { withoutCopies } from "../../common/widgets/saved_state.ts";
import type { Client } from "../../clients/client.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import type { CellUpdate, KernelUpdate, NotebookEvent } from "./events.ts";
import { NotebookPoll } from "./notebook_poll.ts";
import { patchOutputs } from "./output_patch.ts";
import { ImageAllowance } from "./output_references.ts";

/** Stored outputs go out in events of about this many bytes, images apart, so that a page can show cells early. */
const STORED_OUTPUT_BYTES = 1_000_000;

/** The characters that a page gets from after the cut in a stream, until its cell has ended. */
const FLOOD_TAIL = 100_000;

const CONTENT = ["type", "source", "rev", "metadata", "attachments"] as const;

/** What a page has been told of one cell. */
interface Sent {
  cell?: Cell;
  executionCount?: CellUpdate["executionCount"];
  state?: CellUpdate["state"];
  staleNames?: CellUpdate["staleNames"];
  missingNames?: CellUpdate["missingNames"];
  /** As JSON. */
  caveat?: string;
  run?: CellUpdate["run"];
  changed?: CellUpdate["changed"];
  outputs: readonly Output[];
  /** What the outputs were taken from, and at which version of it. */
  origin?: unknown;
  version?: number;
  isRunning?: boolean;
  isLive?: boolean;
}

/**
 * Keeps one page up to date with one notebook. It queues no events: it knows what the page has, and says what differs
 * when it is asked. A page that reads slowly therefore costs no memory and holds up no run.
 */
export class NotebookWatch {
  readonly #path: string;
  readonly #notebook: LiveNotebook;
  readonly #client: Client;
  readonly #drawsWidgets: boolean;
  readonly #onChange: () => void;
  readonly #stops: (() => void)[];
  readonly #poll: NotebookPoll;
  readonly #cells = new Map<string, Sent>();
  readonly #told = new Map<keyof NotebookEvent, string | undefined>();
  #toldOrder?: Notebook;
  #images = new ImageAllowance();
  #isReady = false;
  #isDue = false;

  constructor(path: string, notebook: LiveNotebook, client: Client, onChange: () => void, drawsWidgets = false) {
    this.#drawsWidgets = drawsWidgets;
    this.#path = path;
    this.#notebook = notebook;
    this.#client = client;
    this.#onChange = onChange;
    this.#told.set("movedTo", JSON.stringify(client.show(notebook.path)));
    this.#told.set("secrets", "[]");
    this.#poll = new NotebookPoll(notebook, () => this.#changed());
    this.#stops = [notebook.sync.watch(), () => this.#poll.stop(), notebook.listen(() => this.#changed())];
    notebook.sync.read().catch(() => {}).then(() => {
      this.#isReady = true;
      this.#changed();
    });
  }

  stop(): void {
    for (const stop of this.#stops) stop();
  }

  #changed(): void {
    this.#isDue = true;
    this.#onChange();
  }

  /** What has changed since the last call, if anything. */
  take(): NotebookEvent | undefined {
    if (!this.#isDue || !this.#isReady) return undefined;
    this.#isDue = false;
    const { backend, sync, saver, secrets, path } = this.#notebook;
    // What this finds leads to another event.
    secrets.settle();
    const isFirst = !this.#told.has("problem");
    // Another client, with a wider root, may have moved it out of this one's reach.
    const isInside = this.#client.reaches(path);
    const snapshot = isInside ? sync.known : undefined;
    const problem = isInside ? sync.problem : new Failure("not_found", "It was moved out of the root.");
    const changes = {
      ...this.#differing({
        problem: problem?.data ?? null,
        ...isInside && {
          language: snapshot?.language,
          kernel: this.#kernel(),
          persistence: this.#notebook.isUnsaved ? "unsaved" : backend.store.isShared ? "shared" : "disk",
          unsaved: saver.failure?.message ?? null,
          historyCuts: this.#poll.historyCuts || undefined,
          secrets: secrets.found,
          movedTo: this.#client.show(path),
        },
      }),
      ...snapshot && this.#order(snapshot),
      ...snapshot && this.#cellUpdates(snapshot),
    };
    if (Object.keys(changes).length === 0) return undefined;
    return { type: "notebook", path: this.#path, ...isFirst && { reset: true }, ...changes };
  }

  #differing(fields: Partial<NotebookEvent>): Partial<NotebookEvent> {
    return Object.fromEntries(
      Object.entries(fields).filter(([key, value]) => {
        const [field, text] = [key as keyof NotebookEvent, JSON.stringify(value)];
        return value !== undefined && this.#told.get(field) !== text && this.#told.set(field, text);
      }),
    );
  }

  #kernel(): KernelUpdate {
    const { kernelState, slot, queue, freshness, rewinder } = this.#notebook;
    return {
      state: kernelState,
      description: slot.kernel?.description,
      sharedWith: slot.kernel?.sharedWith,
      runs: freshness.executions,
      progress: kernelState === "starting" ? queue.active[0]?.progress : undefined,
      lastExit: slot.isOccupied ? undefined : slot.lastExit,
      rescued: queue.active.length === 0 ? rewinder.rescued(this.#client) : undefined,
      restoration: rewinder.restoration(this.#client),
      missing: this.#notebook.missingKernelspec?.name,
      failure: queue.latest?.failure?.message,
      failureForPerson: queue.latest?.failure?.forPerson,
      isOutOfReach: this.#poll.isOutOfReach || undefined,
      prompt: queue.prompt && { cellId: queue.runningStep?.cellId, ...queue.prompt },
    };
  }

  #order(snapshot: Notebook): Pick<NotebookEvent, "order"> {
    const told = this.#toldOrder?.cells;
    this.#toldOrder = snapshot;
    const { cells } = snapshot;
    if (told === cells || (told?.length === cells.length && cells.every(({ id }, at) => id === told[at].id))) return {};
    for (const id of this.#cells.keys()) if (snapshot.indexOf(id) < 0) this.#cells.delete(id);
    return { order: cells.map(({ id }) => id) };
  }

  #cellUpdates(snapshot: Notebook): Pick<NotebookEvent, "cells"> {
    const { saver, activity } = this.#notebook;
    const statusOf = this.#notebook.cellStatuses();
    const blanksCaptured = this.#drawsWidgets && this.#notebook.widgets.isKept;
    // A file that has changed meanwhile leads to another event. From then on the kernel is asked by itself.
    if (this.#cells.size === 0) this.#notebook.freshness.settle();
    const updates: CellUpdate[] = [];
    let room = STORED_OUTPUT_BYTES;
    for (const cell of snapshot.cells) {
      const { id } = cell;
      let sent = this.#cells.get(id);
      if (!sent) this.#cells.set(id, sent = { outputs: [] });
      const live = cell.type === "code" ? saver.collectorFor(id) : undefined;
      let update = sent.cell === cell ? undefined : takeContent(sent, cell);

      // This runs for every cell at every event, so it makes no update unless something differs.
      const executionCount = (live ?? cell).executionCount;
      const { state = null, staleNames = null, missingNames = null, caveat = null } = statusOf(cell) ?? {};
      const run = activity.runs.get(id) ?? null;
      const changed = activity.changes.get(id) ?? null;
      if (executionCount !== sent.executionCount) {
        update = { ...update, executionCount: sent.executionCount = executionCount };
      }
      if (state !== sent.state) update = { ...update, state: sent.state = state };
      if (!areSame(staleNames, sent.staleNames)) update = { ...update, staleNames: sent.staleNames = staleNames };
      if (JSON.stringify(caveat) !== (sent.caveat ?? "null")) {
        sent.caveat = JSON.stringify(caveat);
        update = { ...update, caveat };
      }
      if (!areSame(missingNames, sent.missingNames)) {
        update = { ...update, missingNames: sent.missingNames = missingNames };
      }
      if (run !== sent.run) update = { ...update, run: sent.run = run };
      if (Boolean(live) !== Boolean(sent.isLive)) update = { ...update, isLive: sent.isLive = Boolean(live) };
      if (changed !== sent.changed) update = { ...update, changed: sent.changed = changed };

      const origin = live ?? cell.json.outputs;
      const isRunning = live && state === "running";
      if (origin !== sent.origin || live?.version !== sent.version || isRunning !== sent.isRunning) {
        if (live || room > 0) {
          const outputs = live?.outputs(isRunning ? FLOOD_TAIL : undefined, blanksCaptured) ??
            (this.#drawsWidgets ? withoutCopies(cell.outputs, snapshot.metadata) : cell.outputs);
          const patch = patchOutputs(sent.outputs, outputs);
          // An animation would blink if its frames had to be fetched.
          if (patch && isRunning) update = { ...update, outputs: patch };
          else if (patch) {
            const { sent: add, imageLength } = this.#images.spend(patch.add);
            update = { ...update, outputs: { ...patch, add } };
            if (!live) room -= cell.bytes.length - imageLength;
          }
          Object.assign(sent, { outputs, origin, version: live?.version, isRunning });
        } else this.#isDue = true;
      }
      if (update) updates.push({ id, ...update });
    }
    if (this.#isDue) this.#onChange();
    else this.#images = new ImageAllowance();
    return updates.length > 0 ? { cells: updates } : {};
  }
}

function areSame(names: readonly string[] | null, sent: readonly string[] | null | undefined): boolean {
  return names === sent || (sent !== undefined && names?.join() === sent?.join());
}

/** Notes a cell as sent, and gives the fields in which it differs from the last that was. */
function takeContent(sent: Sent, cell: Cell): Omit<CellUpdate, "id"> | undefined {
  const old = sent.cell;
  sent.cell = cell;
  // After another program's save every cell is a new object, though most hold what they did.
  if (old && sameBytes(old.bytes, cell.bytes)) {
    if (sent.origin === old.json.outputs) sent.origin = cell.json.outputs;
    return undefined;
  }
  const differing = CONTENT.filter((key) => !old || JSON.stringify(old[key]) !== JSON.stringify(cell[key]));
  return differing.length > 0 ? Object.fromEntries(differing.map((key) => [key, cell[key]])) : undefined;
}
