import { escapeScript } from "../../server/common/html/escape_script.ts";
import { joinText, type MimeBundle, type Output } from "../../server/common/notebook/format.ts";
import { onlyLoadsPlotly } from "../../server/common/outputs/charts/spec.ts";
import { bundleOf } from "../../server/common/outputs/mime.ts";
import { isColabTable, valueOfKind, WIDGET } from "../../server/common/outputs/output_types.ts";
import type { SurroundingCell, Surroundings } from "./surroundings.ts";

export interface SandboxOffer {
  /** What the sanitised form goes without. */
  lacks: "scripts" | "styles" | "remote";
  /** Untrusted HTML, fit only for a sandboxed frame. */
  page: string;
  /** Whether all of the page comes from runs on this host, and none of it from a file. */
  isLive: boolean;
}

const SCRIPTED = /<script\b|<[a-z][^<>]{0,2000}\son[a-z]+\s*=|<iframe\b[^<>]{0,2000}\s(?:srcdoc=|src=["']?data:)/i;
/** Also in the escaped page of an inner frame, as folium writes it. */
const REMOTE = /\ssrc=(?:["']|&quot;)?(https?:\/\/[^\s"'&<>]+)/i;
/** The sanitised form of these tables is whole. */
const PANDAS_TABLE = /class="dataframe"|<table id="T_/;
/** Bokeh and HoloViews load their library in one output, and draw in others. */
const LOADS = /^(application\/vnd\.\w+)_load\.v\d/;
const DRAWS = /^(application\/vnd\.\w+)_exec\.v\d/;

/** The first address that a page plainly loads from. */
export function remoteAddressIn(page: string): string | undefined {
  return REMOTE.exec(page)?.[1];
}

/** Offers the whole of an output from which sanitising takes something that matters. It grants nothing by itself. */
export function sandboxOffer(bundle: MimeBundle, surroundings?: Surroundings): SandboxOffer | undefined {
  const html = joinText(bundle["text/html"]);
  if (WIDGET in bundle || libraryOf(bundle, LOADS) || onlyLoadsPlotly(html) || isColabTable(html)) return;
  const cells = surroundings?.cells.slice(0, surroundings.index + 1) ?? [];
  const isLive = cells.at(-1)?.isLive === true;
  const script = SCRIPTED.test(html) ? undefined : scriptOf(bundle);
  if (script === "") {
    const lacks = remoteAddressIn(html) ? "remote" : /<style\b/i.test(html) && !PANDAS_TABLE.test(html) && "styles";
    return lacks ? { lacks, page: html, isLive } : undefined;
  }
  // In Jupyter all outputs share one page. Here each has its own, which gets what it relies on of the others.
  const library = libraryOf(bundle, DRAWS);
  const loadersIn = (cell?: SurroundingCell): MimeBundle[] =>
    bundlesOf(cell).filter((other) => library && libraryOf(other, LOADS) === library);
  const loading = library ? cells.findLast((cell) => loadersIn(cell).length > 0) : undefined;
  const page = [
    ...loadersIn(loading).map((loader) => scriptTag(scriptOf(loader))),
    ...placesFor(script ?? html, bundlesOf(cells.at(-1))),
    html,
    script ? `<div></div>${scriptTag(withElement(script))}` : "",
  ].join("");
  return { lacks: "scripts", page, isLive: isLive && (loading?.isLive ?? true) };
}

function bundlesOf(cell?: SurroundingCell): MimeBundle[] {
  return cell?.outputs.map((output) => bundleOf(output as Output)) ?? [];
}

function libraryOf(bundle: MimeBundle, role: RegExp): string | undefined {
  return Object.keys(bundle).map((mime) => role.exec(mime)?.[1]).find(Boolean);
}

function scriptOf(bundle: MimeBundle): string {
  return joinText(valueOfKind(bundle, "script")).trim();
}

/** The HTML outputs without scripts that have an element which this code names. */
function placesFor(code: string, bundles: readonly MimeBundle[]): string[] {
  const isNamed = ([, id]: RegExpMatchArray): boolean =>
    ["#", '"', "'", "`"].some((mark) => code.includes(mark + id + mark.replace("#", "")));
  return bundles.map((bundle) => joinText(bundle["text/html"]))
    .filter((html) => !SCRIPTED.test(html) && [...html.matchAll(/\sid=["']?([\w-]+)/g)].slice(0, 20).some(isNamed));
}

/** Jupyter gives a script its output's element under this name. It waits for the libraries that are on their way. */
function withElement(script: string): string {
  return `addEventListener("load", function (element) {\n{\n${script}\n}\n}` +
    ".bind(window, document.currentScript.previousElementSibling));";
}

function scriptTag(code: string): string {
  return `<script>${escapeScript(code)}</script>`;
}
