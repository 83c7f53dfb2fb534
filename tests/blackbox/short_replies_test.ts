/** Replies leave out what their reader knows already, and nothing else. */
import assert from "node:assert/strict";
import { agentTest, idsIn, until } from "../support/product.ts";

const TABLE = "for name in 'abcdefghijklmnopqrst': print(name * 20, rate if name == 'k' else 0)";
const FIGURE = "from IPython.display import SVG\n" +
  `SVG(f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="9"><rect width="5" height="5"/></svg>')`;

agentTest("a bar is stored and shown once, and a long log is folded around what stands out", async (
  { box, agent, path },
) => {
  const reply = await agent.run(
    path,
    "from tqdm import tqdm\nfor e in tqdm(range(200), mininterval=0):\n" +
      "    print(f'epoch {e} loss {float(\"nan\") if e == 90 else 1 - e / 400}', flush=True)",
  );
  assert.deepEqual(box.cells(path)[0].outputs.map(({ name, text }) => [name, text.length]), [
    ["stdout", 200],
    ["stderr", 1],
  ]);
  assert.match(
    reply,
    /^epoch 2 .*\n\[… 87 similar lines …\]\nepoch 90 loss nan\n\[… 106 similar lines …\]\nepoch 197 /m,
  );
  assert.deepEqual(reply.match(/\d+\/200/g), ["200/200"]);
  const rest = JSON.parse(/^read_notebook (\{.*\}) gives the similar lines/m.exec(reply)[1]);
  assert.equal((await agent.call("read_notebook", rest)).match(/^epoch \d+/gm).length, 200);
  assert.match(await agent.call("execute_cells", { path, all: true }), /^Same output as you saw: \[0\]/m);
  const scratch = await agent.call("run_code", { path, code: "for n in range(200): print(n)" });
  assert.equal(scratch.match(/^\d+$/gm).length, 200);
});

agentTest("a wait does not repeat a line that is still unfinished", async ({ box, agent, path }) => {
  const source =
    "import os, time\nprint('started', end='', flush=True)\nwhile not os.path.exists('go'): time.sleep(.01)";
  await agent.start(path, source);
  assert.match(await agent.call("wait_for_run", { path, timeoutSeconds: 0 }), /no new output\)$/);
  box.write("go", "");
  assert.doesNotMatch(await agent.call("wait_for_run", { path }), /started/);
});

agentTest("a rerun leads with what changed, and counts what this client has seen", async ({ box, agent, path }) => {
  const first = await agent.run(path, "rate, size = 1.216, 9", "print('steady')", FIGURE, TABLE, "rate", "x = 1");
  const [settings, steady, figure, table, mean] = idsIn(first);
  assert.equal(first.match(/^\[\d\]/gm).length, 6);
  await agent.edit(path, { op: "replace", cellId: settings, oldText: "1.216", newText: "121.6" });
  const rerun = await agent.try("execute_cells", { path, all: true });
  assert.deepEqual(rerun.text.replace(/, [\d.]+ s\b/g, "").split("\n").slice(1, 6), [
    `[3] code id=${table} (ok, changed; the other lines read as before)`,
    `line 11 was: ${"k".repeat(20)} 1.216`,
    `and is now: ${"k".repeat(20)} 121.6`,
    `[4] code id=${mean} (ok, changed from 1.216)`,
    "121.6",
  ]);
  assert.match(rerun.text, /^Same output as you saw: \[1-2\]\./m);
  assert.equal(rerun.images.length, 0);
  assert.match(await agent.call("execute_cells", { path, cellIds: [steady] }), /unchanged\)\nsteady$/);
  assert.equal((await agent.try("execute_cells", { path, cellIds: [figure], includeImages: true })).images.length, 1);

  // Another client gets everything, and hears how it differs from what the notebook held.
  const other = await box.agent({ name: "other" });
  await other.edit(path, { op: "replace", cellId: settings, oldText: "121.6, 9", newText: "7, 9" });
  const unseen = await other.try("execute_cells", { path, all: true });
  assert.match(unseen.text, /changed, such as 121\.6 → 7\)\na{20} 0\n[^]*changed from 121\.6\)\n7\n[^]*^steady$/m);
  assert.equal(unseen.images.length, 1);
  // A change is told against what this client saw, whoever has run the cell since.
  assert.match(await agent.call("execute_cells", { path, cellIds: [mean] }), /changed from 121\.6\)\n7$/);
  await agent.call("run_code", { path, code: "size = 8" });
  const redrawn = await agent.try("execute_cells", { path, cellIds: [figure] });
  assert.deepEqual([/figure changed/.test(redrawn.text), redrawn.images.length], [true, 1]);
});

agentTest(
  "only what was sent whole counts as seen, and a hidden change is no sameness",
  async ({ box, agent, path }) => {
    const hidden =
      "import pandas as pd\npd.set_option('display.max_rows', 200)\npd.DataFrame({'a': [0] * 50 + [size] + [0] * 50})";
    const [, figure, cut, frame] = idsIn(await agent.run(path, "size = 9", FIGURE, "print('x' * 30_000)", hidden));
    const other = await box.agent({ name: "other" });
    const rerun = (cellId, options) => other.try("execute_cells", { path, cellIds: [cellId], ...options });
    await rerun(figure, { includeImages: false });
    assert.deepEqual([(await rerun(figure)).images.length, (await rerun(figure)).images.length], [1, 0]);
    await rerun(cut);
    assert.match((await rerun(cut)).text, /xxx/);
    await other.call("read_notebook", { path, cellIds: [frame] });
    assert.match((await rerun(frame)).text, /Same output/);
    await other.call("run_code", { path, code: "size = 8" });
    assert.doesNotMatch((await rerun(frame)).text, /unchanged|Same output/);
  },
);

agentTest("a change is told where it is folded away, or came with an earlier wait", async ({ box, agent, path }) => {
  const source = "print('started', rate, flush=True)\nwhile not os.path.exists(f'go{rate}'): time.sleep(.01)";
  const log = "for n in range(100): print('row', n, rate if n == 50 else n)";
  box.write("go40", "");
  const [, folded, slow] = idsIn(await agent.run(path, "import os, time\nrate = 40", log, source));
  await agent.call("run_code", { path, code: "rate = 41" });
  const rerun = await agent.call("execute_cells", { path, cellIds: [folded] });
  assert.match(rerun, /\nline 51 was: row 50 40\nand is now: row 50 41$/);
  await agent.call("run_code", { path, code: "rate = 42" });
  const other = await box.agent({ name: "other" });
  assert.match(await other.call("execute_cells", { path, cellIds: [folded] }), /changed, such as 41 → 42\)\nrow 0 0/);

  let text = await agent.call("execute_cells", { path, cellIds: [slow], timeoutSeconds: 0 });
  await until(async () =>
    /^started 42/m.test(text += `\n${await agent.call("wait_for_run", { path, timeoutSeconds: 0.02 })}`)
  );
  box.write("go42", "");
  assert.match(await agent.call("wait_for_run", { path }), /, changed from started 40\)$/m);
});

agentTest("a loop's variable is no input to its cell where a string in the loop names it", async ({ agent, path }) => {
  const loop = "for epoch in range(2):\n    for draw in range(2): print('epoch', epoch, f'draw {draw}')";
  await agent.run(path, loop, "n = 1", "for n in range(eval('n'), 3): print('n', n)");
  assert.match(await agent.call("execute_cells", { path, all: true }), /^Ran 3 cells\./m);
  assert.deepEqual(
    (await agent.json("open_notebook", { path })).cells.map(({ state }) => state),
    Array(3).fill("fresh"),
  );
  assert.doesNotMatch(await agent.call("open_notebook", { path }), /may use/);
});

agentTest("an edit that runs lists each cell once, with a diff only of lost lines", async ({ agent, path }) => {
  const operations = [{ op: "insert", source: "a = 1\nb = 2" }, { op: "insert", type: "markdown", source: "Text" }]
    .concat(["1/0", "3"].map((source) => ({ op: "insert", source })));
  const reply = await agent.call("edit_notebook", { path, operations, run: true });
  assert.deepEqual(reply.match(/^\[\d\] \w+(?= id=\w+ rev=\w+ inserted)|^\[\d\]/gm), [
    "[0] code",
    "[1] markdown",
    "[2] code",
    "[3] code",
  ]);
  const update = (source) =>
    agent.call("edit_notebook", { path, operations: [{ op: "update", cellId: idsIn(reply)[0], source }], run: true });
  assert.doesNotMatch(await update("a = 1\nb = 3"), /@@/);
  assert.match(await update("b = 3"), /^-a = 1$/m);
});

agentTest(
  "an edit's reply repeats neither its call nor advice, but has what the next needs",
  async ({ box, agent, path }) => {
    const [first] = idsIn(await agent.run(path, "a = 1\nb = 2", "print(a)"));
    const update = (source, more) =>
      agent.call("edit_notebook", { path, operations: [{ op: "update", cellId: first, source }], ...more });
    assert.match(
      await update("a = 2\nb = 2"),
      /^Saved, history entry=2\.\n.* edited\nNow stale: .*\. execute_cells \{/,
    );
    await agent.call("execute_cells", { path, stale: true });
    assert.match(
      await update("a = 3", { path: box.path(path) }),
      /^Saved: n\.ipynb, [^]*^-b = 2\n[^]*^Now stale: .*\(a\)\.$/m,
    );
    const { revision } = await agent.json("open_notebook", { path });
    const [, next] = /revision=(\w+)/.exec(await update("a = 4", { expectedRevision: revision }));
    await update("a = 5", { expectedRevision: next });
  },
);

agentTest("a restart names the kernel only to a client for which it is news", async ({ box, agent, path }) => {
  await agent.run(path, "a = 1");
  assert.equal(await agent.call("restart_kernel", { path }), "Restarted.");
  const other = await box.agent({ name: "other" });
  assert.match(await other.call("restart_kernel", { path }), /^Restarted\.\nNew kernel: Python/);
  assert.match(await agent.call("run_code", { path, code: "1" }), /^New kernel: .*its variables are gone/);
});

agentTest(
  "a failure names the other cells in its traceback, and takes no scratch code for one",
  async ({ agent, path }) => {
    const [, defining] = idsIn(await agent.run(path, "a = 1", "def f():\n    b = 0\n    return 1 / b"));
    assert.match(await agent.run(path, "f()"), new RegExp(`^In\\[2\\] is cell \\[1\\] id=${defining}\\.$`, "m"));
    await agent.call("restart_kernel", { path });
    await agent.call("run_code", { path, code: "def f(): return 1 / 0" });
    await agent.run(path, "b = 1");
    assert.doesNotMatch(await agent.run(path, "f()"), /\] is cell/);
  },
);

agentTest("an outline says a common state once, and gives short values, masked", async ({ agent, path }) => {
  const ids = idsIn(
    await agent.run(path, "500", "print('two\\nlines')", "x = 1", "print('AKIA' + 'Q7RZ' * 4)", "y = 1"),
  );
  await agent.edit(path, { op: "update", cellId: ids[4], source: "y = 2" });
  const [, common, ...lines] = (await agent.call("open_notebook", { path })).split("\n").filter((line) =>
    !/secret/.test(line)
  );
  assert.equal(common, "Unmarked code cells: fresh.");
  assert.deepEqual(lines.map((line) => line.replace(/.* rev=\w+ /, "").replace(/masked: .*/, "masked")), [
    "500 → 500",
    "print('two\\nlines') → stdout 10 B",
    "x = 1",
    "print('AKIA' + 'Q7RZ' * 4) → [masked",
    "(edited since it ran) y = 2",
  ]);
});
