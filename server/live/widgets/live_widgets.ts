import { isRecord } from "../../common/is_record.ts";
import { Listeners } from "../../common/listeners.ts";
import type { Metadata, Output } from "../../common/notebook/format.ts";
import { changed, isOutputModel, type Models, type ModelState, stateIn } from "../../common/widgets/models.ts";
import type { CommPacket } from "../../common/widgets/packets.ts";
import { outputsOf, savedModels, savedState } from "../../common/widgets/saved_state.ts";
import type { Kernel, KernelMessage } from "../../kernels/kernel.ts";
import { isOutputMessage, OutputWidgets } from "./output_widgets.ts";

export interface WidgetsHost {
  /** A person has used a widget, here or in another program. */
  onUse(): void;
  /** An Output widget has new content that no cell's run gave it. */
  onCaptured(widget: string, outputs: readonly Output[]): void;
}

export type WidgetNews =
  | CommPacket
  | { readonly type: "idle"; readonly cause: string }
  /** A callback's output that no Output widget captured. */
  | { readonly type: "output"; readonly cause: string; readonly message: KernelMessage }
  /** The kernel has come or gone, or models have come that it had all along. */
  | { readonly type: "kernel" };

const TARGET = "jupyter.widget";
const PROTOCOL = { version: "2.1.0" };
/** The time between two updates during a flood of captured output. */
const OUTPUT_INTERVAL_MS = { least: 30, most: 1_000 };
/** Each update carries a widget's whole content, so the next waits this many times as long as that took to send. */
const OUTPUT_INTERVAL_FACTOR = 20;
const MOST_CLOSED = 50_000;
const NO_BUFFERS = { paths: [], buffers: [] };

/**
 * The widgets of a notebook's kernel. The host is their one front end, and keeps each model's state. So a page can begin
 * at any time, even while a cell runs, and nothing is missed while no page is open.
 */
export class LiveWidgets {
  /** False once a kernel has come that passes on no comms. */
  isKept = true;
  /** Keeps the models that the kernel closes, as a saved notebook's outputs may still show them. */
  keepsClosed = false;
  readonly #host: WidgetsHost;
  readonly #listeners = new Listeners<[WidgetNews]>();
  #kernel?: Kernel;
  #models = new Map<string, ModelState>();
  /** The ids of those that the kernel has. */
  readonly #live = new Set<string>();
  /** The Output widgets that a callback has filled last. A cell's copy of that follows no display id by itself. */
  readonly #redrawn = new Set<string>();
  readonly #closed = new Set<string>();
  /** The names of pages' messages that the kernel has yet to finish with. */
  readonly #pending = new Set<string | undefined>();
  #outputs = new OutputWidgets();
  /** The Output widgets whose new content has not been passed on, and whether a callback gave it. */
  readonly #unsent = new Map<string, boolean>();
  /** The Output widgets whose content is on its way to the kernel, and whether it has changed since. */
  readonly #syncing = new Map<string, { cause: string; isOutdated: boolean }>();
  #timer?: ReturnType<typeof setTimeout>;
  #lastUpdateMs = 0;
  #controlComm?: string;

  constructor(host: WidgetsHost) {
    this.#host = host;
  }

  get kernel(): Kernel | undefined {
    return this.#kernel;
  }

  /** They outlast their kernel, until the next one makes a widget. */
  get models(): Models {
    return this.#models;
  }

  /** The value for a notebook's `widgets` metadata, if there are any. It keeps the models that `metadata` has. */
  saved(metadata: Metadata = {}): Record<string, unknown> | undefined {
    this.#passOnOutputs();
    return this.#models.size > 0 ? savedState(new Map([...savedModels(metadata), ...this.#models])) : undefined;
  }

  isLive(id: string): boolean {
    return this.#kernel !== undefined && this.#live.has(id);
  }

  isClosed(id: string): boolean {
    return this.#closed.has(id);
  }

  /** Stops the callback that a page has set off, and says whether there was one. Another program's code is spared. */
  interrupt(): boolean {
    if (this.#pending.size === 0 || !this.#kernel || this.#kernel.isBusy) return false;
    this.#kernel.interrupt();
    return true;
  }

  listen(listener: (news: WidgetNews) => void): () => void {
    return this.#listeners.add(listener);
  }

  follow(kernel: Kernel | undefined): void {
    if (kernel === this.#kernel) return;
    this.#passOnOutputs();
    this.#kernel = kernel;
    this.#live.clear();
    this.#syncing.clear();
    this.#pending.clear();
    this.#outputs = new OutputWidgets();
    this.#controlComm = undefined;
    if (kernel) this.isKept = kernel.onPublished !== undefined;
    kernel?.onPublished?.((message, isOthers) => this.#kernel === kernel && this.#hear(message, isOthers === true));
    this.#listeners.tell({ type: "kernel" });
  }

  /** Passes a page's message to the kernel. */
  send({ type, id, data = {}, buffers, cause }: CommPacket): void {
    const change = stateIn(data, buffers);
    if (type === "comm_open" && change) this.#open(id, change);
    const opening = type === "comm_open" && { target_name: TARGET };
    const metadata = opening ? PROTOCOL : {};
    this.#kernel?.send({ type, content: { comm_id: id, data, ...opening }, metadata, buffers, cause });
    // A kernel does not echo every value. What it refuses or corrects, it says afterwards.
    if (type === "comm_msg" && change) this.#change(id, change);
    if (type === "comm_close") this.#close(id);
    this.#pending.add(cause);
    this.#host.onUse();
  }

  /** Asks a kernel that another program shares for the widgets that it had before we came. */
  askForEarlier(): void {
    if (!this.#kernel?.sharedWith || !this.#kernel.onPublished || this.#controlComm) return;
    const comm_id = this.#controlComm = crypto.randomUUID();
    const opening = { comm_id, target_name: `${TARGET}.control`, data: {} };
    this.#kernel.send({
      type: "comm_open",
      content: opening,
      metadata: { version: "1.0.0" },
      cause: crypto.randomUUID(),
    });
    const content = { comm_id, data: { method: "request_states" } };
    this.#kernel.send({ type: "comm_msg", content, cause: crypto.randomUUID() });
  }

  #hear(message: KernelMessage, isOthers: boolean): void {
    const { type, content, cause } = message;
    if (type.startsWith("comm_")) return this.#hearComm(message, isOthers);
    if (type === "status") return this.#finish(cause!);
    if (this.#live.size === 0) return;
    // Another front end captures what it has caused, and tells the kernel, which tells us.
    if (isOthers) return;
    if (type === "execute_input") this.#outputs.endCaptures(undefined);
    else if (type === "update_display_data") {
      for (const id of this.#outputs.updateDisplay(content)) this.#captured(id, this.#redrawn.has(id));
    } else if (isOutputMessage(message)) {
      const captor = this.#outputs.capture(message);
      if (captor?.hasChanged) this.#captured(captor.id, cause !== undefined);
      else if (!captor && cause !== undefined) this.#listeners.tell({ type: "output", cause, message });
    }
  }

  #hearComm(message: KernelMessage, isOthers: boolean): void {
    const { type, content, buffers, cause } = message;
    const [id, data] = [String(content.comm_id), isRecord(content.data) ? content.data : {}];
    const change = stateIn(data, buffers);
    if (id === this.#controlComm) return this.#takeEarlier(data, buffers);
    if (type === "comm_open") {
      if (content.target_name !== TARGET || !change) return;
      this.#open(id, change);
      return this.#listeners.tell({ type, id });
    }
    if (!this.#live.has(id)) return;
    if (type === "comm_close") return this.#close(id);
    const isEcho = data.method === "echo_update";
    const syncing = this.#syncing.get(id);
    if (isEcho && syncing && syncing.cause === cause) return;
    if (isEcho && isOthers) this.#host.onUse();
    if (!isOthers) this.#outputs.follow(message);
    if (change && "outputs" in change.state && isOutputModel(this.#models.get(id)!)) {
      const outputs = outputsOf(changed(this.#models.get(id)!, change));
      this.#outputs.set(id, outputs);
      this.#unsent.delete(id);
      // What is on its way would otherwise overwrite this in the kernel.
      if (syncing) syncing.isOutdated = true;
      if (!isOthers) this.#host.onCaptured(id, outputs);
    }
    if (change) this.#change(id, change);
    this.#listeners.tell({ type: "comm_msg", id, data, buffers, cause });
  }

  #open(id: string, model: ModelState): void {
    if (this.#live.size === 0 && !this.keepsClosed) this.#models = new Map();
    this.#models.set(id, model);
    this.#live.add(id);
    if (isOutputModel(model)) this.#outputs.set(id, outputsOf(model));
  }

  #change(id: string, change: ModelState): void {
    const model = this.#models.get(id);
    if (model) this.#models.set(id, changed(model, change));
  }

  #close(id: string): void {
    if (this.#unsent.has(id)) this.#passOnOutputs();
    this.#live.delete(id);
    if (this.#closed.add(id).size > MOST_CLOSED) this.#closed.delete(this.#closed.values().next().value!);
    if (!this.keepsClosed) this.#models.delete(id);
    this.#outputs.delete(id);
    this.#redrawn.delete(id);
    this.#listeners.tell({ type: "comm_close", id });
  }

  #takeEarlier({ states, buffer_paths }: Record<string, unknown>, buffers: readonly Uint8Array[] = []): void {
    if (!isRecord(states)) return;
    const all = stateIn({ state: states, buffer_paths }, buffers)!;
    for (const [id, entry] of Object.entries(states)) {
      if (this.#live.has(id) || !isRecord(entry) || !isRecord(entry.state)) continue;
      const isOwn = (_: unknown, at: number): boolean => all.paths[at][0] === id;
      // Each path begins with the model's id and "state".
      const paths = all.paths.filter(isOwn).map((path) => path.slice(2));
      this.#open(id, { state: entry.state, paths, buffers: all.buffers.filter(isOwn) });
    }
    this.#kernel?.send({
      type: "comm_close",
      content: { comm_id: this.#controlComm, data: {} },
      cause: crypto.randomUUID(),
    });
    this.#listeners.tell({ type: "kernel" });
  }

  #captured(id: string, isFromCallback: boolean): void {
    if (isFromCallback) this.#redrawn.add(id);
    else this.#redrawn.delete(id);
    this.#unsent.set(id, isFromCallback || this.#unsent.get(id) === true);
    const { least, most } = OUTPUT_INTERVAL_MS;
    const interval = Math.min(most, Math.max(least, this.#lastUpdateMs * OUTPUT_INTERVAL_FACTOR));
    this.#timer ??= setTimeout(() => this.#passOnOutputs(), interval);
  }

  #passOnOutputs(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const started = performance.now();
    for (const [id, isFromCallback] of this.#unsent) {
      this.#unsent.delete(id);
      const state = { outputs: this.#outputs.outputs(id) };
      this.#change(id, { state, ...NO_BUFFERS });
      this.#listeners.tell({ type: "comm_msg", id, data: { method: "update", state } });
      if (isFromCallback) this.#host.onCaptured(id, state.outputs);
      this.#tellKernel(id);
      this.#lastUpdateMs = performance.now() - started;
    }
  }

  /** As every front end does, so that code can read a widget's `outputs`, and add to them. One message at a time. */
  #tellKernel(id: string): void {
    const syncing = this.#syncing.get(id);
    if (syncing) return void (syncing.isOutdated = true);
    if (!this.#live.has(id)) return;
    const cause = crypto.randomUUID();
    this.#syncing.set(id, { cause, isOutdated: false });
    const data = { method: "update", state: { outputs: this.#outputs.outputs(id) }, buffer_paths: [] };
    this.#kernel?.send({ type: "comm_msg", content: { comm_id: id, data }, cause });
  }

  #finish(cause: string): void {
    this.#pending.delete(cause);
    this.#outputs.endCaptures(cause);
    this.#passOnOutputs();
    this.#listeners.tell({ type: "idle", cause });
    for (const [id, syncing] of [...this.#syncing]) {
      if (syncing.cause !== cause) continue;
      this.#syncing.delete(id);
      if (syncing.isOutdated) this.#tellKernel(id);
    }
  }
}
