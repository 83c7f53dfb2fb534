import { joinText, type MimeBundle } from "../notebook/format.ts";
import { formatSize } from "../quantities.ts";
import { oneLine } from "./clip.ts";
import { embeddedFigure } from "./data_uri.ts";
import { chartLibraryOf, type Figure, figureOf, isPlaceholder, jsonOf, typeAndSize, WIDGET } from "./mime.ts";
import type { Reader } from "./table.ts";
import { terminalText } from "./terminal_text.ts";

export interface BundleView {
  text: string;
  /** A "note" stands for something that has no text form; a "caption" goes with the bundle's image. */
  form: "plain" | "markdown" | "latex" | "json" | "note" | "caption";
  figure?: Figure;
}

/** Picks the most telling of a bundle's representations and gives it as text. */
export async function viewBundle(bundle: MimeBundle, reader: Reader): Promise<BundleView> {
  const figure = figureOf(bundle);
  const view = await viewText(bundle, figure, reader);
  return figure ? { ...view, figure } : view;
}

async function viewText(bundle: MimeBundle, figure: Figure | undefined, reader: Reader): Promise<BundleView> {
  const forModel = joinText(bundle["text/llm+plain"]);
  if (forModel && reader === "model") return { form: "plain", text: terminalText(forModel) };

  const chart = await chartNote(bundle);
  if (chart) return { form: "note", text: chart };

  const storedPlain = terminalText(joinText(bundle["text/plain"]));
  const plain = isPlaceholder(storedPlain) ? "" : storedPlain;
  if (WIDGET in bundle) return { form: "note", text: `[widget] ${oneLine(storedPlain, 500)}`.trimEnd() };
  if (figure) return { form: "caption", text: `[${typeAndSize(figure.mime, figure.data)}] ${plain}`.trimEnd() };

  const html = joinText(bundle["text/html"]);
  const markdown = joinText(bundle["text/markdown"]);
  const page = html && (!plain || /<table/i.test(html)) ? await readHtml(html, reader) : undefined;
  if (page?.isTable) return { form: "markdown", text: page.text };
  // R sends every value in every type, and there its plain text is the tersest.
  if (markdown.trim() && !(html && plain)) {
    return { form: "markdown", text: markdown, figure: embeddedFigure(markdown) };
  }
  if ("application/json" in bundle) return { form: "json", text: jsonText(bundle["application/json"], reader) };
  if (plain) return { form: "plain", text: plain };
  if (page?.text) return { form: "markdown", text: page.text, figure: embeddedFigure(html) };
  const latex = joinText(bundle["text/latex"]);
  if (latex.trim()) return { form: "latex", text: latex };

  const others = Object.keys(bundle).filter((mime) => mime !== "text/plain" && !mime.includes("colaboratory"));
  if (others.length === 0) return { form: "plain", text: storedPlain };
  return { form: "note", text: `[${oneLine(others.map((mime) => typeAndSize(mime, bundle[mime])).join(", "), 300)}]` };
}

/** The summary of a chart, or of the script that loads a charting library, if the bundle is either. */
export async function chartNote(bundle: MimeBundle): Promise<string | undefined> {
  const mayBeChart = Object.keys(bundle).some((mime) => chartLibraryOf(mime) || mime.includes("bokehjs_load")) ||
    /Plotly|vegaEmbed|Bokeh|data-root-id/.test(joinText(bundle["text/html"]));
  return mayBeChart ? (await import("./charts/mod.ts")).summarizeChart(bundle) : undefined;
}

async function readHtml(html: string, reader: Reader): Promise<{ text: string; isTable: boolean }> {
  return (await import("./html.ts")).htmlAsMarkdown(html, reader);
}

function jsonText(value: unknown, reader: Reader): string {
  if (reader === "person") return JSON.stringify(jsonOf(value), null, 2) ?? "";
  return JSON.stringify(jsonOf(value), (_key: string, item: unknown) => {
    return typeof item === "string" && looksLikeBase64(item) ? `[base64, ${formatSize(item.length * 0.75)}]` : item;
  }) ?? "";
}

function looksLikeBase64(text: string): boolean {
  return text.length > 200 && !/[^A-Za-z0-9+/=\n]/.test(text) &&
    [/[a-z]/, /[A-Z]/, /\d/].every((set) => set.test(text));
}
