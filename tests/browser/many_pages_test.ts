import { code, notebook } from "../support/notebooks.ts";
import { checkPagesWork, SHARED_NOTEBOOK } from "./many_pages.ts";
import { panelTest } from "./panel.ts";

panelTest(
  "eight pages all work while each has a long call waiting, and all come back after a restart",
  async (panel) => {
    const { box, page: first, open } = panel;
    const path = box.write("n.ipynb", SHARED_NOTEBOOK);
    const pages = [first];
    while (pages.length < 8) pages.push(await first.context().newPage());
    for (const page of pages) await open(path, { page });
    await checkPagesWork(box, path, pages);

    await panel.restart(() => Promise.resolve(box.write(path, notebook([code("after")]))));
    for (const page of pages) await page.getByText("after", { exact: true }).waitFor();
  },
);
