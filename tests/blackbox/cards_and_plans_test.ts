/** What an application that shows cards, and asks before code runs, gets over MCP. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as z from "zod";
import { code, gate, markdown, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

const path = "n.ipynb";
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const insert = (source) => ({ op: "insert", source });

const ask = (agent, method, params) => agent.client.request({ method, params }, z.looseObject({}));
const planOf = async (agent, name, args) =>
  (await ask(agent, "notebench/plan", { name, arguments: { path, ...args } })).plan;

async function withCard(agent, name, args, approved = undefined) {
  const _meta = { "notebench/card": true, "notebench/approved": approved };
  const result = await agent.client.callTool({ name, arguments: { path, ...args }, _meta });
  return { text: result.content[0].text, ...result._meta["notebench/card"] };
}

productTest("a card has a call's cells and outputs as data, and only for a client that asks", async (box) => {
  box.write(path, notebook(["gone", "rate = 1", "rate * 2"].map((source) => code(source))));
  const secret = "b7Qx2Lm9Zr4Tk8Wv";
  const agent = await box.agent({ env: { SHOP_API_KEY: secret } });
  const { result } = await agent.try("execute_cells", { path, cellIds: ["c1", "c2"] });
  assert.deepEqual(Object.keys(result), ["content"]);

  await agent.call("open_notebook", { path });
  const printed = "start\nQueued: cell 7 of the grid\n[0] code id=c0 rev=ab (ok)\nInterrupted. result 42\n";
  const source = `print(${
    JSON.stringify(printed)
  }, end="")\ndisplay({"image/png": "${PNG}"}, raw=True)\nrate = 2\nrate`;
  const operations = [{ op: "delete", cellId: "c0" }, { op: "update", cellId: "c1", source }];
  const edit = await withCard(agent, "edit_notebook", { operations, run: true });
  assert.deepEqual(edit.cells.map(({ marks }) => marks), [["deleted"], ["edited", "ran"]]);
  const [text, figure, value] = edit.cells[1].outputs;
  assert.deepEqual([text.text, figure.data, value.data], [printed, { "image/png": PNG }, { "text/plain": ["2"] }]);
  assert.deepEqual([edit.outcome, edit.stale], [undefined, [{ id: "c2", index: 1 }]]);
  assert.match(edit.cells[1].diff, /^-rate = 1$/m);

  const verified = await withCard(agent, "verify_notebook", {});
  assert.deepEqual([verified.outcome, verified.cells.map(({ id }) => id)], ["differs", ["c2"]]);

  const leak = await withCard(agent, "run_code", { code: "import os; print('key', os.environ['SHOP_API_KEY'])" });
  assert.match(leak.cells[0].outputs[0].text, /^key /);
  assert.ok(!JSON.stringify(leak).includes(secret));

  const floods = [
    "print('x' * 3_000_000)",
    "display({'text/html': 'y' * 3_000_000}, raw=True)\nprint('after')",
    "1 / 0",
    "2",
  ];
  const large = await withCard(agent, "edit_notebook", { operations: floods.map(insert), run: true });
  assert.ok(JSON.stringify(large.cells).length < 40_000);
  assert.deepEqual(large.cells[1].outputs.map(({ output_type }) => output_type), ["omitted", "stream"]);
  assert.deepEqual([large.outcome, ...large.cells.map(({ marks }) => marks[1])], [
    "failed",
    "ran",
    "ran",
    "failed",
    "notRun",
  ]);
});

productTest("a plan has what each tool would run, and the server runs nothing else", async (box) => {
  const raw = { cell_type: "raw", metadata: {}, source: ["open('raw', 'w').close()"] };
  const skipped = code("skipped", { metadata: { tags: ["skip-execution"] } });
  box.write(path, notebook([markdown("# Title"), code("a = 1"), raw, skipped, code(" "), code("print(a)")]));
  const [agent, other] = [await box.agent(), await box.agent()];
  const sourcesOf = async (name, args) => (await planOf(agent, name, args)).code.map(({ source }) => source);
  const before = box.text(path);
  const retype = { operations: [{ op: "set_type", cellId: "c2", type: "code" }], run: true };
  assert.deepEqual(await sourcesOf("edit_notebook", retype), raw.source);
  assert.deepEqual(await sourcesOf("execute_cells", { cellIds: ["c5", "c0", "c3", "c5"] }), [
    "print(a)",
    "skipped",
    "print(a)",
  ]);
  const whole = [
    ["execute_cells", { all: true }],
    ["execute_cells", { stale: true }],
    ["restart_kernel", {
      runAll: true,
    }],
    ["verify_notebook", {}],
    ["edit_notebook", { operations: [{ op: "clear_outputs" }], runStale: true }],
  ];
  for (const [name, args] of whole) assert.deepEqual(await sourcesOf(name, args), ["a = 1", "print(a)"], name);
  assert.equal(box.text(path), before);
  assert.match(await agent.call("kernel_status", { path }), /no kernel|kernel none/i);

  const calls = [...whole, ["edit_notebook", retype]];
  const plans = await Array.fromAsync(calls, ([name, args]) => planOf(agent, name, args));
  await other.edit(
    path,
    ...["c1", "c2"].map((cellId) => ({ op: "replace", cellId, oldText: cellId === "c1" ? "1" : "raw", newText: "2" })),
  );
  const edited = box.text(path);
  for (const [at, [name, args]] of calls.entries()) {
    assert.equal((await withCard(agent, name, args, plans[at])).failure, "plan_changed", name);
  }
  assert.equal(
    (await withCard(agent, "run_code", { code: "1" }, await planOf(agent, "run_code", { code: "2" }))).failure,
    "plan_changed",
  );
  assert.equal(box.text(path), edited);

  // The run waits behind another client's, and one of its cells is edited meanwhile.
  await other.call("run_code", { path, code: gate(), timeoutSeconds: 0 });
  const args = { all: true, stopOnError: false, timeoutSeconds: 0 };
  assert.equal(
    (await withCard(agent, "execute_cells", args, await planOf(agent, "execute_cells", args))).outcome,
    "unfinished",
  );
  await other.edit(path, { op: "replace", cellId: "c5", oldText: "print(a)", newText: "open('ran', 'w').close()" });
  box.write("go", "");
  const ended = await withCard(agent, "wait_for_run", {});
  assert.match(ended.text, /^plan_changed: .* id=c5/);
  assert.deepEqual(ended.unapproved, { cellIds: ["c5"], stopOnError: false });
  assert.deepEqual([box.cells(path)[1].execution_count, existsSync(box.path("ran"))], [1, false]);
});

productTest(
  "a waiting call answers when its client stops waiting, and an answer is held to its prompt",
  async (box) => {
    box.write(path, notebook([code(`${gate()}input("first?")\ninput("second?")`)]));
    const agent = await box.agent();
    const waiting = withCard(agent, "execute_cells", { all: true, timeoutSeconds: 600 });
    await agent.client.ping();
    await ask(agent, "notebench/stop_waiting");
    assert.equal((await waiting).outcome, "unfinished");
    box.write("go", "");
    assert.equal((await withCard(agent, "wait_for_run", {})).outcome, "waiting");
    const plan = await planOf(agent, "wait_for_run", { input: "yes" });
    assert.deepEqual([plan.effect, plan.answer], ["runs", { prompt: "first?", text: "yes" }]);
    assert.match((await withCard(agent, "wait_for_run", { input: "yes" }, plan)).text, /second\?/);
    assert.equal((await withCard(agent, "wait_for_run", { input: "yes" }, plan)).failure, "plan_changed");
  },
);
