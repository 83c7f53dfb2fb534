/** Links and downloads in widgets, whose frames may do neither by themselves. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { cell, openCells, PATH } from "./notebook_page.ts";
import { panelTest } from "./panel.ts";
import { widget } from "./widget_parts.ts";

/** Another site, which notes what it is asked for. */
function startSite() {
  const asked = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    const { pathname } = new URL(url);
    if (pathname !== "/favicon.ico") asked.push(pathname + (headers.get("referer") ?? ""));
    return new Response("<title>Site</title>", { headers: { "content-type": "text/html" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, asked, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** The address of the tab that a click opens, which has no way back to its opener. */
async function opened(page, link) {
  const [tab] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await tab.waitForURL(/^http/);
  assert.equal(await tab.evaluate(() => opener), null);
  const address = tab.url();
  await tab.close();
  return address;
}

async function downloaded(page, link) {
  const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return [download.suggestedFilename(), Deno.readTextFileSync(await download.path())];
}

const SAVE = `const link = document.createElement('a');
  link.href = window.URL.createObjectURL(new Blob(['made'])); link.download = 'made.txt';
  link.click(); window.URL.revokeObjectURL(link.href)`;

panelTest("a click in a widget follows its link or saves its file, also in an export", async (panel) => {
  const { box, page } = panel;
  await using site = startSite();
  box.write("notes.txt", "beside the notebook");
  await openCells(panel, [`import ipywidgets as w
from IPython.display import Markdown
out = w.Output()
out.append_display_data(Markdown("[inner](${site.url}/inner) [notes](notes.txt)"))
w.VBox([out, w.HTML("""<a href="${site.url}/web">web</a>
  <a href="${site.url}/cancelled" onclick="return false">cancelled</a>
  <a href="${panel.served.baseUrl}?token=other">own</a> <a href="file:///">disk</a> <a href="/api/events">rooted</a>
  <a href="#" onclick="event.stopPropagation(); this.href = '${site.url}/late'">late</a>
  <a href="data:text/csv,a%0A1" download="table.csv">table</a> <button onclick="${SAVE}">make</button>""")])`]);
  const agent = await box.agent();
  await agent.call("execute_cells", { path: PATH, all: true });
  const inside = (text) => widget(page, 1).getByText(text, { exact: true });
  let tabCount = 0;
  page.context().on("page", () => tabCount++);

  for (const name of ["cancelled", "own", "disk", "rooted"]) await inside(name).click();
  for (const name of ["web", "inner", "late"]) assert.equal(await opened(page, inside(name)), `${site.url}/${name}`);
  assert.deepEqual([tabCount, site.asked], [3, ["/web", "/inner", "/late"]]);
  assert.deepEqual(await downloaded(page, inside("table")), ["table.csv", "a\n1"]);
  assert.deepEqual(await downloaded(page, inside("make")), ["made.txt", "made"]);
  assert.equal(await cell(page, 1).locator("nb-widget iframe").getAttribute("sandbox"), "allow-scripts");
  await inside("notes").click();
  await page.getByText("beside the notebook").waitFor();

  await agent.call("export_notebook", { path: PATH, output: "n.html" });
  // The browser complains of the handlers while the sanitiser reads them.
  panel.allowErrors(/inline event handler violates/);
  await page.goto(pathToFileURL(box.path("n.html")).href);
  const exported = page.locator(".frame.drawn").frameLocator("iframe");
  assert.equal(await opened(page, exported.getByText("web", { exact: true })), `${site.url}/web`);
});

// Playwright's own looks into a frame count as gestures there, so this test takes none.
panelTest("what a widget asks for without a click in it waits for one in the panel", async (panel) => {
  const { box, page } = panel;
  await using site = startSite();
  await openCells(panel, ["import ipywidgets as w\nshown = w.HTML('empty')\nshown"]);
  const agent = await box.agent();
  await agent.call("execute_cells", { path: PATH, all: true });
  const runInFrame = (script) =>
    agent.call("run_code", { path: PATH, code: `shown.value = """<img src="data:," onerror="${script}">"""` });
  const offer = (name) => cell(page, 1).getByRole("button", { name, exact: true });
  let downloadCount = 0;
  page.on("download", () => downloadCount++);

  await runInFrame(`window.focus(); window.open('${site.url}/unasked')`);
  await offer(`Open ${site.url}/unasked`).waitFor();
  assert.deepEqual([page.context().pages().length, site.asked], [1, []]);
  assert.equal(await opened(page, offer(`Open ${site.url}/unasked`)), `${site.url}/unasked`);

  await runInFrame(SAVE);
  await offer("Download made.txt").waitFor();
  assert.equal(downloadCount, 0);
  assert.deepEqual(await downloaded(page, offer("Download made.txt")), ["made.txt", "made"]);
  await offer("Download made.txt").waitFor({ state: "detached" });
});
