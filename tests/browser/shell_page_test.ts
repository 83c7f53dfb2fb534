import assert from "node:assert/strict";
import { code, gate, notebook } from "../support/notebooks.ts";
import { panelTest } from "./panel.ts";
import { entry, tab, tabNames, toast } from "./shell_parts.ts";
import { becomes, eventually } from "./waiting.ts";

function writeNotebooks(box, ...titles) {
  for (const title of titles) box.write(`${title}.ipynb`, notebook([code(`in_${title.replace("/", "_")} = 1`)]));
}

const shown = (page, text) => page.locator("nb-notebook:visible").getByText(text).waitFor();

panelTest("a missing or wrong token gets a screen that takes the link", async ({ box, page, served }) => {
  writeNotebooks(box, "a");
  await page.goto(served.baseUrl);
  await page.getByRole("heading", { name: "This page needs its link" }).waitFor();
  for (const query of ["token=wrong", "token=错", "code=spent"]) {
    await page.goto(`${served.baseUrl}?${query}&path=a.ipynb`);
    await page.getByRole("heading", { name: "That link was not accepted" }).waitFor();
    await becomes(() => page.url(), `${served.baseUrl}?path=a.ipynb`);
  }
  await page.getByLabel("Or paste the link").fill(`${served.baseUrl}#token=${served.token}`);
  await page.keyboard.press("Enter");
  await shown(page, "in_a");
});

panelTest("the token leaves the address, and a reload or a new tab still works", async ({ box, page, served }) => {
  writeNotebooks(box, "a");
  await page.goto(served.baseUrl);
  await page.goto(`${served.baseUrl}#token=${served.token}&path=a.ipynb`);
  await shown(page, "in_a");
  await becomes(() => page.url(), `${served.baseUrl}?path=a.ipynb`);
  await page.reload();
  await shown(page, "in_a");
  const second = await page.context().newPage();
  await second.goto(page.url());
  await shown(second, "in_a");
});

panelTest("an agent's link lets one browser in, once", async ({ box, page }) => {
  writeNotebooks(box, "a");
  const agent = await box.agent();
  const [link] = /http:\S+code=[^\s)]+/.exec(await agent.call("kernel_status", { path: "a.ipynb" }));
  await page.goto(link);
  await shown(page, "in_a");
  await page.waitForURL((url) => !url.href.includes("code="));
  const stranger = await page.context().browser().newPage({ locale: "en-US" });
  await stranger.goto(link);
  await stranger.getByRole("heading", { name: "That link was not accepted" }).waitFor();
  await stranger.close();
});

panelTest("theme and language follow the system until they are chosen", async ({ page, open }) => {
  const background = () => page.locator("nb-app .frame").evaluate((frame) => getComputedStyle(frame).backgroundColor);
  await open();
  await page.getByRole("heading", { name: "这里还没有笔记本" }).waitFor();
  const dark = await background();
  await page.emulateMedia({ colorScheme: "light" });
  await becomes(background, "rgb(255, 255, 255)");
  const settings = page.getByRole("button", { name: "主题与语言" });
  await settings.click();
  await page.getByRole("menu").waitFor();
  await settings.click();
  await page.getByRole("menu").waitFor({ state: "detached" });
  await settings.click();
  await page.getByRole("menuitemradio", { name: "English" }).click();
  await page.getByRole("button", { name: "Theme and language" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await page.getByRole("heading", { name: "No notebooks here yet" }).waitFor();
  await becomes(async () => [await background(), await page.locator("html").getAttribute("lang")], [dark, "en"]);
}, { locale: "zh-CN", colorScheme: "dark" });

panelTest("tabs keep their kernels, show their state, and come back in order", async ({ box, page, open, served }) => {
  writeNotebooks(box, "a", "b", "c", "gone");
  const agent = await box.agent();
  await open("a.ipynb");
  for (const name of ["b.ipynb", "gone.ipynb", "c.ipynb"]) await entry(page, name).click();
  await tab(page, "c").dragTo(tab(page, "a"));
  await agent.start("a.ipynb", gate());
  await tab(page, "a").getByRole("img", { name: "Kernel busy" }).waitFor();
  await agent.call("interrupt_kernel", { path: "a.ipynb" });
  await tab(page, "a").getByRole("img", { name: "Kernel idle" }).waitFor();
  await tab(page, "b").click();
  await page.waitForURL(/\?path=b\.ipynb$/);

  Deno.removeSync(box.path("gone.ipynb"));
  await page.goto(served.baseUrl);
  await shown(page, "in_b");
  await tab(page, "a").getByRole("img", { name: "Kernel idle" }).waitFor();
  await becomes(() => tabNames(page), ["c", "a", "b"]);
  await becomes(() => page.locator("nb-notebook").count(), 1);

  await tab(page, "a").getByTitle("Close tab").click();
  await entry(page, "a.ipynb").getByRole("img", { name: "Kernel idle" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Stop kernel" }).click();
  await page.getByText("Its variables will be lost.").waitFor({ state: "attached" });
  await page.getByRole("button", { name: "Stop kernel" }).click();
  await entry(page, "a.ipynb").getByRole("img").waitFor({ state: "detached" });
  await becomes(() => agent.call("kernel_status", { path: "a.ipynb" }), /no kernel/);
});

panelTest("a lost host shows a banner and a mark, until typing is saved", async ({ box, page, open, restart }) => {
  writeNotebooks(box, "a");
  await open("a.ipynb");
  await page.locator(".cm-content").click();
  await page.keyboard.press("End");
  const banner = page.getByText("notebench cannot be reached. Reconnecting…");
  await restart(async () => {
    await banner.waitFor();
    await page.keyboard.type("23");
    await tab(page, "a").getByRole("img", { name: "Not saved" }).waitFor({ state: "attached" });
    await tab(page, "a").getByTitle("Close tab").click();
    await page.getByRole("heading", { name: "Close a.ipynb?" }).waitFor();
    await page.getByRole("button", { name: "Cancel" }).click();
  });
  await banner.waitFor({ state: "detached" });
  await toast(page, "Kernels are new").waitFor();
  await tab(page, "a").getByRole("img", { name: /Not saved|Saving/ }).waitFor({ state: "detached" });
  await becomes(() => box.sources("a.ipynb"), ["in_a = 123"]);
});

panelTest("files and tabs are worked by keyboard alone", async ({ box, page, open }) => {
  writeNotebooks(box, "a", "sub/b", "sub/c");
  const press = async (key, lands) => {
    await page.keyboard.press(key);
    await lands.and(page.locator(":focus-within")).waitFor();
  };
  await open("a.ipynb");
  await page.locator("nb-notebook:focus-within").waitFor();
  await press("Control+b", entry(page, "a.ipynb"));
  await press("ArrowUp", entry(page, "sub"));
  await press("Enter", entry(page, "b.ipynb"));
  await press("F2", page.getByLabel("Name", { exact: true }));
  await page.keyboard.type("d");
  // The answer comes only when the row that had the focus has gone.
  await page.route("**/api/manage_notebook", async (route) => {
    const response = await route.fetch();
    await entry(page, "d.ipynb").waitFor();
    await route.fulfill({ response });
  });
  await press("Enter", page.locator("nb-files .entry"));
  await press("Home", entry(page, "c.ipynb"));
  await press("Tab", page.getByRole("button", { name: "Actions for c.ipynb" }));
  await press("Enter", page.getByRole("menuitem", { name: "Rename…" }));
  await press("ArrowUp", page.getByRole("menuitem", { name: "Delete" }));
  await press("Escape", page.getByRole("button", { name: "Actions for c.ipynb" }));
  await press("ArrowDown", entry(page, "d.ipynb"));
  await press("Enter", page.locator("nb-notebook", { hasText: "in_sub_b" }));
  await press("Alt+PageUp", page.locator("nb-notebook", { hasText: "in_a" }));

  await press("Control+b", entry(page, "d.ipynb"));
  await press("Backspace", entry(page, "sub"));
  await press("Tab", page.getByRole("button", { name: "Actions for sub" }));
  await press("Tab", page.getByRole("button", { name: "Deleted files" }));
  await press("Tab", page.getByRole("separator", { name: "Width of the files list" }));
  await press("Tab", tab(page, "a"));
  await press("ArrowRight", tab(page, "d"));
  await press("Delete", tab(page, "a"));
  await press("Delete", page.locator("nb-welcome"));
});

panelTest("at 360 px the files are a drawer, and nothing overflows", async ({ box, page, open }) => {
  const long = "a notebook with a very long name that cannot fit in a side bar";
  writeNotebooks(box, "a");
  box.write(`${long}.ipynb`, notebook([code("in_long = 1")]));
  await open("a.ipynb");
  await shown(page, "in_a");
  await becomes(() => page.locator("nb-files").count(), 0);
  await page.getByRole("button", { name: "Show files" }).click();
  await page.locator("nb-files:focus-within").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("nb-files").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Show files" }).click();
  await entry(page, `${long}.ipynb`).click();
  await shown(page, "in_long");
  await becomes(() => page.locator("nb-files").count(), 0);
  await page.getByRole("button", { name: "File menu" }).click();
  for (const part of [tab(page, long), page.locator("nb-notebook:visible"), page.getByRole("menu")]) {
    await eventually(async () => {
      const { x, width } = await part.boundingBox();
      assert.ok(x >= 0 && x + width <= 360, `${part} spans ${x} to ${x + width}`);
    });
  }
  await page.keyboard.press("Escape");
  await page.setViewportSize({ width: 1000, height: 640 });
  await entry(page, "a.ipynb").waitFor();
}, { viewport: { width: 360, height: 640 } });
