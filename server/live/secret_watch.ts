import type { Cell } from "../common/notebook/cell.ts";
import { type CellSecrets, secretsInCell } from "../common/secrets/outputs.ts";
import { Turns } from "../common/turns.ts";
import { noteSecretPositions, recallSecrets } from "../history/secret_positions.ts";
import { learnKernelSecrets } from "../kernels/environment.ts";
import type { Caller } from "./caller.ts";
import type { Freshness } from "./freshness.ts";
import type { NotebookSync } from "./notebook_sync.ts";
import type { KernelSlot } from "./runs/kernel_slot.ts";
import type { Step } from "./runs/run.ts";
import type { RunQueue } from "./runs/run_queue.ts";

/** A running cell is saved again and again, so one that is larger is looked through once it has ended. */
const LARGEST_WHILE_RUNNING = 1_000_000;

/** Code that calls, indexes and imports nothing, `print` apart, cannot set a variable of the environment. */
const MAY_SET_ENVIRONMENT = /(?<!\bprint)\(|[[%!|@]|\bimport\b/;

interface Finding {
  readonly names: readonly string[];
  readonly executionCount: number | null;
  readonly told: WeakSet<Caller>;
}

/** Finds the secrets that edits and runs on this host have put into a notebook, so that whoever asked can be told. */
export class SecretWatch {
  readonly #sync: NotebookSync;
  readonly #slot: KernelSlot;
  readonly #queue: RunQueue;
  readonly #freshness: Freshness;
  readonly #onChange: () => void;
  readonly #turns = new Turns();
  readonly #changed = new Set<string>();
  readonly #findings = new Map<string, Finding>();
  #askedAt = "";
  /** How many executions could not change the environment. Asking after each would double a trivial cell's time. */
  #harmless = 0;
  #lastStep?: Step;

  constructor(sync: NotebookSync, slot: KernelSlot, queue: RunQueue, freshness: Freshness, onChange: () => void) {
    this.#sync = sync;
    this.#slot = slot;
    this.#queue = queue;
    this.#freshness = freshness;
    this.#onChange = onChange;
    sync.listen(({ deltas, persistence }) => {
      for (const { id } of deltas) if (persistence !== undefined || this.#findings.has(id)) this.#changed.add(id);
    });
    queue.listen(() => {
      this.#noteStep(queue.runningStep);
      // Nobody may come for the results before the host ends.
      if (queue.active.length === 0) this.settle();
    });
  }

  #noteStep(step: Step | undefined): void {
    if (!step || step === this.#lastStep) return void (this.#lastStep = step);
    const { target } = this.#lastStep = step;
    const code = "code" in target ? target.code : this.#sync.known?.cell(target.cellId)?.source;
    if (code?.trim() && !MAY_SET_ENVIRONMENT.test(code)) this.#harmless++;
  }

  /** As of the last {@link settle}, from the top down. */
  get found(): CellSecrets[] {
    return [...this.#findings].map(([cellId, { names }]) => ({
      cellId,
      index: this.#sync.known?.indexOf(cellId) ?? -1,
      names,
    })).filter(({ index }) => index >= 0).sort((a, b) => a.index - b.index);
  }

  /** What this client has not been told yet. */
  takeNews(client: Caller): CellSecrets[] {
    return this.found.filter(({ cellId }) => {
      const { told } = this.#findings.get(cellId)!;
      return !told.has(client) && told.add(client);
    });
  }

  /** Learns the kernel's secrets if code has run since it was last asked, and looks through the changed cells. */
  settle(): Promise<void> {
    return this.#turns.take(async () => {
      await this.#askKernel();
      if (this.#sync.known) recallSecrets(this.#sync.known);
      await this.#lookThroughChanged();
    });
  }

  async #lookThroughChanged(): Promise<void> {
    for (const id of [...this.#changed]) {
      const cell = this.#sync.known?.cell(id);
      const isRunning = this.#queue.runningStep?.cellId === id;
      if (cell && isRunning && cell.bytes.length > LARGEST_WHILE_RUNNING) continue;
      if (!isRunning) this.#changed.delete(id);
      await this.#lookThrough(id, cell);
      if (cell && !isRunning && this.#findings.has(id)) noteSecretPositions(cell);
    }
  }

  async #askKernel(): Promise<void> {
    const { kernel, generation, isUnused } = this.#slot;
    const now = `${generation} ${this.#freshness.executions - this.#harmless}`;
    if (!kernel || kernel.isBusy || this.#queue.active.length > 0 || now === this.#askedAt) return;
    if (isUnused && !kernel.sharedWith) return;
    this.#askedAt = now;
    await learnKernelSecrets(kernel);
  }

  async #lookThrough(id: string, cell: Cell | undefined): Promise<void> {
    const names = cell ? await secretsInCell(cell) : [];
    const known = this.#findings.get(id);
    const isSame = names.join() === (known?.names.join() ?? "");
    if (isSame && (!known || known.executionCount === cell?.executionCount)) return;
    if (names.length === 0) this.#findings.delete(id);
    else this.#findings.set(id, { names, executionCount: cell!.executionCount, told: new WeakSet() });
    this.#onChange();
  }
}
