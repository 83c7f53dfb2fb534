import type { AssetReader } from "../common/html/images.ts";
import type { CellContent, NotebookContent, Output } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";
import type { ChartPicture } from "../pictures/charts.ts";
import type { NoteOmission } from "./omissions.ts";

export const EXPORT_FORMATS = ["markdown", "html", "script"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** What a person may ask of a Markdown or HTML export. */
export interface ExportChoices {
  readonly hideCode?: boolean;
  readonly title?: string;
}

export interface ExportOptions extends AssetReader, ExportChoices {
  /** The notebook's file name without its ending, for a page that has no title. */
  readonly name: string;
  readonly omit: NoteOmission;
}

export interface RenderOptions extends ExportOptions {
  readonly pictures: ReadonlyMap<Output, ChartPicture>;
}

export interface ExportedCell extends CellContent {
  /** What is folded shows on a click. */
  readonly foldsInput?: boolean;
  readonly foldsOutputs?: boolean;
}

export interface ExportedNotebook extends NotebookContent {
  readonly cells: readonly ExportedCell[];
}

export const SCRIPT_EXTENSIONS: ReadonlyMap<string, string> = new Map([
  ["python", ".py"],
  ["r", ".R"],
  ["julia", ".jl"],
  ["javascript", ".js"],
  ["typescript", ".ts"],
  ["bash", ".sh"],
]);

/** With its dot. A script's comes from the notebook's language, else from its metadata. */
export function exportExtension(format: ExportFormat, { language, metadata }: NotebookContent): string {
  if (format !== "script") return format === "html" ? ".html" : ".md";
  const stated = isRecord(metadata.language_info) ? metadata.language_info.file_extension : undefined;
  // It becomes part of a path, so the notebook may only name a plain extension, and not its own.
  const isPlain = typeof stated === "string" && /^\.(?!ipynb$)[a-z0-9+]{1,10}$/i.test(stated);
  return SCRIPT_EXTENSIONS.get(language) ?? (isPlain ? stated : ".txt");
}
