/** The one ranking of output types. Replies, outlines, exports and the panel each bring renderers, and no order. */
import type { MimeBundle } from "../notebook/format.ts";

export const SVG = "image/svg+xml";
export const WIDGET = "application/vnd.jupyter.widget-view+json";
/** Its group names the library. */
export const CHART = /^application\/vnd\.(plotly|vegalite|vega|bokeh)(?:js_exec)?\.v\d/;

/** Each kind of output with its MIME types, both from the most telling to the least. */
export const OUTPUT_TYPES = {
  modelText: ["text/llm+plain"],
  chart: [CHART],
  widget: [WIDGET],
  // Rasters come first, since they need no drawing.
  image: ["image/png", "image/jpeg", "image/webp", "image/gif", SVG, "image/bmp"],
  html: ["text/html"],
  script: ["application/javascript", "text/javascript"],
  markdown: ["text/markdown"],
  diagram: ["text/vnd.mermaid"],
  latex: ["text/latex"],
  json: ["application/json"],
  plain: ["text/plain"],
} as const satisfies Record<string, readonly (string | RegExp)[]>;

export type OutputKind = keyof typeof OUTPUT_TYPES;

/**
 * What one view can show. A renderer gets the stored value of its kind, and returns nothing to pass on to the next. It
 * is called even if the bundle lacks its types, since a chart, for one, may lie inside HTML.
 */
export type Renderers<Result> = { readonly [Kind in OutputKind]?: (value: unknown) => Result | undefined };

const KINDS = Object.keys(OUTPUT_TYPES) as OutputKind[];

/** The best type of a kind that the bundle has. */
export function typeOfKind(bundle: MimeBundle, kind: OutputKind): string | undefined {
  for (const type of OUTPUT_TYPES[kind]) {
    const mime = typeof type === "string" ? type : Object.keys(bundle).find((mime) => type.test(mime));
    if (mime !== undefined && mime in bundle) return mime;
  }
}

export function valueOfKind(bundle: MimeBundle, kind: OutputKind): unknown {
  const mime = typeOfKind(bundle, kind);
  return mime && bundle[mime];
}

function* attempts<Result>(bundle: MimeBundle, renderers: Renderers<Result>): Generator<Result | undefined> {
  for (const kind of KINDS) yield renderers[kind]?.(valueOfKind(bundle, kind));
}

/** What the best renderer that takes the bundle makes of it. */
export function renderBest<Result>(bundle: MimeBundle, renderers: Renderers<Result>): Result | undefined {
  return attempts(bundle, renderers).find((result) => result !== undefined);
}

/** Like {@link renderBest}, for renderers that load their code on first use. */
export async function renderBestAsync<Result>(
  bundle: MimeBundle,
  renderers: Renderers<Result | Promise<Result | undefined>>,
): Promise<Result | undefined> {
  for await (const result of attempts(bundle, renderers)) if (result !== undefined) return result;
}

/** The types that say what an output is, where no renderer does. Colab adds its own to every value. */
export function tellingTypes(bundle: MimeBundle): string[] {
  return Object.keys(bundle).filter((mime) => mime !== "text/plain" && !mime.includes("colaboratory"));
}

/** The scripts beside Colab's tables only work inside Colab, and the table is whole without them. */
export function isColabTable(html: string): boolean {
  return html.includes("colab-df-");
}
