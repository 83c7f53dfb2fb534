import type { CellContent, NotebookContent, Output } from "../common/notebook/format.ts";
import { viewBundle } from "../common/outputs/bundle.ts";
import { escapeMarkdown, fenced } from "../common/outputs/fence.ts";
import { shownBundleOf } from "../common/outputs/mime.ts";
import { renderOutput } from "../common/outputs/render.ts";
import type { ExportOptions } from "./formats.ts";
import { figureUri, type ImageResolver, imageResolver } from "../common/html/images.ts";
import { codeOr } from "../common/html/outside_code.ts";

const INLINE_IMAGE =
  /(?<before>!\[[^\]\n]{0,1000}\]\(\s*)(?<address><[^<>\n]+>|(?:[^()"\n]|\([^()\n]*\)){1,2000}?)(?=\s*\)|\s+")/;
const IMAGE_TAG = /(?<beforeSource><img\b[^<>]*?\ssrc\s*=\s*)(?<source>"[^"]*"|'[^']*'|[^\s>]+)/;
const DEFINITION = /(?<label>^ {0,3}\[[^\]\n]+\]:[ \t]*)(?<target>\S+)/;
const CODE_OR_IMAGE = codeOr(INLINE_IMAGE, IMAGE_TAG, DEFINITION);

export async function exportMarkdown(notebook: NotebookContent, options: ExportOptions): Promise<string[]> {
  const language = notebook.language.replace(/[^\w+#-]/g, "");
  const blocks: string[] = [];
  for (const cell of notebook.cells) {
    const resolve = imageResolver(cell, options);
    if (cell.source.trim()) blocks.push((await sourceBlock(cell, language, resolve)).trimEnd());
    for (const output of cell.outputs) blocks.push(await outputBlock(output, resolve));
  }
  return blocks.filter(Boolean).flatMap((block, index) => [index > 0 ? "\n" : "", block, "\n"]);
}

async function sourceBlock({ type, source }: CellContent, language: string, resolve: ImageResolver): Promise<string> {
  return type === "markdown" ? await selfContained(source, resolve) : fenced(source, type === "code" ? language : "");
}

async function outputBlock(output: Output, resolve: ImageResolver): Promise<string> {
  const bundle = shownBundleOf(output);
  if (Object.keys(bundle).length === 0) return textBlock((await renderOutput(output)).text);
  const { form, text, figure } = await viewBundle(bundle, "person");
  const uri = figure && figureUri(figure);
  const image = uri ? `![Output](${uri})` : "";
  switch (form) {
    case "caption":
    case "note":
      return image || `*${escapeMarkdown(text)}*`;
    case "markdown":
      return [await selfContained(text, resolve), text.includes(";base64,") ? "" : image].join("\n\n").trim();
    case "latex":
      return /^\s*\$/.test(text) ? text.trim() : fenced(text, "latex");
    case "json":
      return fenced(text, "json");
    case "plain":
      return textBlock(text);
  }
}

function textBlock(text: string): string {
  return text.trim() && fenced(text, "text");
}

/** Embeds the images, and closes a fence that is left open and would swallow the cells after it. */
async function selfContained(markdown: string, resolve: ImageResolver): Promise<string> {
  let result = "";
  let position = 0;
  for (const { 0: match, groups, index } of markdown.matchAll(CODE_OR_IMAGE)) {
    result += markdown.slice(position, index) + (await rewritten(match, groups!, resolve));
    position = index + match.length;
  }
  return result + markdown.slice(position);
}

async function rewritten(match: string, groups: Record<string, string>, resolve: ImageResolver): Promise<string> {
  // A fence indented further is inside a list item, whose end closes it.
  if (groups.fence && !groups.closing && /^ ?[`~]/.test(match)) return `${match.trimEnd()}\n${groups.fence}`;
  const address = groups.address ?? groups.source ?? groups.target;
  const uri = address && await resolve(address.replace(/^["'<]|["'>]$/g, ""));
  if (!uri) return match;
  return groups.source ? `${groups.beforeSource}"${uri}"` : `${groups.before ?? groups.label}${uri}`;
}
