/** Pins against a real kernel, and what the board does beyond the thing that was asked for. */
import assert from "node:assert/strict";
import { assertClear } from "../blackbox/board_rig.ts";
import { code, notebook } from "../support/notebooks.ts";
import { canvasIn, MAIN, nodeIn, notePath, NOTES, openBoard, writeBoard } from "./board_page.ts";
import { TALL } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";
import { toast } from "./shell_parts.ts";
import { becomes } from "./waiting.ts";

panelTest("a pinned figure is found again, is not traded for less, and keeps its caption", async (panel) => {
  const { box, page } = panel;
  const plot = (last) => `import matplotlib.pyplot as plt\nplt.plot([1, ${last}])`;
  let path = box.write("n.ipynb", notebook([code(plot(2))]));
  const agent = await box.agent();
  await agent.call("read_notebook", { path });
  await agent.call("execute_cells", { path, all: true });
  await agent.call("canvas_add_note", { notebook: path, cellId: "c0", output: 1, title: "Trend" });
  const read = async () => (await agent.json("noteboard_query", { ids: [canvasIn(box).nodes[0].id] })).notes[0];
  const figure = async () => /assets\/[^)]+/.exec((await read()).body)[0];
  const { path: file } = await read();
  box.write(file, box.text(file).replace(/\.png\)\n/, "$&Rents doubled.\n"));
  const first = await figure();
  const { stage, card, button } = await openBoard(panel);
  const edit = (source) => agent.edit(path, { op: "update", cellId: "c0", source });
  const run = () => agent.call("execute_cells", { path, all: true });
  async function isRefused(why) {
    await button("Refresh from the cell").click();
    await toast(page, why).getByRole("button", { name: "Dismiss" }).click();
    await card("Trend").getByText("Cell changed").waitFor();
    assert.equal(await figure(), first);
  }
  async function refresh() {
    await button("Refresh from the cell").click();
    await card("Trend").getByText("Cell changed").waitFor({ state: "detached" });
    assert.match((await read()).body, /-->\n\n!\[Output\]\(\S+\.png\)\n\nRents doubled\.\n\nFrom /);
    return await figure();
  }

  await edit(`${plot(3)}\nplt.show()\n1 / 0`);
  await isRefused("out of date");
  await run().catch(() => {});
  await isRefused("last run failed");
  await edit("print('no plot')");
  await run();
  await isRefused("no longer shows this output");
  await edit(`${plot(3)}\nplt.show()`);
  await run();
  const second = await refresh();
  await edit(`print('rows: 2')\n${plot(4)}`);
  await run();
  assert.equal(new Set([first, second, await refresh()]).size, 3);

  await agent.call("manage_notebook", { path, action: "rename", to: path = "renamed.ipynb" });
  for (const earlier of [second, first]) {
    await stage.press("Control+z");
    await becomes(figure, earlier);
  }
  const { source, body } = await read();
  assert.deepEqual([source.notebook, /From \[(.*?)\]/.exec(body)[1]], [path, path]);
  await stage.press("Control+Shift+z");
  await becomes(figure, second);

  await button("History").click();
  await page.locator("nb-board-history li").first().waitFor();
  await agent.call("manage_notebook", { path, action: "forget" });
  await becomes(() => page.locator("nb-board-history li").count(), 0);
});

panelTest("a pinned table keeps its colours, unless it is too large for them, and LaTeX its prose", async (panel) => {
  const { box } = panel;
  const grid = (rows) => `pd.DataFrame(np.arange(${rows * 10}).reshape(-1, 10)).style.background_gradient(axis=None)`;
  const sources = {
    Signs: `import numpy as np, pandas as pd
style = pd.DataFrame({"gain": [71, -72]}).style.map(lambda v: "color: red" if v < 0 else "color: black")
style.highlight_max().set_table_styles([{"selector": "thead", "props": "background: navy; color: white"}])`,
    Heat: grid(12),
    Huge: grid(150),
    Mean: 'from IPython.display import Latex\nLatex(r"The *mean* is \\(x_1\\)")',
  };
  const path = box.write("n.ipynb", notebook(Object.values(sources).map((source) => code(source))));
  const agent = await box.agent();
  await agent.call("execute_cells", { path, all: true });
  for (const [at, title] of Object.keys(sources).entries()) {
    await agent.call("canvas_add_note", { notebook: path, cellId: `c${at}`, title });
  }
  const { card } = await openBoard(panel);
  const colours = (title, text) =>
    card(title).locator("td, th").filter({ hasText: RegExp(`^${text}$`) }).evaluate((cell) => {
      const { color, backgroundColor } = getComputedStyle(cell);
      return `${color} on ${backgroundColor}`;
    });
  assert.equal(await colours("Signs", "gain"), "rgb(255, 255, 255) on rgb(0, 0, 128)");
  assert.equal(await colours("Signs", "71"), "rgb(0, 0, 0) on rgb(255, 255, 0)");
  assert.equal(await colours("Signs", "-72"), "rgb(255, 0, 0) on rgba(0, 0, 0, 0)");
  await card("Signs").locator(".paper table").waitFor();
  // Its last cell lies far beyond the characters that a card shows at first.
  assert.equal(await colours("Heat", "119"), "rgb(241, 241, 241) on rgb(2, 56, 88)");
  await card("Mean").locator("p", { hasText: "The *mean* is" }).locator(".maths > svg").waitFor();

  const { notes } = await agent.json("noteboard_query", { ids: [canvasIn(box).nodes[2].id] });
  assert.match(notes[0].body, /\| 750 \|[^]*\| 1499 \|\n\n\*This table is too large to keep its colours/);
  assert.doesNotMatch(await agent.call("noteboard_query", {}), /<span/);
  assert.deepEqual((await agent.json("noteboard_query", { query: "background" })).notes, []);
}, { ...TALL, colorScheme: "dark" });

panelTest("groups keep their cards and take no others, edges come back, and undo stays in view", async (panel) => {
  const { box, page } = panel;
  const group = { id: "g", type: "group", label: "Kept", x: -24, y: -24, width: 312, height: 228 };
  const passed = { id: "d", title: "Passed", at: [48, -120, 72, 72] };
  const edge = { id: "e", fromNode: "b", toNode: "c", label: "because" };
  writeBoard(box, [...NOTES, passed], { nodes: [group], edges: [edge] });
  const { stage, card, button, choose, saved, field } = await openBoard(panel);
  await stage.getByText("Kept").click();
  for (let step = 0; step < 7; step++) await stage.press("Control+ArrowUp");
  await saved(box, () => ["g", "a", "d"].map((id) => nodeIn(box, id).y), [-192, -168, -120]);
  await stage.press("Control+z");
  await saved(box, () => nodeIn(box, "g").y, -24);

  const agent = await box.agent();
  await agent.call("noteboard_remove", { ids: ["b", "c"] });
  await agent.call("noteboard_add", { ids: ["c"] });
  assert.deepEqual(canvasIn(box).edges, []);
  await agent.call("noteboard_add", { ids: ["b"] });
  await saved(box, () => canvasIn(box).edges, [edge]);

  const holdsItsCard = () => {
    const [outer, inner] = [nodeIn(box, "g"), nodeIn(box, "a")];
    assert.ok(inner.x >= outer.x && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height);
    assertClear({ nodes: canvasIn(box).nodes.filter(({ id }) => id !== "a") });
  };
  await choose("More for the board", "Rearrange by tag");
  await saved(box, () => nodeIn(box, "tag:weather")?.text, "weather");
  holdsItsCard();

  const before = canvasIn(box);
  await card("Prices").dblclick();
  for (const lines of [10, 20]) {
    await field("Body").fill("line\n".repeat(lines));
    await saved(box, () => box.text(notePath("a")).match(/line/g)?.length, lines);
  }
  assert.ok(nodeIn(box, "a").height > 400);
  holdsItsCard();
  await page.keyboard.press("Escape");
  await stage.press("Control+z");
  await saved(box, () => canvasIn(box), before);

  await agent.call("noteboard_save_as", { name: "Other" });
  const main = box.text(MAIN);
  await choose(/Main/, "Other");
  await button(/Other/).waitFor();
  await stage.press("Control+z");
  await toast(page, "nothing to undo").waitFor();
  assert.equal(box.text(MAIN), main);
});
