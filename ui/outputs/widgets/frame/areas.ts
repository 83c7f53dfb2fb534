/// <reference lib="dom" />
/** Shows outputs inside a widget with the panel's own renderer, which is loaded into the frame on first use. */
import { adoptStyles, type CSSResult } from "lit";
import { formulasInText } from "../../../../server/common/html/formulas.ts";
import { escapeHtml } from "../../../../server/common/html/text.ts";
import type { Output } from "../../../../server/common/notebook/format.ts";
import { bundleOf } from "../../../../server/common/outputs/mime.ts";
import { contentStyles } from "../../styles.ts";
import type { Look } from "../messages.ts";

export type Area = (outputs: readonly Output[]) => void;

const TAG = "nb-output-area";

let exportedFormulas: Readonly<Record<string, string>> | undefined;
let renderer: Promise<void> | undefined;
let context: object | undefined;

export function setLook({ theme, language }: Look): void {
  context = {
    api: { file: () => Promise.reject(new Error("A widget reads no files")) },
    theme,
    language,
    readOnly: true,
  };
  for (const area of document.querySelectorAll(TAG)) Object.assign(area, { context });
}

/** For an exported page. The export has made sanitised HTML of each output, and of these formulas. */
export function showOutputsAsHtml(formulas: Readonly<Record<string, string>>): void {
  exportedFormulas = formulas;
}

/** Makes a place for outputs, and gives the function that fills it. */
export function newArea(parent: HTMLElement): Area {
  if (exportedFormulas) {
    const root = parent.attachShadow({ mode: "open" });
    adoptStyles(root, contentStyles as CSSResult[]);
    return (outputs) => root.innerHTML = outputs.map((output) => bundleOf(output)["text/html"]).join("");
  }
  const element = parent.appendChild(Object.assign(document.createElement(TAG), { context }));
  renderer ??= import(new URL("notebench.js", location.href).href).then((panel) => panel.defineOutputs());
  return (outputs) => void Object.assign(element, { outputs });
}

/** One formula, to stand in a line of text. Nothing if the export has not typeset it. */
function formulaElement(source: string): HTMLElement | undefined {
  const html = exportedFormulas ? exportedFormulas[source] : escapeHtml(source);
  if (!html) return undefined;
  const place = Object.assign(document.createElement("span"), { className: "formula" });
  newArea(place)([{ output_type: "display_data", data: { "text/html": html }, metadata: {} }]);
  // An export's output has margins.
  place.shadowRoot?.replaceChildren(...place.shadowRoot.querySelectorAll(".maths, .maths-error"));
  return place;
}

function typesetText(text: Text): void {
  const formulas = formulasInText(text.data);
  if (formulas.length === 0) return;
  // A label is a flex box, which would drop the spaces between its parts.
  const line = document.createElement("span");
  for (const [at, { start, end }] of formulas.entries()) {
    const source = text.data.slice(start, end);
    line.append(text.data.slice(formulas[at - 1]?.end ?? 0, start), formulaElement(source) ?? source);
  }
  line.append(text.data.slice(formulas.at(-1)!.end));
  text.replaceWith(line);
}

/** Jupyter's controls hand their labels to MathJax 2, if the page has that. */
export const MATHJAX_HUB = {
  Queue([, , element]: [string, unknown, HTMLElement]): void {
    const parents = [element, ...element.querySelectorAll(":not(pre, code, style, pre *, code *)")];
    parents.flatMap(({ childNodes }) => [...childNodes]).filter((node) => node instanceof Text).forEach(typesetText);
  },
};
