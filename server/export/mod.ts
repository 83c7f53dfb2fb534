import type { NotebookContent } from "../common/notebook/format.ts";
import type { ExportFormat, ExportOptions } from "./formats.ts";

export type { ExportOptions } from "./formats.ts";

/** The text of one self-contained file, in parts, since joining them would copy every image. Each format's code loads on first use. */
export async function exportNotebook(
  notebook: NotebookContent,
  format: ExportFormat,
  options: ExportOptions,
): Promise<string[]> {
  switch (format) {
    case "markdown":
      return await (await import("./markdown.ts")).exportMarkdown(notebook, options);
    case "html":
      return await (await import("./html/page.ts")).exportHtml(notebook, options);
    case "script":
      return [(await import("./script.ts")).exportScript(notebook)];
  }
}
