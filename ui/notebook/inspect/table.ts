/// <reference lib="dom" />
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { ArrowDown, ArrowUp, ChartColumn } from "lucide";
import type { TableColumn, TablePage, TableQuery, TableRefusal, Unavailable } from "../../../server/live/variables.ts";
import { exactName, exactValue } from "../../../server/common/outputs/exact_text.ts";
import { icon } from "../../kit/icon.ts";
import { Inspector } from "../../kit/notebook/inspector.ts";
import { controls } from "../../kit/theme.ts";
import { columnSummary, summaryStyles } from "./column_summary.ts";
import { columnPager, type Paging, rowPager } from "./pagers.ts";
import { inspectorStyles } from "./styles.ts";
import { tableStyles } from "./table_styles.ts";
import { refusalText, tableText } from "./table_text.ts";
import { variablesText } from "./text.ts";

const ROWS = 50;
const COLUMNS = 50;
const BUSY_RETRY_MS = 1_000;
const NUMERIC = /^(?:u?int|float|double|decimal|complex)/i;

/** An output that shows a data frame, by its execution count and its plain text. */
export interface ShownFrame {
  readonly count?: number;
  readonly text: string;
}

/** A data frame, series or array in the kernel, a page at a time. It fires `nb-named` once it has found an output's. */
@customElement("nb-table")
export class Table extends Inspector {
  static override styles = [controls, inspectorStyles, summaryStyles, tableStyles];

  @property({ attribute: false })
  accessor name: string | ShownFrame = "";
  @state()
  private accessor query: Pick<TableQuery, "filters" | "sort" | "summaries"> = {
    filters: [],
    sort: null,
    summaries: false,
  };
  /** While it stands, the rows at hand are not those asked for, and are hidden. */
  @state()
  private accessor refusal: TableRefusal | undefined;
  @state()
  private accessor page: TablePage | undefined;
  @state()
  private accessor unavailable: Unavailable | undefined;
  /** The query that the rows at hand answer. */
  @state()
  private accessor answered: unknown = this.query;
  #wanted = { row: 0, column: 0 };
  #retry?: ReturnType<typeof setTimeout>;
  /** They come only with the first rows, and hold for the others until something runs. */
  #nulls = { version: this.version, byColumn: new Map<number, number | undefined>() };

  protected override async load(): Promise<void> {
    const { path, name, version, query, query: { filters, sort, summaries } } = this;
    const input = { path, name, ...this.#wanted, rows: ROWS, columns: COLUMNS, summaries, sort: sort ?? undefined };
    const answer = await this.context.api.call("read_table", { ...input, filters: [...filters] });
    const { state, table, refusal } = answer;
    if (answer.name !== undefined && answer.name !== name) {
      this.dispatchEvent(new CustomEvent("nb-named", { detail: this.name = answer.name }));
    }
    this.unavailable = state === "ready" ? undefined : state;
    this.refusal = refusal;
    if (refusal?.refused === "column gone") this.#forget(refusal.column!);
    // No event tells when a kernel has got over a long sort.
    clearTimeout(this.#retry);
    if (state === "busy") this.#retry = setTimeout(() => this.reload(), BUSY_RETRY_MS);
    if (!table) return;
    this.answered = query;
    if (version !== this.#nulls.version) this.#nulls = { version, byColumn: new Map() };
    table.columns.forEach(({ nulls }, at) => nulls !== undefined && this.#nulls.byColumn.set(table.column + at, nulls));
    if (table.row !== this.page?.row) this.renderRoot.querySelector(".scroller")?.scrollTo({ top: 0 });
    this.page = table;
    // It may have shrunk under the page that was being read.
    if (input.row >= Math.max(1, table.rowCount) || input.column >= Math.max(1, table.columnCount)) {
      this.#go({ row: 0, column: 0 });
    }
  }

  #go(to: { row?: number; column?: number }): void {
    const { rowCount, columnCount } = this.page!;
    const { row, column } = { ...this.#wanted, ...to };
    const within = (at: number, count: number) => Math.max(0, Math.min(at, count - 1));
    this.#wanted = { row: within(row, rowCount), column: within(column, columnCount) };
    void this.reload();
  }

  #ask(change: Partial<TableQuery>): void {
    this.query = { ...this.query, ...change };
    this.#go({ row: 0 });
  }

  #forget(column: number): void {
    const { filters, sort } = this.query;
    this.#ask({ filters: filters.filter((one) => one.column !== column), sort: sort?.column === column ? null : sort });
  }

  /** Up, then down, then as it was. */
  #sortBy(column: number, name: string): void {
    const sort = this.query.sort?.column === column ? this.query.sort : undefined;
    this.#ask({ sort: sort?.descending ? null : { column, name, descending: Boolean(sort) } });
  }

  #filterBy(column: number, name: string, text: string): void {
    const others = this.query.filters.filter((one) => one.column !== column);
    this.#ask({ filters: text ? [...others, { column, name, text }] : others });
  }

  override render(): unknown {
    const { page, unavailable } = this;
    const text = variablesText(this.context.language);
    return html`
      ${this.renderFailure()} ${unavailable ? html`<p class="note" role="status">${text[unavailable]}</p>` : nothing}
      ${page?.unfilteredRowCount === undefined ? nothing : this.#tools()}
      ${page ? [this.#grid(page), this.refusal ? this.#refusal(this.refusal) : this.#pagers(page)] : nothing}
    `;
  }

  #tools(): unknown {
    const text = tableText(this.context.language);
    const { filters, sort, summaries } = this.query;
    return html`
      <div class="tools">
        <small id="hint">${text.hint}</small>
        <button ?disabled=${filters.length === 0 && !sort} @click=${() => this.#ask({ filters: [], sort: null })}>
          ${text.reset}
        </button>
        <button aria-pressed=${summaries} @click=${() => this.#ask({ summaries: !summaries })}>
          ${icon(ChartColumn, 14)}${text.summaries}
        </button>
      </div>
    `;
  }

  #refusal({ refused, column }: TableRefusal): unknown {
    const { filters, sort } = this.query;
    const name = [...filters, sort].find((one) => one?.column === column)?.name;
    const why = refusalText(this.context.language)[refused];
    return html`<p class="note failure" role="alert">${name ? `${exactName(name)}: ${why}` : why}</p>`;
  }

  #filterField({ name }: TableColumn, column: number): unknown {
    const text = tableText(this.context.language);
    const typed = this.query.filters.find((one) => one.column === column)?.text ?? "";
    const onInput = ({ target }: Event): void => this.#filterBy(column, name, (target as HTMLInputElement).value);
    return html`
      <td>
        <input maxlength="1000" autocomplete="off" spellcheck="false" placeholder=${text.filter}
          aria-label=${text.filterOf(name)} aria-describedby="hint" .value=${live(typed)}
          aria-invalid=${Boolean(typed) && this.refusal?.column === column} @input=${onInput}>
      </td>
    `;
  }

  #grid({ columns, column: first, index, rows, unfilteredRowCount }: TablePage): unknown {
    const { context: { language }, query: { sort, summaries } } = this;
    const text = variablesText(language);
    const isFrame = unfilteredRowCount !== undefined;
    const kinds = columns.map(({ type }) => NUMERIC.test(type) ? "number" : "");
    const heading = ({ name, type }: TableColumn, at: number) => {
      const nulls = this.#nulls.byColumn.get(first + at);
      const facts = nulls ? `${type} · ${text.nulls(nulls)}` : type;
      const order = sort?.column !== first + at ? undefined : sort.descending ? "descending" : "ascending";
      const button = html`
        <button class="quiet sort" title=${tableText(language).sortBy(name)} @click=${() =>
          this.#sortBy(first + at, name)}>${exactName(name) || tableText(language).values}${order
          ? icon(sort!.descending ? ArrowDown : ArrowUp, 13)
          : nothing}</button>
      `;
      const title = isFrame ? button : exactName(name);
      return html`<th scope="col" class=${kinds[at]} title=${name} aria-sort=${
        order ?? nothing
      }>${title}<small>${facts}</small></th>`;
    };
    const shown = (value: string | null) => value === null ? html`<i class="muted">null</i>` : exactValue(value);
    const value = (value: string | null, at: number) =>
      html`<td class=${kinds[at]} title=${value ?? nothing}>${shown(value)}</td>`;
    return html`
      <div class="scroller" tabindex="0" role="group" aria-label=${this.name}>
        <table class=${this.refusal ? "outdated" : ""} aria-busy=${this.answered !== this.query}>
          <thead>
            <tr><th scope="col"><span class="visually-hidden">${text.index}</span></th>${columns.map(heading)}</tr>
            ${isFrame
              ? html`<tr class="filters"><td></td>${columns.map((one, at) => this.#filterField(one, first + at))}</tr>`
              : nothing}
          </thead>
          ${isFrame && summaries
            ? html`
              <tbody class="summaries">
                <tr><td></td>${columns.map(({ summary }) => columnSummary(summary, language))}</tr>
              </tbody>
            `
            : nothing}
          <tbody>${rows.map((row, at) =>
            html`<tr><th scope="row">${shown(index[at])}</th>${row.map(value)}</tr>`
          )}</tbody>
        </table>
      </div>
    `;
  }

  #pagers(page: TablePage): unknown {
    const { rowCount, unfilteredRowCount = rowCount } = page;
    const { language } = this.context;
    const { goToRow } = variablesText(language);
    const paging: Paging = { language, size: { rows: ROWS, columns: COLUMNS }, go: (to) => this.#go(to) };
    const jump = ({ target }: Event): void => {
      const number = (target as HTMLInputElement).valueAsNumber;
      if (Number.isFinite(number)) this.#go({ row: Math.floor(number) - 1 });
    };
    const filtered = unfilteredRowCount > rowCount ? tableText(language).filteredFrom(unfilteredRowCount) : "";
    const field = html`<input type="number" min="1" aria-label=${goToRow} placeholder=${goToRow} @change=${jump}>`;
    return html`
      <div class="pagers">
        ${rowPager(page, paging, filtered)}${columnPager(page, paging)}${rowCount > ROWS ? field : nothing}
      </div>
    `;
  }
}
