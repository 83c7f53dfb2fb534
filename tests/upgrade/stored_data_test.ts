/** What users stored with the released commit opens, whole. A failure here calls for a migration, not a new fixture. */
import assert from "node:assert/strict";
import { filesIn, sha256 } from "../blackbox/board_rig.ts";
import { launchBrowser } from "../browser/panel.ts";
import { becomes } from "../browser/waiting.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { installKernelspec, unpack } from "./fixture.ts";

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

productTest("the release's notebook history is listed, shown and undone to the very bytes", async (box) => {
  const { notebooksBefore } = unpack(box, freePort());
  const agent = await box.agent();
  const undoAll = async (path, entries) => {
    for (const entry of entries) {
      await agent.call("notebook_history", { path, entry, restore: true });
      assert.equal(sha256(box.text(path)), notebooksBefore[path].pop(), `${path} before entry ${entry}`);
    }
  };
  const path = "sales.ipynb";
  const { entries } = await agent.json("notebook_history", { path });
  assert.deepEqual(entries.map(({ entry, who, what, undoneBy }) => [entry, who, what, undoneBy]), [
    [6, "test-agent", "undo of entry 5", undefined],
    [5, "test-agent", "edit", 6],
    [4, "test-agent", "edit", undefined],
    [3, "test-agent", "edit", undefined],
    [2, "test-agent", "edit and run", undefined],
    [1, "test-agent", "rename from draft.ipynb", undefined],
  ]);
  assert.match(await agent.call("notebook_history", { path, entry: 3 }), /@@ outputs @@\n-x{100}[^]*销售/);
  await undoAll(path, [6, 5, 4, 3, 2]);
  await agent.call("notebook_history", { path, entry: 1, restore: true });
  assert.equal(box.shown("draft.ipynb", 1), `${"x".repeat(16_400)}\n`);

  await undoAll("old format.ipynb", [2, 1]);
  await undoAll("gone/删除.ipynb", [2, 1]);
  assert.equal(Deno.statSync(box.path("gone/删除.ipynb")).mode & 0o777, 0o600);
});

productTest("the release's board opens with its settings, and its history is undone to the very bytes", async (box) => {
  const { boardBefore } = unpack(box, freePort());
  const service = await Service.start(box);
  const board = await service.api("board_read", {});
  assert.deepEqual(board.notes.map(({ title, color, tags }) => [title, color, tags]).sort(), [
    ["Pinned", "yellow", []],
    ["Prices", "yellow", ["money"]],
    ["天气", "green", []],
  ]);
  assert.deepEqual([board.broken, board.canvases], [[], ["Copy", "Main"]]);
  assert.deepEqual(Object.values(board.pins), ["current"]);
  const { wheel, historyLimit, distillInstructions } = await service.api("board_settings", {});
  assert.deepEqual([wheel, historyLimit, distillInstructions], ["zoom", 100, "Be brief"]);

  const { entries } = await service.api("noteboard_history", {});
  assert.deepEqual(entries.map(({ entry }) => entry), [7, 6, 5, 4, 3, 2, 1]);
  for (const [entry, files] of Object.entries(boardBefore).toReversed()) {
    await service.api("noteboard_restore", { entry: Number(entry) });
    assert.deepEqual(filesIn(box), files, `The board before entry ${entry}`);
  }
});

productTest("the release's port, tokens and kernel are used again, and its unsaved typing is saved", async (box) => {
  const port = freePort();
  const { tokens, localStorage } = unpack(box, port);
  installKernelspec(box);
  const [service, reader] = [await Service.start(box, []), await Service.start(box, ["--read-only", "--port", "0"])];
  const origin = `http://127.0.0.1:${port}`;
  assert.deepEqual([service.url, service.token, reader.token], [`${origin}/`, tokens.write, tokens.read]);
  const code = "import os; print(os.environ['WHICH_KERNEL'])";
  assert.match(await (await service.agent()).call("run_code", { path: "sales.ipynb", code }), /^chosen$/m);

  const browser = await launchBrowser();
  box.cleanUps.push(() => browser.close());
  const items = Object.entries(localStorage).map(([name, value]) => ({ name, value }));
  const page = await browser.newPage({ storageState: { cookies: [], origins: [{ origin, localStorage: items }] } });
  // The link has no token, since the browser kept that too.
  await page.goto(`${origin}/?path=typed.ipynb`);
  await becomes(() => box.sources("typed.ipynb"), ["typed = 2"]);
  await page.goto(`${origin}/?path=:board`);
  const board = async () => JSON.stringify(await service.api("board_read", {}));
  await becomes(board, /"body":"Typed in a note/);
  await becomes(board, /"text":"Typed on the canvas"/);
});
