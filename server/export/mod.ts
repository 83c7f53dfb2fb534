import { chartPictures } from "./chart_pictures.ts";
import type { ExportedNotebook, ExportFormat, ExportOptions } from "./formats.ts";

export type { ExportOptions } from "./formats.ts";

/** The text of one self-contained file, in parts, since joining them would copy every image. Each format's code loads on first use. */
export async function exportNotebook(
  notebook: ExportedNotebook,
  format: ExportFormat,
  options: ExportOptions,
): Promise<string[]> {
  if (format === "script") return [(await import("./script.ts")).exportScript(notebook, options.omit)];
  const withPictures = { ...options, pictures: await chartPictures(notebook) };
  if (format === "markdown") return await (await import("./markdown.ts")).exportMarkdown(notebook, withPictures);
  const { exportHtml } = await import("./html/page.ts");
  return await exportHtml(notebook, withPictures, await import("../pictures/frame_page.ts"));
}
