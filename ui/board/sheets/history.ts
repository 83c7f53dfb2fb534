/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Undo2 } from "lucide";
import type { FileChange, HistoryEntry } from "../../../server/common/board/types.ts";
import type { FailureData } from "../../../server/common/failure.ts";
import { oncePerGesture } from "../../kit/clicks.ts";
import { diffStyles, diffView } from "../../kit/diff.ts";
import { icon } from "../../kit/icon.ts";
import { entryItem } from "../../kit/notebook/history_entry.ts";
import { historyStyles } from "../../kit/notebook/history_styles.ts";
import { historyText } from "../../kit/notebook/text.ts";
import { reloader } from "../../kit/reloader.ts";
import { controls } from "../../kit/theme.ts";
import { describeError, toast } from "../../kit/toast.ts";
import { SessionElement } from "../session_element.ts";
import { summaryIn } from "./summaries.ts";

const SUMMARISED_FILES = 2;
const RELOAD_GAP_MS = 200;
const MOST_DIFFS = 50;

const nameOf = ({ path }: FileChange): string => path.split("/").at(-1)!;

/** Who changed what on the board, with each file's diff and a way to undo it. */
@customElement("nb-board-history")
export class History extends SessionElement {
  static override styles = [
    controls,
    historyStyles,
    diffStyles,
    css`
      .detail {
        padding-top: 8px;
      }
      .file {
        color: var(--nb-muted);
        font-size: 12px;
        overflow-wrap: anywhere;
      }
    `,
  ];

  @state()
  private accessor entries: readonly HistoryEntry[] | undefined;
  @state()
  private accessor failure: unknown;
  /** The entry that is unfolded, with its diffs once they have come. */
  @state()
  private accessor opened: HistoryEntry | undefined;

  #loadedFor?: unknown;
  /** Until the list shows an undo, its button is still there for a second click. */
  #isRestoring = false;
  readonly #load = reloader(this, RELOAD_GAP_MS, async () => {
    try {
      this.entries = (await this.session.api.call("noteboard_history", {})).entries;
    } catch (error) {
      this.failure = error;
    }
  });

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>(".list")?.focus();
  }

  /** The model's facts are replaced at every event from the host. */
  override willUpdate(): void {
    const { facts } = this.session.model;
    if (facts !== this.#loadedFor) void this.#load();
    this.#loadedFor = facts;
  }

  async #toggle(entry: HistoryEntry): Promise<void> {
    this.opened = this.opened?.entry === entry.entry ? undefined : entry;
    if (!this.opened) return;
    const { entries } = await this.session.api.call("noteboard_history", { entry: entry.entry });
    if (this.opened === entry) this.opened = entries[0];
  }

  async #restore({ entry }: HistoryEntry): Promise<void> {
    const { frame, model, text } = this.session;
    if (this.#isRestoring) return;
    this.#isRestoring = true;
    this.focus();
    try {
      await model.call("noteboard_restore", { entry });
      model.trustEvents();
      this.entries = (await this.session.api.call("noteboard_history", {})).entries;
    } catch (error) {
      const { code, forPerson, message: detail } = error as FailureData;
      if (code !== "revision_conflict" || forPerson) throw error;
      toast(frame, text.cannotRestore, { kind: "error", detail });
    } finally {
      this.#isRestoring = false;
    }
  }

  #detail(entry: HistoryEntry): unknown {
    const { session } = this;
    const { language } = session.frame.context;
    const { files } = this.opened!;
    const words = historyText(language);
    const nameHunk = (hunk: string): string => words.line(/(?:\+|line )(\d+)/.exec(hunk)?.[1] ?? "1");
    const undo = oncePerGesture(() => session.attempt(() => this.#restore(entry)));
    const restore = html`<button @click=${undo}>${icon(Undo2)}${words.undo}</button>`;
    return html`
      <div class="detail">
        ${session.isReadOnly || entry.undoneBy ? nothing : restore}
        ${session.isReadOnly ? html`<p class="note">${words.noDiffs}</p>` : nothing}
        ${files.slice(0, MOST_DIFFS).map((file) =>
          html`<span class="file">${nameOf(file)}</span>${diffView(file.diff ?? "", nameOf(file), nameHunk)}`
        )} ${files.length > MOST_DIFFS
          ? html`<span class="file">${words.moreCells(files.length - MOST_DIFFS)}</span>`
          : nothing}
      </div>
    `;
  }

  #entry(entry: HistoryEntry): unknown {
    const { language } = this.session.frame.context;
    const isOpen = this.opened?.entry === entry.entry;
    return entryItem(language, entry, {
      summary: entry.undoes ? historyText(language).undid(entry.undoes) : summaryIn(language, entry),
      parts: entry.files.slice(0, SUMMARISED_FILES).map(nameOf),
      more: entry.files.length - SUMMARISED_FILES,
      detail: isOpen ? this.#detail(entry) : undefined,
      toggle: () => this.session.attempt(() => this.#toggle(entry)),
    });
  }

  override render(): unknown {
    const { language } = this.session.frame.context;
    const { entries = [], failure } = this;
    const note = this.entries ? historyText(language).empty : failure ? describeError(failure, language).message : "";
    return html`
      <div class="list" tabindex="-1" style="outline: none">
        ${entries.length === 0 ? html`<p class="note">${note}</p>` : nothing}
        <ol>${repeat(entries, ({ entry }) => entry, (entry) => this.#entry(entry))}</ol>
      </div>
    `;
  }
}
