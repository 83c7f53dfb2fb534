/// <reference lib="dom" />
import type { AgentChange } from "../../../server/history/review/review.ts";
import { reloader } from "../../kit/reloader.ts";
import { isAgent } from "../model/cell.ts";
import type { Session } from "../session.ts";
import type { Comparison } from "./comparison.ts";
import { reviewText } from "./text.ts";

const RELOAD_GAP_MS = 500;

/** What agents have changed and the person has not reviewed. The host works it out, and remembers what was kept. */
export class AgentWork implements Comparison<AgentChange> {
  diffs: readonly AgentChange[] = [];
  isOpen = false;
  readonly #session: Session;
  readonly #reload: () => Promise<void>;
  #version?: number;
  /** As they were when last asked. The stream does not say who deleted a cell. */
  #cells: readonly unknown[] = [];
  #host?: string;
  #asked = 0;

  constructor(session: Session) {
    this.#session = session;
    // Whatever makes this fail, the stream reports.
    this.#reload = reloader(session.frame, RELOAD_GAP_MS, () => this.#ask({}).catch(() => {}));
    session.model.listen(() => this.#follow());
  }

  get title(): string {
    const names = [...new Set(this.diffs.flatMap(({ by }) => by))].join(", ");
    return reviewText(this.#session.frame.context.language).changed(names, this.diffs.length);
  }

  remark({ by, isIncomplete }: AgentChange): string {
    const text = reviewText(this.#session.frame.context.language);
    return [by.join(", "), ...isIncomplete ? [text.incomplete] : []].join(" · ");
  }

  keep(diffs: readonly AgentChange[]): Promise<void> {
    return this.#settle("keep", diffs);
  }

  undo(diffs: readonly AgentChange[]): Promise<void> {
    return this.#settle("undo", diffs);
  }

  #settle(verdict: "keep" | "undo", diffs: readonly AgentChange[]): Promise<void> {
    const named = diffs.map(({ cellId, version }) => ({ cellId, version }));
    const { writer } = this.#session;
    return writer.after(() => this.#ask({ [verdict]: named })).finally(() => void this.#reload());
  }

  /** The host has to read the history, so it is not asked while the person types in a notebook that is theirs alone. */
  #follow(): void {
    const { model, readOnly, current } = this.#session;
    if (readOnly || !model.isLoaded || model.version === this.#version) return;
    const mayDiffer = !current?.isBeingTyped || this.diffs.length > 0 || model.cells !== this.#cells ||
      model.host !== this.#host ||
      model.cells.some(({ changed, run }) => isAgent(changed?.by) || isAgent(run?.by));
    if (!mayDiffer) return;
    [this.#version, this.#cells, this.#host] = [model.version, model.cells, model.host];
    void this.#reload();
  }

  async #ask(verdicts: object): Promise<void> {
    const { model, frame } = this.#session;
    const asked = ++this.#asked;
    const { changes, wayBack } = await model.api.call("review_changes", { path: model.path, ...verdicts });
    if (wayBack) (await import("../../kit/notebook/rewind.ts")).offerRewind(frame, frame.context, model.path, wayBack);
    if (asked !== this.#asked || changes.length + this.diffs.length === 0) return;
    this.diffs = changes;
    this.isOpen &&= changes.length > 0;
    model.notify();
  }
}
