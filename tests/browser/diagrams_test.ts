/** Mermaid diagrams, in the panel, on the board and in exports. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { markdown } from "../support/notebooks.ts";
import { openBoard } from "./board_page.ts";
import { display, openCells, showing, TALL } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";

const fence = (source) => `\`\`\`mermaid\n${source}\n\`\`\``;
const diagram = (within, labels) => within.getByRole("img", { name: `Diagram: ${labels}`, exact: true });

/** The darkest and the lightest level that an image has. It must cover whatever is behind it. */
function levelsOf(image) {
  return image.evaluate(async (image) => {
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const brush = new OffscreenCanvas(width, height).getContext("2d");
    brush.drawImage(image, 0, 0);
    const { data } = brush.getImageData(0, 0, width, height);
    const greens = new Set(data.filter((_, at) => at % 4 === 1));
    return { ground: [...data.slice(0, 4)], range: Math.max(...greens) - Math.min(...greens) };
  });
}

panelTest("diagrams are drawn in the panel, in an export without a script, and on the board", async (panel) => {
  const { box, page } = panel;
  const hostile = `%%{init: {"securityLevel": "loose", "themeCSS": "@import 'https://a.test/s.css';"}}%%
flowchart LR
  A["<img src='https://a.test/i.png' onerror='document.title=1'>odd"] --> B@{ img: "https://a.test/b.png" }
  click A "javascript:document.title=1"`;
  await openCells(
    panel,
    markdown(`Before $x$\n\n${fence('flowchart LR\n  a["raw $1 @@0@@"] --> b[clean $2]')}\n\nAfter`),
    showing(display({ "text/vnd.mermaid": ["stateDiagram-v2\n", "  idle --> busy"], "text/plain": "States()" })),
    markdown(
      `- In a list\n\n  ${fence("%%{init: {'theme': 'dark'}}%%\ngraph TD; night --> day").replaceAll("\n", "\n  ")}`,
    ),
    markdown(`${fence("flowchart LR\n  a --> [<b>")}\n\n${fence("nonsense")}\n\n${fence(hostile)}`),
    markdown(`\`\`\`\`text\n${fence("graph TD; quoted")}\n\`\`\`\``),
  );
  async function check() {
    for (const labels of ["raw $1 @@0@@ clean $2", "idle busy"]) {
      const { ground, range } = await levelsOf(diagram(page, labels));
      assert.deepEqual([ground, range > 180], [[255, 255, 255, 255], true]);
    }
    const { ground, range } = await levelsOf(diagram(page.getByRole("listitem"), "night day"));
    assert.deepEqual([ground, range > 180], [[22, 24, 29, 255], true]);
    const [broken, unknown] = [0, 1].map((at) => page.locator(".alert-danger").nth(at));
    assert.match(
      await broken.innerText(),
      /^This Mermaid diagram cannot be drawn\. Line 2: .*\s+flowchart LR\n.*\[<b>/,
    );
    assert.match(await unknown.innerText(), /known type of diagram.*\s+nonsense/);
    await page.getByRole("img", { name: /odd/ }).evaluate((image) => image.decode());
    await page.locator("pre", { hasText: "graph TD; quoted" }).waitFor();
    assert.equal(await page.locator("img.diagram").count(), 4);
    assert.notEqual(await page.title(), "1");
  }
  await check();

  const { stderr } = await box.cli("export", "n.ipynb", "--output", "n.html");
  assert.match(stderr, /Left out of cell 3: a diagram, of which only the source is there \(Line 2: /);
  assert.doesNotMatch(box.text("n.html"), /<script/);
  await page.goto(pathToFileURL(box.path("n.html")).href);
  await check();

  const states = fence("stateDiagram-v2\n  idle --> busy");
  assert.ok((await box.cli("export", "n.ipynb", "--output", "-")).stdout.includes(`\n\n${states}\n\n`));
  const agent = await box.agent();
  await agent.call("canvas_add_note", { notebook: "n.ipynb", cellId: "c1", title: "States" });
  // A card shows only the start of a long note, and that must not cut a diagram in two.
  await agent.call("canvas_add_note", { title: "Long", body: fence(`graph LR\n%% ${"x".repeat(5000)}\nfar --> away`) });
  const { card } = await openBoard(panel);
  await diagram(card("States"), "idle busy").waitFor();
  await diagram(card("Long"), "far away").waitFor();
}, { ...TALL, colorScheme: "dark" });

panelTest("Mermaid is loaded only for a diagram", async (panel) => {
  const { box, page } = panel;
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await openCells(panel, markdown("A mermaid\n\n```python\nmermaid = 1\n```"));
  await page.locator("nb-markdown .hljs-number").waitFor();
  assert.deepEqual(asked.filter((url) => url.includes("diagram")), []);
  const agent = await box.agent();
  await agent.call("read_notebook", { path: "n.ipynb" });
  await agent.edit("n.ipynb", { op: "update", cellId: "c0", source: fence("graph LR; one --> two") });
  await diagram(page, "one two").waitFor();
  assert.equal(asked.filter((url) => url.includes("diagram")).length, 1);
});
