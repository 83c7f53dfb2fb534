import { requireReplaceable } from "../../export/export_file.ts";
import { createOrReplaceFile } from "../../files/atomic.ts";
import { planEdits } from "../../common/notebook/edit.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import { planParameters } from "../../common/notebook/parameters.ts";
import { clipWithNote } from "../../common/outputs/budget.ts";
import { outputTexts } from "../../common/outputs/texts.ts";
import { countOf } from "../../common/quantities.ts";
import { maskSecrets } from "../../common/secrets/mask.ts";
import { secretsInCells } from "../../common/secrets/outputs.ts";
import { secretsWarning } from "../../common/secrets/warning.ts";
import { isNotebookName } from "../../live/files.ts";
import { LiveNotebook } from "../../live/live_notebook.ts";
import { keepAside } from "../../live/runs/rescue.ts";
import { Run, type Step } from "../../live/runs/run.ts";
import { warnOfMissingKernelspec } from "./fix_kernel.ts";
import { cellSecondsFrom, locateNotebook, onStopSignal } from "./local_notebook.ts";
import { type SharedOptions, usage } from "./options.ts";
import { PinnedStore } from "./pinned_store.ts";

/** How long a cell gets to heed an interrupt before its kernel is ended. */
const INTERRUPT_PATIENCE_MS = 3_000;

export interface RunOptions extends SharedOptions {
  readonly output?: string;
  readonly parameter?: string[];
  readonly "allow-errors"?: boolean;
  readonly timeout?: string;
}

function parseParameters(pairs: readonly string[]): Map<string, string> {
  return new Map(pairs.map((pair) => {
    const [, name, value] = /^([\p{ID_Start}_]\p{ID_Continue}*)=(.*)$/su.exec(pair) ?? [];
    if (name === undefined) throw usage(`-p takes NAME=VALUE with a Python name, not ${JSON.stringify(pair)}.`);
    return [name, value];
  }));
}

export async function runCommand(given: string, options: RunOptions): Promise<number> {
  const { client, path, resolve } = locateNotebook(given, options, "run");
  const output = options.output === undefined ? path : resolve(options.output);
  const parameters = parseParameters(options.parameter ?? []);
  const timeout = cellSecondsFrom(options.timeout);
  if (parameters.size > 0 && output === path) throw usage("-p needs --output, naming another file.");
  if (output !== path && !isNotebookName(options.output!)) {
    throw usage("--output names a notebook, ending in .ipynb.");
  }
  if (output !== path) await requireReplaceable(client.root.files, output);

  const notebook = new LiveNotebook(path, client.root);
  notebook.freshness.stopTracking();
  notebook.widgets.keepsClosed = true;
  try {
    let snapshot = await notebook.sync.read();
    if (parameters.size > 0) {
      const constant = [...parameters.values()].find((value) => /^(True|False|None)$/.test(value));
      if (constant && snapshot.language !== "python") {
        throw usage(
          `${constant} is Python, and the notebook is in ${snapshot.language}. Give -p a number or a string.`,
        );
      }
      if (!snapshot.cells.some(({ tags }) => tags.includes("parameters"))) {
        console.error('No cell is tagged "parameters", so they go at the top, where later cells may replace them.');
      }
      snapshot = snapshot.apply(planParameters(snapshot, parameters));
    }
    // Before anything is written, and while the notebook's own folder and choice of Python apply.
    if (snapshot.codeCellIds.length > 0) await notebook.slot.ensure(client, console.error);
    warnOfMissingKernelspec(notebook, given);
    if (output !== path) snapshot = await continueInCopy(notebook, snapshot, output);
    pinCode(notebook, snapshot);
    snapshot = await notebook.sync.read();

    const action = { who: client.name, what: "run" };
    const stopOnError = !options["allow-errors"];
    const targets = snapshot.codeCellIds.map((cellId) => ({ cellId }));
    const run = new Run(targets, { client, action, stopOnError, allowStdin: false, honourSkipTag: true });
    // No output of an earlier run may pass for this one's, however this one ends.
    claimOutputs(notebook, run);
    const cutShort = await supervise(notebook, run, timeout);
    // Another program may have saved the same code meanwhile, with outputs of its own.
    await notebook.sync.glance();
    claimOutputs(notebook, run);
    await notebook.saver.flush();
    await saveWidgets(notebook, run);
    return await report(notebook, run, output, cutShort);
  } finally {
    await notebook.stopKernel("was shut down");
  }
}

/** The copy starts without outputs, so that none of an earlier run can pass for this one's. */
async function continueInCopy(notebook: LiveNotebook, snapshot: Notebook, output: string): Promise<Notebook> {
  const cleared = snapshot.apply(planEdits(snapshot, [{ op: "clear_outputs" }]));
  await createOrReplaceFile(output, cleared.chunks(), { copyOf: notebook.path });
  notebook.continueAt(output);
  notebook.sync.forget();
  return cleared;
}

/** Has the run go on in a copy if another program puts other code in the file. */
function pinCode(notebook: LiveNotebook, snapshot: Notebook): void {
  notebook.sync.swapStore(
    new PinnedStore(notebook.backend.store, snapshot, async (known) => {
      notebook.continueAt(await keepAside(known, notebook.sync.history));
      return notebook.backend.store;
    }),
  );
}

/** Has each cell saved with what this run has given it, which for one that has not run is nothing. */
function claimOutputs({ saver, sync }: LiveNotebook, run: Run): void {
  for (const step of run.steps) {
    if (!sync.known!.cell(step.cellId!)?.tags.includes("skip-execution")) saver.begin(step, run);
  }
}

/** As nbclient does, so that other programs can draw the widgets too. */
async function saveWidgets({ widgets, saver, sync }: LiveNotebook, run: Run): Promise<void> {
  const state = widgets.saved();
  if (!state || saver.failure) return;
  await sync.change(run.options.action, () => [{ kind: "metadata", values: { widgets: state } }]);
}

/** A number is the status for the signal that did it. */
type CutShort = "timeout" | number | undefined;

/** Sees the run to its end, cutting it short on Ctrl-C or when one cell takes too long. */
async function supervise(notebook: LiveNotebook, run: Run, timeoutSeconds?: number): Promise<CutShort> {
  const { queue } = notebook;
  const isFinished = (): boolean => run.state === "finished";
  let cutShort: CutShort;
  const cut = async (reason: CutShort): Promise<void> => {
    cutShort ??= reason;
    queue.interrupt();
    if (!await queue.until(isFinished, { timeoutMs: INTERRUPT_PATIENCE_MS })) await notebook.stopKernel("was ended");
  };
  onStopSignal(cut);
  let timer: ReturnType<typeof setTimeout> | undefined;
  if (timeoutSeconds !== undefined) {
    let timed: Step | undefined;
    queue.listen(() => {
      if (queue.runningStep === timed) return;
      clearTimeout(timer);
      if ((timed = queue.runningStep)) timer = setTimeout(() => cut("timeout"), timeoutSeconds * 1000);
    });
  }
  queue.add(run);
  await queue.until(isFinished);
  clearTimeout(timer);
  return cutShort;
}

async function report(notebook: LiveNotebook, run: Run, output: string, cutShort: CutShort): Promise<number> {
  const count = (...states: Step["state"][]): number => run.steps.filter(({ state }) => states.includes(state)).length;
  const nameOf = ({ cellId }: Step): string => `Cell [${notebook.sync.known!.indexOf(cellId!)}] id=${cellId}`;
  const last = run.steps.findLast(({ startedAt }) => startedAt !== undefined);
  const hasExited = run.stoppedAt?.state === "ok";
  const failed = Boolean((run.stoppedAt && !hasExited) || run.failure || cutShort);
  await notebook.secrets.settle();
  if (failed && last) {
    const what = cutShort === "timeout" ? "timed out" : cutShort ? "was interrupted" : "failed";
    console.error(`${nameOf(last)} ${what}.`);
    const text = (await outputTexts(last.collector.outputs())).map(({ text }) => text).join("").trimEnd();
    if (text) console.error(clipWithNote(text, 10_000, () => "the notebook has them"));
  }
  if (hasExited) console.error(`${nameOf(run.stoppedAt!)} exited with status 0, which ends the run.`);
  const displacement = notebook.path !== output &&
    `save_failed: Another program changed the code in ${output} during the run, so that file was left as it is. ` +
      "The notebook that ran is kept, with its outputs, for 30 days. Copy it from where it was saved.";
  const problems = [!cutShort && run.failure, displacement, notebook.saver.failure, run.rescue];
  for (const problem of problems) if (problem) console.error(await maskSecrets(String(problem)));
  const secrets = await secretsInCells(notebook.sync.known!.cells);
  if (secrets.length > 0) console.error(secretsWarning(notebook.path, secrets));
  const parts = [
    `Ran ${countOf(count("ok", "error", "interrupted", "died"), "cell")}`,
    count("error") > 0 && `${count("error")} with an error`,
    count("not run") > 0 && `${count("not run")} not run`,
  ];
  const saved = notebook.saver.failure ? "" : ` Saved ${notebook.path}.`;
  console.log(
    `${parts.filter(Boolean).join(", ")}${
      notebook.slot.kernel ? `, on ${notebook.slot.kernel.description}` : ""
    }.${saved}`,
  );
  return typeof cutShort === "number" ? cutShort : failed || displacement || notebook.saver.failure ? 1 : 0;
}
