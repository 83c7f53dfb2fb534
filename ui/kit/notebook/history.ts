/// <reference lib="dom" />
import { html, nothing, type PropertyValues } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Undo2 } from "lucide";
import { markUndone } from "../../../server/common/undone.ts";
import type { CellView, EntryView } from "../../../server/operations/replies/history.ts";
import { oncePerGesture } from "../clicks.ts";
import { diffStyles, diffView } from "../diff.ts";
import { icon } from "../icon.ts";
import { controls } from "../theme.ts";
import { describeError, showError, toast } from "../toast.ts";
import { entryItem } from "./history_entry.ts";
import { historyStyles } from "./history_styles.ts";
import { Inspector } from "./inspector.ts";
import { confirmKernelLoss } from "./kernel_loss.ts";
import { offerRewind } from "./rewind.ts";
import { actionText, historyText, partText } from "./text.ts";

const OLDER_AT_ONCE = 20;
const SUMMARISED_CELLS = 3;
const RUN_COUNT_HUNK = /^@@ execution_count @@(\n[-+].*)*/m;

/** Who changed what in a notebook. It reloads when `version` changes, and fires `nb-reveal` with `{ cellId }`. */
@customElement("nb-history")
export class History extends Inspector {
  static override styles = [controls, historyStyles, diffStyles];

  @state()
  private accessor entries: readonly EntryView[] | undefined;
  /** The entry that is unfolded, with its diffs once they have come. */
  @state()
  private accessor opened: EntryView | undefined;

  /** The host lists only the latest entries. Older ones are asked for singly, and all are kept here. */
  readonly #known = new Map<number, EntryView>();
  #firstEntry = Infinity;
  /** The newest entry that has not been fetched. Numbers have gaps where old runs were dropped. */
  #nextOlder?: number;
  /** Until the list shows an undo, its button is still there for a second click. */
  #isUndoing = false;

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("path")) this.#known.clear();
    super.willUpdate(changed);
  }

  protected override async load(): Promise<void> {
    await this.#fetch();
    if (!this.#known.has(this.opened?.entry ?? 0)) this.opened = undefined;
    if (this.opened) await this.#unfold(this.opened);
  }

  /** One entry with its diffs, or else the latest without. */
  async #fetch(entry?: number): Promise<EntryView | undefined> {
    const data = await this.context.api.call("notebook_history", { path: this.path, entry });
    const views = "entries" in data ? data.entries : "entry" in data ? [data] : [];
    if ("entries" in data) {
      this.#firstEntry = data.older?.from ?? Infinity;
      // What is not among the older ones was forgotten, or dropped to save room.
      for (const known of this.#known.keys()) {
        if (!(data.older && known >= data.older.from && known <= data.older.to)) this.#known.delete(known);
      }
      this.#nextOlder = data.older?.to;
    }
    for (const view of views) this.#known.set(view.entry, view);
    // What the host said of an older entry is outdated by any undo or redo since.
    this.entries = markUndone([...this.#known.values()].sort((a, b) => b.entry - a.entry));
    return views[0];
  }

  async #fetchOlder(): Promise<void> {
    try {
      for (let fetched = 0; fetched < OLDER_AT_ONCE && this.#nextOlder !== undefined;) {
        const known = this.#known.get(this.#nextOlder);
        if (!known?.previous) fetched++;
        this.#nextOlder = (known?.previous ? known : await this.#fetch(this.#nextOlder))?.previous;
      }
    } catch (error) {
      showError(this, error);
    }
  }

  async #unfold(entry: EntryView): Promise<void> {
    this.opened = entry;
    const detailed = await this.#fetch(entry.entry);
    if (this.opened === entry) this.opened = detailed;
  }

  #toggle(entry: EntryView): void {
    if (this.opened?.entry === entry.entry) this.opened = undefined;
    else this.#unfold(entry).catch((error) => showError(this, error));
  }

  async #undo({ entry }: EntryView, cellIds?: string[]): Promise<void> {
    if (this.#isUndoing) return;
    this.#isUndoing = true;
    // The button is about to go, and would take the focus with it.
    this.renderRoot.querySelector<HTMLElement>("[aria-expanded=true]")?.focus();
    try {
      const undoing = (await this.#fetch(entry))?.undoing;
      const action = undoing === "moves" ? "move" : "undelete";
      if (undoing && !await confirmKernelLoss(this, this.context, this.path, action)) return;
      const undone = await this.context.api.call("notebook_history", {
        path: this.path,
        entry,
        restore: true,
        cellIds,
      });
      if ("skipped" in undone && undone.skipped.length > 0) {
        toast(this, historyText(this.context.language).undoneInPart, { kind: "warning" });
      }
      if ("wayBack" in undone) offerRewind(this, this.context, this.path, undone.wayBack);
      // After a move, the path that this has is about to be replaced.
      await this.load().catch(() => {});
    } catch (error) {
      showError(this, error);
    } finally {
      this.#isUndoing = false;
    }
  }

  #reveal({ cellId }: CellView): void {
    this.dispatchEvent(new CustomEvent("nb-reveal", { detail: { cellId }, bubbles: true, composed: true }));
  }

  override render(): unknown {
    const { language } = this.context;
    const text = historyText(language);
    if (!this.entries) {
      return this.failure ? html`<p class="note">${describeError(this.failure, language).message}</p>` : nothing;
    }
    if (this.entries.length === 0) return html`<p class="note">${text.empty}</p>`;
    const older = html`<button class="quiet older" @click=${this.#fetchOlder}>${text.older}</button>`;
    return html`
      <ol aria-label=${text.history}>
        ${repeat(this.entries, ({ entry }) => entry, (entry) => this.#entry(entry))}
      </ol>
      ${this.entries.at(-1)!.entry > this.#firstEntry ? older : nothing}
    `;
  }

  #summary({ what, undoes }: EntryView): string {
    const text = historyText(this.context.language);
    if (undoes) return text.undid(undoes);
    const [, partOf] = /^undo of part of entry (\d+)$/.exec(what) ?? [];
    if (partOf) return text.undidPart(partOf);
    const [, oldName] = /^rename from (.*)/s.exec(what) ?? [];
    return oldName
      ? text.renamed(oldName)
      : (actionText(this.context.language) as Record<string, string>)[what] ?? what;
  }

  #describe({ index, parts }: CellView): string {
    const { language } = this.context;
    const names: Record<string, string | undefined> = partText(language);
    return `${historyText(language).cell(index + 1)}: ${parts.map((part) => names[part] ?? part).join(", ")}`;
  }

  #entry(entry: EntryView): unknown {
    return entryItem(this.context.language, entry, {
      summary: this.#summary(entry),
      parts: entry.cells.slice(0, SUMMARISED_CELLS).map((cell) => this.#describe(cell)),
      more: Math.max(0, entry.cells.length - SUMMARISED_CELLS) + entry.moreCells,
      detail: this.opened?.entry === entry.entry ? this.#detail(entry) : undefined,
      toggle: () => this.#toggle(entry),
    });
  }

  #detail(entry: EntryView): unknown {
    const { language, readOnly } = this.context;
    const text = historyText(language);
    const { cells, moreCells } = this.opened!;
    const canUndo = !readOnly && !entry.undoneBy && entry.what !== "forget";
    const undo = (label: string, cellIds?: string[]): unknown =>
      html`
        <button class=${cellIds ? "quiet" : ""}
          @click=${oncePerGesture(() => this.#undo(entry, cellIds))}>${icon(Undo2)}${label}</button>
      `;
    const hasSeveral = cells.length + moreCells > 1;
    return html`
      <div class="detail">
        ${cells.map((cell) => [this.#cell(cell), canUndo && hasSeveral ? undo(text.undoCell, [cell.cellId]) : nothing])}
        ${canUndo ? undo(text.undo) : nothing} ${readOnly ? html`<p class="note">${text.noDiffs}</p>` : nothing}
      </div>
    `;
  }

  #nameHunk(hunk: string): string {
    const { language } = this.context;
    const [, lineNumber] = /^line (\d+)$/.exec(hunk) ?? [];
    const names: Record<string, string | undefined> = partText(language);
    return lineNumber ? historyText(language).line(lineNumber) : names[hunk] ?? hunk;
  }

  #cell(cell: CellView): unknown {
    const name = this.#describe(cell);
    return html`
      <button class="quiet cell" ?disabled=${cell.parts.includes("deleted")} @click=${() => this.#reveal(cell)}>
        ${name}
      </button>
      ${diffView(cell.diff?.replace(RUN_COUNT_HUNK, "") ?? "", name, (hunk) => this.#nameHunk(hunk))}
    `;
  }
}
