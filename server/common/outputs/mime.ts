import { isJsonMime, joinText, type MimeBundle, type Output } from "../notebook/format.ts";
import { isRecord } from "../is_record.ts";
import { formatSize } from "../quantities.ts";
import { CHART, OUTPUT_TYPES } from "./output_types.ts";

export { SVG, WIDGET } from "./output_types.ts";

/** An image as a notebook stores it: base64, or the text of an SVG. */
export interface Figure {
  mime: string;
  data: string;
}

export function bundleOf(output: Output): MimeBundle {
  const data = (output as { data?: unknown } | null)?.data;
  return isRecord(data) ? data : {};
}

/**
 * The bundle to show. Where a library's own rendering hides how values differ, the sidecar has put one that does not
 * in the metadata; kernel/notebench_kernel/exact_tables.py says when.
 */
export function shownBundleOf(output: Output): MimeBundle {
  const exact = (output as { metadata?: { notebench?: { exact?: unknown } } } | null)?.metadata?.notebench?.exact;
  const bundle = bundleOf(output);
  if (!isRecord(exact)) return bundle;
  return Object.fromEntries(Object.entries(bundle).map(([mime, value]) => [mime, exact[mime] ?? value]));
}

/** Whether it is a formula. SymPy sends a picture with one, which is blurred and has black ink in either theme. */
export function isFormula(bundle: MimeBundle): boolean {
  return /^\s*\$[^]*\$\s*$/.test(joinText(bundle["text/latex"]));
}

export function figureOf(bundle: MimeBundle): Figure | undefined {
  if (isFormula(bundle)) return undefined;
  const mime = OUTPUT_TYPES.image.find((mime) => storedLength(bundle[mime]) > 0);
  return mime ? { mime, data: joinText(bundle[mime]) } : undefined;
}

/** A JSON value, which some kernels store as its text. */
export function jsonOf(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** The length of multiline text, without the cost of joining it. */
export function storedLength(text: unknown): number {
  if (typeof text === "string") return text.length;
  return Array.isArray(text) ? text.reduce((sum, line) => sum + (typeof line === "string" ? line.length : 0), 0) : 0;
}

/** In bytes, roughly: base64 counts as what it stands for, and text as a byte a character. */
export function storedSize(mime: string, value: unknown): number {
  if (isJsonMime(mime) || isRecord(value)) return JSON.stringify(value ?? null).length;
  return Math.round(storedLength(value) * (isBase64Type(mime) ? 0.75 : 1));
}

export function isBase64Type(mime: string): boolean {
  return /^(?:image|audio|video)\/(?!svg)|^application\/pdf$/.test(mime);
}

/** Such as `image/png 98 KB`. */
export function typeAndSize(mime: string, value: unknown): string {
  return `${mime} ${formatSize(storedSize(mime, value))}`;
}

type ChartLibrary = "plotly" | "vegalite" | "vega" | "bokeh";

export function chartLibraryOf(mime: string): ChartLibrary | undefined {
  return CHART.exec(mime)?.[1] as ChartLibrary | undefined;
}

/** Whether a text/plain only names an object, as `<IPython.core.display.HTML object>` does. */
export function isPlaceholder(plain: string): boolean {
  return /^\s*(?:<[\w.<>]{1,200}(?: object| (?:object )?at 0x[\da-f]+)>\s*)?$/i.test(plain);
}

/** Notebooks hold SVG that a browser accepts inside a page but not as a file, since it names no namespaces. */
export function asSvgDocument(svg: string): string {
  return svg.trimStart().replaceAll("&nbsp;", "&#160;").replace(/<svg\b[^<>]*/, (tag) => {
    const namespace = /\sxmlns\s*=/.test(tag) ? "" : ' xmlns="http://www.w3.org/2000/svg"';
    const xlink = !svg.includes("xlink:") || tag.includes("xmlns:xlink")
      ? ""
      : ' xmlns:xlink="http://www.w3.org/1999/xlink"';
    return `<svg${namespace}${xlink}${tag.slice("<svg".length)}`;
  });
}
