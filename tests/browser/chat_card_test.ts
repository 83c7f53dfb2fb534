import assert from "node:assert/strict";
import { code, markdown, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { chatTest } from "./chat.ts";

const path = "sales.ipynb";
const press = (card, name) => card.getByRole("button", { name, exact: true }).click();
const editorOf = (card) => card.getByRole("textbox");
const outputOf = (card, text) => card.locator("nb-card-outputs").getByText(text, { exact: true }).waitFor();

async function typeAt(card, key, text) {
  await editorOf(card).press(key);
  await editorOf(card).pressSequentially(text);
}

chatTest(
  "a card draws a table, charts and maths under a chat's policy, and keeps scripts in a sandbox",
  async ({ chat, box }) => {
    const shown = (mime, value) => `display({${JSON.stringify(mime)}: ${JSON.stringify(value)}}, raw=True)`;
    // Plotly Express asks for WebGL from 1,000 points on.
    const plot = {
      data: [{ type: "scattergl", name: "north", x: [1, 2, 3], y: [2, 1, 3] }, { name: "south", y: [1] }],
    };
    const bars = { mark: "bar", data: { values: [{ a: 3 }] }, encoding: { x: { field: "a", type: "quantitative" } } };
    const reach = `<p id="out"></p><script>
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "card_link", arguments: { path: "" } } };
    for (let above = window; above !== top;) (above = above.parent).postMessage(call, "*");
    try { out.textContent = parent.parent.document.title } catch { out.textContent = "kept out" }
  </script><a href="https://example.org/">site</a>`;
    box.write(
      path,
      notebook([
        markdown("$\\newcommand{\\reals}{\\mathbb{R}}$"),
        code(
          [shown("text/html", "<table><tr><td>north</td></tr></table>"), shown("text/latex", "$x \\in \\reals$")].join(
            "\n",
          ),
        ),
        code(shown("application/vnd.plotly.v1+json", plot)),
        code(
          `${shown("application/vnd.vegalite.v5+json", bars)}\n${shown("text/vnd.mermaid", "graph LR; raw --> clean")}`,
        ),
        code(shown("text/html", reach)),
      ]),
    );
    const card = await chat.call("execute_cells", { path, all: true, includeImages: false });
    await card.getByRole("cell", { name: "north" }).waitFor();
    await card.locator("math").getByText(/[Rℝ]/).first().waitFor({ state: "attached" });
    assert.doesNotMatch(await card.locator("math mrow").first().textContent(), /reals/);

    const plotly = card.locator("nb-frame").nth(0).frameLocator("iframe");
    await plotly.locator(".scatterlayer .trace").nth(1).waitFor({ state: "attached" });
    await plotly.locator(".legendtoggle").first().click();
    await plotly.locator(".scatterlayer .trace").nth(1).waitFor({ state: "detached" });
    await card.locator("nb-frame").nth(1).frameLocator("iframe").locator("svg.marks").waitFor();

    await card.getByRole("img", { name: "Diagram: raw clean" }).evaluate((image) => image.decode());

    await card.getByRole("link", { name: "site" }).click();
    await until(() => chat.links.length > 0);
    assert.deepEqual(chat.links, ["https://example.org/"]);
    await press(card, "Run in a sandbox");
    await card.locator("nb-frame").nth(2).frameLocator("iframe").frameLocator("iframe").getByText("kept out").waitFor();
    await chat.screenshot("outputs_light");

    await chat.setTheme("dark");
    await plotly.locator('html[style*="dark"]').waitFor();
    await card.locator('nb-card[theme="dark"]').waitFor();
    await chat.screenshot("outputs_dark");
    assert.ok(!chat.calls.includes("card_link"));
  },
  { height: 1800 },
);

chatTest(
  "the person edits and runs a card's cell, and an old card says what has changed",
  async ({ chat, box, agent, page }) => {
    box.write(path, notebook([code("rate = 1\nprint('rate', rate)")]));
    await agent.call("open_notebook", { path });
    const update = (source) => ({ path, operations: [{ op: "update", cellId: "c0", source }], run: true });
    const card = await chat.call("edit_notebook", update("rate = 2\nprint('rate', rate)"));
    await card.locator("ins").getByText("+rate = 2").waitFor();
    await outputOf(card, "rate 2");

    await press(card, "Edit");
    await typeAt(card, "End", "5");
    await editorOf(card).press("Shift+Enter");
    await outputOf(card, "rate 25");
    assert.deepEqual(box.sources(path), ["rate = 25\nprint('rate', rate)"]);
    await chat.screenshot("edited");
    await agent.refused("revision_conflict", "edit_notebook", update("rate = 3"));

    await press(card, "As it was");
    await card.getByText("This cell has been edited since.").waitFor();
    await outputOf(card, "rate 2");

    // The person sees the old code, so the new is not run.
    await agent.call("edit_notebook", { ...update("import time\nprint('started')\ntime.sleep(600)"), run: false });
    await press(card, "Run");
    await card.getByText("The cell had changed, so it was not run.").waitFor();
    await press(card, "Run");
    await outputOf(card, "started");
    await chat.screenshot("running");
    await press(card, "Stop");
    await card.getByText("KeyboardInterrupt").first().waitFor();

    await agent.call("manage_notebook", { path, action: "rename", to: "costs.ipynb" });
    await card.getByRole("button", { name: "Open cell 1" }).click();
    await card.getByText("The notebook is now costs.ipynb.").waitFor();
    await until(() => chat.links.length > 0);
    const panel = await page.context().newPage();
    await panel.goto(chat.links[0]);
    await panel.locator("nb-notebook").getByText("time.sleep(600)").first().waitFor();
    await panel.close();

    chat.refused.add("card_read");
    await chat.redraw(card);
    await card.getByText(/This is from .*, and the notebook may have changed/).waitFor();
    await chat.screenshot("unreachable");
    chat.refused.clear();
    await agent.edit("costs.ipynb", { op: "delete", cellId: "c0" });
    await press(card, "Try again");
    await card.getByText("This cell can no longer be found").waitFor();
  },
);

chatTest("typing in a card outlasts a failed save, a redraw and a second card", async ({ chat, box, otherProxy }) => {
  box.write(path, notebook([code("a = 1\n\n\nb = 2")]));
  const run = (options) => chat.call("execute_cells", { path, all: true }, options);
  const [first, second] = [await run({ keepsState: true }), await run()];
  chat.refused.add("card_save");
  for (const [card, key, text] of [[first, "End", "0"], [second, "End", "9"]]) {
    await press(card, "Edit");
    await typeAt(card, key, text);
    await card.getByText("Your text is not saved.").waitFor();
  }
  await chat.screenshot("not_saved");

  // The chat keeps the first card's state, and gives it another origin. The second has only its origin's storage.
  await chat.keptByChat(first, "a = 10");
  await chat.redraw(first, { proxy: otherProxy });
  await chat.redraw(second);
  chat.refused.clear();
  for (const card of [first, second]) await card.getByText("You typed this earlier").waitFor();
  assert.deepEqual(box.sources(path), ["a = 1\n\n\nb = 2"]);

  await press(first, "Save");
  await until(() => box.sources(path)[0] === "a = 10\n\n\nb = 2");
  await editorOf(second).press("Shift+Enter");
  await second.getByText("changed the same lines").waitFor();
  await chat.setTheme("dark");
  await chat.screenshot("clash");
  assert.deepEqual(box.sources(path), ["a = 10\n\n\nb = 2"]);
  await press(second, "Keep both");
  await until(() => box.sources(path)[0] === "a = 19\na = 10\n\n\nb = 2");

  // Other lines are merged, and a card that is told of its end saves first.
  await typeAt(first, "Control+End", "2");
  await chat.redraw(first, { isPolite: true });
  assert.deepEqual(box.sources(path), ["a = 19\na = 10\n\n\nb = 22"]);
});

chatTest(
  "a draft that the chat keeps has no secret, and is saved with it",
  async ({ chat, box, agent, otherProxy }) => {
    const [first, second] = ["b7Qx2Lm9Zr4Tk8Wv", "p3Hd6Nc1Vy5Js9Ge"];
    const source = `keys = "${first}", "${second}"`;
    box.write(path, notebook([code(source)]));
    const setKeys = `import os; os.environ.update(SHOP_API_KEY="${first}", BANK_API_KEY="${second}")`;
    await agent.call("run_code", { path, code: setKeys });
    const card = await chat.call("execute_cells", { path, all: true }, { keepsState: true });
    chat.refused.add("card_save");
    await press(card, "Edit");
    await typeAt(card, "End", "; n = 7");
    await card.getByText("Your text is not saved.").waitFor();
    assert.doesNotMatch(await chat.keptByChat(card, "n = 7"), new RegExp(`${first}|${second}`));

    // Save is pressed before the card has had its secrets back.
    chat.refused.add("card_read");
    await chat.redraw(card, { proxy: otherProxy });
    await card.getByText("the notebook may have changed").waitFor();
    chat.refused.clear();
    await press(card, "Save");
    await until(() => box.sources(path)[0] !== source);
    assert.deepEqual(box.sources(path), [`${source}; n = 7`]);
  },
);
