/** How the panel shows a file. What has no other kind is tried as text. */
export type FileKind = "notebook" | "image" | "csv" | "parquet" | "text";

const ENDINGS: readonly [RegExp, FileKind][] = [
  [/\.ipynb$/i, "notebook"],
  [/\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i, "image"],
  [/\.(csv|tsv)$/i, "csv"],
  [/\.(parquet|parq|pq)$/i, "parquet"],
];

export function fileKindOf(path: string): FileKind {
  return ENDINGS.find(([ending]) => ending.test(path))?.[1] ?? "text";
}
