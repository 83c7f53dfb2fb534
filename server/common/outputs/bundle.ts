import { joinText, type MimeBundle } from "../notebook/format.ts";
import { formatSize } from "../quantities.ts";
import { oneLine } from "./clip.ts";
import { embeddedFigure } from "./data_uri.ts";
import { fenced } from "./fence.ts";
import { latexAsMarkdown } from "./latex.ts";
import { chartLibraryOf, type Figure, figureOf, isFormula, isPlaceholder, jsonOf, typeAndSize } from "./mime.ts";
import { type OutputKind, renderBestAsync, tellingTypes, valueOfKind } from "./output_types.ts";
import type { Reader } from "./table.ts";
import { terminalText } from "./terminal_text.ts";
import { TELLING_STYLE } from "./styled_cells.ts";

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
  const textOf = (kind: OutputKind): string => joinText(valueOfKind(bundle, kind));
  const storedPlain = terminalText(textOf("plain"));
  const plain = isPlaceholder(storedPlain) ? "" : storedPlain;
  // As text, a page or a formula says less than these do.
  const hasTerser = plain !== "" || valueOfKind(bundle, "json") !== undefined;
  const view = await renderBestAsync<BundleView>(bundle, {
    modelText(value) {
      if (reader === "model" && joinText(value)) return { form: "plain", text: terminalText(joinText(value)) };
    },
    async chart() {
      const text = await chartNote(bundle);
      if (text) return { form: "note", text };
    },
    widget(value) {
      if (value !== undefined) return { form: "note", text: `[widget] ${oneLine(storedPlain, 500)}`.trimEnd() };
    },
    image: () => figure && { form: "caption", text: `[${typeAndSize(figure.mime, figure.data)}] ${plain}`.trimEnd() },
    async html(value) {
      const html = joinText(value);
      if (!html || (plain && !/<table/i.test(html))) return;
      const { text, isTable } = await readHtml(html, reader);
      if (isTable) return { form: "markdown", text };
      if (text && !hasTerser && !textOf("markdown").trim()) {
        return { form: "markdown", text, figure: embeddedFigure(html) };
      }
    },
    markdown(value) {
      const text = joinText(value);
      // R sends every value in every type, and there its plain text is the tersest.
      if (text.trim() && !(plain && textOf("html"))) return { form: "markdown", text, figure: embeddedFigure(text) };
    },
    diagram(value) {
      const isWanted = reader === "person" || !hasTerser;
      if (isWanted && joinText(value).trim()) return { form: "markdown", text: fenced(joinText(value), "mermaid") };
    },
    latex(value) {
      const isWanted = !hasTerser ||
        (reader === "person" && (isFormula(bundle) || latexAsMarkdown(joinText(value)) !== undefined));
      if (isWanted && joinText(value).trim()) return { form: "latex", text: joinText(value) };
    },
    json: (value) => value === undefined ? undefined : { form: "json", text: jsonText(value, reader) },
    plain: () => plain ? { form: "plain", text: plain } : undefined,
  });
  if (view) return view;
  const others = tellingTypes(bundle);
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
  const mayBeStyled = reader === "person" &&
    [/<table/i, /<style/i, TELLING_STYLE].every((sign) => sign.test(html));
  const applyStyles = mayBeStyled ? (await import("../html/style_sheets.ts")).inlineOwnSheets : undefined;
  return (await import("./html.ts")).htmlAsMarkdown(html, reader, applyStyles);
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
