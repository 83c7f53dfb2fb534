import type { CellContent, NotebookContent } from "../../common/notebook/format.ts";
import type { ExportOptions } from "../formats.ts";
import contentStyles from "../../common/html/content.css" with { type: "text" };
import { codeHtml } from "../../common/html/highlight.ts";
import { imageResolver } from "../../common/html/images.ts";
import { type CellContext, proseHtml } from "../../common/html/markup.ts";
import { Maths } from "../../common/html/maths.ts";
import { outputHtml } from "./output.ts";
import pageStyles from "./page.css" with { type: "text" };
import { escapeHtml } from "../../common/html/text.ts";

/** A second guard behind the sanitiser: no script, no frame, no form and no request to anywhere. */
const POLICY =
  "default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export async function exportHtml(notebook: NotebookContent, options: ExportOptions): Promise<string[]> {
  const maths = new Maths();
  const cells: string[] = [];
  for (const [index, cell] of notebook.cells.entries()) {
    const context = { maths, resolve: imageResolver(cell, options), scope: String(index) };
    if (cell.source.trim() || cell.outputs.length > 0) {
      cells.push(`<article class="cell">\n${await cellHtml(cell, notebook.language, context)}\n</article>\n`);
    }
  }
  const opening = `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(options.title)}</title>
<style>
${contentStyles}${pageStyles}</style>
</head>
<body>
<main>
`;
  return [opening, ...cells, "</main>\n</body>\n</html>\n"];
}

async function cellHtml(cell: CellContent, language: string, context: CellContext): Promise<string> {
  if (cell.type === "markdown") return await proseHtml(cell.source, context);
  if (cell.type !== "code") return `<div class="raw">${codeHtml(cell.source, "")}</div>`;
  const cellLanguage = /^%%(bash|sh|sql|html|javascript|js|R)\b/.exec(cell.source)?.[1] ?? language;
  const count = escapeHtml(String(cell.executionCount ?? " "));
  let whole = `<span class="count">[${count}]</span><div class="source">${codeHtml(cell.source, cellLanguage)}</div>`;
  for (const output of cell.outputs) {
    const html = await outputHtml(output, context);
    if (html) whole += `\n<div class="output">${html}</div>`;
  }
  return whole;
}
