/// <reference lib="dom" />
/** Shows outputs inside a widget with the panel's own renderer, which is loaded into the frame on first use. */
import { adoptStyles, type CSSResult } from "lit";
import type { Output } from "../../../../server/common/notebook/format.ts";
import { bundleOf } from "../../../../server/common/outputs/mime.ts";
import { contentStyles } from "../../styles.ts";
import type { Look } from "../messages.ts";

export type Area = (outputs: readonly Output[]) => void;

const TAG = "nb-output-area";
const MATHS = /\$.+\$|\\\(|\\\[|\\begin\{/s;

let areHtml = false;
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

/** For an exported page. The export has made each output sanitised HTML already. */
export function showOutputsAsHtml(): void {
  areHtml = true;
}

/** Makes a place for outputs, and gives the function that fills it. */
export function newArea(parent: HTMLElement): Area {
  if (areHtml) {
    const root = parent.attachShadow({ mode: "open" });
    adoptStyles(root, contentStyles as CSSResult[]);
    return (outputs) => root.innerHTML = outputs.map((output) => bundleOf(output)["text/html"]).join("");
  }
  const element = parent.appendChild(Object.assign(document.createElement(TAG), { context }));
  renderer ??= import(new URL("notebench.js", location.href).href).then((panel) => panel.defineOutputs());
  return (outputs) => void Object.assign(element, { outputs });
}

/** Jupyter's controls hand their labels to MathJax 2, if the page has that. */
export const MATHJAX_HUB = {
  Queue([, , element]: [string, unknown, HTMLElement]): void {
    if (!MATHS.test(element.textContent) || element.querySelector(TAG)) return;
    const data = { "text/markdown": element.children.length > 0 ? element.innerHTML : element.textContent };
    element.replaceChildren();
    newArea(element)([{ output_type: "display_data", data, metadata: {} }]);
  },
};
