import assert from "node:assert/strict";
import { grownTo, isInView, LATE } from "../browser/late_heights.ts";
import { checkPagesWork, SHARED_NOTEBOOK } from "../browser/many_pages.ts";
import { button } from "../browser/notebook_page.ts";
import { becomes } from "../browser/waiting.ts";
import { code, notebook } from "../support/notebooks.ts";
import { call } from "./rig.ts";
import { card, chat, pageTest, photograph } from "./rig_page.ts";

pageTest("eight tabs of DSH, each with the panel", async (dsh, first, test) => {
  // DSH's reloader of plugins holds a connection in each tab, so that six tabs hang even without this plugin.
  dsh.patch([{ id: "client-hmr", disabled: true }]);
  await becomes(async () => (await (await fetch(dsh.url)).text()).includes("dsh-client-hmr"), false);
  await dsh.addWorkspace();
  const path = dsh.box.write("n.ipynb", SHARED_NOTEBOOK);
  const pages = [first];
  const sockets = new Set();

  await test.step("all work, and so does the chat, while each has a long call waiting", async () => {
    while (pages.length < 8) pages.push(await first.context().newPage());
    for (const page of pages) {
      page.on("websocket", (socket) => {
        if (!socket.url().includes("/notebench/")) return;
        sockets.add(socket.on("close", () => sockets.delete(socket)));
      });
      await page.goto(dsh.url);
      await button(page, "Notebook").click();
      await page.locator("nb-welcome, nb-notebook").first().waitFor();
      await page.locator("nb-app").evaluate((app, path) => app.open(path), path);
    }
    await checkPagesWork(dsh.box, path, pages, async () => {
      assert.match((await chat(dsh, pages[7], call("list_notebooks")))[0], /n\.ipynb/);
      await photograph(pages[7], "eighth-tab");
    });
    assert.equal(sockets.size, 8);
  });

  await test.step("they come back after the host has died", async () => {
    await dsh.box.killHost();
    dsh.box.write(path, notebook([code("afterwards = 1")]));
    for (const page of pages) await page.getByText("afterwards").waitFor();
    await becomes(() => sockets.size, 8);
    for (const page of pages.slice(0, 7)) await page.close();
  });

  await test.step("Open on a card shows a cell below a chart, in a notebook that was closed", async () => {
    const page = pages[7];
    dsh.box.write("late.ipynb", notebook([LATE.chart, code("6 * 7")]));
    await page.reload();
    await chat(dsh, page, call("execute_cells", { path: "late.ipynb", cellIds: ["c1"] }));
    await card(page, "Run cells").getByRole("button", { name: "Open cell 2" }).click();
    await grownTo(page, 700);
    await photograph(page, "opened-below-chart");
    assert.ok(await isInView(page, "c1"));
  });
});
