/** The buttons that turn a table's pages, for a variable and for a file. */
import { html, nothing } from "lit";
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type IconNode } from "lucide";
import type { PageStart } from "../../../server/common/table_page.ts";
import type { Language } from "../../kit/context.ts";
import { iconButton } from "../../kit/icon.ts";
import { variablesText } from "./text.ts";

interface Page extends PageStart {
  readonly rows: readonly unknown[];
  readonly rowCount: number;
  readonly columns: readonly unknown[];
  readonly columnCount: number;
}

export interface Paging {
  readonly language: Language;
  /** Of a full page. */
  readonly size: { readonly rows: number; readonly columns: number };
  go(to: Partial<PageStart>): unknown;
}

function step({ go }: Paging, label: string, sign: IconNode, isPossible: boolean, to: Partial<PageStart>): unknown {
  return iconButton(label, sign, () => go(to), { disabled: !isPossible });
}

/** `remark` follows the count of rows. */
export function rowPager({ row, rows, rowCount }: Page, paging: Paging, remark: string): unknown {
  const [text, size, end] = [variablesText(paging.language), paging.size.rows, row + rows.length];
  return html`
    <div class="pager">
      ${step(paging, text.firstRows, ChevronFirst, row > 0, { row: 0 })}
      ${step(paging, text.previousRows, ChevronLeft, row > 0, { row: row - size })}
      <span role="status">${rowCount > 0 ? text.rows(row + 1, end, rowCount) : text.noRows}${remark}</span>
      ${step(paging, text.nextRows, ChevronRight, end < rowCount, { row: end })}
      ${step(paging, text.lastRows, ChevronLast, end < rowCount, { row: Math.floor((rowCount - 1) / size) * size })}
    </div>
  `;
}

/** Nothing where all columns are on the page. */
export function columnPager({ column, columns, columnCount }: Page, paging: Paging): unknown {
  if (columns.length >= columnCount) return nothing;
  const [text, end] = [variablesText(paging.language), column + columns.length];
  return html`
    <div class="pager">
      ${step(paging, text.previousColumns, ChevronLeft, column > 0, { column: column - paging.size.columns })}
      <span role="status">${text.columns(column + 1, end, columnCount)}</span>
      ${step(paging, text.nextColumns, ChevronRight, end < columnCount, { column: end })}
    </div>
  `;
}
