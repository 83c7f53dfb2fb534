import contentStyles from "../../common/html/content.css" with { type: "text" };
import { codeHtml } from "../../common/html/highlight.ts";
import { type ImageResolver, imageResolver } from "../../common/html/images.ts";
import { proseHtml } from "../../common/html/markup.ts";
import { Maths } from "../../common/html/maths.ts";
import { escapeHtml } from "../../common/html/text.ts";
import { BLANK_DISPLAY } from "../../common/notebook/widget_capture.ts";
import { withoutCopies } from "../../common/widgets/saved_state.ts";
import type { ExportedCell, ExportedNotebook, RenderOptions } from "../formats.ts";
import { Contents, leadingTitle } from "./contents.ts";
import { type FrameFiles, Frames } from "./frames.ts";
import { type OutputContext, outputHtml } from "./output.ts";
import pageStyles from "./page.css" with { type: "text" };

/** A second guard behind the sanitiser: no script, no form and no request to anywhere. Frames add their own scripts. */
const POLICY: [directive: string, sources: string][] = [
  ["default-src", "'none'"],
  ["img-src", "data:"],
  ["media-src", "data:"],
  ["font-src", "data:"],
  ["style-src", "'unsafe-inline'"],
  ["base-uri", "'none'"],
  ["form-action", "'none'"],
];

export async function exportHtml(
  notebook: ExportedNotebook,
  options: RenderOptions,
  files: FrameFiles,
): Promise<string[]> {
  const prose = notebook.cells.filter(({ type }) => type === "markdown").map(({ source }) => source);
  const [maths, frames, contents] = [new Maths({ all: prose }), new Frames(notebook), new Contents()];
  const cells: string[] = [];
  let title = options.title ? { text: options.title, html: `<h1>${escapeHtml(options.title)}</h1>` } : undefined;
  let hasProse = false;
  for (const [index, cell] of notebook.cells.entries()) {
    const omit: OutputContext["omit"] = (kind, reason) => options.omit(index, kind, reason);
    const resolve = tellingOfLosses(imageResolver(cell, options), omit);
    const context = { maths, resolve, scope: String(index), frames, contents, omit, pictures: options.pictures };
    let source = await sourceHtml(cell, notebook.language, context);
    if (cell.type === "markdown" && source && !cell.foldsInput) {
      const own = hasProse ? undefined : leadingTitle(source);
      if (own && own.text === (title ?? own).text) [title, source] = [own, own.rest];
      source = contents.collect(source);
      hasProse = true;
    }
    const own = withoutCopies(cell.outputs, notebook.metadata).filter((output) => output !== BLANK_DISPLAY);
    const outputs = (await Array.fromAsync(own, (output) => outputHtml(output, context)))
      .map((html) => html && `\n<div class="output">${html}</div>`).reduce((all, html) => all + html, "");
    if (!source && !outputs) continue;
    const input = folded(source, cell.foldsInput, cell.type === "code" ? "Show code" : "Show text");
    cells.push(`<article class="cell">\n${input}${folded(outputs, cell.foldsOutputs, "Show output")}\n</article>\n`);
  }
  const support = await frames.support(files);
  const policy = [...Map.groupBy([...POLICY, ...support.allows], ([directive]) => directive)]
    .map(([directive, rules]) => [directive, ...new Set(rules.map(([, sources]) => sources))].join(" ")).join("; ");
  const opening = `<!doctype html>
<html${options.hideCode ? ' class="no-code"' : ""}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title?.text ?? options.name)}</title>
<style>
${contentStyles}${pageStyles}</style>
</head>
<body>
<main>
${title ? `<header class="prose">${title.html}</header>\n` : ""}${contents.html()}`;
  return [opening, ...cells, "</main>\n", ...support.html, "</body>\n</html>\n"];
}

function tellingOfLosses(resolve: ImageResolver, omit: OutputContext["omit"]): ImageResolver {
  return async (address) => {
    const uri = await resolve(address);
    if (!uri) omit("image");
    return uri;
  };
}

function folded(html: string, isFolded: boolean | undefined, label: string): string {
  return html && isFolded ? `<details class="fold"><summary>${label}</summary>${html}</details>` : html;
}

async function sourceHtml(cell: ExportedCell, language: string, context: OutputContext): Promise<string> {
  if (!cell.source.trim()) return "";
  if (cell.type === "markdown") return await proseHtml(cell.source, context);
  if (cell.type !== "code") return `<div class="raw">${codeHtml(cell.source, "")}</div>`;
  const cellLanguage = /^%%(bash|sh|sql|html|javascript|js|R)\b/.exec(cell.source)?.[1] ?? language;
  const count = escapeHtml(String(cell.executionCount ?? " "));
  return `<span class="count">[${count}]</span><div class="source">${codeHtml(cell.source, cellLanguage)}</div>`;
}
