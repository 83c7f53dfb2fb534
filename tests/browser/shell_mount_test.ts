import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { writeBoard } from "./board_page.ts";
import { panelTest, serve } from "./panel.ts";
import { entry, tabNames, toast } from "./shell_parts.ts";
import { becomes, eventually } from "./waiting.ts";

const FOREIGN_PAGE = `<!DOCTYPE html>
<link rel="icon" href="data:,">
<style>
  body { font: italic 30px serif; text-align: right; text-transform: uppercase; color: red }
  button { display: none }
</style>
<input id="theirs" autofocus>
<div id="box" style="width: 900px; height: 500px"></div>`;

/**
 * Another application: a page of its own, and each of `mounts` under a prefix, with the token added on the way.
 * It passes no WebSocket, so the panel gets server-sent events.
 */
async function withApplication({ page, allowErrors }, mounts, body) {
  allowErrors(/^WebSocket connection to .* 426/);
  const stopping = new AbortController();
  const listening = { hostname: "127.0.0.1", port: 0, signal: stopping.signal, onListen() {} };
  const server = Deno.serve(listening, async (request) => {
    const { pathname, search } = new URL(request.url);
    if (pathname === "/app/home") return new Response(FOREIGN_PAGE, { headers: { "content-type": "text/html" } });
    const [, name, rest] = /^\/tools\/(\w+)\/(.*)/.exec(pathname) ?? [];
    if (!name) return new Response("Outside the prefix", { status: 404 });
    const headers = new Headers(request.headers);
    for (const header of ["host", "origin", "accept-encoding", "upgrade", "connection"]) headers.delete(header);
    if (!headers.has("authorization")) headers.set("authorization", `Bearer ${mounts[name].token}`);
    const { method, body } = request;
    return await fetch(mounts[name].baseUrl + rest + search, { method, headers, body });
  });
  try {
    await body(`http://127.0.0.1:${server.addr.port}`);
  } finally {
    await page.close();
    stopping.abort();
  }
}

async function mountIn(page, origin, options) {
  await page.goto(`${origin}/app/home`);
  await page.evaluate(async (options) => {
    const { mount } = await import("/tools/one/assets/notebench.js");
    globalThis.panel = mount(document.querySelector("#box"), options);
  }, options);
}

panelTest("the module mounts in a foreign page behind a prefix, and leaves it as it was", async (panel) => {
  const { box, page, served } = panel;
  box.write("a.ipynb", notebook([code("6 * 7")]));
  box.write("long.ipynb", notebook(Array.from({ length: 200 }, (_, index) => code(`cell_${index} = 0`))));
  await withApplication(panel, { one: served }, async (origin) => {
    await mountIn(page, origin, { baseUrl: "/tools/one", theme: "light", language: "en-GB", path: "./a.ipynb" });
    await page.getByText("6 * 7").waitFor();
    await becomes(() => page.evaluate(() => document.activeElement.id), "theirs");
    const style = await page.getByRole("tab", { name: "a" }).evaluate((tab) => {
      const { fontSize, fontStyle, textTransform } = getComputedStyle(tab);
      return [fontSize, fontStyle, textTransform];
    });
    assert.deepEqual(style, ["13px", "normal", "none"]);
    await page.locator(".cm-content").click();
    await page.keyboard.press("Control+Enter");
    await page.locator("nb-output-area").getByText("42").waitFor();

    await page.evaluate(() => globalThis.panel.update({ theme: "dark", language: "zh-CN" }));
    await page.locator("nb-app[theme=dark]").getByRole("button", { name: "新建笔记本" }).waitFor();
    await page.evaluate((path) => globalThis.panel.open(path, "c150"), box.path("long.ipynb"));
    const cell = page.getByText("cell_150 = 0");
    await eventually(async () => {
      const { y } = await cell.boundingBox();
      assert.ok(y > 0 && y < 550, `The cell is at ${y}`);
    });
    await becomes(() => tabNames(page), ["a", "long"]);

    await cell.click();
    await page.keyboard.press("End");
    await page.keyboard.type("1");
    const streamEnded = page.waitForEvent("requestfailed", (request) => request.url().includes("api/events"));
    await page.evaluate(() => globalThis.panel.unmount());
    assert.equal(box.sources("long.ipynb")[150], "cell_150 = 01");
    await streamEnded;
    const left = await page.evaluate(() => ({
      inBox: document.querySelector("#box").childElementCount,
      inBody: document.body.childElementCount,
      sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
      title: document.title,
      address: location.pathname + location.search,
    }));
    assert.deepEqual(left, { inBox: 0, inBody: 2, sheets: 1, title: "", address: "/app/home" });
  });
});

panelTest("a mounted panel switches roots, and says when its token is refused", async (panel) => {
  const { box, page, served } = panel;
  box.write("a.ipynb", notebook([code("in_first = 1")]));
  box.write("other/b.ipynb", notebook([code("in_second = 1")]));
  const two = await serve(box, ["--root", box.path("other")]);
  await withApplication(panel, { one: served, two }, async (origin) => {
    await mountIn(page, origin, { baseUrl: "/tools/one/", path: "a.ipynb" });
    await page.getByText("in_first").waitFor();
    await page.evaluate(() => globalThis.panel.update({ baseUrl: "/tools/two/" }));
    await entry(page, "b.ipynb").waitFor();
    await becomes(() => tabNames(page), []);
    await page.evaluate(() => globalThis.panel.update({ baseUrl: "/tools/one/", token: "wrong" }));
    await page.getByText("The access token is no longer accepted.").waitFor();
    await page.evaluate((token) => globalThis.panel.update({ token }), served.token);
    await page.getByText("in_first").waitFor();
  }).finally(() => two.stop());
});

panelTest("an application shows the board alone, and takes over going to it and from it", async (panel) => {
  const { box, page, served } = panel;
  box.write("a.ipynb", notebook([code("pinned = 1")]));
  writeBoard(box, [{ id: "said", title: "Said", source: { sessionId: "s1", seq: 3 }, at: [0, 0] }]);
  await withApplication(panel, { one: served }, async (origin) => {
    await mountIn(page, origin, { baseUrl: "/tools/one/", path: "a.ipynb" });
    await page.evaluate(async () => {
      const { mount } = await import("/tools/one/assets/notebench.js");
      const tab = document.body.appendChild(Object.assign(document.createElement("div"), { id: "tab" }));
      tab.style = "width: 900px; height: 500px";
      globalThis.heard = [];
      const board = mount(tab, {
        baseUrl: "/tools/one/",
        view: "board",
        boardHost: { openConversation: ({ sessionId }) => heard.push(sessionId) },
        onOpenCell: (...place) => heard.push(place),
      });
      panel.update({ onShowBoard: (noteId) => board.showBoard(noteId) });
    });
    await page.getByRole("button", { name: "Open conversation" }).click();
    await page.getByRole("button", { name: "Pin to board" }).click();
    await toast(page, "Pinned").getByRole("button", { name: "Show" }).click();
    await page.locator("#tab [data-selected]").getByRole("button", { name: "Open the cell" }).click();
    await becomes(() => page.evaluate(() => heard), ["s1", ["a.ipynb", "c0"]]);
    await becomes(() => page.locator("#box nb-board, #tab nb-notebook, #tab nb-files").count(), 0);
  });
}, { viewport: { width: 1200, height: 1200 } });

panelTest("the full page works behind a prefix", async (panel) => {
  const { box, page, served } = panel;
  box.write("a.ipynb", notebook([code("in_a = 1")]));
  await withApplication(panel, { one: served }, async (origin) => {
    await page.goto(`${origin}/tools/one/#token=${served.token}`);
    await entry(page, "a.ipynb").click();
    await page.waitForURL(`${origin}/tools/one/?path=a.ipynb`);
    await page.reload();
    await page.getByText("in_a").waitFor();
  });
});
