/** Runs cells on the controller of another extension, through VS Code's own commands. */
import * as vscode from "vscode";
import { Failure } from "../../server/common/failure.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import type { CellKey, Executed, Outcome } from "../../server/common/vscode/protocol.ts";
import { JupyterKernel } from "./jupyter.ts";
import { extensionOf, listControllers } from "./kernel_choice.ts";
import { ensureEditor, reveal, withEditor } from "./tabs.ts";
import { keyOf, type TrackedNotebook } from "./tracked_notebook.ts";

/** How long a cell may stay silent, after its controller has returned, before it counts as having ended unannounced. */
const SILENCE_MS = 3_000;

const { executeCommand } = vscode.commands;

interface Running {
  readonly cell?: vscode.NotebookCell;
  interrupt(): void;
}

const running = new WeakMap<TrackedNotebook, Running>();

export function isRunByHost(notebook: TrackedNotebook, cell: vscode.NotebookCell): boolean {
  return running.get(notebook)?.cell === cell;
}

function onCells(command: string, { document }: TrackedNotebook, start: number, end: number): PromiseLike<unknown> {
  return executeCommand(command, { ranges: [{ start, end }], document: document.uri });
}

/**
 * The command may return before the cell has started, and until then the cell's summary is that of its last run. So the
 * end is the first new summary that has a result. A controller that gives none leaves only silence to go by.
 *
 * The command takes a position, and an edit of the person's may be on its way here as it is sent. VS Code resets a
 * cell's summary as it queues it, which shows which cell the command has hit. After a miss it is sent again.
 */
export async function execute(notebook: TrackedNotebook, key: CellKey): Promise<Executed> {
  const cell = notebook.cell(key);
  const strays: CellKey[] = [];
  if (!cell) return { outcome: "deleted", strays };
  const { promise: outcome, resolve, reject } = Promise.withResolvers<Outcome>();
  let [hasReturned, isInterrupted, hasStarted, summaries] = [false, false, false, 0];
  let sent: { readonly index: number; hasShifted?: boolean; hit?: vscode.NotebookCell } | undefined;
  let summariesAtInterrupt = Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listenForSilence = (): void => {
    clearTimeout(timer);
    if (!hasReturned) return;
    if (summaries > summariesAtInterrupt || (isInterrupted && !hasStarted)) {
      timer = setTimeout(resolve, SILENCE_MS, "cancelled");
    } else if (summaries > 1 && !hasStarted) timer = setTimeout(resolve, SILENCE_MS, "declined");
  };
  const listening = notebook.onDidChange((event) => {
    if (!event) return resolve("cancelled");
    if (notebook.cell(key) !== cell) return resolve("deleted");
    if (!sent) return;
    sent.hasShifted ||= cell.index !== sent.index;
    const isReset = ({ cell, executionSummary: summary }: vscode.NotebookDocumentCellChange): boolean =>
      summary !== undefined && summary.success === undefined && cell.index === sent!.index;
    if (summaries === 0) sent.hit ??= event.cellChanges.find(isReset)?.cell;
    const change = event.cellChanges.find((change) => change.cell === cell);
    if (!change) return;
    const { executionSummary: summary, outputs } = change;
    if (summary) summaries++;
    if (summary?.success !== undefined) return resolve(summary.success ? "ok" : "failed");
    if (summary?.timing) return resolve(isInterrupted ? "cancelled" : "ok");
    hasStarted ||= outputs !== undefined || summary?.executionOrder !== undefined;
    listenForSilence();
  });
  running.set(notebook, {
    cell,
    interrupt(): void {
      [isInterrupted, summariesAtInterrupt] = [true, Math.min(summaries, summariesAtInterrupt)];
      listenForSilence();
    },
  });
  const send = (): Promise<void> =>
    notebook.exclusively(() => {
      if (isInterrupted) resolve("cancelled");
      else if (notebook.cell(key) === cell && running.get(notebook)?.cell === cell) {
        sent = { index: cell.index };
        reveal(notebook, cell);
        onCells("notebook.cell.execute", notebook, cell.index, cell.index + 1).then(returned).then(undefined, reject);
      }
      return Promise.resolve();
    });
  const returned = (): Promise<void> | void => {
    const { hasShifted, hit = cell } = sent!;
    if (hit !== cell && hit.document.getText().trim()) strays.push(keyOf(hit));
    if (hasShifted && summaries === 0) return send();
    hasReturned = true;
    listenForSilence();
  };
  try {
    await ensureEditor(notebook);
    await notebook.nameLanguage();
    await send();
    return { outcome: await outcome, strays };
  } finally {
    clearTimeout(timer);
    listening.dispose();
    running.delete(notebook);
    notebook.mark(cell, true);
  }
}

export async function evaluate(notebook: TrackedNotebook, code: string): Promise<Output[]> {
  const jupyter = await JupyterKernel.of(notebook.document);
  if (!jupyter) {
    throw new Failure(
      "kernel_unavailable",
      "The kernel selected in VS Code runs only cells (the Jupyter extension's run other code once a cell has run). " +
        'Put the code in a cell with edit_notebook, or switch with restart_kernel and kernel: "notebench".',
    );
  }
  const cancellation = new vscode.CancellationTokenSource();
  const mine = { interrupt: () => cancellation.cancel() };
  if (!running.has(notebook)) running.set(notebook, mine);
  try {
    return await jupyter.evaluate(code, cancellation.token);
  } finally {
    if (running.get(notebook) === mine) running.delete(notebook);
    cancellation.dispose();
  }
}

export async function interrupt(notebook: TrackedNotebook): Promise<void> {
  running.get(notebook)?.interrupt();
  await ensureEditor(notebook);
  await onCells("notebook.cell.cancelExecution", notebook, 0, notebook.document.cellCount);
}

/** VS Code has no restart of its own. An extension that has one contributes a command, which is told by its name. */
export async function restart(notebook: TrackedNotebook): Promise<void> {
  const jupyter = await JupyterKernel.of(notebook.document);
  if (jupyter) return await jupyter.restart();
  const owners = new Set((await listControllers(notebook)).map(extensionOf));
  const commands = [...owners].flatMap((id): { command: string }[] =>
    vscode.extensions.getExtension(id)?.packageJSON.contributes?.commands ?? []
  ).filter(({ command }) => /restart\w*kernel$/i.test(command));
  if (owners.size !== 1 || commands.length !== 1) {
    throw new Failure(
      "kernel_unavailable",
      "The kernel selected in VS Code cannot be restarted from here, and is as it was. Ask the person to restart it.",
    );
  }
  await withEditor(notebook, () => executeCommand(commands[0].command, notebook.document.uri));
}
