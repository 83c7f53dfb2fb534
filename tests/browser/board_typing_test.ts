import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { replaceFile } from "../blackbox/board_rig.ts";
import { canvasIn, MAIN, nodeIn, notePath, NOTES, openBoard, writeBoard } from "./board_page.ts";
import { axeFindings, panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

panelTest("a note merges an outside change around the caret, and asks only about the typed lines", async (panel) => {
  const { box, page } = panel;
  writeBoard(box, [{ ...NOTES[0], body: "Plan\nEnd" }]);
  const { board, card, button, field } = await openBoard(panel);
  const path = notePath("a");
  const saved = async (pattern) => {
    await becomes(() => box.text(path), pattern);
    await board.getByText("Saved", { exact: true }).waitFor();
  };
  const oldBuffer = box.text(path);
  await card("Prices").dblclick();
  await field("Body").press("Control+Home");
  await field("Body").press("End");
  await page.keyboard.type("\nstep one");
  await saved(/step one/);
  replaceFile(box, path, box.text(path).replace("Plan", "Our plan") + "Budget is 25000\n");
  await becomes(() => field("Body").inputValue(), /25000/);
  await page.keyboard.press("Backspace");
  await page.keyboard.type("ly");
  await saved(/\nOur plan\nstep only\nEnd\nBudget is 25000\n$/);

  replaceFile(box, path, oldBuffer.replace("End", "Finish"));
  await board.getByText("Not saved", { exact: true }).waitFor();
  assert.deepEqual(await axeFindings(page), []);
  await button("Keep both").press("Enter");
  await page.keyboard.type("!");
  await saved(/---\nstep only!\nPlan\nFinish\n$/);

  await field("Add a tag").pressSequentially("urgent");
  await saved(/money.*urgent/s);
  assert.equal(await field("Add a tag").inputValue(), "urgent");

  const whole = box.text(path);
  const { promise: isBroken, resolve } = Promise.withResolvers();
  await page.route("**/api/noteboard_update", (route) => isBroken.then(() => route.continue()));
  await field("Body").fill("Typed as it broke");
  replaceFile(box, path, whole.replace("title:", "title: [:"));
  resolve();
  await button("Save as a new note").waitFor();
  replaceFile(box, path, whole);
  await saved(/Typed as it broke/);
});

panelTest("a new note whose reply is lost is made once", async (panel) => {
  const { box, page } = panel;
  panel.allowErrors(/net::ERR_/);
  const { board, button, field } = await openBoard(panel);
  await page.route("**/api/board_new_note", (route) => route.fetch().then(() => route.abort()));
  await button("Write a note").click();
  const lost = page.waitForEvent("requestfailed");
  await field("Body").fill("Once");
  await lost;
  await page.keyboard.type(" only");
  await board.getByText("Saved", { exact: true }).waitFor();
  const notes = readdirSync(box.path(".noteboard/notes"));
  assert.equal(notes.length, 1);
  assert.match(box.text(`.noteboard/notes/${notes[0]}`), /Once only$/);
});

panelTest("free text takes in an outside change, even one that the page has yet to hear of", async (panel) => {
  const { box, page } = panel;
  writeBoard(box, [], { nodes: [{ id: "t", type: "text", text: "one\ntwo", x: 0, y: 0, width: 240, height: 160 }] });
  const { card, button, field, saved } = await openBoard(panel);
  const rewrite = (text) =>
    replaceFile(box, MAIN, JSON.stringify({ ...canvasIn(box), nodes: [{ ...nodeIn(box, "t"), text }] }));
  await card("one").dblclick();
  await field("Text").press("Control+Home");
  await page.keyboard.type("1 ");
  rewrite("one\ntwo\nthree");
  await becomes(() => field("Text").inputValue(), "1 one\ntwo\nthree");
  await page.keyboard.type("+ ");
  rewrite("uno\ntwo\nthree");
  await button("Keep mine").waitFor();
  await button("Keep mine").press("Enter");
  await page.route("**/api/board_edit_canvas", (route) => (rewrite("uno\ntwo\n3"), route.continue()), { times: 1 });
  await page.keyboard.press("Escape");
  await saved(box, () => nodeIn(box, "t").text, "1 + one\ntwo\n3");
});
