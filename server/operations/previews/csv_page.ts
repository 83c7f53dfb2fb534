// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { type FileTablePage, PAGE_COLUMNS, PAGE_ROWS, type PageStart, shortened } from "../../common/table_page.ts";

const DELIMITERS = [",", "\t", ";", "|"];
const SAMPLE_ROWS = 50;
const SAMPLE_LENGTH = 200_000;
const LONGEST_PREAMBLE = 20;
/** Excel's way to name the delimiter, on a line of its own. */
const DELIMITER_LINE = /^"?sep=(.)"?\n/;

function isBlank(row: readonly string[]): boolean {
  return row.every((field) => field.trim() === "");
}

/** The number of fields that most of the first rows have, and the share of them that do. */
function usualWidth(rows: readonly string[][]): { width: number; share: number } {
  const sample = rows.slice(0, SAMPLE_ROWS).filter((row) => !isBlank(row));
  const [usual] = [...Map.groupBy(sample, ({ length }) => length).values()]
    .sort((a, b) => b.length - a.length || b[0].length - a[0].length);
  return { width: usual?.[0].length ?? 0, share: (usual?.length ?? 0) / sample.length };
}

/**
 * The one that splits most rows alike. Papa Parse's own guess is thrown by a title, and by decimal commas, which split
 * rows as evenly as the semicolons between them do. Of two that tie, a comma is the likelier to stand within values.
 */
function delimiterOf(text: string): string {
  const scored = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text.slice(0, SAMPLE_LENGTH), { delimiter, preview: SAMPLE_ROWS });
    return { delimiter, ...usualWidth(data) };
  });
  return scored.filter(({ width }) => width > 1).sort((a, b) => a.share - b.share).at(-1)?.delimiter ?? ",";
}

/** A title or a comment fills only the first field of its row, or begins with "#" and has not the table's width. */
function headerIndex(rows: readonly string[][]): number {
  const { width } = usualWidth(rows);
  const isAbove = (row: string[]): boolean =>
    isBlank(row) || (row.length !== width && row[0].startsWith("#")) ||
    (isBlank(row.slice(1)) && (row.length < width || width > 2));
  return Math.max(0, rows.slice(0, LONGEST_PREAMBLE + 1).findIndex((row) => !isAbove(row)));
}

/** Values stay as they are written: nothing is taken for a number or a date. `isCut` says that the file goes on. */
export function csvPage(source: string, isCut: boolean, { row, column }: PageStart): FileTablePage {
  // One file may mix its line ends, and the parser takes only one kind.
  const whole = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const text = whole.replace(DELIMITER_LINE, "");
  const delimiter = DELIMITER_LINE.exec(whole)?.[1] ?? delimiterOf(text);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const last = isCut && data.length > 1 ? data.pop() : undefined;
  const start = headerIndex(data);
  const [header = [], ...below] = data.slice(start);
  const isRow = (fields: string[]): boolean => fields.length > 1 || fields[0] !== "";
  const body = below.filter(isRow);
  const columnCount = body.reduce((most, { length }) => Math.max(most, length), isRow(header) ? header.length : 0);
  const shown = [...Array(columnCount).keys()].slice(column, column + PAGE_COLUMNS);
  // A quote that is open where the reading stopped is no fault of the file.
  const bad = errors.find(({ code, row }) => !(last && code === "MissingQuotes" && row === data.length))?.row;
  return {
    row,
    column,
    rowCount: body.length,
    columnCount,
    columns: shown.map((at) => ({ name: shortened(header[at] ?? "") })),
    rows: body.slice(row, row + PAGE_ROWS).map((fields) =>
      shown.map((at) => at in fields ? shortened(fields[at]) : null)
    ),
    preamble: data.slice(0, start).filter((fields) => !isBlank(fields))
      .map((fields) => shortened(fields.filter(Boolean).join(delimiter))),
    badQuotesRow: bad === undefined ? undefined : data.slice(start + 1, bad + 1).filter(isRow).length,
  };
}
