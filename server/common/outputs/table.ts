import { countOf } from "../quantities.ts";
import { joinLines } from "./clip.ts";
import { styledCell } from "./styled_cells.ts";

/** A model gets clipped tables and bare text; a person gets all of it, escaped for a Markdown viewer. */
export type Reader = "model" | "person";

export interface TableCell {
  text: string;
  /** Its colours and emphasis, as inline CSS. */
  style?: string;
  isHeading: boolean;
  colSpan: number;
  rowSpan: number;
}

export interface TableRow {
  cells: TableCell[];
  inHead: boolean;
}

/** What pandas shows by default passes whole, with its row and column of dots. */
const ROWS = { most: 61, keptAtEachEnd: 10 };
const COLUMNS = { most: 21, keptAtEachEnd: 10 };
const CELL_LENGTH = 200;
/** Spans multiply, so a few bytes of HTML could otherwise ask for billions of cells. */
const MOST_SPANNED_CELLS = 1_000_000;
const GAP = "…";

export function tableAsMarkdown(rows: readonly TableRow[], reader: Reader): string {
  const headCount = countHeadRows(rows);
  const { grid, styles } = layOut(rows, headCount);
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return "";
  const body = grid.slice(headCount);
  const indexWidth = countIndexColumns(rows[headCount], width);
  const clips = reader === "model";
  const keptRows = clips ? endsOf(body, ROWS) : body;
  const allColumns = Array.from({ length: width }, (_, column) => column);
  const dataColumns = allColumns.slice(indexWidth);
  const keptColumns = clips ? [...allColumns.slice(0, indexWidth), ...endsOf(dataColumns, COLUMNS)] : allColumns;

  const line = (textAt: (column: number) => string, rowStyles: readonly string[] = []): string => {
    const cellAt = (column: number): string =>
      styledCell(joinLines(textAt(column), clips ? CELL_LENGTH : Infinity).replaceAll("|", "\\|"), rowStyles[column]);
    return `| ${keptColumns.map((column) => column === undefined ? GAP : cellAt(column)).join(" | ")} |`;
  };
  const head = grid.slice(0, headCount);
  // The rows of the head become one, which looks like the lowest that names the column.
  const headStyles = allColumns.map((column) =>
    styles.get(head.findLast((row) => row[column]) ?? head[0])?.[column] ?? ""
  );
  const lines = [
    line((column) => headingOf(column, head, indexWidth), headStyles),
    `|${"---|".repeat(keptColumns.length)}`,
    ...keptRows.map((row) => line((column) => row ? row[column] ?? "" : GAP, row && styles.get(row))),
  ];
  if (keptRows.length < body.length || keptColumns.length < width) {
    lines.push("", shapeNote(body, dataColumns));
  }
  return lines.join("\n");
}

/** pandas gives the index's names a row of their own, and puts the name of each level of columns above the last. */
function headingOf(column: number, head: string[][], indexWidth: number): string {
  const last = head.at(-1) ?? [];
  const endsInNames = indexWidth > 0 && head.length > 1 && last.slice(0, indexWidth).some(Boolean) &&
    !last.slice(indexWidth).some(Boolean);
  if (endsInNames && column < indexWidth) return last[column];
  return head.filter((row) => row[column]).map((row) =>
    endsInNames && row[indexWidth - 1] ? `${row[indexWidth - 1]}=${row[column]}` : row[column]
  ).join(" / ");
}

function countHeadRows(rows: readonly TableRow[]): number {
  const hasHead = rows[0]?.inHead;
  const firstBodyRow = rows.findIndex((row) => hasHead ? !row.inHead : !row.cells.every((cell) => cell.isHeading));
  return firstBodyRow >= 0 ? firstBodyRow : hasHead ? rows.length : Math.min(1, rows.length);
}

function countIndexColumns(firstBodyRow: TableRow | undefined, width: number): number {
  const count = firstBodyRow?.cells.findIndex((cell) => !cell.isHeading) ?? 0;
  return count > 0 && count < Math.min(width, COLUMNS.most) ? count : 0;
}

/** Repeats a spanning cell down its rows, and across its columns in the head, so that each row reads by itself. */
function layOut(rows: readonly TableRow[], headCount: number): { grid: string[][]; styles: Map<string[], string[]> } {
  const grid: string[][] = rows.map(() => []);
  const styles = new Map(grid.map((row): [string[], string[]] => [row, []]));
  let spare = MOST_SPANNED_CELLS;
  rows.forEach(({ cells }, top) => {
    const inHead = top < headCount;
    const rowsLeft = (inHead ? headCount : rows.length) - top;
    let left = 0;
    for (const { text, style, colSpan, rowSpan } of cells) {
      while (grid[top][left] !== undefined) left++;
      let [across, down] = [colSpan, Math.min(rowSpan, rowsLeft)];
      if (across * down - 1 > spare) across = down = 1;
      spare -= across * down - 1;
      for (let y = 0; y < down; y++) {
        for (let x = 0; x < across; x++) {
          grid[top + y][left + x] = (inHead ? y : x) === 0 ? text : "";
          if (style) styles.get(grid[top + y])![left + x] = style;
        }
      }
      left += across;
    }
  });
  return { grid, styles };
}

/** The items, or their two ends with `undefined` for the gap. */
function endsOf<T>(items: T[], { most, keptAtEachEnd }: typeof ROWS): (T | undefined)[] {
  return items.length <= most ? items : [...items.slice(0, keptAtEachEnd), undefined, ...items.slice(-keptAtEachEnd)];
}

/** Where the library has left rows or columns out already, counting the rest would misstate the shape. */
function shapeNote(body: string[][], dataColumns: number[]): string {
  const isDots = (text: string | undefined): boolean => /^(?:\.\.\.|[…⋮⋯⋱])$/.test(text ?? "");
  const isPartial = body.some((row) => dataColumns.every((column) => isDots(row[column]))) ||
    dataColumns.some((column) => body.length > 0 && body.every((row) => isDots(row[column])));
  const shape = `${countOf(body.length, "row")} × ${countOf(dataColumns.length, "column")}`;
  return isPartial ? "[table clipped further]" : `[clipped from ${shape}]`;
}
