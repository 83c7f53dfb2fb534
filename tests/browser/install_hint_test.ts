import assert from "node:assert/strict";
import { outputs, runCells } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";

panelTest("a module that is not found has its package named below the traceback", async (panel) => {
  await runCells(panel, "import os.absent", "import cv2", "import absent_one");
  await outputs(panel.page).getByText("If it is not your own code, try %pip install absent_one").waitFor();
  await outputs(panel.page).getByText("To install it, run %pip install opencv-python").waitFor();
  assert.equal(await outputs(panel.page).getByText("%pip install").count(), 2);
});
