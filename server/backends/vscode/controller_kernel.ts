import { Failure } from "../../common/failure.ts";
import type { ExecuteOptions, ExecuteReply, Kernel, KernelExit } from "../../kernels/kernel.ts";
import { Listeners } from "../../common/listeners.ts";
import { hasError, joinText, type Output } from "../../common/notebook/format.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import type { EditorStore } from "./editor_store.ts";
import { messageFor, messagesBetween } from "./output_messages.ts";
import type { CellKey, Outcome, SelectedKernel } from "../../common/vscode/protocol.ts";
import type { Tab } from "./tab.ts";

const REASONS: Record<Exclude<Outcome, "ok">, string> = {
  failed: "The kernel reported a failure",
  cancelled: "The run was cancelled in VS Code",
  declined: "The kernel selected in VS Code did not run the cell, and may not take its language",
  deleted: "The cell was deleted or replaced in VS Code",
};

function replyFor(outcome: Outcome, outputs: readonly Output[], count: number | null): ExecuteReply {
  if (outcome === "ok") return { status: "ok", execution_count: count };
  const { ename, evalue } = outputs.findLast((output) => output.output_type === "error") ??
    { evalue: REASONS[outcome] };
  return { status: "error", execution_count: count, ename, evalue };
}

/** The controller of another extension, as a kernel. VS Code runs each cell, and its outputs are read back. */
export class ControllerKernel implements Kernel {
  readonly description: string;
  readonly sharedWith = "VS Code";
  readonly ended: Promise<KernelExit>;
  readonly #ending = Promise.withResolvers<KernelExit>();
  readonly #othersListeners = new Listeners<[code: string]>();
  readonly #language?: string;
  readonly #tab: Tab;
  readonly #store: EditorStore;
  readonly #live: LiveNotebook;

  constructor(tab: Tab, store: EditorStore, live: LiveNotebook, { label, language }: SelectedKernel) {
    this.description = `${label ?? "the kernel"}, selected in VS Code`;
    this.ended = this.#ending.promise;
    this.#language = language;
    this.#tab = tab;
    this.#store = store;
    this.#live = live;
  }

  get isBusy(): boolean {
    return this.#tab.state.isBusy;
  }

  onOthersCode(listener: (code: string) => void): void {
    this.#othersListeners.add(listener);
  }

  noteOthersCode(code: string): void {
    // Blank code would count as scratch code.
    if (code.trim()) this.#othersListeners.tell(code);
  }

  async execute(code: string, { storeHistory, onMessage }: ExecuteOptions): Promise<ExecuteReply> {
    if (storeHistory) return await this.#runCell(this.#live.queue.runningStep!.cellId!, onMessage);
    const outputs = await this.#unlessEnded(this.#tab.call("evaluate", { code }));
    outputs.map(messageFor).forEach(onMessage);
    return replyFor(hasError(outputs) ? "failed" : "ok", outputs, null);
  }

  /** Answers what a probe asks. An expression has to be displayed, since only outputs come back. */
  async request(type: string, content: Record<string, unknown>): Promise<Record<string, unknown>> {
    if (type === "kernel_info_request") return { language_info: { name: this.#language } };
    const expressions = Object.entries(content.user_expressions as Record<string, string> | undefined ?? {});
    if (expressions.length === 0) return { status: "error" };
    // The Jupyter extension would ask a person who is working alone for consent, out of the blue.
    if (this.#live.lastUsed <= this.#tab.openedAt) {
      throw new Failure("kernel_unavailable", "No client has used this notebook yet. Call open_notebook first.");
    }
    const values = expressions.map(async ([name, expression]) => {
      const text = `__import__("builtins").repr(${expression})`;
      const code = `__import__("IPython.display").display.display({"text/plain": ${text}}, raw=True)`;
      const outputs = await this.#unlessEnded(this.#tab.call("evaluate", { code }));
      const last = outputs.findLast(({ output_type }) => output_type !== "stream");
      const data = last && "data" in last && { "text/plain": joinText(last.data["text/plain"]) };
      return [name, data ? { status: "ok", data } : { status: "error", ...last }];
    });
    return { status: "ok", user_expressions: Object.fromEntries(await Promise.all(values)) };
  }

  /** The controller asks the person for input itself, and has its own comms. */
  send(): void {}

  interrupt(): void {
    this.#tab.tell("interrupt");
  }

  interruptOthers(): void {
    this.interrupt();
  }

  async restart(): Promise<void> {
    await this.#tab.call("restart");
    await this.shutdown();
  }

  shutdown(): Promise<void> {
    return Promise.resolve(this.#ending.resolve({ reason: "was left to VS Code", log: "" }));
  }

  memory(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  #unlessEnded<T>(work: Promise<T>): Promise<T> {
    const death = this.ended.then(() => Promise.reject(new Failure("kernel_died", "The kernel has ended.")));
    return Promise.race([work, death]);
  }

  async #runCell(id: string, onMessage: ExecuteOptions["onMessage"]): Promise<ExecuteReply> {
    const { sync } = this.#live;
    const store = this.#store;
    const key = store.mirror.keyOf(id);
    if (key === undefined) return replyFor("deleted", [], null);
    let shown: readonly Output[] = [];
    let count: number | null = null;
    store.diverted.set(key, (outputs = shown as Output[], execution_count) => {
      if (execution_count !== count) onMessage({ type: "execute_input", content: { execution_count } });
      messagesBetween(shown, outputs).forEach(onMessage);
      [shown, count] = [outputs, execution_count];
    });
    store.runningElsewhere = id;
    const stopWatching = sync.watch();
    try {
      const { outcome, strays } = await this.#unlessEnded(this.#tab.call("execute", { key }));
      await sync.read();
      for (const stray of strays) this.#reportStray(stray, id);
      return replyFor(outcome, shown, count);
    } finally {
      store.runningElsewhere = undefined;
      stopWatching();
    }
  }

  #reportStray(key: CellKey, meant: string): void {
    const cell = this.#store.mirror.cellAt(key);
    const what = cell ? `cell ${cell.id}` : "a cell that has since been deleted";
    this.#live.queue.active[0]?.options.client.notices.push(
      `The person moved cells just as cell ${meant} was sent, so VS Code ran ${what} first. Check what that did.`,
    );
    const where = cell ? `cell ${this.#live.sync.known!.indexOf(cell.id) + 1}` : what;
    this.#tab.tell("warn", { message: `Cells moved just as the agent's run was sent, so ${where} ran as well.` });
  }
}
