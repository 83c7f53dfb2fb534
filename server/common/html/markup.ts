/** HTML, Markdown and LaTeX as sanitised HTML. The export and the panel both show what these give. */
import { joinText, type MimeBundle } from "../notebook/format.ts";
import { chartNote, viewBundle } from "../outputs/bundle.ts";
import { WIDGET } from "../outputs/mime.ts";
import type { ImageResolver } from "./images.ts";
import { markdownHtml } from "./markdown.ts";
import type { Maths } from "./maths.ts";
import { sanitise } from "./sanitise.ts";

export interface CellContext {
  resolve: ImageResolver;
  maths: Maths;
  /** Unique to the cell. */
  scope: string;
}

export interface ShownBundle {
  /** "html" is sanitised, "plain" is terminal text, and a "note" stands for something that cannot be shown. */
  form: "html" | "plain" | "json" | "latex" | "note";
  text: string;
}

export async function proseHtml(markdown: string, { resolve, maths, scope }: CellContext): Promise<string> {
  return `<div class="prose">${await sanitise(await markdownHtml(markdown, maths, scope), resolve)}</div>`;
}

/** The richest form of a bundle, other than its image, that shows something without scripts. */
export async function showBundle(bundle: MimeBundle, context: CellContext): Promise<ShownBundle> {
  const chart = await chartNote(bundle);
  if (chart) return { form: "note", text: chart };
  const plain: ShownBundle = { form: "plain", text: joinText(bundle["text/plain"]) };
  if (WIDGET in bundle && plain.text.trim()) return plain;
  const html = await markupHtml(bundle, context);
  if (html) return { form: "html", text: html };
  const { form, text } = await viewBundle(bundle, "person");
  if (form === "plain") return plain;
  return { form: form === "json" || form === "latex" ? form : "note", text };
}

async function markupHtml(bundle: MimeBundle, context: CellContext): Promise<string | undefined> {
  const html = await sanitise(joinText(bundle["text/html"]), context.resolve);
  if (/<(?:img|audio|video|hr|progress)\b/.test(html) || html.replace(/<[^<>]*>/g, "").trim()) {
    return `<div class="rich">${html}</div>`;
  }
  const markdown = joinText(bundle["text/markdown"]);
  if (markdown.trim()) return await proseHtml(markdown, context);
  const latex = joinText(bundle["text/latex"]).trim();
  if (!latex) return undefined;
  const formula = /^\\\[([^]*)\\\]$/.exec(latex)?.[1];
  const prose = await proseHtml(formula ? `$$${formula}$$` : latex, context);
  const isTypeset = prose.includes("<math") && !prose.includes("katex-error");
  return isTypeset ? prose : undefined;
}
