import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { PARSERS, prepareColumn } from "./parquet_values.ts";
import { type FileTablePage, PAGE_COLUMNS, PAGE_ROWS, type PageStart, shortened } from "../../common/table_page.ts";

/** Rows are stored in groups, and a column of a group is read whole. */
function bytesToRead({ row_groups }: FileMetaData, names: readonly string[], row: number): number {
  let [first, bytes] = [0, 0];
  for (const { num_rows, columns } of row_groups) {
    const isWanted = first < row + PAGE_ROWS && first + Number(num_rows) > row;
    first += Number(num_rows);
    for (const { meta_data: chunk } of isWanted ? columns : []) {
      if (chunk && names.includes(chunk.path_in_schema[0])) bytes += Number(chunk.total_uncompressed_size);
    }
  }
  return bytes;
}

/** Gives nothing if the page would take more than `limit` bytes to read. */
export async function parquetPage(
  file: AsyncBuffer,
  { row, column }: PageStart,
  limit: number,
): Promise<FileTablePage | undefined> {
  const metadata = await parquetMetadataAsync(file);
  const { children } = parquetSchema(metadata);
  const columns = children.slice(column, column + PAGE_COLUMNS).map(prepareColumn);
  const names = columns.map(({ name }) => name);
  if (bytesToRead(metadata, names, row) > limit) return undefined;
  const rowCount = Number(metadata.num_rows);
  const range = { columns: names, rowStart: row, rowEnd: Math.min(rowCount, row + PAGE_ROWS) };
  const records = row < rowCount && names.length > 0
    ? await parquetReadObjects({ file, metadata, compressors, parsers: PARSERS, utf8: false, ...range })
    : [];
  return {
    row,
    column,
    rowCount,
    columnCount: children.length,
    columns: columns.map(({ name, type }) => ({ name: shortened(name), type })),
    rows: records.map((record) =>
      columns.map(({ name, format }) => (record[name] ?? null) === null ? null : shortened(format(record[name])))
    ),
  };
}
