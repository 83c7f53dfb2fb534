/// <reference lib="dom" />
/** Renders the same Markdown, HTML and LaTeX with a real JupyterLab and with our renderer, and compares the results. */
import assert from "node:assert/strict";
import { relative } from "node:path";
import { showBundle } from "../../server/common/html/markup.ts";
import { Maths } from "../../server/common/html/maths.ts";
import { joinText } from "../../server/common/notebook/format.ts";
import { CORPUS, corpusNotebooks, NO_CORPUS } from "../support/paths.ts";
import { productTest } from "../support/product.ts";
import { labNotebook, startLab } from "./lab_tab.ts";
import { MARKDOWN, OUTPUTS } from "./markdown_samples.ts";

/**
 * Runs in JupyterLab's page. Each result is its elements and text in order, with every formula as the MathML that it
 * was read as. Colours of code, and what stands for an image or a frame, are each renderer's own.
 */
async function outlines([mime, source, ours]) {
  const outline = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("style, .jp-InternalAnchorLink")) return "";
    if (node.matches(".maths-error") || (node.matches("mjx-container") && node.querySelector("merror"))) {
      return "⟦faulty⟧";
    }
    if (node.matches("mjx-container, .maths")) {
      const parts = [...node.querySelectorAll("math :not(semantics, annotation, mrow, mstyle, mlabeledtr, mtr)")];
      const form = node.matches("[display=true], .maths-block") ? "block" : "inline";
      return `⟦${form} ${parts.map((part) => part.children.length ? part.localName : part.textContent).join(" ")}⟧`;
    }
    if (node.matches("img, .note")) return "⟦image⟧";
    if (node.matches("input, .task")) return node.checked || node.textContent === "☑" ? "☑" : "☐";
    if (node.matches("pre")) return `<pre>${node.textContent.trim()}</pre>`;
    const inner = [...node.childNodes].map(outline).join("");
    if (node.matches("span, .paper")) return inner;
    const alert = [...node.classList].filter((name) => name.startsWith("alert")).join(".");
    return `<${node.localName}${alert && "."}${alert}>${inner}</${node.localName}>`;
  };
  const within = (root) =>
    [...root.childNodes].map(outline).join("").replace(/\s+/g, " ").replaceAll("</pre> ", "</pre>").trim();
  const { rendermime } = panel.content;
  const renderer = rendermime.createRenderer(mime);
  await renderer.renderModel(rendermime.createModel({ data: { [mime]: source }, trusted: false }));
  document.body.append(renderer.node);
  await rendermime.latexTypesetter.typeset(renderer.node);
  renderer.node.remove();
  const own = new DOMParser().parseFromString(ours, "text/html").body.firstChild;
  return { lab: within(renderer.node), ours: own ? within(own) : "" };
}

productTest("Markdown and maths are shown as JupyterLab shows them", async (box) => {
  const { tab } = await startLab(box, { collaborates: false });
  // The samples name images on the web, which JupyterLab would fetch.
  await tab.page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  await tab.open(box.write("n.ipynb", labNotebook([])));
  async function differences(samples) {
    const context = { maths: new Maths(), scope: "", resolve: () => Promise.resolve(undefined) };
    const found = [];
    for (const [mime, source] of samples) {
      const { text } = await showBundle({ [mime]: source }, context);
      const { lab, ours } = await tab.page.evaluate(outlines, [mime, source, text]);
      if (lab !== ours) found.push({ source, lab, ours });
    }
    return found;
  }

  const documented = await differences([...MARKDOWN.map((source) => ["text/markdown", source]), ...OUTPUTS]);
  const differing = [];
  let count = 0;
  for (const file of NO_CORPUS ? [] : corpusNotebooks()) {
    const { cells = [] } = await Deno.readTextFile(file).then(JSON.parse).catch(() => ({}));
    const sources = cells.filter((cell) => cell?.cell_type === "markdown").map(({ source }) => joinText(source))
      .filter((source) => source.trim());
    const found = await differences(sources.map((source) => ["text/markdown", source]));
    differing.push(...found.map((one) => ({ file: relative(CORPUS, file), ...one })));
    count += sources.length;
  }
  console.log(
    NO_CORPUS ? "No corpus was compared" : `${count - differing.length} of the corpus's ${count} cells agree`,
  );
  assert.deepEqual([...documented, ...differing], []);
});
