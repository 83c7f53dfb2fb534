import { asFailure } from "../../common/failure.ts";
import { OutputCollector } from "../../common/notebook/output_collector.ts";
import {
  foreignModules,
  isLink,
  type Models,
  modelsFor,
  referencesIn,
  withoutPassword,
} from "../../common/widgets/models.ts";
import {
  type CommPacket,
  type FromView,
  modelsPacket,
  type ToView,
  type WidgetStatus,
} from "../../common/widgets/packets.ts";
import { drawableModels, savedModels } from "../../common/widgets/saved_state.ts";
import type { LiveNotebook } from "../live_notebook.ts";
import type { WidgetNews } from "./live_widgets.ts";
import { moduleCode } from "./module_code.ts";
import { plainOutputs } from "./output_widgets.ts";

const LOG_LIMITS = { count: 50, size: 8_000_000 };
const LOG_TEXT_LIMIT = 100_000;

/** One widget on show in one page. It hears only of the models that the widget is made of, and can reach no others. */
export class WidgetView {
  readonly stop: () => void;
  readonly #notebook: LiveNotebook;
  readonly #id: string;
  readonly #isReadOnly: boolean;
  readonly #send: (packet: ToView) => void;
  readonly #known = new Set<string>();
  /** Sets the names of its own messages apart from those of every other view. */
  #prefix = "";
  #status?: WidgetStatus;
  #log?: { cause: string; collector: OutputCollector };

  constructor(notebook: LiveNotebook, id: string, isReadOnly: boolean, send: (packet: ToView) => void) {
    this.#notebook = notebook;
    this.#id = id;
    this.#isReadOnly = isReadOnly;
    this.#send = send;
    this.stop = notebook.widgets.listen((news) => this.#hear(news));
    this.begin();
  }

  /** Describes the widget from nothing. */
  begin(): void {
    const { widgets, sync } = this.#notebook;
    const [id, { models }] = [this.#id, widgets];
    const isLive = widgets.isLive(id);
    const needed = isLive
      ? modelsFor([id], models)
      : drawableModels(id, models) ?? drawableModels(id, savedModels(sync.known?.metadata ?? {}));
    this.#known.clear();
    this.#prefix = `${crypto.randomUUID()}:`;
    this.#status = isLive ? "live" : needed ? "saved" : widgets.isClosed(id) ? "closed" : "missing";
    this.#send({ type: "begin", status: this.#status });
    if (needed) this.#introduce(needed);
    if (!isLive && !this.#isReadOnly) widgets.askForEarlier();
  }

  receive(packet: FromView): void {
    if (this.#status !== "live") return;
    if (packet.type === "module") return void this.#sendModule(packet.name);
    if (this.#isReadOnly) return;
    const { widgets } = this.#notebook;
    const isNew = packet.type === "comm_open" && !widgets.models.has(packet.id);
    if (isNew) this.#known.add(packet.id);
    if (isNew || (packet.type !== "comm_open" && this.#known.has(packet.id))) {
      widgets.send({ ...packet, cause: this.#prefix + packet.cause });
    } else this.#send({ type: "idle", cause: packet.cause! });
  }

  async #sendModule(name: string): Promise<void> {
    const { kernel, models } = this.#notebook.widgets;
    // A module may need others, which no model names.
    const isNeeded = this.#known.values().some((id) => models.has(id) && foreignModules(models.get(id)!).length > 0);
    if (!kernel || !isNeeded) return this.#send({ type: "module", name });
    try {
      this.#send({ type: "module", name, code: await moduleCode(kernel, name) });
    } catch (error) {
      this.#send({ type: "module", name, failure: asFailure(error).message });
    }
  }

  #introduce(models: Models): void {
    if (models.size === 0) return;
    for (const id of models.keys()) this.#known.add(id);
    const shown = this.#isReadOnly ? new Map([...models].map(([id, model]) => [id, withoutPassword(model)])) : models;
    this.#send(modelsPacket(shown));
  }

  #ownName(cause: string | undefined): string | undefined {
    return cause?.startsWith(this.#prefix) ? cause.slice(this.#prefix.length) : undefined;
  }

  #hear(news: WidgetNews): void {
    const { widgets } = this.#notebook;
    if (news.type === "kernel") {
      if (widgets.isLive(this.#id)) return void (this.#status === "live" || this.begin());
      if (this.#status === "live") {
        this.#status = "saved";
        this.#send({ type: "ended" });
      }
      if (!this.#isReadOnly) widgets.askForEarlier();
      return;
    }
    if (this.#status !== "live") return;
    if (news.type !== "idle" && news.type !== "output") return this.#hearComm(news);
    const cause = this.#ownName(news.cause);
    if (cause === undefined) return;
    if (news.type === "idle") return this.#send({ type: "idle", cause });
    if (this.#log?.cause !== cause) this.#log = { cause, collector: new OutputCollector(LOG_TEXT_LIMIT, LOG_LIMITS) };
    if (this.#log.collector.apply(news.message)) {
      this.#send({ type: "log", outputs: plainOutputs(this.#log.collector) });
    }
  }

  #hearComm(packet: CommPacket): void {
    const { type, id, data } = packet;
    const known = this.#known;
    if (type !== "comm_open" && !known.has(id)) return;
    const { models } = this.#notebook.widgets;
    const model = models.get(id);
    if (type === "comm_open") {
      const isTied = isLink(model!) && !referencesIn(model!.state, models).isDisjointFrom(known);
      return void (isTied && this.#introduce(modelsFor([id], models, known)));
    }
    if (type === "comm_close" && id === this.#id) return this.begin();
    if (type === "comm_close") known.delete(id);
    else if (this.#isReadOnly && withoutPassword(model!) !== model) return;
    else this.#introduce(modelsFor(referencesIn(data, models), models, known));
    this.#send({ ...packet, cause: this.#ownName(packet.cause) });
  }
}
