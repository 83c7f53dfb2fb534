import assert from "node:assert/strict";
import { gate } from "../support/notebooks.ts";
import { button, cell, editor, openCells, press, retype } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { becomes } from "./waiting.ts";

panelTest("the panel says what will break, and follows edits", async (panel) => {
  const { page } = panel;
  await openCells(panel, ["import cv2", "open('sales.csv'), rate", "rate = 2"]);
  const marks = () => page.locator(".marks .problem").allInnerTexts();
  await becomes(marks, [
    "cv2 is not installed (package opencv-python)",
    "rate is only defined below, in cell 3",
    "There is no file “sales.csv”",
  ]);
  const notice = page.locator(".notice", { hasText: "A run from the top will break" });
  assert.match(await notice.innerText(), /Cell 2: There is no file/);

  panel.box.write("sales.csv", "");
  await retype(page, 1, "rate = 1");
  await becomes(marks, []);
  await notice.waitFor({ state: "detached" });
  await retype(page, 3, "rat");
  await cell(page, 3).getByText("rat is not defined").waitFor();
  assert.equal(await notice.count(), 0);
});

panelTest("the panel's variables follow a cell that is running", async (panel) => {
  const { page, box } = panel;
  await openCells(panel, [`stage = "first"\n${gate("a")}stage = "second"\n${gate("b")}`]);
  await editor(page, 1).click();
  await press(page, "Control+Enter");
  await button(page, "Variables").click();
  const note = page.getByText("A cell is running");
  await page.getByRole("button", { name: /^stage.*first/ }).waitFor();
  box.write("a", "");
  await page.getByRole("button", { name: /^stage.*second/ }).waitFor();
  assert.equal(await note.count(), 1);
  box.write("b", "");
  await note.waitFor({ state: "detached" });
});
