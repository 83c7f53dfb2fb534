import { createOrReplaceFile } from "../../files/atomic.ts";
import { planEdits } from "../../common/notebook/edit.ts";
import type { Notebook } from "../../common/notebook/notebook.ts";
import type { CellChange } from "../../common/notebook/changes.ts";
import type { OutputMessage } from "../../common/notebook/output_collector.ts";
import { asJson, type Value } from "../../common/notebook/parameter_code.ts";
import { parameterWarnings, planParameters, withHiddenSource } from "../../common/notebook/parameters.ts";
import { parseNotebook } from "../../common/notebook/parse.ts";
import { clipWithNote } from "../../common/outputs/budget.ts";
import { installHint } from "../../common/outputs/missing_module.ts";
import { outputTexts } from "../../common/outputs/texts.ts";
import { countOf } from "../../common/quantities.ts";
import { maskSecrets } from "../../common/secrets/mask.ts";
import { secretsInCells } from "../../common/secrets/outputs.ts";
import { secretsWarning } from "../../common/secrets/warning.ts";
import { LiveNotebook } from "../../live/live_notebook.ts";
import { keepAside } from "../../live/runs/rescue.ts";
import { Run, type Step } from "../../live/runs/run.ts";
import { warnOfMissingKernelspec } from "./fix_kernel.ts";
import { cellSecondsFrom, onStopSignal } from "./local_notebook.ts";
import { continueInMemory } from "./memory_store.ts";
import { usage } from "./options.ts";
import { PinnedStore } from "./pinned_store.ts";
import { pipe } from "./pipe.ts";
import { showProgress } from "./progress.ts";
import { RunLog } from "./run_log.ts";
import type { RunOptions } from "./run_options.ts";
import { readParameters } from "./run_parameters.ts";
import { type RunPaths, runPaths } from "./run_paths.ts";

/** How long a cell gets to heed an interrupt before its kernel is ended. */
const INTERRUPT_PATIENCE_MS = 3_000;

export { joinPairs, RUN_OPTIONS } from "./run_options.ts";

export async function runCommand(operands: string[], options: RunOptions): Promise<number> {
  const timeout = cellSecondsFrom(options.timeout ?? options["execution-timeout"]);
  const [given, wanted = options.output ?? given] = operands;
  const parameters = await readParameters(options, given, wanted);
  const paths = await runPaths(operands, options, parameters);
  const { client, input, output } = paths;
  const action = { who: client.name, what: "run" };

  const notebook = new LiveNotebook(input, client.root);
  notebook.freshness.stopTracking();
  notebook.widgets.keepsClosed = true;
  const print = (): Promise<void> | false => paths.prints && pipe(notebook.sync.known!.chunks(), Deno.stdout);
  // Standard output may be the notebook itself.
  const say = paths.prints ? console.error : console.log;
  try {
    if (paths.readsStdin) continueInMemory(notebook, await readStdin());
    let snapshot = await notebook.sync.read();
    const prepare = (content: Notebook): CellChange[] => planPreparation(content, parameters, options, operands);
    const prepared = snapshot.apply(prepare(snapshot));
    if (parameters.size > 0) {
      for (const line of parameterWarnings(snapshot, [...parameters.keys()])) console.error(line);
    }
    const log = new RunLog(options);
    // Before anything is written, and while the notebook's own folder and choice of Python apply.
    if (prepared.codeCellIds.length > 0 && !options["prepare-only"]) await notebook.slot.ensure(client, console.error);
    if (notebook.unmetDependencies) console.error(notebook.unmetDependencies);
    if (!options.kernel) warnOfMissingKernelspec(notebook, given);
    if (output === input && !paths.readsStdin) await notebook.sync.change({ ...action, what: "edit" }, prepare);
    else await continueInCopy(notebook, prepared, paths);
    snapshot = await notebook.sync.read();
    if (options["prepare-only"]) {
      await print();
      if (output) say(`Ran nothing. Saved ${output}.`);
      return 0;
    }
    if (output) pinCode(notebook, snapshot);

    const stopOnError = !options["allow-errors"];
    const targets = snapshot.codeCellIds.map((cellId) => ({ cellId }));
    const onMessage = (message: OutputMessage): void => log.take(message);
    const run = new Run(targets, { client, action, stopOnError, allowStdin: false, honourSkipTag: true, onMessage });
    // No output of an earlier run may pass for this one's, however this one ends.
    claimOutputs(notebook, run);
    const showsProgress = options["progress-bar"] ||
      (Deno.stderr.isTerminal() && !options["no-progress-bar"] && !options["log-output"]);
    const progress = showsProgress ? showProgress(() => progressLine(run)) : undefined;
    const cutShort = await supervise(notebook, run, timeout);
    progress?.end();
    progress?.clear();
    // Another program may have saved the same code meanwhile, with outputs of its own.
    await notebook.sync.glance();
    claimOutputs(notebook, run);
    await notebook.saver.flush();
    await saveWidgets(notebook, run);
    await print();
    await log.finish();
    return await report(notebook, run, { output, cutShort, say });
  } finally {
    await notebook.stopKernel("was shut down");
  }
}

async function readStdin(): Promise<Notebook> {
  const bytes = await new Response(Deno.stdin.readable).bytes();
  if (bytes.length === 0) throw usage("Standard input is empty. Pipe a notebook in, or name one.");
  return parseNotebook(bytes);
}

/** What papermill does to a notebook before it runs it. */
function planPreparation(
  content: Notebook,
  parameters: Map<string, Value>,
  { language = content.language, "report-mode": hidesCode }: RunOptions,
  [input_path, output_path]: string[],
): CellChange[] {
  const changes = parameters.size > 0 ? planParameters(content, parameters, language.toLowerCase()) : [];
  for (const cell of content.apply(changes).cells) {
    // papermill's note of an earlier failure would pass for this run's.
    if (cell.tags.includes("papermill-error-cell-tag")) changes.push({ kind: "remove", id: cell.id });
    else if (hidesCode && cell.type === "code") {
      changes.push({ kind: "replace", cell: withHiddenSource(content, cell) });
    }
  }
  if (output_path === undefined) return changes;
  // scrapbook and other readers of papermill's results look here.
  const papermill = { input_path, output_path, parameters: asJson(parameters) };
  return [...changes, { kind: "metadata", values: { papermill } }];
}

function progressLine({ steps }: Run): string {
  const at = steps.findLastIndex(({ startedAt }) => startedAt !== undefined);
  const seconds = (performance.now() - (steps[at]?.startedAt ?? performance.now())) / 1000;
  return `Running cell ${Math.max(1, at + 1)} of ${steps.length} (${Math.floor(seconds)} s)`;
}

/** The copy starts without outputs, so that none of an earlier run can pass for this one's. */
async function continueInCopy(notebook: LiveNotebook, snapshot: Notebook, paths: RunPaths): Promise<void> {
  const { output, readsStdin } = paths;
  const cleared = snapshot.apply(planEdits(snapshot, [{ op: "clear_outputs" }]));
  if (output === undefined) return continueInMemory(notebook, cleared);
  await createOrReplaceFile(output, cleared.chunks(), readsStdin ? undefined : { copyOf: notebook.path });
  notebook.continueAt(output);
  notebook.sync.forget();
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

async function report(
  notebook: LiveNotebook,
  run: Run,
  { output, cutShort, say }: { output?: string; cutShort: CutShort; say: (line: string) => void },
): Promise<number> {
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
    const hint = installHint(last.collector.outputs());
    if (hint) console.error(hint);
  }
  if (hasExited) console.error(`${nameOf(run.stoppedAt!)} exited with status 0, which ends the run.`);
  const displacement = output !== undefined && notebook.path !== output &&
    `save_failed: Another program changed the code in ${output} during the run, so that file was left as it is. ` +
      "The notebook that ran is kept, with its outputs, for 30 days. Copy it from where it was saved.";
  const problems = [!cutShort && run.failure, displacement, notebook.saver.failure, run.rescue];
  for (const problem of problems) if (problem) console.error(await maskSecrets(String(problem)));
  const secrets = await secretsInCells(notebook.sync.known!.cells);
  if (secrets.length > 0) console.error(secretsWarning(output ? notebook.path : "the result", secrets));
  const parts = [
    `Ran ${countOf(count("ok", "error", "interrupted", "died"), "cell")}`,
    count("error") > 0 && `${count("error")} with an error`,
    count("not run") > 0 && `${count("not run")} not run`,
  ];
  const saved = notebook.saver.failure || !output ? "" : ` Saved ${notebook.path}.`;
  say(
    `${parts.filter(Boolean).join(", ")}${
      notebook.slot.kernel ? `, on ${notebook.slot.kernel.description}` : ""
    }.${saved}`,
  );
  return typeof cutShort === "number" ? cutShort : failed || displacement || notebook.saver.failure ? 1 : 0;
}
