import assert from "node:assert/strict";
import { replaceFile } from "../blackbox/board_rig.ts";
import { code, notebook } from "../support/notebooks.ts";
import { canvasIn, noteFile, notePath, NOTES, openBoard, writeBoard } from "./board_page.ts";
import { panelTest } from "./panel.ts";
import { becomes, eventually } from "./waiting.ts";

const WRITES = /\/api\/(noteboard_update|board_edit_canvas|board_settings)$/;

/** Makes the host refuse to write, and gives the function that ends that. */
async function refuseWrites(page) {
  const error = { code: "io_error", message: "The disk is full." };
  await page.route(WRITES, (route) => route.fulfill({ status: 409, json: { error } }));
  return () => page.unroute(WRITES);
}

panelTest(
  "typing outlasts the host's end, a failed save, a reload, another's edit and the note's deletion",
  async (panel) => {
    const { box, page } = panel;
    writeBoard(box, NOTES);
    const { board, stage, card, button, field } = await openBoard(panel);
    const saved = (pattern) => becomes(() => box.text(notePath("a")), pattern);
    await card("Prices").dblclick();
    await field("Body").fill("First line\n\n");
    await saved(/First line/);
    await board.getByText("Saved", { exact: true }).waitFor();
    replaceFile(box, notePath("a"), box.text(notePath("a")).replace("Prices", "Costs"));
    await becomes(() => field("Title").inputValue(), "Costs");
    assert.equal(await field("Body").inputValue(), "First line\n\n");

    await panel.restart(async () => {
      await field("Body").fill("Typed with no host");
      await board.getByText("Not saved", { exact: true }).waitFor();
    });
    await saved(/Typed with no host/);
    await board.getByText("Saved", { exact: true }).waitFor();

    let allow = await refuseWrites(page);
    await field("Body").fill("Typed while the disk was full");
    await board.getByRole("alert").getByText("The disk reported an error.").waitFor();
    await stage.press("t");
    await field("Text").fill("Unfinished caption");
    await page.reload();
    await button("Review").click();
    await becomes(() => field("Body").inputValue(), "Typed while the disk was full");
    replaceFile(box, notePath("a"), noteFile({ id: "a", title: "Costs", body: "Theirs" }));
    await button("Keep both").waitFor();
    await allow();
    await button("Keep both").click();
    await saved(/Typed while the disk was full\nTheirs/);
    await eventually(() => assert.ok(canvasIn(box).nodes.some(({ text }) => text === "Unfinished caption")));

    allow = await refuseWrites(page);
    await field("Body").fill("Typed as it was deleted");
    Deno.removeSync(box.path(notePath("a")));
    await button("Save as a new note").waitFor();
    await allow();
    await button("Save as a new note").click();
    await button("Close").click();
    await eventually(async () => {
      await button("Fit all").click();
      assert.ok(await card("Costs").getByText("Typed as it was deleted").isVisible());
    });
  },
);

const FIGURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>';
const TABLE = "<table><thead><tr><th>region</th></tr></thead><tbody><tr><td>North</td></tr></tbody></table>";
const showing = (id, data) =>
  code(`${id}()`, { id, execution_count: 1, outputs: [{ output_type: "display_data", metadata: {}, data }] });

panelTest("a pinned note shows its table or figure, follows its cell, and leads back to it", async (panel) => {
  const { box, page } = panel;
  const figure = showing("figure", { "image/svg+xml": FIGURE });
  box.write("sales.ipynb", notebook([figure, showing("table", { "text/html": TABLE })]));
  const agent = await box.agent();
  await agent.call("canvas_add_note", { notebook: "sales.ipynb", cellId: "table", title: "Regions" });
  await agent.call("canvas_add_note", { notebook: "sales.ipynb", cellId: "figure", title: "Trend" });
  const { stage, card, button } = await openBoard(panel);
  await card("Regions").getByRole("cell", { name: "North" }).waitFor();
  await becomes(() => card("Trend").locator("img").evaluate((image) => image.naturalWidth), 40);

  box.write("sales.ipynb", notebook([showing("table", { "text/html": TABLE.replace("North", "South") })]));
  for (let step = 0; step < 7; step++) await stage.press("-");
  await card("Trend").locator("img").waitFor({ state: "hidden" });
  await card("Trend").getByText("Cell gone").waitFor();
  await stage.press("1");
  await card("Regions").getByText("Cell changed").waitFor();
  await button("Refresh from the cell").click();
  await card("Regions").getByRole("cell", { name: "South" }).waitFor();
  await card("Regions").getByText("Cell changed").waitFor({ state: "detached" });
  Deno.renameSync(box.path("sales.ipynb"), box.path("2027.ipynb"));
  await card("Regions").getByText("Notebook moved").waitFor();
  await card("Regions").getByRole("button", { name: /^Open the cell.*2027/ }).click();
  await page.locator("nb-notebook:visible").getByText("table()").waitFor();
});

async function savedSettings({ page, served }) {
  const headers = { authorization: `Bearer ${served.token}` };
  return await (await page.request.post(`${served.baseUrl}api/board_settings`, { headers, data: {} })).json();
}

panelTest("settings take effect and are kept, and an application's controls appear only with it", async (panel) => {
  const { box, page } = panel;
  const source = { sessionId: "s1", seq: 4, label: "A talk", text: "The passage" };
  writeBoard(box, [{ ...NOTES[0], source }, NOTES[1]]);
  const { board, stage, card, button, choose, view } = await openBoard(panel);
  const setting = (name) => board.getByRole("combobox", { name });
  await choose("More for the board", "Settings");
  await board.getByRole("switch", { name: "Show the grid" }).uncheck();
  await setting("Mouse wheel").selectOption("Zooms");
  await stage.locator(".grid").waitFor({ state: "hidden" });
  await stage.hover({ position: { x: 20, y: 20 } });
  const { zoom } = await view();
  await page.mouse.wheel(0, 100);
  await eventually(async () => assert.ok((await view()).zoom < zoom));
  await card("Prices").click();
  assert.equal(await setting("Model").or(button(/^Open conversation|Add to the message/)).count(), 0);

  await becomes(async () => (await savedSettings(panel)).wheel, "zoom");
  await page.reload();
  await board.evaluate((board) => {
    globalThis.asked = [];
    board.host = {
      openConversation: ({ sessionId, seq }) => asked.push(`${sessionId}:${seq}`),
      sendToComposer: (notes) => asked.push(notes.map(({ title }) => title).join()),
      listModels: () => Promise.resolve([{ provider: "p", model: "small" }, { provider: "p", model: "large" }]),
      testDistil: (settings) => ({ title: settings.distillModel, tags: [], body: settings.distillInstructions }),
    };
  });
  await button(/^Open conversation/).click();
  await stage.press("Control+a");
  await button("Add to the message").click();
  await becomes(() => page.evaluate("asked"), ["s1:4", "Prices,Wages"]);

  await choose("More for the board", "Settings");
  await becomes(() => setting("Mouse wheel").inputValue(), "Zooms");
  await becomes(() => setting("Model").inputValue(), "The first listed: p / small");
  await setting("Model").selectOption("p / large");
  const allow = await refuseWrites(page);
  await board.getByLabel("Extra instructions").fill("Be brief");
  await board.getByRole("alert").getByText("Details").click();
  await board.getByRole("alert").getByText("The disk is full.").waitFor();
  await button("Test").click();
  await becomes(
    () => board.locator(".trial").evaluate(({ children }) => [children[0].textContent, children[2].source]),
    ["large", "Be brief"],
  );
  await allow();
  await button("Reset Canvas").click();
  await board.getByRole("alert").waitFor({ state: "detached" });
  const { grid, wheel, distillInstructions } = await savedSettings(panel);
  assert.deepEqual([grid, wheel, distillInstructions], [true, "pan", "Be brief"]);
});
