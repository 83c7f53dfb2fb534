import { delay } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { exists } from "../../files/stat.ts";
import type { Client } from "../../clients/client.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import { EditorKernels } from "./editor_kernels.ts";
import { EditorRuns } from "./editor_runs.ts";
import { EditorStore } from "./editor_store.ts";
import type { NotebookState } from "../../common/vscode/protocol.ts";
import type { Tab } from "./tab.ts";

const RELOAD_MS = 1_000;

interface Hold {
  readonly store: EditorStore;
  readonly kernels: EditorKernels;
  readonly runs: EditorRuns;
  readonly detach: () => Promise<void>;
}

/** The windows that have each notebook open. Their documents are separate, so one at a time holds the notebook. */
const rivals = new WeakMap<LiveNotebook, Set<OpenNotebook>>();

/** A notebook that has a tab in a window. */
export class OpenNotebook {
  readonly tab: Tab;
  readonly live: LiveNotebook;
  hold?: Hold;
  readonly #person: Client;
  readonly #rivals: Set<OpenNotebook>;

  constructor(tab: Tab, live: LiveNotebook, person: Client) {
    this.tab = tab;
    this.live = live;
    this.#person = person;
    this.#rivals = rivals.get(live) ?? new Set();
    rivals.set(live, this.#rivals.add(this));
  }

  get #holder(): OpenNotebook | undefined {
    return [...this.#rivals].find(({ hold }) => hold);
  }

  /** Unsaved edits decide between two windows, and otherwise which one the person is in. */
  update(state: NotebookState, isInFront: boolean): void {
    const before = this.tab.state;
    this.tab.state = state;
    const holder = this.#holder;
    const outranks = state.isDirty === holder?.tab.state.isDirty ? isInFront : state.isDirty;
    if (!holder || (outranks && this.live.queue.active.length === 0)) this.#take();
    if (!this.hold) return;
    this.hold.store.setDirty(state.isDirty);
    if (state.isBusy !== before.isBusy) this.live.notify();
    if (state.selection !== before.selection) this.#followSelection(before.selection === "own");
  }

  /** For what the person asks for in this very window. */
  insist(): Hold {
    if (!this.hold && this.live.queue.active.length > 0) {
      throw new Failure("locked", "This notebook is running in another window. Wait for that, or interrupt it there.");
    }
    this.#take();
    return this.hold!;
  }

  /** Hands the notebook to another window that has it, or back to its file. */
  async close(): Promise<void> {
    this.#rivals.delete(this);
    const { live, hold } = this;
    if (!hold) return;
    const leaving = this.#leave();
    const [heir] = [...this.#rivals].sort((a, b) => Number(b.tab.state.isDirty) - Number(a.tab.state.isDirty));
    if (heir) heir.#take();
    // The outputs of a run that goes on were in the editor only.
    for (const step of live.queue.active[0]?.steps ?? []) live.saver.changed(step);
    await leaving;
    await live.sync.read().catch(() => live.sync.forget());
    if (live.sync.known) await live.saver.flush();
  }

  #take(): void {
    const holder = this.#holder;
    if (holder === this) return;
    if (holder) holder.#leave().catch(() => {});
    const { tab, live } = this;
    const store = new EditorStore(tab, () => live.notify());
    const kernels = new EditorKernels(tab, store, live);
    const runs = new EditorRuns(tab, store, kernels, live);
    const detach = live.attach({ store, kernels, runs, close: () => this.#closeTabs() });
    this.hold = { store, kernels, runs, detach };
    if (live.queue.runningStep) this.#joinRun(runs).catch(() => {});
    live.sync.read().then(() => this.#followSelection(false), () => {});
  }

  async #joinRun(runs: EditorRuns): Promise<void> {
    const { sync } = this.live;
    // The run may have saved since VS Code read the file. Changed before it has reloaded, the document could not be saved.
    sync.exclusively(() => delay(RELOAD_MS));
    // Without the notebench kernel selected, each new output would replace its whole cell.
    await Promise.all([this.tab.call("findKernel", { wantsOwn: true }), sync.read()]);
    runs.showRunning();
  }

  async #leave(): Promise<void> {
    const { live, hold } = this;
    this.hold = undefined;
    hold!.runs.stop();
    const detached = hold!.detach();
    if (hold!.kernels.isOthers) await live.stopKernel("was left behind in VS Code");
    await detached;
  }

  #followSelection(wasOwn: boolean): void {
    // A run that needs the kernel will meet the same failure, and report it.
    if (this.tab.state.selection !== "unknown") {
      this.hold?.kernels.selectionChanged(wasOwn, this.#person).catch(() => {});
    }
  }

  async #closeTabs(): Promise<(key: string) => Promise<void>> {
    await this.live.saver.flush();
    const tabs = [...this.#rivals].map(({ tab }) => tab).sort((a, b) => +b.state.isDirty - +a.state.isDirty);
    // Each window reports that the tab has gone before it answers.
    for (const tab of tabs) await tab.call("close");
    await this.live.sync.settled();
    return async (file) => {
      if (exists(file)) await Promise.allSettled(tabs.map(({ peer }) => peer.call("open", { file })));
    };
  }
}
