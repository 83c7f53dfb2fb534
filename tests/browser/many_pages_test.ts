import { code, notebook } from "../support/notebooks.ts";
import { panelTest } from "./panel.ts";

/** Headless pages are never hidden by themselves. */
function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

panelTest("more pages than a browser has connections all work, and a hidden one catches up", async (panel) => {
  const { box, page: first, open } = panel;
  const path = box.write("n.ipynb", notebook([code("before")]));
  for (let count = 0; count < 8; count++) {
    const page = count === 0 ? first : await first.context().newPage();
    await open(path, { page });
    await page.getByText("before").waitFor();
    await setHidden(page, true);
  }
  box.write(path, notebook([code("after")]));
  await setHidden(first, false);
  await first.getByText("after").waitFor();
});
