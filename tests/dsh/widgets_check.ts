import { button } from "../browser/notebook_page.ts";
import { checkSliderWorks, SLIDER_NOTEBOOK } from "../browser/widget_parts.ts";
import { pageTest, photograph } from "./rig_page.ts";

pageTest("a slider works in two tabs of DSH", async (dsh, first) => {
  await dsh.addWorkspace();
  const path = dsh.box.write("n.ipynb", SLIDER_NOTEBOOK);
  const [agent, second] = await Promise.all([dsh.box.agent(), first.context().newPage()]);
  const show = async (page) => {
    await page.goto(dsh.url);
    await button(page, "Notebook").waitFor();
    if (!await page.locator("nb-app").isVisible()) await button(page, "Notebook").click();
    await page.locator("nb-welcome, nb-notebook").first().waitFor();
    await page.locator("nb-app").evaluate((app, path) => app.open(path), path);
  };
  for (const page of [first, second]) await show(page);
  await checkSliderWorks([first, second], (name, args) => agent.call(name, { path, ...args }), () => show(second));
  await photograph(first, "widget");
}, { browser: { viewport: { width: 1400, height: 1200 } } });
