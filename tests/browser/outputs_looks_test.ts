/// <reference lib="dom" />
/** Maths, and outputs with colours of their own, in the panel and in the export. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Locator } from "playwright-core";
import { TINY_PNG } from "../../server/common/outputs/test_outputs.ts";
import { markdown } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { display, openCells, outputs, runCells, showing, TALL } from "./outputs_rig.ts";
import { type Panel, panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

const tex = String.raw;
const DARK = { ...TALL, colorScheme: "dark" as const };

async function openExport({ box, page }: Panel): Promise<void> {
  assert.equal((await box.cli("export", "n.ipynb", "--format", "html", "--output", "n.html")).code, 0);
  await page.goto(pathToFileURL(box.path("n.html")).href);
}

/** WCAG's ratio between an element's ink and the nearest ground behind it. */
function contrastOf(element: Locator, ink = "color"): Promise<number> {
  return element.evaluate((node, ink) => {
    const grounds = [];
    for (let at = node; at; at = at.parentElement ?? at.getRootNode().host) {
      grounds.unshift(getComputedStyle(at).backgroundColor);
    }
    const brush = new OffscreenCanvas(1, 1).getContext("2d");
    const luminanceOf = (...colours) => {
      for (brush.fillStyle of colours) brush.fillRect(0, 0, 1, 1);
      const [red, green, blue] = [...brush.getImageData(0, 0, 1, 1).data].map((level) => (level / 255) ** 2.2);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const [back, front] = [luminanceOf("#16181d", ...grounds), luminanceOf(getComputedStyle(node)[ink])];
    return Math.max(back / front, front / back);
  }, ink);
}

panelTest("maths is drawn as in JupyterLab, in the panel and in the export", async (panel) => {
  const { page } = panel;
  await openCells(
    panel,
    markdown("| a | b |\n|-|-|\n| $P(a|b)$ | rest |"),
    markdown(tex`\begin{align} a+b+c &= b \\ c &= d+e+f \end{align}`),
    markdown('<center>$y^2$</center>\n\n<div class="alert alert-warning">Careful</div>'),
    markdown(tex`$\DeclareMathOperator{\tr}{tr}$ $$\tr \vec{v} \boldsymbol{\mu} \tag{4}\label{t}$$ \eqref{t}`),
    markdown(tex`\begin{multline} a \\ b \end{multline} $\color{black}{k}$ <font color="navy">Navy</font>`),
    showing(display({ "text/latex": tex`$\displaystyle \frac{x}{2}$`, "image/png": TINY_PNG, "text/plain": "x/2" })),
  );
  for (const open of [() => {}, openExport]) {
    await open(panel);
    await becomes(() => page.locator(".maths > svg:visible").count(), 9);
    await page.locator("td:has(.maths) + td", { hasText: "rest" }).waitFor();
    assert.equal(await page.locator(".maths-error, .maths [fill=red], img.figure").count(), 0);
    assert.equal(await page.locator(".maths:has(a) mtext").textContent(), "(4)");
    const lefts = await page.locator(".maths-block").first().locator("path").evaluateAll((paths) =>
      paths.map((path) => Math.round(path.getBoundingClientRect().left))
    );
    // The sixth and the ninth glyph are the equals signs.
    assert.equal(lefts[5], lefts[8]);
    const box = await page.getByText("Careful").evaluate((node) => getComputedStyle(node).backgroundColor);
    assert.notEqual(box, "rgba(0, 0, 0, 0)");
    assert.ok(await contrastOf(page.getByText("Navy")) > 4.5);
    assert.ok(await contrastOf(page.locator(".maths g.own-ink path"), "fill") > 4.5);
  }
}, DARK);

panelTest("macros and labels hold in cells far from those that give them", async (panel) => {
  const { page } = panel;
  await openCells(
    panel,
    markdown(tex`$\newcommand{\half}{0.5}$ See \eqref{last}.`),
    ...Array.from({ length: 150 }, () => markdown("words\n\nmore")),
    markdown(tex`$$\half \tag{9}\label{last}$$`),
  );
  await becomes(() => page.locator(".maths:has(a) mtext").textContent(), "(9)");
  await page.locator(".maths a").click();
  await page.locator(".maths-block").waitFor();
  await panel.open("n.ipynb", { cell: panel.box.cells("n.ipynb").at(-1).id });
  await becomes(() => page.locator(".maths-block mn").textContent(), "0.5");
});

panelTest("outputs with colours of their own can be read in the dark", async (panel) => {
  const { page } = panel;
  await runCells(
    panel,
    `import pandas as pd
df = pd.DataFrame({"gain": [71, -72]})
df.style.map(lambda v: "color: red" if v < 0 else "color: black")`,
    `pd.DataFrame({"head": [73, 74]}).style.set_table_styles([
    {"selector": "th, tr:nth-child(even)", "props": "background-color: #223"},
]).map_index(lambda _: "color: white", axis=1).map(lambda v: "color: white" if v == 74 else "")`,
    'import plotly.graph_objects as go\ngo.Figure(go.Scatter(y=[1, 2], line_color="black"), {"height": 250})',
    `import altair as alt
alt.Chart(df.reset_index(), height=100).mark_line(color="black").encode(x="index", y="gain")`,
    'df["nope"]',
  );
  const area = outputs(page);
  const assertReadable = async (within) => {
    for (const text of ["71", "-72", "head", "73", "74"]) {
      const cell = within.locator("td, th").getByText(text, { exact: true });
      await eventually(async () => assert.ok(await contrastOf(cell) > 3.9, text));
    }
  };
  await assertReadable(area);
  await until(async () => await page.locator("nb-frame [aria-busy=false]").count() === 2);
  for (const [index, line] of [".js-line", ".mark-line path"].entries()) {
    assert.ok(await contrastOf(page.locator("nb-frame iframe").nth(index).contentFrame().locator(line), "stroke") > 15);
  }
  assert.doesNotMatch(await area.locator(".error .lines").innerText(), /Could not get source|\.pyx/);
  await area.getByRole("button", { name: /frames in libraries/ }).click();
  await becomes(() => area.locator(".error .lines").innerText(), /index\.pyx/);

  await openExport(panel);
  await assertReadable(page);
}, DARK);
