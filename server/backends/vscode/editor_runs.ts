import type { RunHooks } from "../../live/backend.ts";
import type { Client } from "../../clients/client.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import { Run, type Step } from "../../live/runs/run.ts";
import type { InputPrompt } from "../../live/runs/run.ts";
import type { EditorKernels } from "./editor_kernels.ts";
import type { EditorStore } from "./editor_store.ts";
import type { CellKey, Progress } from "../../common/vscode/protocol.ts";
import type { Tab } from "./tab.ts";

/** Shows a notebook's runs in its editor, takes the person's into the queue, and saves after everyone else's. */
export class EditorRuns implements RunHooks {
  readonly stop: () => void;
  readonly #tab: Tab;
  readonly #store: EditorStore;
  readonly #kernels: EditorKernels;
  readonly #live: LiveNotebook;
  readonly #persons = new Set<Run>();
  #claimed?: Run;
  #running?: Step;
  #prompt?: InputPrompt;
  #setup?: string;
  #untold: (() => Progress[])[] = [];
  #told: Promise<void> = Promise.resolve();

  constructor(tab: Tab, store: EditorStore, kernels: EditorKernels, live: LiveNotebook) {
    this.#tab = tab;
    this.#store = store;
    this.#kernels = kernels;
    this.#live = live;
    const stopListening = live.queue.listen(() => this.#follow());
    this.stop = () => {
      stopListening();
      this.#showSetup(undefined);
    };
    // The tab may have been opened in the middle of a run.
    if (live.queue.active.length > 0) this.#begin(live.queue.active[0]).catch(() => {});
  }

  /** Resolves once the editor shows the cells as waiting. VS Code would otherwise take them for refused. */
  async startForPerson(client: Client, keys: readonly CellKey[], { needsKernel = false } = {}): Promise<void> {
    await this.#live.sync.read();
    const targets = keys.flatMap((key) => this.#store.mirror.cellAt(key) ?? []).map(({ id }) => ({ cellId: id }));
    const action = { who: client.name, what: "run" };
    const run = new Run(targets, { client, action, stopOnError: true, allowStdin: true, needsKernel });
    const shown = this.#tab.call("showProgress", { steps: run.steps.flatMap((step) => this.#at(step, "queued")) });
    this.#persons.add(run);
    this.#live.queue.add(run);
    await shown;
  }

  /** For a cell that was running before the notebook had this tab. */
  showRunning(): void {
    if (!this.#running) this.#follow();
    else this.#tab.tell("showProgress", { steps: this.#at(this.#running, "running") });
  }

  async before(run: Run): Promise<void> {
    await this.#kernels.followSelection(run.options.client);
    if (this.#claimed !== run) await this.#begin(run);
  }

  async after(run: Run): Promise<void> {
    await this.#told;
    // What came in since the queue's own flush must not be taken for the results of the notebench kernel.
    if (this.#store.diverted.size > 0) await this.#live.saver.flush();
    this.#store.diverted.clear();
    this.#store.isInRun = false;
    if (this.#claimed === run) await this.#store.release();
    this.#claimed = undefined;
  }

  async #begin(run: Run): Promise<void> {
    this.#store.isInRun = true;
    if (this.#persons.has(run) || run.steps.every(({ cellId }) => cellId === undefined)) return;
    this.#claimed = run;
    await this.#tab.call("claim");
  }

  #follow(): void {
    const { runningStep, prompt, active } = this.#live.queue;
    const [last, step] = [this.#running, this.#kernels.isOthers ? undefined : runningStep];
    this.#running = step;
    this.#showSetup(active[0]?.state === "starting" ? active[0].progress : undefined);
    if (last && last !== step) this.#tell(() => this.#ended(last));
    if (step?.cellId !== undefined && step !== last) {
      this.#tab.tell("showProgress", { steps: this.#at(step, "running") });
      // The end of an earlier run of the same cell may still be on its way.
      this.#tell(() => this.#at(step, "running"));
    }
    for (const run of this.#persons) {
      if (run.state !== "finished") continue;
      this.#persons.delete(run);
      this.#tell(() => run.steps.flatMap((step) => step.startedAt === undefined ? this.#at(step, "dropped") : []));
      if (run.failure && !run.cancellation.signal.aborted) this.#tab.tell("warn", { message: run.failure.message });
    }
    if (prompt === this.#prompt) return;
    this.#prompt = prompt;
    this.#tab.tell("dismissQuestion");
    if (prompt && this.#persons.has(active[0])) this.#ask(prompt).catch(() => {});
  }

  #showSetup(message: string | undefined): void {
    if (message !== this.#setup) this.#tab.tell("showSetup", { message: this.#setup = message });
  }

  async #ask(prompt: InputPrompt): Promise<void> {
    const answer = await this.#tab.call("ask", prompt);
    const { queue } = this.#live;
    if (queue.prompt !== prompt) return;
    if (answer === undefined) queue.interrupt((run) => run === queue.active[0]);
    else queue.answer(answer);
  }

  #keysOf({ cellId }: Step): CellKey[] {
    return [cellId && this.#store.mirror.keyOf(cellId)].filter((key) => key !== undefined);
  }

  #at(step: Step, state: "queued" | "running" | "dropped"): Progress[] {
    return this.#keysOf(step).map((key) => ({ key, state }));
  }

  #ended(step: Step): Progress[] {
    const { state, startedAt, endedAt, collector: { executionCount: count } } = step;
    const ms = endedAt! - startedAt!;
    return this.#keysOf(step).map((key) => ({ key, state: state === "ok" ? "ok" : "failed", ms, count }));
  }

  /** A cell's end follows its outputs. Cells that end while the editor is busy are told together. */
  #tell(progress: () => Progress[]): void {
    if (this.#untold.push(progress) > 1) return;
    this.#told = this.#told.then(async () => {
      const batch = this.#untold.splice(0);
      await this.#live.saver.flush();
      const steps = batch.flatMap((progress) => progress());
      if (steps.length > 0) await this.#tab.call("showProgress", { steps }).catch(() => {});
    });
  }
}
