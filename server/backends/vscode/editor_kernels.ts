import { join } from "node:path";
import { Failure } from "../../common/failure.ts";
import type { Kernel } from "../../kernels/kernel.ts";
import type { KernelProvider, KernelRequest, KernelSite, LaunchOptions } from "../../kernels/provider.ts";
import type { KernelChoice } from "../../kernels/python/mod.ts";
import type { Caller } from "../../live/caller.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";
import { ControllerKernel } from "./controller_kernel.ts";
import type { EditorStore } from "./editor_store.ts";
import { OWN_CONTROLLER, type SelectedKernel } from "../../common/vscode/protocol.ts";
import type { Tab } from "./tab.ts";

const REPLACED = "was replaced by the one selected in VS Code";

/** Keeps a notebook's kernel the one that is selected in its editor: notebench's own, or another extension's. */
export class EditorKernels implements KernelProvider {
  readonly #tab: Tab;
  readonly #store: EditorStore;
  readonly #live: LiveNotebook;
  readonly #own: KernelProvider;
  #finding?: Promise<SelectedKernel>;

  constructor(tab: Tab, store: EditorStore, live: LiveNotebook) {
    this.#tab = tab;
    this.#store = store;
    this.#live = live;
    this.#own = live.source.backendFor(live.path).kernels;
  }

  get isOthers(): boolean {
    return this.#live.slot.kernel instanceof ControllerKernel;
  }

  async list(request: KernelRequest): Promise<KernelChoice[]> {
    const [others, own] = await Promise.all([this.#tab.call("controllers"), this.#own.list(this.#placed(request))]);
    const offered = [{ id: OWN_CONTROLLER, label: "notebench's own kernel" }, ...others];
    const { language } = request;
    return [...offered.map(({ id, label }) => ({ name: id, label, language, origin: "VS Code" })), ...own];
  }

  async isEditorsChoice(kernel: string): Promise<boolean> {
    return kernel === OWN_CONTROLLER || await this.#isController(kernel);
  }

  async choose(request: KernelRequest, kernel: string): Promise<void> {
    const isController = await this.#isController(kernel);
    if (!isController && kernel !== OWN_CONTROLLER) await this.#own.choose(this.#placed(request), kernel);
    await this.#tab.call("select", { id: isController ? kernel : OWN_CONTROLLER });
    // It stood for whichever was selected before.
    if (this.isOthers) await this.#live.stopKernel(REPLACED);
  }

  async launch(request: KernelRequest, options: LaunchOptions): Promise<Kernel> {
    const { kernel, isPrivate } = options;
    let selected: SelectedKernel = { selection: "own" };
    if (kernel !== undefined && await this.#isController(kernel)) selected = { selection: "other" };
    else if (!isPrivate) selected = await this.#find(request.client);
    if (selected.selection === "other") return new ControllerKernel(this.#tab, this.#store, this.#live, selected);
    const choice = kernel === OWN_CONTROLLER ? undefined : kernel;
    return await this.#own.launch(this.#placed(request), { ...options, kernel: choice });
  }

  async canWarm(request: KernelRequest): Promise<boolean> {
    const { selection } = this.#tab.state;
    return selection === "other" || (selection === "own" && await this.#own.canWarm(this.#placed(request)));
  }

  async site(request: KernelRequest): Promise<KernelSite | undefined> {
    return this.#tab.state.selection === "own" ? await this.#own.site?.(this.#placed(request)) : undefined;
  }

  /** Empties the slot if it has another kernel than the selected one. */
  async followSelection(client: Caller): Promise<void> {
    const { selection } = await this.#find(client);
    const { slot } = this.#live;
    if (slot.state === "starting") await slot.ensure(client).catch(() => {});
    if (slot.kernel && this.isOthers !== (selection === "other")) await slot.stop(REPLACED);
  }

  /** Hears that the person has picked a controller. */
  async selectionChanged(wasOwn: boolean, client: Caller): Promise<void> {
    // VS Code also takes the selection from an untitled notebook as it closes, and then this call fails.
    if (wasOwn) await this.#tab.call("controllers").then(() => this.#tab.call("controllers"));
    const { selection } = this.#tab.state;
    const { slot, queue } = this.#live;
    if (this.#live.backend.kernels !== this) return;
    // A selection that only now came to light is no reason to end a kernel that holds the agent's work.
    const isOutdated = selection === "own" ? this.isOthers : !this.isOthers && (wasOwn || slot.isUnused);
    // A run that has yet to start is meant for the new kernel.
    if (slot.kernel && isOutdated) await (queue.runningStep ? this.#live.stopKernel(REPLACED) : slot.stop(REPLACED));
    if (selection === "other") await slot.ensure(client);
  }

  async #isController(kernel: string): Promise<boolean> {
    return (await this.#tab.call("controllers")).some(({ id }) => id === kernel);
  }

  async #find(client: KernelRequest["client"]): Promise<SelectedKernel> {
    // A kernel that holds work from before the tab was opened is as good as chosen.
    const wantsOwn = !this.#live.slot.isUnused && !this.isOthers;
    this.#finding ??= this.#tab.call("findKernel", { wantsOwn }).finally(() => this.#finding = undefined);
    const selected = await this.#finding;
    if (selected.selection !== "unknown") return selected;
    const names = [OWN_CONTROLLER, ...(await this.#tab.call("controllers")).slice(0, 5).map(({ id }) => id)];
    throw new Failure(
      "kernel_unavailable",
      `No kernel is selected for ${client.show(this.#live.path)} in VS Code, so nothing ran. Ask the person to pick ` +
        `one with Select Kernel, or call open_notebook with kernel: ${names.map((one) => `"${one}"`).join(" or ")}.`,
      {
        forPerson: {
          en: "No kernel is selected in VS Code. Pick one there with Select Kernel.",
          zh: "VS Code 中尚未选择内核。请在那里通过“选择内核”指定。",
        },
      },
    );
  }

  /** The kernel of a notebook that has no file works in the root. */
  #placed(request: KernelRequest): KernelRequest {
    const { file, name } = this.#tab.state;
    return file ? request : { ...request, path: join(request.client.root.path, name) };
  }
}
