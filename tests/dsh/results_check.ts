/** The cards of calls that have ended, as the notebook goes on changing. */
import assert from "node:assert/strict";
import { button } from "../browser/notebook_page.ts";
import { becomes } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { call } from "./rig.ts";
import { card, chat, pageTest, photograph } from "./rig_page.ts";

const path = "n.ipynb";
const PRINTED = "start\nQueued: cell 7 of the grid\nresult 42";
const MIXED = `import matplotlib.pyplot as plt
print("before")
plt.figure(figsize=(3, 1)); plt.plot([1, 3, 2]); plt.show()
print("after")`;

pageTest("the cards of calls that have ended", async (dsh, page, test) => {
  const { box } = dsh;
  await dsh.addWorkspace();
  box.write(path, notebook([code(`print(${JSON.stringify(PRINTED)})`), code(MIXED)]));
  await page.goto(dsh.url);
  const run = card(page, "Run cells");

  await test.step("a run and a read show outputs whole, and in their order", async () => {
    await chat(dsh, page, call("execute_cells", { path, all: true }), call("read_notebook", { path }));
    await card(page, "Read notebook").getByText("Read notebook").click();
    for (const shown of [run, card(page, "Read notebook")]) {
      const [printed, mixed] = [0, 1].map((at) => shown.locator("nb-output-area").nth(at));
      await printed.getByText(PRINTED).waitFor();
      await becomes(() => mixed.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth > 100), true);
      const parts = [mixed.getByText("before"), mixed.locator("img"), mixed.getByText("after")];
      const [before, figure, after] = await Promise.all(parts.map(async (part) => (await part.boundingBox())!.y));
      assert.ok(before < figure && figure < after);
    }
    await photograph(page, "outputs-in-order");
    assert.equal(box.shown(path, 0), `${PRINTED}\n`);
    assert.deepEqual(box.cells(path)[1].outputs.map(({ output_type }) => output_type), [
      "stream",
      "display_data",
      "stream",
    ]);
    assert.doesNotMatch(JSON.stringify(dsh.model.requests.at(-1)), /iVBOR/, "The model is not sent the card.");
  });

  await test.step("a long read shows its error before the rest, and Markdown is drawn", async () => {
    const outputs = [
      { output_type: "display_data", metadata: {}, data: { "text/markdown": "**Bold** $x^2$" } },
      { output_type: "error", ename: "KeyError", evalue: "'k'", traceback: ["KeyError: 'k'"] },
    ];
    box.write("long.ipynb", notebook([0, 1, 2, 3, 4, 5].map((at) => code(`step(${at})`, at === 4 ? { outputs } : {}))));
    await chat(dsh, page, call("read_notebook", { path: "long.ipynb" }));
    const read = card(page, "long.ipynb");
    await read.getByText("Read notebook").click();
    await becomes(() => read.locator("pre.code").allTextContents(), ["step(0)", "step(1)", "step(4)", "step(5)"]);
    await read.locator("strong").getByText("Bold").waitFor();
    await photograph(page, "read-with-error");
  });

  await test.step("a call that the first release stored shows its reply and its figure", async () => {
    const asReleased = (key: string, value) => key === "meta" && value?.card ? { rootKey: value.rootKey, path } : value;
    await page.route("**/api/session.history", async (route) => {
      await route.fulfill({ json: JSON.parse(await (await route.fetch()).text(), asReleased) });
    });
    await page.reload();
    await run.locator(".rest").getByText(PRINTED).waitFor();
    await run.locator("img").scrollIntoViewIfNeeded();
    await becomes(() => run.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth > 100), true);
    await button(page, `Open ${path}`).first().waitFor();
    await photograph(page, "released-card");
    await page.unrouteAll();
    await page.reload();
  });

  async function opens(name: string): Promise<void> {
    await run.getByRole("button", { name: "Open cell 2" }).click();
    await page.locator('nb-cell.current[data-id="c1"]:visible').waitFor();
    await page.locator("nb-app").getByRole("tab", { name, selected: true }).waitFor();
    assert.equal(await page.locator("nb-app").getByRole("tab").count(), 1);
    await page.locator("nb-app").getByRole("tab").click({ button: "middle" });
    await button(page, "Close the notebook panel").click();
  }

  await test.step("Open follows a rename, also past a new notebook of the old name", async () => {
    await chat(dsh, page, call("manage_notebook", { path, action: "rename", to: "renamed.ipynb" }));
    box.write(path, notebook([code("1", { id: "other" })]));
    await opens("renamed");
    Deno.removeSync(box.path(path));
  });

  await test.step("Open follows a move by another program", async () => {
    Deno.mkdirSync(box.path("done"));
    Deno.renameSync(box.path("renamed.ipynb"), box.path("done/moved.ipynb"));
    await opens("moved");
  });

  await test.step("Open says that a cell, or its notebook, has been deleted", async () => {
    const moved = "done/moved.ipynb";
    await chat(
      dsh,
      page,
      call("open_notebook", { path: moved }),
      call("edit_notebook", { path: moved, operations: [{ op: "delete", cellId: "c0" }] }),
    );
    assert.deepEqual(box.sources(moved), [MIXED]);
    await run.getByRole("button", { name: "Open cell 1" }).click();
    await run.getByRole("status").getByText("This cell has since been deleted").waitFor();
    await photograph(page, "deleted-cell");
    Deno.removeSync(box.path(moved));
    await run.getByRole("button", { name: `Open ${path}` }).click();
    await run.getByRole("status").getByText(`${path} has since been deleted or moved.`).waitFor();
    assert.equal(await page.locator("nb-app").count(), 0);
  });
});
