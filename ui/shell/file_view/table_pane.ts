/// <reference lib="dom" />
import { html, nothing } from "lit";
import { exactName, exactValue } from "../../../server/common/outputs/exact_text.ts";
import { type FileTablePage, PAGE_COLUMNS, PAGE_ROWS, type PageStart } from "../../../server/common/table_page.ts";
import { columnPager, type Paging, rowPager } from "../../notebook/inspect/pagers.ts";
import { nameOf } from "../paths.ts";
import { notice, readingNotices, whyNotShown } from "./notices.ts";
import type { Pane, PaneHost } from "./pane.ts";
import { viewText } from "./text.ts";

/** Only for lining values up: none is changed. */
const NUMBER_OR_NOTHING = /^([-+]?[\d.,]+(e[-+]?\d+)?%?|NaN|NA)?$/i;

/** A CSV or Parquet file, a page at a time. */
export class TablePane implements Pane {
  readonly #host: PaneHost;
  #start: PageStart = { row: 0, column: 0 };
  #page?: FileTablePage;
  #problem?: unknown;
  #latest = 0;

  constructor(host: PaneHost) {
    this.#host = host;
  }

  async load(): Promise<void> {
    const { path, context: { api } } = this.#host;
    const request = ++this.#latest;
    const [answer] = await Promise.allSettled([api.call("preview_table", { path, ...this.#start })]);
    if (request !== this.#latest) return;
    this.#host.requestUpdate();
    this.#problem = answer.status === "rejected" ? answer.reason : undefined;
    if (answer.status === "rejected") return;
    const { row, column, rowCount, columnCount } = answer.value;
    // The file may have shrunk under the page that was being read.
    if (row >= Math.max(1, rowCount) || column >= Math.max(1, columnCount)) {
      return await this.#go({ row: 0, column: 0 });
    }
    if (row !== this.#page?.row) this.#host.shadowRoot!.querySelector(".grid")?.scrollTo({ top: 0 });
    this.#page = answer.value;
  }

  tools(): unknown {
    if (!this.#page) return nothing;
    const { language } = this.#host.context;
    const paging: Paging = { language, size: { rows: PAGE_ROWS, columns: PAGE_COLUMNS }, go: (to) => this.#go(to) };
    return [columnPager(this.#page, paging), rowPager(this.#page, paging, this.#page.bytesRead ? "+" : "")];
  }

  render(): unknown {
    const { path, context: { language } } = this.#host;
    const text = viewText(language);
    const page = this.#page;
    if (this.#problem) return notice(whyNotShown(language, path, this.#problem));
    if (!page) return html`<p class="note">${text.loading}</p>`;
    return html`
      ${readingNotices(language, page)}
      ${page.badQuotesRow === undefined ? nothing : notice(text.badQuotes(page.badQuotesRow))}
      ${page.preamble?.length ? html`<p class="note">${page.preamble.join("\n")}</p>` : nothing}
      <div class="grid" tabindex="0" role="group" aria-label=${nameOf(path)}>${this.#table(page)}</div>
    `;
  }

  #table({ columns, rows, row: first }: FileTablePage): unknown {
    const kinds = columns.map((_, at) => rows.every((row) => NUMBER_OR_NOTHING.test(row[at] ?? "")) ? "number" : "");
    const headings = columns.map(({ name, type }, at) =>
      html`<th scope="col" class=${kinds[at]} title=${name}>${exactName(name)}<small>${type}</small></th>`
    );
    // A CSV file has no types, and so no difference between an empty value and a missing one.
    const shown = (value: string | null, { type }: { type?: string }): unknown =>
      !type && !value ? "" : value === null ? html`<i>null</i>` : exactValue(value);
    const field = (value: string | null, at: number) =>
      html`<td class=${kinds[at]} title=${value || nothing}>${shown(value, columns[at])}</td>`;
    return html`
      <table>
        <thead>
          <tr><td></td>${headings}</tr>
        </thead>
        <tbody>${rows.map((row, at) => html`<tr><th scope="row">${first + at + 1}</th>${row.map(field)}</tr>`)}</tbody>
      </table>
    `;
  }

  #go(to: Partial<PageStart>): Promise<void> {
    this.#start = { ...this.#start, ...to };
    return this.load();
  }
}
