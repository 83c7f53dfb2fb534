export const PAGE_ROWS = 100;
export const PAGE_COLUMNS = 50;
const LONGEST_VALUE = 500;

/** Where a page begins, from 0. */
export interface PageStart {
  readonly row: number;
  readonly column: number;
}

/** A part of the table in a file. */
export interface FileTablePage extends PageStart {
  readonly columns: readonly { readonly name: string; readonly type?: string }[];
  /** Null is a missing value, or a field that a short row lacks. */
  readonly rows: readonly (readonly (string | null)[])[];
  readonly rowCount: number;
  readonly columnCount: number;
  /** Lines above the header of a CSV file, such as a title. */
  readonly preamble?: readonly string[];
  /** Only this many bytes were read, so the file has more than `rowCount` rows. */
  readonly bytesRead?: number;
  readonly isNotUtf8?: boolean;
  /** The first row, from 1, whose quotes do not pair up. 0 is the header. */
  readonly badQuotesRow?: number;
}

export function shortened(value: string): string {
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE).toWellFormed()}…` : value;
}
