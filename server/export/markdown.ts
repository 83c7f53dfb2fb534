import type { CellContent, Output } from "../common/notebook/format.ts";
import { type BundleView, viewBundle } from "../common/outputs/bundle.ts";
import { escapeMarkdown, fenced } from "../common/outputs/fence.ts";
import { latexAsMarkdown } from "../common/outputs/latex.ts";
import { figureOf, shownBundleOf } from "../common/outputs/mime.ts";
import { renderOutput } from "../common/outputs/render.ts";
import type { ExportedNotebook, RenderOptions } from "./formats.ts";
import { lossOf, type OmissionKind, omissionNote, onlyLoadsLibrary } from "./omissions.ts";
import { figureUri, type ImageResolver, imageResolver } from "../common/html/images.ts";
import { codeOr } from "../common/html/outside_code.ts";

const INLINE_IMAGE =
  /(?<before>!\[[^\]\n]{0,1000}\]\(\s*)(?<address><[^<>\n]+>|(?:[^()"\n]|\([^()\n]*\)){1,2000}?)(?=\s*\)|\s+")/;
const IMAGE_TAG = /(?<beforeSource><img\b[^<>]*?\ssrc\s*=\s*)(?<source>"[^"]*"|'[^']*'|[^\s>]+)/;
const DEFINITION = /(?<label>^ {0,3}\[[^\]\n]+\]:[ \t]*)(?<target>\S+)/;
const CODE_OR_IMAGE = codeOr(INLINE_IMAGE, IMAGE_TAG, DEFINITION);

export async function exportMarkdown(notebook: ExportedNotebook, options: RenderOptions): Promise<string[]> {
  const language = notebook.language.replace(/[^\w+#-]/g, "");
  const blocks: string[] = [];
  for (const [index, cell] of notebook.cells.entries()) {
    const resolve = imageResolver(cell, options);
    const omit: OutputContext["omit"] = (kind, reason) => options.omit(index, kind, reason);
    const source = cell.source.trim() && (await sourceBlock(cell, language, resolve)).trimEnd();
    const context = { resolve, omit, pictures: options.pictures };
    const outputs = await Array.fromAsync(cell.outputs, (output) => outputBlocks(output, context));
    blocks.push(...folded([source], cell.foldsInput, cell.type === "code" ? "Show code" : "Show text"));
    for (const block of folded(outputs.flat(), cell.foldsOutputs, "Show output")) blocks.push(block);
  }
  const shown = blocks.filter(Boolean);
  const title = options.title?.replace(/\s+/g, " ");
  if (title && shown[0]?.trimStart().split(/\r?\n/, 1)[0].trim() !== `# ${title}`) {
    shown.unshift(`# ${escapeMarkdown(title)}`);
  }
  return shown.flatMap((block, index) => [index > 0 ? "\n" : "", block, "\n"]);
}

function folded(blocks: string[], isFolded: boolean | undefined, label: string): string[] {
  return isFolded && blocks.some(Boolean) ? [`<details><summary>${label}</summary>`, ...blocks, "</details>"] : blocks;
}

async function sourceBlock({ type, source }: CellContent, language: string, resolve: ImageResolver): Promise<string> {
  return type === "markdown" ? await selfContained(source, resolve) : fenced(source, type === "code" ? language : "");
}

interface OutputContext extends Pick<RenderOptions, "pictures"> {
  readonly resolve: ImageResolver;
  omit(kind: OmissionKind, reason?: string): void;
}

async function outputBlocks(output: Output, { resolve, pictures, omit }: OutputContext): Promise<string[]> {
  const bundle = shownBundleOf(output);
  if (Object.keys(bundle).length === 0) return [textBlock((await renderOutput(output)).text)];
  if (onlyLoadsLibrary(bundle)) return [];
  const view = await viewBundle(bundle, "person");
  const picture = pictures.get(output);
  const block = await viewBlock({ ...view, figure: picture?.figure ?? view.figure }, resolve);
  const reason = picture && (picture.figure ? picture.flaw : picture.failure);
  const loss = reason
    ? (picture.figure ? "chartPart" : "chart")
    : figureOf(bundle)
    ? undefined
    : lossOf(bundle, picture ? 1 : 0);
  if (loss) omit(loss, reason);
  else if (view.form === "note" && !view.figure && !picture) omit("unknown");
  return [block, loss ? `*${escapeMarkdown(omissionNote(loss, reason))}*` : ""];
}

async function viewBlock({ form, text, figure }: BundleView, resolve: ImageResolver): Promise<string> {
  const uri = figure && figureUri(figure);
  const image = uri ? `![Output](${uri})` : "";
  switch (form) {
    case "caption":
    case "note":
      return image || `*${escapeMarkdown(text)}*`;
    case "markdown":
      return [await selfContained(text, resolve), text.includes(";base64,") ? "" : image].join("\n\n").trim();
    case "latex":
      return latexAsMarkdown(text) ?? fenced(text, "latex");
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
