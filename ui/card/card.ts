/// <reference lib="dom" />
import { html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { ChevronRight, type IconNode, LayoutDashboard, PanelRightOpen } from "lucide";
import type { CallPlan } from "../../server/common/call_plan.ts";
import type { Card, CardCell } from "../../server/common/card.ts";
import type { Language, Theme } from "../kit/context.ts";
import { icon } from "../kit/icon.ts";
import { themeVariables } from "../kit/theme.ts";
import type { CardHost } from "./host.ts";
import { knownCellsOf } from "./known_cells.ts";
import "./outputs.ts";
import { code, diff, note, planRemarks, remark } from "./parts.ts";
import { restorationRemarks } from "./restorations.ts";
import { cardStyles } from "./styles.ts";
import { type CardText, cardText, type Mark, markWords } from "./text.ts";

const FIRST_CELLS = 4;
const FIRST_ITEMS = 6;

/** A tool's call, under way or ended. */
export interface ShownCall {
  readonly title: string;
  readonly icon: IconNode;
  /** What it is about, where the server has not said. */
  readonly subject?: string;
  /** Absent if the application cannot open anything. */
  readonly opens?: "notebook" | "board";
  /** It only reads, so it starts folded. */
  readonly isQuiet?: boolean;
  /** It starts unfolded, though it has only its reply to show. */
  readonly showsReply?: boolean;
  readonly isPreview?: boolean;
  /** The code in its arguments, which is shown where the server has given none. */
  readonly written?: readonly CardCell[];
  /** "unknown" if the server could not be asked. */
  readonly plan?: CallPlan | "unknown";
  /** `time` is when it ended, in milliseconds since 1970. */
  readonly result?: { readonly reply: string; readonly card: Card; readonly isError: boolean; readonly time?: number };
  readonly rows?: readonly { readonly name: string; readonly text: string }[];
  /** Cells as they are now, to show in place of the call's. */
  readonly present?: Pick<Card, "cells" | "definitions">;
}

function isStriking({ marks, outputs }: CardCell): boolean {
  const isFigure = (output: object): boolean =>
    "data" in Object(output) && Object.keys(Object(Object(output).data)).some((mime) => !mime.startsWith("text/"));
  // The cells of a read have no marks.
  const hasFailed = marks.includes("failed") || outputs.some(({ output_type }) => output_type === "error");
  return hasFailed || marks.includes("interrupted") || outputs.some(isFigure);
}

/**
 * A tool's call in a conversation: a heading that unfolds. Its children are shown under the reply of one with no cells.
 * An application adds its own parts in the slots `head` and `news`, and for a cell in `tools ID`, `news ID` and
 * `source ID`.
 */
export class CallCard extends LitElement {
  static override styles = [themeVariables, cardStyles];

  @property({ attribute: false })
  accessor host!: CardHost;
  @property({ attribute: false })
  accessor call!: ShownCall;
  @property({ reflect: true })
  accessor theme: Theme = "light";
  @property({ attribute: false })
  accessor language: Language = "en";
  @state()
  private accessor isOpen: boolean | undefined;
  @state()
  private accessor showsAll = false;
  /** Why the last thing that the person tried to open did not, and the button's place. */
  @state()
  private accessor notice: { readonly place: string; readonly text: string } | undefined;

  get #text(): CardText {
    return cardText(this.language);
  }

  get #path(): string | undefined {
    const { result, plan } = this.call;
    return result ? result.card.path : plan === "unknown" ? undefined : plan?.path;
  }

  override render(): unknown {
    const { title, subject, result, isQuiet, showsReply, isPreview } = this.call;
    const { cells = [], notes = [], canvas, duplicates, outcome } = result?.card ?? {};
    const hasNews = showsReply || cells.length + notes.length > 0 || result?.card.rewound !== undefined;
    const isOpen = this.isOpen ?? (result?.isError || !result || (hasNews && !isQuiet) || false);
    const mark = !result ? "running" : outcome ?? (result.isError ? "failed" : undefined);
    const labels = [isPreview && this.#text.preview, duplicates && this.#text.duplicates(duplicates)].filter(Boolean);
    return html`
      <header>
        <button class="toggle" aria-expanded=${isOpen} @click=${() => this.isOpen = !isOpen}>
          ${icon(this.call.icon, 15)}<span class="title">${title}</span>
          <span class="muted clipped">${this.#path ?? subject ?? canvas}</span>
          ${mark ? this.#mark(mark) : nothing} ${labels.map((label) => html`<span class="mark">${label}</span>`)}
          ${icon(ChevronRight, 14)}
        </button>
        <slot name="head"></slot>${this.#headOpener()}
      </header>
      <slot name="news"></slot>
      ${this.#noticeAt("head")} ${!isOpen ? nothing : result ? this.#ended(result) : this.#underWay()}
    `;
  }

  #mark(mark: Mark): unknown {
    return html`<span class="mark ${mark}">${markWords(this.language)[mark]}</span>`;
  }

  #headOpener(): unknown {
    const { opens, result, isPreview } = this.call;
    const text = this.#text;
    if (opens !== "board") {
      const first = isPreview
        ? undefined
        : result?.card.cells.find(({ id, marks }) => id && !marks.includes("deleted"));
      return this.#opener("head", text.openNotebook(this.#path ?? ""), first?.id, text.open);
    }
    if (!result || result.isError) return nothing;
    return html`
      <button class="open" aria-label=${text.openBoard} title=${text.openBoard}
        @click=${() => this.host.showBoard()}>${text.open}${icon(LayoutDashboard, 14)}</button>
    `;
  }

  #opener(place: string, name: string, cellId?: string, label?: string): unknown {
    if (!this.call.opens || !this.#path) return nothing;
    return html`
      <button class="open" aria-label=${name} title=${name}
        @click=${() => this.#open(place, this.#path!, cellId)}>${label}${icon(PanelRightOpen, 14)}</button>
    `;
  }

  /** The notebook may have been renamed since, and the cell deleted. The heading's button needs only the notebook. */
  async #open(place: string, path: string, cellId?: string): Promise<void> {
    const { card, time } = this.call.result ?? {};
    const cells = knownCellsOf(card);
    // The panel is better at saying why a notebook cannot be reached.
    const now = await this.host.locate({ path, cellId, cells, time }).catch(() => ({ path, cellId }));
    this.notice = undefined;
    if (now.path === undefined) this.notice = { place, text: this.#text.notebookGone(path) };
    else if (now.cellId === undefined && place !== "head") this.notice = { place, text: this.#text.cellGone };
    else this.host.open(now.path, now.cellId);
  }

  #noticeAt(place: string): unknown {
    return this.notice && this.notice.place === place
      ? html`<p class="notice" role="status">${this.notice.text}</p>`
      : nothing;
  }

  /** The person may be asked to allow this call, so no part of its plan is folded away. */
  #underWay(): unknown {
    const { plan, written = [] } = this.call;
    if (plan === "unknown") {
      return [html`<p class="notice" role="alert">${this.#text.planUnknown}</p>`, this.#written(written)];
    }
    if (!plan) return this.#written(written);
    const cells = plan.code?.map((cell) => this.#cell({ ...cell, marks: [], outputs: [] })) ?? this.#written(written);
    return html`<div class="plan">${planRemarks(plan, this.#text)}${cells}</div>`;
  }

  #written(cells: readonly CardCell[]): unknown[] {
    return cells.map((cell) => html`<section>${cell.diff ? diff(cell.diff) : code(cell.source)}</section>`);
  }

  #ended({ reply, card, isError }: NonNullable<ShownCall["result"]>): unknown {
    const { written = [], rows = [] } = this.call;
    const { cells, notes = [], omittedCells, outcome } = card;
    const text = this.#text;
    const isFault = isError && outcome !== "refused" && outcome !== "stopped";
    const told = html`<pre tabindex="0" class=${isFault ? "danger" : "muted"}>${reply}</pre>`;
    const drawn = [
      ...this.#someCells(cells),
      ...omittedCells ? [remark(text.omittedCells(omittedCells))] : [],
      ...this.#someItems("notes", notes, (one) => note(one, text, () => this.host.showBoard(one.id))),
      ...this.#someItems(
        "rows",
        rows,
        (row) => html`<span class="muted">${row.name}</span><span class="clipped">${row.text}</span>`,
      ),
    ];
    drawn.push(...restorationRemarks(card, this.language));
    if (drawn.length === 0) return html`${this.#written(written)}<div class="rest">${told}<slot></slot></div>`;
    return html`
      ${drawn}${this.#stale(card)}
      <details ?open=${isFault}><summary class="muted">${text.reply}</summary>${told}</details>
    `;
  }

  #stale({ stale = [] }: Card): unknown {
    const text = this.#text;
    if (stale.length === 0) return nothing;
    const cells = stale.map(({ id, index }) =>
      this.#opener("stale", text.openCell(index + 1), id, text.cell(index + 1))
    );
    return [remark([text.nowStale, cells]), this.#noticeAt("stale")];
  }

  #moreButton(count: number): unknown {
    return html`<button class="more muted" @click=${() => this.showsAll = true}>${this.#text.more(count)}</button>`;
  }

  #someItems<Item>(look: string, items: readonly Item[], draw: (item: Item) => unknown): unknown[] {
    if (items.length === 0) return [];
    const shown = this.showsAll ? items : items.slice(0, FIRST_ITEMS);
    const hidden = items.length - shown.length;
    return [html`<section class=${look}>${shown.map(draw)}</section>`, hidden > 0 ? this.#moreButton(hidden) : nothing];
  }

  /** The last cell, and the first of the others. Those with a figure or an error go before the rest. */
  #someCells(cells: readonly CardCell[]): unknown[] {
    const presentOf = ({ id }: CardCell): CardCell | undefined => this.call.present?.cells.find((one) => one.id === id);
    const others = cells.slice(0, -1);
    const chosen = [...new Set([...others.filter(isStriking), ...others])].slice(0, FIRST_CELLS - 1);
    const hidden = others.filter((cell) => !this.showsAll && !chosen.includes(cell) && !presentOf(cell));
    // Each cell keeps its place in the list, so that a chart is not drawn again when another cell is shown.
    return cells.map((cell, at) => [
      at === others.length && hidden.length > 0 ? this.#moreButton(hidden.length) : nothing,
      hidden.includes(cell) ? nothing : this.#cell(presentOf(cell) ?? cell),
    ]);
  }

  #cell(cell: CardCell): unknown {
    const { id, index, marks, source, detail, outputs } = cell;
    const text = this.#text;
    const name = index !== undefined ? text.cell(index + 1) : id ? text.deletedCell : text.scratch;
    const canOpen = id && index !== undefined && !marks.includes("deleted") &&
      !(this.call.isPreview && marks.includes("inserted"));
    const { present, result } = this.call;
    const definitions = present?.cells.includes(cell) ? present.definitions : result?.card.definitions;
    const results = html`
      <nb-card-outputs .host=${this.host} .outputs=${outputs} .path=${this.#path ?? ""} .theme=${this.theme}
        .language=${this.language} .index=${index} .definitions=${definitions}
        @nb-open=${({ detail }: CustomEvent) => this.host.open(detail.path, detail.cellId)}></nb-card-outputs>
    `;
    return html`
      <section>
        <div class="heading">
          <span class="muted">${name}</span>${marks.map((mark) => this.#mark(mark))}
          <slot name="tools ${id}"></slot>
          ${canOpen ? this.#opener(`cell ${id}`, text.openCell(index + 1), id) : nothing}
        </div>
        ${this.#noticeAt(`cell ${id}`)}<slot name="news ${id}"></slot>
        <slot name="source ${id}">
          ${!cell.diff || marks.includes("otherOutput") ? code(source) : nothing} ${cell.diff
            ? diff(cell.diff)
            : nothing}
        </slot>
        ${outputs.length > 0 ? results : nothing}
        ${detail ? html`<pre class=${marks.includes("failed") ? "danger" : "muted"}>${detail}</pre>` : nothing}
      </section>
    `;
  }
}

// An application may load the card's code again without a reload of its page.
if (!customElements.get("nb-card")) customElements.define("nb-card", CallCard);
