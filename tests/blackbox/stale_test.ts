import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { code, notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";

/** Writes a notebook whose cells are c0, c1 and so on, and runs it. */
async function ranNotebook(box, agent, sources, { metadata, kernel } = {}) {
  const path = box.write("n.ipynb", notebook(sources.map((source) => code(source)), { metadata }));
  const call = (name, args) => agent.call(name, { path, ...args });
  await call("open_notebook", { kernel });
  await call("execute_cells", { all: true });
  return {
    path,
    call,
    update: (cellId, source, run) => call("edit_notebook", { operations: [{ op: "update", cellId, source }], run }),
    states: async () => (await agent.json("open_notebook", { path })).cells.map(({ state }) => state),
    runStale: async (args) => ranIn(await call("execute_cells", { stale: true, ...args })),
  };
}

const ranIn = (reply) => [...reply.matchAll(/^\[\d+\] code id=(\S+)/gm)].map(([, id]) => id).join(" ");
const staleIn = (reply) =>
  /^Now stale: (.*?)\.(?: execute_cells |$)/m.exec(reply)?.[1].replace(/cell \[\d+\] id=/g, "");
const EDITED = "edited since it ran";

function agentWithKernelspec(box, name, language) {
  const argv = [PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"];
  box.write(`jupyter/kernels/${name}/kernel.json`, { argv, display_name: name, language });
  return box.agent({ env: { JUPYTER_PATH: box.path("jupyter"), IPYTHONDIR: box.path("ipython") } });
}

productTest("a cell that fails is not said to use the name that it makes", async (box) => {
  const { call, update } = await ranNotebook(box, await box.agent(), ["rate = 2", "print(rate)"]);
  await update("c0", "rate = 2 / 0");
  assert.doesNotMatch(await call("execute_cells", { stale: true }), /may use/);
  assert.match(await call("open_notebook"), /id=c0 .*\(ran\).*ZeroDivisionError/);
});

productTest("replies name the cells that became stale, and a stale run mends just those", async (box) => {
  const sources = ["rate = 2", "slow = sum(range(9))", "def f(v): return v * rate", "total = f(5)", "print(total)"];
  const { call, update, states, runStale } = await ranNotebook(box, await box.agent(), sources);
  assert.deepEqual(await states(), Array(5).fill("fresh"));
  assert.equal(await call("execute_cells", { stale: true }), "No cell needs to run.");

  assert.equal(staleIn(await update("c0", "rate = 3")), "c3 (rate), c4 (total)");
  assert.deepEqual(await states(), [EDITED, "fresh", "fresh", "stale", "stale"]);
  assert.match(await call("open_notebook"), /id=c3 .*\(stale: rate changed\)/);
  assert.equal(staleIn(await call("run_code", { code: "slow" })), undefined);
  assert.equal(staleIn(await call("execute_cells", { cellIds: ["c0"] })), "c3 (rate), c4 (total)");
  assert.equal(await runStale(), "c3 c4");
  assert.equal(box.shown("n.ipynb", 4), "15\n");

  assert.equal(staleIn(await call("run_code", { code: "total += 1" })), "c3 (total), c4 (total)");
  assert.match(await call("execute_cells", { stale: true }), /^No cell needs to run\.\nRestored .*: total\.$/);
  assert.match(await call("run_code", { code: "total" }), /^15$/m);
  await update("c0", "rate = 4", true);
  await runStale();
  await update("c0", "rate = 5");
  await update("c0", "rate = 4");
  assert.deepEqual(await states(), Array(5).fill("fresh"));
  assert.equal(staleIn(await call("notebook_history", { restore: true })), "c3 (rate), c4 (total)");
  await runStale();

  const deleteAndUndo = async (meanwhile) => {
    await call("edit_notebook", { operations: [{ op: "delete", cellId: "c3" }] });
    if (meanwhile) await call("run_code", { code: meanwhile });
    return staleIn(await call("notebook_history", { restore: true }));
  };
  assert.equal(await deleteAndUndo(), undefined);
  assert.deepEqual(await states(), Array(5).fill("fresh"));
  assert.match(await deleteAndUndo("total = 0"), /^c3 \(total\)/);
  await runStale();
  assert.match(await call("run_code", { code: "total" }), /^25$/m);

  const gone = /^No cell above defines .*: cell \[2\] id=c3 uses rate\.$/m;
  assert.match(await call("edit_notebook", { operations: [{ op: "delete", cellId: "c0" }] }), gone);
  assert.match(await call("open_notebook"), /id=c3 .*\(stale: uses rate, which no cell above defines\)/);
  assert.match(await call("execute_cells", { stale: true }), gone);

  await call("restart_kernel");
  assert.deepEqual(await states(), Array(4).fill("not run on this kernel"));
  assert.match(await call("execute_cells", { stale: true }), /id=c3 failed with NameError[^]*id=c3 uses rate/);
  await call("edit_notebook", { operations: [{ op: "insert", before: "c3", source: "rate = 1" }] });
  assert.match(await runStale(), /^\w{8} c3 c4$/);
  await call("restart_kernel");
  assert.match(await update("c3", "amount = f(5)"), /^No cell above defines .*: cell \[4\] id=c4 uses total\.$/m);
});

productTest("an edit can run all that it makes stale, in one call and one entry of history", async (box) => {
  const sources = ["rate = 2", "print('other')", "total = 5 * rate", "print(total)"];
  const { call, states } = await ranNotebook(box, await box.agent(), sources);
  const edit = (operation, more) => call("edit_notebook", { operations: [operation], runStale: true, ...more });
  const faster = { op: "update", cellId: "c0", source: "rate = 3" };
  assert.match(await edit(faster, { dryRun: true }), /^Dry run/);
  assert.equal(box.shown("n.ipynb", 3), "10\n");

  const reply = await edit(faster);
  assert.equal(ranIn(reply), "c0 c2 c3");
  assert.match(reply, /^Ran 3 cells\.$[^]*changed from 10\)\n15$/m);
  assert.deepEqual(await states(), Array(4).fill("fresh"));
  await call("notebook_history", { restore: true });
  assert.deepEqual([box.sources("n.ipynb")[0], box.shown("n.ipynb", 3)], ["rate = 2", "10\n"]);

  assert.match(await edit({ op: "update", cellId: "c0", source: "1 / 0" }), /^Stopped: cell \[0\] id=c0 failed/m);
  await edit(faster);
  assert.match(await edit({ op: "insert", type: "markdown", source: "Text" }), /inserted\nNo cell needs to run\.$/);
  assert.match(await edit({ op: "insert", index: 1, source: "rate *= 2" }), /changed from 15\)\n30$/);
});

productTest("a stale run shows the work that an earlier one of the client's took from it", async (box) => {
  const agent = await box.agent();
  const { path, call } = await ranNotebook(box, agent, ["rate = 2", "print(rate)"]);
  const source = "import os, time\nopen('begun', 'w').close()\nwhile not os.path.exists('go'): time.sleep(.01)";
  await call("edit_notebook", { operations: [{ op: "insert", source }], runStale: true, timeoutSeconds: 0 });
  await until(() => existsSync(box.path("begun")));
  const operations = [{ op: "update", cellId: "c0", source: "rate = 3" }];
  const reply = call("edit_notebook", { operations, runStale: true });
  await until(() => box.sources(path)[0] === "rate = 3");
  box.write("go", "");
  assert.match(await reply, /id=c1 \(ok, changed from 2\)\n3$/m);
});

productTest("an edit says so when another client's stale run has reached its cell first", async (box) => {
  const { path, call } = await ranNotebook(box, await box.agent(), ["rate = 2"]);
  const other = await box.agent({ name: "other" });
  const source = "import os, time\nopen('begun', 'w').close()\nwhile not os.path.exists('go'): time.sleep(.01)";
  await other.call("edit_notebook", {
    path,
    operations: [{ op: "insert", source }],
    runStale: true,
    timeoutSeconds: 0,
  });
  await until(() => existsSync(box.path("begun")));
  const reply = call("edit_notebook", { operations: [{ op: "insert", source: "print(rate)" }], runStale: true });
  await until(() => box.cells(path).length === 3);
  // The file is replaced before the edit is known to the run.
  await other.call("read_notebook", { path });
  box.write("go", "");
  assert.match(await reply, /^Another call has run \[2\]\. read_notebook gives the outputs\.$/m);
});

productTest("a run marks a cell that someone else has edited since the client read it", async (box) => {
  const { path, call } = await ranNotebook(box, await box.agent(), ["rate = 2", ...Array(6).fill("rate;")]);
  const other = await box.agent({ name: "other" });
  await other.call("open_notebook", { path });
  await other.edit(path, { op: "update", cellId: "c3", source: "rate += 1" });
  const marked = async () => (await call("execute_cells", { all: true })).match(/^.*since you read it.*/gm);
  assert.deepEqual(await marked(), ["[3] code id=c3 (ok, its code has changed since you read it)"]);
  await call("read_notebook", { cellIds: ["c3"] });
  assert.equal(await marked(), null);
});

productTest("following a variable does not call its own __getattr__", async (box) => {
  const kind = "class Settings:\n  def __getattr__(self, name): print('asked for', name); raise AttributeError(name)";
  const { path, states } = await ranNotebook(box, await box.agent(), [kind, "one = Settings()", "both = [one, one]"]);
  assert.deepEqual(box.cells(path).flatMap(({ outputs }) => outputs), []);
  assert.deepEqual(await states(), Array(3).fill("fresh"));
});

productTest("a stale run rebuilds a mutated frame, and heeds tags and failures", async (box) => {
  const { call, update, states, runStale } = await ranNotebook(box, await box.agent(), [
    "import os, pandas as pd",
    "df = pd.DataFrame({'a': [1, None, 3]})",
    "other = pd.Series([1]).sum()",
    "df.dropna(inplace=True)",
    "print(len(df))",
  ]);
  assert.equal(staleIn(await call("run_code", { code: "df.describe(); df.head()" })), undefined);
  assert.equal(staleIn(await update("c0", "import os, re, pandas as pd", true)), undefined);
  assert.equal(staleIn(await update("c3", "df.fillna(0, inplace=True)")), "c4 (df)");
  assert.equal(await runStale(), "c3 c4");
  assert.equal(box.shown("n.ipynb", 4), "3\n");

  await update("c2", "os.stat('later')", true);
  box.write("later", "");
  assert.equal(await runStale(), "c2");
  const tag = (cellId, name) => ({ op: "set_tags", cellId, tags: [name] });
  await update("c2", "1 / 0");
  await update("c4", "df = None");
  await call("edit_notebook", { operations: [tag("c2", "raises-exception"), tag("c4", "skip-execution")] });
  assert.deepEqual([await runStale(), await runStale()], ["c2", ""]);
  assert.deepEqual(await states(), ["fresh", "fresh", "fresh", "fresh", EDITED]);
});

productTest("a cell that holds megabytes of text is tracked like any other", async (box) => {
  const data = (letter) => `data = ["${letter.repeat(12_000_000)}", rate]`;
  const sources = ["rate = 1", "other = [2]", data("a"), "print(len(data))", "print(other)"];
  const { call, update } = await ranNotebook(box, await box.agent(), sources);
  assert.equal(staleIn(await update("c2", data("b"), true)), "c3 (data)");
  await call("execute_cells", { stale: true });
  assert.equal(staleIn(await update("c0", "rate = 2")), "c2 (rate), c3 (data)");
});

productTest("among twenty thousand new variables, the two that share a list are told from the rest", async (box) => {
  const many = 'globals().update({f"v{n}": [n] for n in range(20_000)})\nalias = v7';
  const sources = [many, "alias.append(1)", "print(v7)", "print(v8)"];
  const { call, update, states } = await ranNotebook(box, await box.agent(), sources);
  await until(async () => (await states()).every((state) => state === "fresh"));
  await update("c1", "alias.append(2)");
  await call("execute_cells", { stale: true });
  const [, , shared, other] = box.cells("n.ipynb");
  assert.deepEqual([shared, other].map(({ outputs }) => [outputs[0].text].flat().join("")), ["[7, 2]\n", "[8]\n"]);
  assert.equal(other.execution_count, 4);
});

productTest("a busy kernel holds up no reply, and a page hears what an edit may change", async (box) => {
  const agent = await box.agent();
  const sources = ["import os, time", "xs = [1]", "ys = [2]", "print(xs)", "print(ys)"];
  const { path, call, update, states } = await ranNotebook(box, agent, sources);
  const next = await (await Service.start(box)).events(`notebook=${path}`, { "x-notebench-client": "page" });
  const told = (id, test) => next(({ cells }) => cells?.some((cell) => cell.id === id && test(cell)));
  await agent.start(path, "print('started')\nwhile not os.path.exists('go'): time.sleep(0.01)");

  assert.equal(staleIn(await update("c3", "ys.append(len(xs))")), "c4 (ys)");
  assert.deepEqual(await states(), ["fresh", "fresh", "fresh", EDITED, "stale", "running"]);
  await told("c4", ({ state, staleNames }) => state === "stale" && staleNames[0] === "ys");
  // Only running it will tell whether this changes ys.
  assert.equal(staleIn(await update("c3", "xs.append(max(ys) - 1)")), undefined);
  await told("c4", ({ state, caveat }) => state === "ran" && caveat.kind === "may change" && caveat.name === "ys");
  box.write("go", "");

  // What is queued already is not queued again.
  await agent.start(path, "print('started')\nwhile os.path.exists('go'): time.sleep(0.01)");
  await call("execute_cells", { cellIds: ["c3"], timeoutSeconds: 0 });
  assert.doesNotMatch(await call("execute_cells", { stale: true, timeoutSeconds: 0 }), /\bc3\b/);
  Deno.removeSync(box.path("go"));
  await call("wait_for_run");
  assert.match(await call("run_code", { code: "xs" }), /^\[1, 1\]$/m);
});

productTest("tracking works on ipykernel, and leaves no trace there", async (box) => {
  const agent = await agentWithKernelspec(box, "real", "python");
  const sources = ["x = [1]", "%time y = len(x)", "z = 0"];
  const { call, update, runStale } = await ranNotebook(box, agent, sources, { kernel: "real" });
  assert.equal(staleIn(await update("c0", "x = [1, 2]")), "c1 (x)");
  assert.equal(await runStale(), "c0 c1");
  const look = "print(type(get_ipython().kernel).__module__, len(In), *get_ipython().run_line_magic('who_ls', ''))";
  assert.match(await call("run_code", { code: look }), /^ipykernel\.ipkernel 6 x y z$/m);
});

productTest("cells in another language are only ever edited since they ran", async (box) => {
  const agent = await agentWithKernelspec(box, "snake", "snake");
  const metadata = { kernelspec: { name: "snake", display_name: "snake", language: "snake" } };
  const { call, update, states, runStale } = await ranNotebook(box, agent, ["x = 1", "x"], { metadata });
  assert.equal(staleIn(await update("c0", "x = 2")), undefined);
  assert.deepEqual(await states(), [EDITED, "ran"]);
  assert.equal(await runStale(), "c0");
  assert.match(await call("execute_cells", { stale: true }), /^Outside Python, what depends on a changed cell is not/m);
});

productTest("a dry run gives each cell's reason and last duration, and runs nothing", async (box) => {
  const sources = ["import time\nxs = [1]\ntime.sleep(0.2)", "xs.append(2)", "n = len(xs)", "print(n)", "z = 0"];
  const agent = await box.agent();
  const { path, call, update, states } = await ranNotebook(box, agent, sources);
  assert.equal(await call("execute_cells", { stale: true, dryRun: true }), "No cell needs to run.");
  await update("c1", "xs.append(3)");
  const before = [box.text(path), await states()];
  const plan = await call("execute_cells", { stale: true, dryRun: true });
  assert.match(plan, /^Nothing was run\. This would run \d cells, which last took \d/);
  assert.match(
    plan,
    /id=c1 \(edited since it ran; [\d.]+ s\)\n.*id=c2 \(unless xs stays the same; .*\n.*id=c3 \(unless n /,
  );
  assert.doesNotMatch(plan, /id=c4/);
  assert.match(
    await call("execute_cells", { cellIds: ["c0"], dryRun: true }),
    /id=c0 \(asked for; (?!0\.[01])[\d.]+ s\)$/,
  );
  assert.deepEqual([box.text(path), await states()], before);
});

productTest("cleared outputs and those that a verification finds different are stale", async (box) => {
  // Native code reads a file whose name stands nowhere.
  const hidden = "import ctypes\nfound = ctypes.CDLL(None).access(bytes([120]), 0)";
  const sources = [hidden, "print(found)", "print('same')\nopen('out.txt', 'w').close()"];
  const { call, states, runStale } = await ranNotebook(box, await box.agent(), sources);
  await call("edit_notebook", { operations: [{ op: "clear_outputs", cellId: "c2" }] });
  assert.match(await call("open_notebook"), /id=c2 .*\(stale: its outputs were cleared\)/);
  assert.equal(await runStale(), "c2");

  box.write("x", "");
  assert.deepEqual(await states(), ["fresh", "fresh", "fresh"]);
  assert.match(await call("verify_notebook"), /^Its cells wrote out\.txt\.$/m);
  assert.match(await call("open_notebook"), /id=c1 .*\(stale: a verification gave other outputs\)/);
  assert.equal(await runStale(), "c0 c1");
  assert.deepEqual([await states(), box.shown("n.ipynb", 1)], [["fresh", "fresh", "fresh"], "0\n"]);
}, { ignore: Deno.build.os === "windows" });

productTest(
  "a module's new code is used by the next run, and its fault fails only the cells that use it",
  async (box) => {
    box.write("h.py", "def f(): return 1\n");
    const { call } = await ranNotebook(box, await box.agent(), ["from h import f", "print(f())", "print('other')"]);
    box.write("h.py", "def f(): return 2\n");
    assert.match(await call("open_notebook"), /id=c1 .*\(stale: h\.py changed/);
    assert.match(await call("execute_cells", { cellIds: ["c1"] }), /^2$/m);
    box.write("h.py", "def f(:\n");
    assert.match(
      await call("execute_cells", { cellIds: ["c2", "c1"] }),
      /id=c1 failed with SyntaxError[^]*^other$[^]*h\.py/m,
    );
    box.write("h.py", "def f(): return 3\n");
    assert.match(await call("execute_cells", { all: true }), /^3$/m);
  },
);

productTest("a stale run that stops at a failure has mended the cells above it", async (box) => {
  const sources = ["x = 41", "print(x)", "y = 1", "z = 1", "z = 2"];
  const { call, update, states, runStale } = await ranNotebook(box, await box.agent(), sources);
  await call("run_code", { code: "x = 0" });
  await update("c4", "z = 1 / 0");
  assert.equal(await runStale(), "c4");
  assert.deepEqual((await states()).slice(0, 3), Array(3).fill("fresh"));
});

productTest("on a kernel that may not fork, a part of a value that is too slow to compare is followed", async (box) => {
  // Zeros that are never read take no memory.
  const make = "big = [[7], numpy.zeros(250_000_000)]\nnear = [1]";
  const sources = ["import numpy", make, "part = big[0]", "part.append(1)", "print(big[0])"];
  const agent = await agentWithKernelspec(box, "real", "python");
  const { call, update, states, runStale } = await ranNotebook(box, agent, [...sources, "print(near)"], {
    kernel: "real",
  });
  await update("c3", "part.append(2)");
  assert.deepEqual((await states()).slice(3, 5), [EDITED, "stale"]);
  await runStale();
  assert.equal(box.shown("n.ipynb", 4), "[7, 2]\n");
  // A small value that was made beside it is still compared, so that a look changes nothing.
  await call("run_code", { code: "print(near)" });
  assert.deepEqual(await states(), Array(6).fill("fresh"));

  await call("edit_notebook", { operations: [{ op: "insert", source: "print(part)" }], run: true });
  await update("c4", "big[0].append(3)");
  await runStale();
  assert.equal(box.shown("n.ipynb", 6), "[7, 2, 3]\n");
});
