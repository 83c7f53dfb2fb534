import assert from "node:assert/strict";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { agentTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { assertPeeksWithoutTrace } from "./variables_scenario.ts";

agentTest("variables are listed and shown without a trace, whatever their reprs do", async ({ box, agent, path }) => {
  assert.equal(
    (await agent.json("inspect_variables", { path: box.write("cold.ipynb", box.text(path)) })).state,
    "no kernel",
  );
  await agent.refused("not_found", "inspect_variables", { path: "missing.ipynb" });
  await assertPeeksWithoutTrace(agent, path, () => box.text(path));

  await agent.run(
    path,
    `class Stubborn:
    def __repr__(self):
        while True:
            try:
                time.sleep(99)
            except:
                pass
stubborn = Stubborn()
ring = []; ring.append(ring)
huge = dict.fromkeys(range(1_000_000), "\\ud800")
globals().update({f"v{n}": n for n in range(10_000)})`,
  );
  assert.match(await agent.call("inspect_variables", { path, name: "stubborn" }), /takes too long/);
  assert.match(await agent.call("inspect_variables", { path, name: "ring" }), /^\[\[\[\[\[…\]\]\]\]\]$/m);
  assert.match(
    await agent.call("inspect_variables", { path, name: "huge" }),
    /1000000 items[^]*The first 50:\n\[0\]: str/,
  );
  for (const responseFormat of ["text", "json"]) {
    const text = await agent.call("inspect_variables", { path, responseFormat });
    assert.ok(text.length < 20_000 && text.includes("v9999"), text);
  }
  assert.match(await agent.call("inspect_variables", { path, name: "v12*4" }), /^11 variables\.\nv124: int = 124$/m);
  await agent.refused("not_found", "inspect_variables", { path, name: "open('ran', 'w')" });

  // The kernel stands still for longer than a repr may take, as on a machine that stalls.
  const stall = "os.system(f'kill -STOP {os.getpid()}; sleep 1.1; kill -CONT {os.getpid()}')";
  const stalls = `import os\nclass Stalls:\n    def __repr__(self): ${stall}; return 'on time'`;
  await agent.call("run_code", { path, code: `${stalls}\nstalls = Stalls()` });
  assert.match(await agent.call("inspect_variables", { path, name: "stalls*" }), /stalls: Stalls = on time/);

  // As on Windows, which has no timer signal.
  const endless = "class Endless:\n    def __repr__(self):\n        while True:\n            id(self)";
  await agent.call("run_code", { path, code: `${endless}\nendless = Endless(); del signal.setitimer` });
  assert.match(await agent.call("inspect_variables", { path, name: "endless" }), /takes too long/);

  const reader = await box.agent({ args: ["--read-only"] });
  assert.match(await reader.call("inspect_variables", { path, name: "stubborn" }), /^stubborn: Stubborn\n.*read-only/);
  assert.deepEqual((await reader.json("inspect_variables", { path, name: "secret" })).variable, {
    name: "secret",
    type: "str",
    length: 7,
  });

  await agent.start(path, "print('started', flush=True); time.sleep(99)");
  assert.match(await agent.call("inspect_variables", { path }), /^A cell is still running/);
  assert.match(await agent.call("wait_for_run", { path, timeoutSeconds: 0 }), /Still running/);
});

agentTest("tables give their shape, types, nulls and pages, however large", async ({ box, agent, path }) => {
  await agent.run(
    path,
    `import numpy as np, pandas as pd
df = pd.DataFrame({"a": [1.5, None, 3], "b": ["x|y", None, None], "when": pd.to_datetime(["2020-01-02"] * 3)}, index=list("pqr"))
long = pd.DataFrame({"n": np.arange(10_000_000, dtype="int32")})
wide = pd.DataFrame(np.zeros((2, 50_000)))
padded = pd.DataFrame({"City ": [1], "a b": [2]})
series, empty = df["a"], pd.DataFrame()
grid, cube, scalar = np.array([[1, np.nan], [3, 4]]), np.zeros((2, 2, 100)), np.array(5)
records = np.array([(1, "a")], dtype=[("id", "i4"), ("tag", "U1")])
masked = np.ma.array([1, 2], mask=[True, False])`,
  );
  const listing = await agent.call("inspect_variables", { path });
  assert.match(listing, /^long: pandas.DataFrame \(10000000 × 1, 40 MB\) = columns: n$/m);
  assert.match(listing, /^series: pandas.Series \(3, 24 B\) = float64 \[1.5, null, 3.0\]$/m);
  assert.match(listing, /^Modules: np, pd$/m);
  assert.doesNotMatch(listing, /not shown/);
  assert.match(listing, /columns: 'City ', a b$/m);
  assert.match(await agent.call("inspect_variables", { path, name: "padded" }), /"City ": int64, 0 nulls\n {2}a b:/);
  const shown = await agent.call("inspect_variables", { path, name: "df" });
  assert.match(shown, /a: float64, 1 null\n {2}b: \w+, 2 nulls/);
  assert.ok(shown.includes("| p | 1.5 | x\\|y | 2020-01-02 00:00:00 |\n| q | null | null |"), shown);
  assert.match(await agent.call("inspect_variables", { path, name: "wide" }), /The first 60 of 50000 columns/);

  const polars = "polars.ipynb";
  await agent.call("open_notebook", {
    path: polars,
    create: true,
    kernel: venvProgram(venvFolder("polars"), "python"),
  });
  await agent.run(
    polars,
    `import polars as pl
frame = pl.DataFrame({"a": [1, None], "b": [[1, 2], []]})
lazy, column = frame.lazy(), frame["a"]`,
  );
  const expected = {
    frame: [["a Int64 1", "b List(Int64) 0"], [["1", "[1, 2]"], [null, "[]"]], polars],
    column: [["a Int64 1"], [["1"], [null]], polars],
    grid: [["0 float64 0", "1 float64 1"], [["1.0", null], ["3.0", "4.0"]]],
    cube: [["0 float64 0", "1 float64 0"], Array(2).fill(Array(2).fill("[0. 0. ... 0. 0.]"))],
    records: [["id int32 0", "tag <U1 0"], [["1", "a"]]],
    masked: [["0 int64 1"], [[null], ["2"]]],
    empty: [[], []],
  };
  for (const [name, [heads, cells, holder = path]] of Object.entries(expected)) {
    const { columns, rows } = (await agent.json("inspect_variables", { path: holder, name })).variable.table;
    assert.deepEqual([columns.map(({ name, type, nulls }) => `${name} ${type} ${nulls}`), rows], [heads, cells]);
  }

  const service = await Service.start(box);
  const page = async (input) => (await service.api("read_table", { path, ...input })).table;
  const { index, rows, rowCount } = await page({ name: "long", row: 9_999_998 });
  assert.deepEqual([index, rows, rowCount], [["9999998", "9999999"], [["9999998"], ["9999999"]], 10_000_000]);
  assert.deepEqual((await page({ name: "wide", column: 49_999 })).columns, [{
    name: "49999",
    type: "float64",
    nulls: 0,
  }]);
  assert.deepEqual((await page({ path: polars, name: "frame", row: 5 })).rows, []);
  assert.equal(await service.status("api/read_table", { path: polars, name: "lazy" }), 404);

  const reader = await box.agent({ args: ["--read-only"] });
  const { table } = (await reader.json("inspect_variables", { path, name: "df" })).variable;
  assert.deepEqual([table.columns.length, table.rows, table.index], [3, [], []]);
});
