/** The same keys make the same notebook in JupyterLab and in the panel, with the same cell current and the same mode. */
import assert from "node:assert/strict";
import { panelTest } from "../browser/panel.ts";
import { becomes, eventually } from "../browser/waiting.ts";
import { play, startBoth } from "./key_rig.ts";

const SPLIT = "Control+Shift+Minus";

/** The cells to begin with, and then steps, each of which changes something. */
const CASES = [
  [["1"], "Enter `2`", "Control+Enter"],
  [[">1", ">2", "#3"], "Shift+M", "j Control+Backspace", "z"],
  [[">a\n\nb"], `Enter Control+Home ArrowDown ${SPLIT}`, "`x`"],
  [["abc"], `Enter Control+Home ArrowRight Shift+ArrowRight ${SPLIT}`],
  [["1", "2"], "d d", "Enter Control+End `x` Escape z", "b Enter `y` Escape", "z", "Shift+Z"],
  [["1", "2", "3"], "Shift+J a", "Shift+End d d", "x"],
  // JupyterLab leaves a cell only from its very end, and the panel from anywhere in its last row.
  [["a\nb", "#c"], "Enter Control+Home Control+d", "End ArrowDown Control+End Enter `- d` Enter `e`", "Control+m"],
];

panelTest("Jupyter's keys do in the panel what they do in JupyterLab", async (panel) => {
  const { pages, reset, endUndoStep, inLab, inPanel } = await startBoth(panel);
  const both = (work) => Promise.all(pages.map(work));
  async function step(keys) {
    const before = await inLab();
    await endUndoStep();
    await both((page) => play(page, keys));
    await eventually(async () => {
      const expected = await inLab();
      assert.notDeepEqual(expected, before, keys);
      assert.deepEqual({ keys, ...await inPanel() }, { keys, ...expected });
    });
  }
  for (const [sources, ...steps] of CASES) {
    await reset(sources);
    for (const keys of steps) await step(keys);
  }

  await reset([""]);
  await step("Enter `\\alpha` Tab");
  await both((page) => page.locator(".jp-Completer-item, .cm-completionLabel").getByText("α").waitFor());
  await step("Enter");

  const { page } = panel;
  await play(page, "Control+a `open` Shift+Tab");
  await page.locator(".cm-help").waitFor();
  await play(page, "PageDown");
  await becomes(() => page.locator(".cm-help").evaluate((help) => help.scrollTop > 0), true);
});
