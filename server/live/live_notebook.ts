import type { Kernel } from "../kernels/kernel.ts";
import { kernelNameOf } from "../kernels/language.ts";
import type { KernelRequest, KernelSite, LaunchOptions } from "../kernels/provider.ts";
import type { KernelChoice } from "../kernels/python/mod.ts";
import { Listeners } from "../common/listeners.ts";
import type { Cell } from "../common/notebook/cell.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { blockOf } from "../common/notebook/script_block.ts";
import { knownSecrets } from "../common/secrets/known_secrets.ts";
import { Activity } from "./activity.ts";
import type { Backend } from "./backend.ts";
import type { Caller } from "./caller.ts";
import { Hibernation } from "./checkpoints/hibernation.ts";
import { Rewinder } from "./checkpoints/rewinder.ts";
import { findMissingKernelspec, type MissingKernelspec, missingKernelspecText } from "./missing_kernelspec.ts";
import { NotebookSync } from "./notebook_sync.ts";
import { History } from "../history/history.ts";
import { kernelDeath, KernelRunner } from "./runs/kernel_runner.ts";
import { KernelSlot, type StopOptions } from "./runs/kernel_slot.ts";
import { OutputSaver } from "./runs/output_saver.ts";
import { Preloader } from "./runs/preloader.ts";
import { RunQueue } from "./runs/run_queue.ts";
import { SecretWatch } from "./secret_watch.ts";
import type { ShownCell } from "./shown_cell.ts";
import type { Source } from "./source.ts";
import type { CellStatus } from "../common/cell_status.ts";
import { Freshness } from "./freshness.ts";
import { LiveWidgets } from "./widgets/live_widgets.ts";

export type KernelState = "none" | "starting" | "idle" | "busy" | "waiting for input" | "dead";

/** What a notebook knows of a verification, which runs beside it on a kernel of its own. */
export interface TrackedVerification {
  readonly state: "running" | "finished" | "stopped";
  readonly startedBy: Caller;
  /** Whether a client has been given its result. */
  readonly wasReported: boolean;
  readonly ended: Promise<unknown>;
  stop(): Promise<unknown>;
}

/** One open notebook: its content, its kernel and the runs between them. */
export class LiveNotebook {
  /** Its key in its source, which for a local file is the canonical path. It changes when the notebook is renamed. */
  path: string;
  lastUsed = Date.now();
  readonly source: Source;
  readonly sync: NotebookSync;
  readonly slot: KernelSlot;
  readonly saver: OutputSaver;
  readonly queue: RunQueue;
  readonly activity: Activity;
  readonly freshness: Freshness;
  readonly hibernation: Hibernation;
  readonly rewinder: Rewinder;
  readonly preloader: Preloader = new Preloader(this);
  readonly secrets: SecretWatch;
  readonly widgets: LiveWidgets;
  /** The one under way, or the last. */
  verification?: TrackedVerification;
  /** Says what the last kernel to start lacked of the dependencies that the notebook declares. */
  unmetDependencies?: string;
  readonly #onActivity: () => void;
  #own: Backend;
  #missingKernelspec?: MissingKernelspec;
  #attached: Backend[] = [];
  readonly #listeners = new Listeners();

  /** `onActivity` hears whenever a kernel or a run changes state. */
  constructor(path: string, source: Source, onActivity: () => void = () => {}) {
    const changed = (): void => this.notify();
    const active = (): void => {
      this.freshness.followKernel();
      this.widgets.follow(this.slot.kernel);
      this.preloader.follow();
      onActivity();
      changed();
    };
    this.path = path;
    this.source = source;
    this.#onActivity = onActivity;
    this.#own = source.backendFor(path);
    this.sync = new NotebookSync(this.#own.store, new History(path), changed);
    this.slot = new KernelSlot(
      (client, onProgress) => this.launchKernel(client, { onProgress }),
      active,
      () => this.sync.known && blockOf(this.sync.known),
    );
    this.saver = new OutputSaver(this.sync, changed);
    this.hibernation = new Hibernation(this);
    this.freshness = new Freshness(this.sync, this.saver, this.slot, this.hibernation, changed);
    this.rewinder = new Rewinder(this.sync, this.freshness, this.hibernation);
    this.widgets = new LiveWidgets({
      onUse: () => this.freshness.noteWidgetUse(),
      onCaptured: (widget, outputs) => this.saver.replaceCaptured(widget, outputs),
    });
    const runner = new KernelRunner(this.slot, this.saver, this.freshness, this.hibernation, this.rewinder);
    this.queue = new RunQueue(this.sync, runner, this.preloader, () => this.backend.runs);
    this.activity = new Activity(this.sync, this.queue);
    this.secrets = new SecretWatch(this.sync, this.slot, this.queue, this.freshness, changed);
    this.sync.listen(() => this.preloader.follow());
    this.queue.listen(active);
    this.queue.listen(() => this.backend.store.showRunning?.(this.queue.runningStep?.cellId));
  }

  /** Hears whenever anything about the notebook may have changed, until the returned function is called. */
  listen(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  get kernelState(): KernelState {
    if (this.slot.state !== "ready") return this.slot.state;
    return this.queue.prompt ? "waiting for input" : this.queue.active.length > 0 ? "busy" : "idle";
  }

  /** Tells each cell's state as of this instant. Cells that are not code have none. */
  cellStatuses(): (cell: Cell) => CellStatus | undefined {
    const statusOf = this.freshness.statuses(this.queue.active.flatMap((run) => run.steps));
    return (cell) => cell.type === "code" ? statusOf(cell) : undefined;
  }

  /** Adds what only the running notebook knows to cells of a snapshot. */
  describe(snapshot: Notebook, cells: readonly Cell[] = snapshot.cells): ShownCell[] {
    const statusOf = this.cellStatuses();
    return cells.map((cell) => {
      const unsaved = this.saver.unsaved(cell.id);
      const { state, staleNames, missingNames, caveat } = statusOf(cell) ?? {};
      return {
        index: snapshot.indexOf(cell.id),
        cell,
        state,
        staleNames,
        missingNames,
        caveat,
        outputs: unsaved?.outputs() ?? cell.outputs,
        executionCount: (unsaved ?? cell).executionCount,
      };
    });
  }

  /** Reads the file. A live kernel stays within reach though that is broken or gone, as it may hold the only results. */
  readForRun(): Promise<unknown> {
    return this.sync.read().catch((error) => {
      if (!this.slot.kernel) throw error;
    });
  }

  get isVerifying(): boolean {
    return this.verification?.state === "running";
  }

  /** Keeps a verification for later calls to find. */
  track(verification: TrackedVerification): void {
    this.verification = verification;
    verification.ended.then(this.#onActivity);
  }

  get backend(): Backend {
    return this.#attached.at(-1) ?? this.#own;
  }

  get isUnsaved(): boolean {
    return this.backend.store.isUnsaved === true;
  }

  /** Tells the listeners of a change that only the backend knows of, such as that of `isUnsaved`. */
  notify(): void {
    this.#listeners.tell();
  }

  get isAttached(): boolean {
    return this.#attached.length > 0;
  }

  /**
   * Hands the notebook to a program that has it open, until the returned function is called. Both take effect after
   * the reads and changes asked for so far. What becomes of the kernel is for the caller to decide.
   */
  attach(backend: Backend): () => Promise<void> {
    const change = (edit: () => void): Promise<void> =>
      this.sync.exclusively(() => {
        edit();
        this.sync.swapStore(this.backend.store);
      });
    change(() => this.#attached.push(backend));
    return () => change(() => this.#attached = this.#attached.filter((one) => one !== backend));
  }

  /** Goes on with the file at another path, for use inside `sync.exclusively`. A kernel stays where it is. */
  continueAt(path: string): void {
    this.path = path;
    this.#own = this.source.backendFor(path);
    this.sync.swapStore(this.backend.store);
    this.sync.history = new History(path);
  }

  async listKernels(client: Caller): Promise<KernelChoice[]> {
    const request = await this.#kernelRequest(client);
    return await this.backend.kernels.list(request);
  }

  /** Where its kernel looks for modules and files, or would. Undefined where files here cannot tell. */
  async kernelSite(client: Caller): Promise<KernelSite | undefined> {
    const site = await this.backend.kernels.site?.(await this.#kernelRequest(client));
    // A running kernel is kept when another is chosen.
    const isOther = site?.python && this.slot.kernel?.description.includes(site.python.executable) === false;
    return isOther ? undefined : site;
  }

  /** Gives a kernel that the caller has to shut down. */
  async launchKernel(client: Caller, options: LaunchOptions): Promise<Kernel> {
    knownSecrets.addEnvironment(client.grant.env);
    const request = await this.#kernelRequest(client);
    const { kernels } = this.backend;
    // A list that cannot be had is no reason to go without a kernel.
    const search = findMissingKernelspec(kernels, request).catch(() => undefined);
    const kernel = await kernels.launch(request, options);
    // An editor's own kernels need not be kernelspecs.
    const missing = this.#missingKernelspec = kernel.sharedWith && kernels.isEditorsChoice ? undefined : await search;
    const mend = 'call manage_notebook with action: "fix_kernel".';
    const notice = missing && missingKernelspecText(missing, client.show(this.path), mend);
    // A kernel that is shared may be busy, and would keep this waiting.
    this.unmetDependencies = request.scriptBlock === undefined || kernel.isBusy
      ? undefined
      : await (await import("../kernels/dependencies.ts")).describeUnmet(kernel, request.scriptBlock);
    for (const text of [notice, this.unmetDependencies]) {
      if (text && !client.notices.includes(text)) client.notices.push(text);
    }
    return kernel;
  }

  /** As of the last kernel's start, and for as long as the notebook names it. */
  get missingKernelspec(): MissingKernelspec | undefined {
    const [missing, content] = [this.#missingKernelspec, this.sync.known];
    return missing && content && kernelNameOf(content) === missing.name ? missing : undefined;
  }

  /** Starts a kernel ahead of the first run, unless that would run a program this user has not run before. */
  async warm(client: Caller): Promise<void> {
    const [mayStart, { kernels }] = [!client.grant.readOnly && !client.grant.isEmbedded, this.backend];
    if (this.slot.state !== "none" || !(mayStart || kernels.warmsByJoining)) return;
    const canWarm = await kernels.canWarm(await this.#kernelRequest(client));
    if (kernels.warmsByJoining) this.freshness.noteUnjoinedKernel(canWarm);
    // The run that needs the kernel will meet the same failure, and report it.
    if (mayStart && canWarm) this.slot.ensure(client).catch(() => {});
  }

  /** A kernel outside the slot, unless that would run a program this user has not run before. */
  async launchSpare(client: Caller): Promise<Kernel | undefined> {
    const [request, { kernels }] = [await this.#kernelRequest(client), this.backend];
    if (kernels.warmsByJoining || !await kernels.canWarm(request)) return undefined;
    return await kernels.launch(request, { onProgress: () => {}, isPrivate: true });
  }

  /** Ends the kernel and the runs on it, and saves what they had put out. `reason` completes "The kernel ...". */
  async stopKernel(reason: string, options?: StopOptions): Promise<void> {
    const runs = this.queue.cancel(kernelDeath(reason));
    await this.slot.stop(reason, options);
    await this.queue.until(() => runs.every(({ state }) => state === "finished"));
    await this.saver.flush();
  }

  async #kernelRequest(client: Caller): Promise<KernelRequest> {
    const content = this.sync.known ?? await this.sync.read();
    return {
      client,
      path: this.path,
      metadata: content.metadata,
      language: content.language,
      scriptBlock: blockOf(content),
    };
  }
}
