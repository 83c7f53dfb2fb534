/** What an export lacks of its notebook, and the words for it. */
import { joinText, type MimeBundle } from "../common/notebook/format.ts";
import { onlyLoadsPlotly } from "../common/outputs/charts/spec.ts";
import { isColabTable, valueOfKind, WIDGET } from "../common/outputs/output_types.ts";

const WORDS = {
  tagged: "what a remove- tag names",
  chart: "a chart",
  chartPart: "part of a chart",
  diagram: "a diagram, of which only the source is there",
  widget: "a widget, of which only the text is there",
  scripted: "the part of an output that needs its own script or frame",
  image: "an image that is missing or on another host",
  unknown: "an output that cannot be shown",
  code: "code that a script cannot run",
};
const MOST_LISTED = 8;

export type OmissionKind = keyof typeof WORDS;

export interface Omission {
  /** The cell's position, from 0. */
  readonly index: number;
  readonly kind: OmissionKind;
  readonly reason?: string;
}

export type NoteOmission = (index: number, kind: OmissionKind, reason?: string) => void;

/** Whether the output only prepares the page for a library's charts, and shows nothing itself. */
export function onlyLoadsLibrary(bundle: MimeBundle): boolean {
  return onlyLoadsPlotly(joinText(bundle["text/html"])) ||
    Object.keys(bundle).some((mime) => /^application\/vnd\.(?:bokehjs|holoviews)_load/.test(mime));
}

/** What is lost of an output that is shown with no script, and with `charts` of its charts drawn. */
export function lossOf(bundle: MimeBundle, charts: 0 | 1): OmissionKind | undefined {
  const html = joinText(bundle["text/html"]);
  if (charts > 0) return html.split(/Plotly\.newPlot\(\s*"/).length > 2 ? "chart" : undefined;
  if (WIDGET in bundle) return "widget";
  const runs = /<(?:script|iframe|embed|object)\b/i.test(html) && !isColabTable(html);
  return runs || joinText(valueOfKind(bundle, "script")).trim() ? "scripted" : undefined;
}

function wordsFor({ kind, reason }: Pick<Omission, "kind" | "reason">): string {
  return reason ? `${WORDS[kind]} (${reason})` : WORDS[kind];
}

/** For the reader of the export, where the thing would have been. */
export function omissionNote(kind: OmissionKind, reason?: string): string {
  return `Left out: ${wordsFor({ kind, reason })}.`;
}

/** For whoever asked for the export, a line for each kind. */
export function describeOmissions(omissions: readonly Omission[]): string[] {
  return [...Map.groupBy(omissions, wordsFor)].map(([words, alike]) => {
    const cells = [...new Set(alike.map(({ index }) => index))];
    const rest = cells.length > MOST_LISTED ? ` and ${cells.length - MOST_LISTED} more` : "";
    return `Left out of ${cells.length > 1 ? "cells" : "cell"} ${
      cells.slice(0, MOST_LISTED).join(", ")
    }${rest}: ${words}.`;
  });
}
