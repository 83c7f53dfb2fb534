/** Gives JupyterLab and the panel the same notebook and the same keys. */
import { code, markdown, printed } from "../support/notebooks.ts";
import { labNotebook, startLab } from "./lab_tab.ts";

/** "#" begins a Markdown cell, and ">" a code cell that has an output. */
const cellOf = (source) =>
  source[0] === "#" ? markdown(source) : source[0] === ">" ? code(source.slice(1), printed("out")) : code(source);

/** Text in backticks is typed, and any other is a key. Both programs move the focus a frame after some commands. */
export async function play(page, keys) {
  for (const [, text, key] of keys.matchAll(/`([^`]*)`|(\S+)/g)) {
    if (text) await page.keyboard.type(text);
    else await page.keyboard.press(key);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }
}

export async function startBoth({ box, page, open }) {
  const { tab } = await startLab(box, { collaborates: false });
  await Promise.all([
    tab.open(box.write("lab.ipynb", labNotebook([code("")]))),
    open(box.write("own.ipynb", labNotebook([code("")]))),
  ]);
  const notebook = page.locator("nb-cell-list");
  await page.locator("nb-cell").waitFor();
  let round = 0;
  return {
    pages: [tab.page, page],
    /** Leaves both in command mode on the first of these cells. */
    async reset(sources) {
      const json = labNotebook(sources.map((source, at) => ({ ...cellOf(source), id: `r${round}c${at}` })));
      const first = `r${round++}c0`;
      await Promise.all([tab.page, page].map((one) => play(one, "Escape Escape")));
      await page.locator(".save-state.saved").waitFor();
      box.write("own.ipynb", json);
      await page.locator(`nb-cell[data-id=${first}]`).waitFor();
      await notebook.evaluate(({ session }) => session.command(session.model.cells[0]));
      await tab.page.evaluate(async ({ cells }) => {
        panel.model.sharedModel.deleteCellRange(0, panel.model.cells.length);
        panel.model.sharedModel.insertCells(0, cells);
        panel.model.sharedModel.clearUndoHistory();
        panel.content.activeCellIndex = 0;
        await Promise.all(panel.content.widgets.map(({ ready }) => ready));
        panel.content.activeCell.node.focus();
      }, json);
    },
    /** JupyterLab would take back, as one, all changes that came within half a second of each other. */
    endUndoStep: () => tab.page.evaluate(() => panel.model.sharedModel.undoManager.stopCapturing()),
    inLab: () =>
      tab.page.evaluate(() => ({
        cells: panel.model.toJSON().cells.map((
          { cell_type, source, outputs },
        ) => [cell_type, source, outputs?.length ?? 0]),
        count: panel.content.widgets.length,
        current: panel.content.activeCellIndex,
        isEditing: panel.content.mode === "edit",
      })),
    inPanel: async () => ({
      cells: box.cells("own.ipynb").map((
        { cell_type, source, outputs },
      ) => [cell_type, [source].flat().join(""), outputs?.length ?? 0]),
      ...await notebook.evaluate((list) => ({
        // The file changes before the page does.
        count: list.session.model.cells.length,
        current: list.session.index,
        isEditing: list.querySelector(".cm-content:focus") !== null,
      })),
    }),
  };
}
