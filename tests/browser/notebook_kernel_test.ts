import assert from "node:assert/strict";
import { button, cell, openCells, PATH } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";

panelTest("the panel names a missing kernel and mends it, and stops at a script that raises", async (panel) => {
  const { page, box } = panel;
  box.write("bad.py", "raise ValueError('bad')");
  const metadata = { kernelspec: { display_name: "Theirs", language: "python", name: "team-env" } };
  await openCells(panel, ["%run bad.py", "print('below')"], { metadata });
  await button(page, "Run all cells").click();
  await cell(page, 1).getByText(/failed/i).first().waitFor();
  const notice = page.getByRole("alert").filter({ hasText: "team-env" });
  await notice.waitFor();
  await button(page, "Name the default kernel").click();
  await notice.waitFor({ state: "detached" });
  assert.equal(JSON.parse(box.text(PATH)).metadata.kernelspec.name, "python3");
  assert.equal(box.shown(PATH, 1), "");
});
