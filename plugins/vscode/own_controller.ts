import * as vscode from "vscode";
import { OWN_CONTROLLER, type Progress, type Results } from "../../server/common/vscode/protocol.ts";
import { outputFrom } from "./nbformat.ts";
import { NOTEBOOK_TYPE } from "./tabs.ts";
import type { TrackedNotebook } from "./tracked_notebook.ts";

const END_PATIENCE_MS = 3_000;

interface Execution {
  readonly notebook: TrackedNotebook;
  readonly api: vscode.NotebookCellExecution;
  startedAt?: number;
  /** The host has told of it, and will tell of its end. */
  isAnnounced?: boolean;
  /** As last shown. The API's own begins as that of the cell's previous run, which VS Code has wiped. */
  count?: number | null;
  /** The JSON of each output that has been put there. */
  written?: string[];
}

/** The "notebench" entry of the kernel picker. The host runs the cells, and this shows how far they have got. */
export class OwnController {
  readonly api = vscode.notebooks.createNotebookController(OWN_CONTROLLER, NOTEBOOK_TYPE, "notebench");
  readonly #executions = new Map<vscode.NotebookCell, Execution>();

  constructor() {
    this.api.description = "Shares its variables with your agent";
    this.api.supportsExecutionOrder = true;
  }

  async showProgress(notebook: TrackedNotebook, steps: readonly Progress[]): Promise<void> {
    let last: (() => boolean) | undefined;
    for (const step of steps) {
      const cell = notebook.cell(step.key);
      if (!cell) continue;
      if (step.state === "queued" || step.state === "running") {
        const execution = notebook.selection === "own" ? this.#hold(notebook, cell) : undefined;
        if (execution) execution.isAnnounced = true;
        if (execution && step.state === "running") start(execution, Date.now());
        continue;
      }
      const execution = this.#executions.get(cell);
      if (!execution) continue;
      if (!("ms" in step)) {
        if (execution.startedAt === undefined) this.#end(execution);
        continue;
      }
      const endTime = start(execution, Date.now()) + Math.round(step.ms);
      showCount(execution, step.count);
      this.#end(execution, step.state === "ok", endTime);
      last = () => cell.index < 0 || cell.executionSummary?.timing?.endTime === endTime || this.#executions.has(cell);
    }
    for (const [cell, execution] of this.#executions) if (cell.index < 0) this.#end(execution);
    // A save may follow, and has to find the cells ended.
    if (last) await notebook.until(last, END_PATIENCE_MS);
  }

  /** An execution is the only way to change outputs in place, so output that comes after a run gets a brief one. */
  async showResults(notebook: TrackedNotebook, results: readonly Results[]): Promise<boolean> {
    await notebook.nameLanguage();
    if (notebook.selection !== "own") return false;
    await Promise.all(results.map(async ({ key, outputs, count }) => {
      const cell = notebook.cell(key);
      if (!cell) return;
      const earlier = this.#executions.has(cell) ? undefined : cell.executionSummary ?? {};
      const execution = this.#hold(notebook, cell);
      start(execution, earlier?.timing?.startTime ?? Date.now());
      showCount(execution, count);
      await write(execution, outputs);
      if (!earlier || execution.isAnnounced || this.#executions.get(cell) !== execution) return;
      this.#end(execution, earlier.success ?? true, earlier.timing?.endTime);
    }));
    return true;
  }

  /** Leaves no cell spinning for a host, or in a notebook, that has gone. */
  abandon(notebook?: TrackedNotebook): void {
    for (const execution of this.#executions.values()) {
      if (notebook && execution.notebook !== notebook) continue;
      // Given a result, VS Code would copy the count into a document that has just been closed, and open it again.
      this.#end(execution, notebook || execution.startedAt === undefined ? undefined : false, Date.now());
    }
  }

  #hold(notebook: TrackedNotebook, cell: vscode.NotebookCell): Execution {
    const execution = this.#executions.get(cell) ?? { notebook, api: this.api.createNotebookCellExecution(cell) };
    this.#executions.set(cell, execution);
    notebook.heldCells.add(cell);
    return execution;
  }

  #end({ notebook, api, written }: Execution, success?: boolean, endTime?: number): void {
    const { cell } = api;
    this.#executions.delete(cell);
    notebook.heldCells.delete(cell);
    api.end(success, endTime);
    // The person has cleared it meanwhile.
    if (written && written.length !== cell.outputs.length) notebook.mark(cell, true);
  }
}

function start(execution: Execution, time: number): number {
  if (execution.startedAt === undefined) execution.api.start(execution.startedAt = time);
  return execution.startedAt;
}

/** Each assignment is a message to the window and a change of its document, even with the same count. */
function showCount(execution: Execution, count: number | null): void {
  if (count !== execution.count) execution.api.executionOrder = (execution.count = count) ?? undefined;
}

/** Outputs that are there already stay, since replacing one makes it flicker and lose its state. */
async function write(execution: Execution, outputs: Results["outputs"]): Promise<void> {
  const { api, written } = execution;
  const texts = execution.written = outputs.map((output) => JSON.stringify(output));
  const shown = api.cell.outputs;
  const differs = written?.findIndex((text, at) => text !== texts[at]);
  if (written?.length === shown.length) {
    const last = written.length - 1;
    const hasGrown = differs === last && outputs[last]?.output_type === "stream" &&
      shown[last].metadata?.outputType === "stream";
    if (differs === -1 || hasGrown) {
      const added = outputs.slice(written.length).map(outputFrom);
      await Promise.all([
        hasGrown && api.replaceOutputItems(outputFrom(outputs[last]).items, shown[last]),
        added.length > 0 && api.appendOutput(added),
      ]);
      return;
    }
  }
  await api.replaceOutput(outputs.map(outputFrom));
}
