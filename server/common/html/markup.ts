/** HTML, Markdown and LaTeX as sanitised HTML. The export and the panel both show what these give. */
import { joinText, type MimeBundle } from "../notebook/format.ts";
import { chartNote, viewBundle } from "../outputs/bundle.ts";
import { fenced } from "../outputs/fence.ts";
import { isPlaceholder } from "../outputs/mime.ts";
import { renderBestAsync, valueOfKind } from "../outputs/output_types.ts";
import type { ImageResolver } from "./images.ts";
import { markdownHtml } from "./markdown.ts";
import type { Maths, NotebookProse } from "./maths.ts";
import { sanitise } from "./sanitise.ts";
import { escapeHtml } from "./text.ts";

export interface CellContext {
  resolve: ImageResolver;
  maths: Maths;
  /** In place of what `maths` was made with. */
  prose?: NotebookProse;
  /** Unique to the cell. */
  scope: string;
  /** Hears of what shows only as its source. */
  omit?(kind: "diagram", reason: string): void;
}

export interface ShownBundle {
  /** "html" is sanitised, "plain" is terminal text, and a "note" stands for something that cannot be shown. */
  form: "html" | "plain" | "json" | "latex" | "note";
  text: string;
}

export async function proseHtml(markdown: string, context: CellContext): Promise<string> {
  return await sanitise(
    await markdownHtml(markdown, context.scope, (reason) => context.omit?.("diagram", reason)),
    "prose",
    context,
  );
}

/** The richest form of a bundle, other than its image, that shows something without scripts. */
export async function showBundle(bundle: MimeBundle, context: CellContext): Promise<ShownBundle> {
  const plain: ShownBundle = { form: "plain", text: joinText(valueOfKind(bundle, "plain")) };
  const shownAs = (form: ShownBundle["form"], text?: string): ShownBundle | undefined =>
    text ? { form, text } : undefined;
  const shown = await renderBestAsync<ShownBundle>(bundle, {
    chart: async () => shownAs("note", await chartNote(bundle)),
    widget: (value) => value !== undefined && plain.text.trim() ? plain : undefined,
    html: async (value) => shownAs("html", await richHtml(joinText(value), context)),
    markdown: async (value) => shownAs("html", joinText(value).trim() && await proseHtml(joinText(value), context)),
    diagram: async (value) =>
      shownAs("html", joinText(value).trim() && await proseHtml(fenced(joinText(value), "mermaid"), context)),
    latex: async (value) => shownAs("html", await latexHtml(joinText(value).trim(), context)),
  });
  if (shown) return shown;
  const { form, text } = await viewBundle(bundle, "person");
  if (form === "plain" || (form === "latex" && !isPlaceholder(plain.text))) return plain;
  return { form: form === "json" || form === "latex" ? form : "note", text };
}

async function richHtml(untrusted: string, context: CellContext): Promise<string | undefined> {
  const html = await sanitise(untrusted, "rich", context);
  const showsSomething = /<(?:img|audio|video|hr|progress)\b/.test(html) || html.replace(/<[^<>]*>/g, "").trim();
  return showsSomething ? html : undefined;
}

async function latexHtml(latex: string, context: CellContext): Promise<string | undefined> {
  if (!latex) return undefined;
  // Markdown has no part in it, so `\[` and `*` mean what they do in TeX.
  const html = await sanitise(escapeHtml(latex), "prose", context);
  const isTypeset = html.includes("<math") && !html.includes('class="maths-error"');
  return isTypeset ? html : undefined;
}
