import type { AssetReader } from "../common/html/images.ts";
import type { NotebookContent } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";

export const EXPORT_FORMATS = ["markdown", "html", "script"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportOptions extends AssetReader {
  title: string;
}

const SCRIPT_EXTENSIONS = new Map([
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
