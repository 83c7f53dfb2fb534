/// <reference lib="dom" />
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type IconNode } from "lucide";
import type { TablePage, Unavailable } from "../../../server/live/variables.ts";
import { exactName, exactValue } from "../../../server/common/outputs/exact_text.ts";
import { iconButton } from "../../kit/icon.ts";
import { Inspector } from "../../kit/notebook/inspector.ts";
import { controls } from "../../kit/theme.ts";
import { inspectorStyles } from "./styles.ts";
import { variablesText } from "./text.ts";

const ROWS = 50;
const COLUMNS = 50;
const NUMERIC = /^(?:u?int|float|double|decimal|complex)/i;

/** A data frame, series or array in the kernel, a page at a time. */
@customElement("nb-table")
export class Table extends Inspector {
  static override styles = [
    controls,
    inspectorStyles,
    css`
      .scroller {
        flex: none;
        max-height: min(80vh - 150px, 610px);
        border: 1px solid var(--nb-border);
        border-radius: var(--nb-radius);
      }
      table {
        min-width: 100%;
        border-spacing: 0;
        font-size: 12.5px;
        font-variant-numeric: tabular-nums;
      }
      /* Takes up the spare width, so that a few columns stay together. */
      tr::after {
        content: "";
        display: table-cell;
        width: 100%;
        border-bottom: 1px solid var(--nb-border);
      }
      th,
      td {
        max-width: 320px;
        padding: 3px 10px;
        overflow: hidden;
        border-bottom: 1px solid var(--nb-border);
        text-align: start;
        text-overflow: ellipsis;
        white-space: pre;
      }
      thead,
      th:first-child {
        position: sticky;
        top: 0;
        left: 0;
        background: var(--nb-surface);
      }
      thead {
        z-index: 1;
      }
      th {
        font-weight: 600;
      }
      th:first-child {
        max-width: 140px;
        color: var(--nb-muted);
        font-weight: 400;
      }
      th small {
        display: block;
        font-size: 11px;
        font-weight: 400;
      }
      tbody tr:hover {
        background: var(--nb-surface);
      }
      .number {
        text-align: end;
      }
      .pagers,
      .pager {
        display: flex;
        align-items: center;
        gap: 2px;
      }
      .pagers {
        flex-wrap: wrap;
        justify-content: space-between;
        gap: 4px 16px;
        padding-top: 8px;
      }
      .pager span {
        margin: 0 6px;
      }
      input {
        width: 110px;
      }
    `,
  ];

  @property()
  accessor name = "";
  @state()
  private accessor page: TablePage | undefined;
  @state()
  private accessor unavailable: Unavailable | undefined;
  #wanted = { row: 0, column: 0 };
  /** They come only with the first rows, and hold for the others until something runs. */
  #nulls = { version: this.version, byColumn: new Map<number, number | undefined>() };

  protected override async load(): Promise<void> {
    const { path, name, version } = this;
    const input = { path, name, ...this.#wanted, rows: ROWS, columns: COLUMNS };
    const { state, table } = await this.context.api.call("read_table", input);
    this.unavailable = state === "ready" ? undefined : state;
    if (!table) return;
    if (version !== this.#nulls.version) this.#nulls = { version, byColumn: new Map() };
    if (table.row === 0) table.columns.forEach(({ nulls }, at) => this.#nulls.byColumn.set(table.column + at, nulls));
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

  override render(): unknown {
    const { page, unavailable } = this;
    const text = variablesText(this.context.language);
    return html`
      ${this.renderFailure()} ${unavailable ? html`<p class="note" role="status">${text[unavailable]}</p>` : nothing}
      ${page ? [this.#grid(page), this.#pagers(page)] : nothing}
    `;
  }

  #grid({ columns, column: first, index, rows }: TablePage): unknown {
    const text = variablesText(this.context.language);
    const kinds = columns.map(({ type }) => NUMERIC.test(type) ? "number" : "");
    const heading = ({ name, type }: TablePage["columns"][number], at: number) => {
      const nulls = this.#nulls.byColumn.get(first + at);
      const facts = nulls ? `${type} · ${text.nulls(nulls)}` : type;
      return html`<th scope="col" class=${kinds[at]} title=${name}>${exactName(name)}<small>${facts}</small></th>`;
    };
    const shown = (value: string | null) => value === null ? html`<i class="muted">null</i>` : exactValue(value);
    const value = (value: string | null, at: number) =>
      html`<td class=${kinds[at]} title=${value ?? nothing}>${shown(value)}</td>`;
    return html`
      <div class="scroller" tabindex="0" role="group" aria-label=${this.name}>
        <table>
          <thead>
            <tr><th scope="col"><span class="visually-hidden">${text.index}</span></th>${columns.map(heading)}</tr>
          </thead>
          <tbody>${rows.map((row, at) =>
            html`<tr><th scope="row">${shown(index[at])}</th>${row.map(value)}</tr>`
          )}</tbody>
        </table>
      </div>
    `;
  }

  #pagers({ row, rows, rowCount, column, columns, columnCount }: TablePage): unknown {
    const text = variablesText(this.context.language);
    const [rowEnd, columnEnd] = [row + rows.length, column + columns.length];
    const step = (label: string, sign: IconNode, isPossible: boolean, to: { row?: number; column?: number }) =>
      iconButton(label, sign, () => this.#go(to), { disabled: !isPossible });
    const jump = ({ target }: Event): void => {
      const number = (target as HTMLInputElement).valueAsNumber;
      if (Number.isFinite(number)) this.#go({ row: Math.floor(number) - 1 });
    };
    const across = html`
      <div class="pager">
        ${step(text.previousColumns, ChevronLeft, column > 0, { column: column - COLUMNS })}
        <span role="status">${text.columns(column + 1, columnEnd, columnCount)}</span>
        ${step(text.nextColumns, ChevronRight, columnEnd < columnCount, { column: columnEnd })}
      </div>
    `;
    const field =
      html`<input type="number" min="1" aria-label=${text.goToRow} placeholder=${text.goToRow} @change=${jump}>`;
    return html`
      <div class="pagers">
        <div class="pager">
          ${step(text.firstRows, ChevronFirst, row > 0, { row: 0 })}
          ${step(text.previousRows, ChevronLeft, row > 0, { row: row - ROWS })}
          <span role="status">${rowCount > 0 ? text.rows(row + 1, rowEnd, rowCount) : text.noRows}</span>
          ${step(text.nextRows, ChevronRight, rowEnd < rowCount, { row: rowEnd })}
          ${step(text.lastRows, ChevronLast, rowEnd < rowCount, { row: Math.floor((rowCount - 1) / ROWS) * ROWS })}
        </div>
        ${columns.length < columnCount ? across : nothing}${rowCount > ROWS ? field : nothing}
      </div>
    `;
  }
}
