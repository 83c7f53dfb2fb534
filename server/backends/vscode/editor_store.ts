import { Failure } from "../../common/failure.ts";
import { Listeners } from "../../common/listeners.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import { compare } from "../../common/notebook/delta.ts";
import type { Output } from "../../common/notebook/format.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { type Action, OUTSIDE } from "../../history/record.ts";
import type { Applied, Store } from "../../live/store.ts";
import { Mirror } from "./mirror.ts";
import { needsNewCell, planEdit } from "./plan_edit.ts";
import type { CellKey } from "../../common/vscode/protocol.ts";
import type { Tab } from "./tab.ts";

const personsEdit = (): Action => ({ who: OUTSIDE, what: "edit in VS Code" });

/** A notebook that is a document in VS Code's memory. The file is VS Code's to write. */
export class EditorStore implements Store {
  /** Outputs reach an editor this often, where a file gets them every second. */
  readonly outputIntervalMs = 100;
  readonly mirror = new Mirror();
  /** All that the person does between two changes of the host's is one entry in history. */
  outsideAction = personsEdit();
  /** The cells that another extension is running for the host. Their outputs go to these listeners, as a kernel's. */
  readonly diverted = new Map<CellKey, (outputs: readonly Output[] | undefined, count: number | null) => void>();
  /** The id of the one among them that is running now. */
  runningElsewhere?: string;
  /** Whether a run is under way, whose end decides about saving. */
  isInRun = false;
  readonly #tab: Tab;
  readonly #onSaveState: () => void;
  readonly #watchers = new Listeners();
  #isDirty: boolean;
  #looksChanged = true;
  #isInStep = false;

  constructor(tab: Tab, onSaveState: () => void) {
    this.#tab = tab;
    this.#onSaveState = onSaveState;
    this.#isDirty = tab.state.isDirty;
  }

  get isUnsaved(): boolean {
    return this.#isDirty || this.#tab.state.uri.startsWith("untitled:");
  }

  setDirty(isDirty: boolean): void {
    if (isDirty === this.#isDirty) return;
    this.#isDirty = isDirty;
    this.#onSaveState();
  }

  noteChange(): void {
    this.#looksChanged = true;
    this.#watchers.tell();
  }

  looksChanged(): boolean {
    return this.#looksChanged;
  }

  watch(onChange: () => void): () => void {
    return this.#watchers.add(onChange);
  }

  async snapshot(known?: Notebook): Promise<Notebook> {
    this.#looksChanged = false;
    const whole = !this.#isInStep;
    // An answer that never arrives takes its changes with it.
    this.#isInStep = false;
    const pulled = await this.#tab.call("pull", { whole });
    this.#isInStep = true;
    this.setDirty(pulled.isDirty);
    for (const [key, listener] of this.diverted) {
      const json = pulled.cells[key];
      if (json?.cell_type !== "code" || !this.mirror.cellAt(key)) continue;
      listener(json.outputs as Output[] | undefined, json.execution_count as number | null);
      delete json.outputs;
      delete json.execution_count;
    }
    return this.mirror.take(pulled, known);
  }

  async apply(base: Notebook, changes: readonly CellChange[]): Promise<Applied | undefined> {
    const notebook = base.apply(changes);
    const isRunOutput = changes.every((change) => change.kind === "replace" && change.isRunOutput);
    if (await this.snapshot(base) !== base) return undefined;
    const saves = !(isRunOutput && this.isInRun);
    if (saves) this.#tab.tell("claim");
    try {
      const results = isRunOutput ? changes.flatMap((change) => "cell" in change ? change.cell : []) : undefined;
      if (results && await this.#showResults(results)) this.mirror.become(notebook);
      else if (!await this.#edit(base, notebook, changes)) return undefined;
    } finally {
      if (saves) await this.release();
    }
    this.outsideAction = personsEdit();
    return { notebook, persistence: this.isUnsaved ? "unsaved" : "disk" };
  }

  /** Ends a claim. If the save fails, the change has still been made, and the notebook is simply unsaved. */
  async release(): Promise<void> {
    this.setDirty(await this.#tab.call("release").catch(() => true));
  }

  #keyOf = (id: string): CellKey => this.mirror.keyOf(id)!;

  async #showResults(cells: readonly Cell[]): Promise<boolean> {
    const results = cells.map(({ id, outputs, executionCount }) => ({
      key: this.#keyOf(id),
      outputs,
      count: executionCount,
    })).filter(({ key }) => !this.diverted.has(key));
    return results.length === 0 || await this.#tab.call("showResults", { results });
  }

  async #edit(base: Notebook, notebook: Notebook, changes: readonly CellChange[]): Promise<boolean> {
    const deltas = compare(base, notebook, changes);
    const running = this.runningElsewhere;
    if (deltas.some((delta) => delta.id === running && needsNewCell(delta))) {
      throw new Failure(
        "locked",
        `Cell ${running} is running, and VS Code would interrupt it for that. Call wait_for_run or interrupt_kernel first.`,
        {
          forPerson: {
            en: "That cell is running in VS Code. Wait for it, or interrupt it.",
            zh: "该单元格正在 VS Code 中运行。请等待或中断它。",
          },
        },
      );
    }
    const order = await this.#tab.call("edit", planEdit(base, notebook, deltas, this.#keyOf, running));
    if (order) this.mirror.become(notebook, order);
    return order !== undefined;
  }
}
