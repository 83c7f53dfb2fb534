/// <reference lib="dom" />
import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { TINY_PNG } from "../../server/common/outputs/test_outputs.ts";
import { code, gate, markdown, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { display, openCells, outputs, runCells, scriptsOf, showing, TALL } from "./outputs_rig.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

function styleOf(element: Locator, name: string): Promise<string> {
  return element.evaluate((node, name) => getComputedStyle(node).getPropertyValue(name), name);
}

function widthsOf(images: Locator): Promise<number[]> {
  return images.evaluateAll((all: HTMLImageElement[]) =>
    Promise.all(all.map((image) => image.decode().then(() => image.naturalWidth)))
  );
}

panelTest("each kind of output from a kernel is shown", async (panel) => {
  await runCells(
    panel,
    'print("plain \\x1b[31mred\\x1b[0m <b>")\nfrom tqdm import tqdm\nfor _ in tqdm(range(3), mininterval=0): pass',
    "1 / 0",
    `import io, PIL.Image
from IPython.display import *
for width, kind in enumerate(["png", "jpeg", "gif"], 11):
    PIL.Image.new("RGB", (width, 9), "teal").save(file := io.BytesIO(), kind)
    display(Image(file.getvalue(), format=kind))
SVG('<svg width="14" height="9"><circle r="4"/></svg>')`,
    'import pandas as pd\ntable = pd.DataFrame({"city": ["Oslo"], "n": [7]})\ntable',
    'table.style.set_properties(color="rgb(0, 100, 0)")',
    'JSON({"outer": {"inner": [1, "two"]}})',
    'display(Math(r"\\frac{a}{b}"), Latex("Let $x^2$ be"), Markdown("**strong** words"))',
    "import ipywidgets\nipywidgets.IntSlider(42)",
    "Audio([0, 1] * 400, rate=8000)",
    'display("before", display_id=True).update(HTML("<i>after</i>"))',
  );
  const area = outputs(panel.page);
  await area.locator("i", { hasText: "after" }).waitFor();
  const city = area.locator("td", { hasText: "Oslo" }).first();
  await becomes(() => styleOf(city, "border-left-width"), "0px");
  const red = area.getByText("red", { exact: true });
  await eventually(async () => assert.notEqual(await styleOf(red, "color"), await styleOf(area.first(), "color")));
  await area.getByText("plain red <b>").waitFor();
  await becomes(() => area.locator(".stderr .lines").innerText(), /^100%\|█+\| 3\/3 [^\n]*\n?$/);
  await becomes(() => area.locator(".error .lines").innerText(), /1 \/ 0[^]*ZeroDivisionError: division by zero/);
  await becomes(() => widthsOf(area.locator("img")), [11, 12, 13, 14]);
  await becomes(() => styleOf(area.getByRole("cell", { name: "Oslo" }).nth(1), "color"), "rgb(0, 100, 0)");
  await area.getByText("outer").click();
  await area.getByText("inner").click();
  await area.getByText('"two"').waitFor();
  for (const part of ["mfrac", "msup", "strong"]) await area.locator(part).waitFor();
  await area.frameLocator("nb-widget iframe").getByText("42").waitFor();
  await until(() => area.locator("audio").evaluate((audio: HTMLAudioElement) => audio.duration > 0));
  await becomes(
    async () => (await axeFindings(panel.page)).filter((finding) => finding.includes("nb-output-area")),
    [],
  );
}, TALL);

panelTest("Plotly and Altair charts from a kernel answer the pointer and follow the theme", async (panel) => {
  const { page } = panel;
  await runCells(
    panel,
    'import plotly.express as px\npx.bar(x=["a", "b"], y=[1, 37], title="Bars")',
    `import altair as alt
alt.Chart(alt.Data(values=[{"n": 41}]), title="Lite").mark_bar().encode(y="n:Q", tooltip="n:Q")`,
  );
  const [plotly, vega] = [0, 1].map((index) => page.locator("nb-frame iframe").nth(index).contentFrame());
  await until(async () => await page.locator("nb-frame [aria-busy=false]").count() === 2);
  // A chart that is drawn again under a still pointer forgets it.
  const pointAt = async (mark, tip) => {
    await mark.hover({ force: true });
    await tip.waitFor({ timeout: 1000 });
  };
  await eventually(() => pointAt(plotly.locator(".point").last(), plotly.locator(".hovertext", { hasText: "37" })));
  await eventually(() =>
    pointAt(vega.locator(".mark-rect path"), vega.locator("#vg-tooltip-element", { hasText: "41" }))
  );

  await page.emulateMedia({ colorScheme: "dark" });
  for (const title of [plotly.getByText("Bars"), vega.getByText("Lite", { exact: true })]) {
    await becomes(() => styleOf(title, "fill"), /^rgb\(2\d\d, 2\d\d, 2\d\d\)$/);
  }
}, TALL);

panelTest("code for maths and charts is fetched only when it is needed", async (panel) => {
  const { page, box } = panel;
  const scripts = scriptsOf(page);
  const chart = display({ "application/vnd.vegalite.v5+json": { data: { values: [{}] }, mark: "point" } });
  const tall = Array.from({ length: 3 }, () => display({ "text/plain": "tall\n".repeat(50) }));
  await openCells(panel, markdown("**Costs** $5 or `$x$`"), showing(...tall, chart));
  await page.locator("nb-markdown strong").waitFor();
  await page.locator("nb-frame .box").waitFor();
  assert.equal((await scripts()).match(/Missing open brace|vega-embed|plotly\.js v/)?.[0], undefined);
  await becomes(() => page.locator("iframe").count(), 0);

  await page.locator("nb-frame").scrollIntoViewIfNeeded();
  await page.frameLocator("iframe").locator(".mark-symbol path").waitFor();
  await panel.open(box.write("maths.ipynb", notebook([markdown("$x^2$")])));
  await page.locator("msup").waitFor();
  await until(async () => (await scripts()).includes("Missing open brace"));
});

panelTest(
  "a Markdown cell shows GFM, footnotes, maths and its images, and its links stay in the panel",
  async (panel) => {
    const { page, box } = panel;
    const source =
      "# Title\n- a\n  1. ~~nested~~[^n]\n- [x] task\n\n|h|\n|-|\n|1|\n\n$$\\sqrt{x}$$\n\n```python\nimport a\n```\n" +
      "![one](attachment:dot.png) ![two](../img/a%20b.png) ![gone](gone.png) [next](../other.ipynb)\n\n[^n]: The note";
    box.write("img/a b.png", Uint8Array.fromBase64(TINY_PNG));
    box.write("other.ipynb", notebook([markdown("The other one")]));
    box.write("sub/dot.png", Uint8Array.fromBase64(TINY_PNG));
    const beside = showing(display({ "text/html": '<img src="dot.png">' }));
    const attachments = { "dot.png": { "image/png": TINY_PNG } };
    await panel.open(box.write("sub/n.ipynb", notebook([markdown(source, { attachments }), beside])));
    const cell = page.locator("nb-markdown").first();
    for (const part of ["h1#Title", "ul ol del", "td", "msqrt", ".hljs-keyword", ".footnotes li"]) {
      await cell.locator(part).waitFor();
    }
    await becomes(async () => (await widthsOf(cell.locator("img"))).map(Boolean), [true, true]);
    await becomes(() => styleOf(cell.locator("li", { hasText: "task" }), "list-style-type"), "none");
    await cell.getByText("[gone]").waitFor();
    await outputs(page).locator("img").waitFor();
    await cell.getByRole("link", { name: "next" }).click();
    await page.locator("nb-markdown p", { hasText: "The other one" }).waitFor();
  },
);

for (
  const [what, source, middle] of [
    [
      "100,000 lines",
      'for i in range(100):\n    print(*(f"row {i}.{j}" for j in range(1000)), sep="\\n")',
      /row [45]\d\./,
    ],
    ["a 10 MB line", 'for i in range(100):\n    print(f"<{i:03}>" * 20_000, end="")', /<0[45]\d>/],
  ] as const
) {
  panelTest(`${what} can be followed as it streams and read throughout, with little in the page`, async (panel) => {
    const { page, box } = panel;
    const paced = `${gate()}${source}\n    time.sleep(0.005)\nprint("last", end="")`;
    const [agent] = await Promise.all([box.agent(), openCells(panel, code(paced))]);
    const lines = outputs(page).locator(".lines");
    // Only an output that the page sees grow is followed.
    const begun = lines.getByText("started").waitFor().then(() => box.write("go", ""));
    await Promise.all([begun, agent.call("execute_cells", { path: "n.ipynb", all: true })]);
    const inView = (): Promise<string> =>
      lines.evaluate((scroller) => {
        const { top, bottom } = scroller.getBoundingClientRect();
        return [...scroller.children].filter((block) => {
          const box = block.getBoundingClientRect();
          return box.bottom > top && box.top < bottom;
        }).map((block) => block.textContent).join("");
      });
    await until(async () => (await inView()).endsWith("last"));
    await lines.evaluate((scroller) => scroller.scrollTop = scroller.scrollHeight / 2);
    await until(async () => middle.test(await inView()));
    await lines.press("Home");
    await until(async () => (await inView()).startsWith("started"));
    await until(async () => (await lines.textContent()).length < 100_000);

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByLabel("Download as text").click()]);
    const text = Deno.readTextFileSync(await download.path());
    await until(() => text === box.shown("n.ipynb", 0));
  });
}

panelTest("a cell with thousands of outputs shows both ends, and the rest on request", async (panel) => {
  await openCells(panel, showing(...Array.from({ length: 3000 }, (_, n) => display({ "text/plain": `value ${n}.` }))));
  const area = outputs(panel.page);
  await area.getByText("value 2999.").waitFor();
  await becomes(() => area.getByText("value 250.").count(), 0);
  await area.getByRole("button", { name: "Show more (2,800 hidden)" }).click();
  await area.getByText("value 250.").waitFor();
});

panelTest("megabytes of Markdown or HTML wait for a click", async (panel) => {
  const words = `<b>Shown</b> ${"word ".repeat(220_000)}`;
  await openCells(panel, markdown(words), showing(display({ "text/html": words })));
  for (const element of [outputs(panel.page), panel.page.locator("nb-markdown")]) {
    await element.getByText("This is 1.1 MB").waitFor();
    await element.getByRole("button", { name: "Show it" }).click();
    await element.locator("b").waitFor({ state: "attached" });
  }
});
