import assert from "node:assert/strict";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { agentTest, until } from "../support/product.ts";

const SETUP = `import os, time, weakref, numpy as np, pandas as pd
shown = []
class Model:
    def __init__(self): self.rate, self.password = 0.5, "opensesame"
    def __repr__(self): shown.append(1); return "own words"
model, best, losses = Model(), "none yet", []
df = pd.DataFrame({"a": [1.5, None], "b": [model, "x"]})
def train():
    batch, step, square = Model(), 0, np.ones((300, 300))
    while not os.path.exists("go"):
        step += 1
        losses.append(step)
        df["c"] = (square @ square)[0, 0]
        if step == 60: print("started", flush=True)
    alive = weakref.ref(batch)
    del batch
    return alive() is None and losses == [*range(1, step + 1)]`;

agentTest("a running loop can be watched, and feels nothing of it", async ({ box, agent, path }) => {
  await agent.run(path, SETUP, "import sqlite3; db = sqlite3.connect(':memory:')");
  await agent.start(path, "for epoch in range(1):\n    is_intact = train()\n    if not is_intact: best = 0");
  const inspect = (name) => agent.call("inspect_variables", { path, name });

  const text = await inspect();
  assert.match(text, /^A cell is still running/);
  assert.match(text, /^epoch: int = 0$/m);
  assert.match(text, /^db: sqlite3.Connection = (?!.*<class)/m);
  assert.match(text, /^best: str \(8 characters\) = 'none yet'$/m);
  assert.match(text, /^model: Model = Model\(rate=0.5, password=\[masked: password\]\)$/m);
  assert.match(text, /^losses: list \(\d+ items\) = \[…, \d+, /m);
  assert.match(await inspect("losses"), /The last 50:\n\[-50\]: int/);
  assert.match(await inspect("df"), /a: float64, 1 null[^]*\| 0 \| 1.5 \| Model\(rate=0.5, password=\[masked/);
  const step = async () => (await agent.json("inspect_variables", { path, name: "train.step" })).variable.value;
  const first = await step();
  await until(async () => await step() !== first);
  const reader = await box.agent({ args: ["--read-only"] });
  assert.match(await reader.call("inspect_variables", { path, name: "train.s*" }), /^train.step: int$/m);

  box.write("go", "");
  await agent.call("wait_for_run", { path });
  assert.match(await agent.call("run_code", { path, code: "is_intact, shown" }), /\(True, \[\]\)/);
  assert.match(await inspect("model"), /own words/);
});

agentTest("queries give their columns and connections their tables, and stay as they were", async ({ agent, path }) => {
  await agent.call("open_notebook", { path, kernel: venvProgram(venvFolder("analysis"), "python") });
  await agent.run(
    path,
    `import duckdb, polars as pl, sqlite3
lazy = pl.LazyFrame({"a": [1], "b": ["x"]}).filter(pl.col("a").map_batches(lambda _: 1 / 0, pl.Boolean))
lite = sqlite3.connect(":memory:")
lite.row_factory = lambda *_: None
lite.executescript('CREATE TABLE "o""dd" (id INTEGER, name TEXT); CREATE TEMP TABLE scratch (n)')
lite.execute("INSERT INTO scratch VALUES (1)")
closed = sqlite3.connect(":memory:"); closed.close()
duck = duckdb.connect()
relation = duck.sql("SELECT error('ran')::INT AS n")
duck.execute("CREATE TABLE sales (units BIGINT); SELECT 42");`,
  );
  const inspect = (name) => agent.call("inspect_variables", { path, name });
  assert.deepEqual((await inspect()).match(/(?<= = ).*/g), [
    "2 columns: a Int64, b String",
    '2 tables: o"dd, temp.scratch',
    "<no tables: Cannot operate on a closed database.>",
    "1 table: sales",
    "1 column: n INTEGER",
  ]);
  assert.equal(await inspect("lazy"), "lazy: polars.LazyFrame\n2 columns\na: Int64\nb: String");
  assert.match(await inspect("lite"), /^o"dd: table = id INTEGER, name TEXT$/m);
  assert.match(await inspect("duck"), /^sales: table = units BIGINT$/m);
  assert.match(await agent.call("run_code", { path, code: "lite.in_transaction, duck.fetchall()" }), /True, \[\(42,/);
});

agentTest("SQLAlchemy's tables are listed without a rollback or a new file", async ({ agent, path }) => {
  await agent.call("open_notebook", { path, kernel: venvProgram(venvFolder("sqlalchemy"), "python") });
  await agent.run(
    path,
    `import os, sqlalchemy
engine, unmade = sqlalchemy.create_engine("sqlite://"), sqlalchemy.create_engine("sqlite:///unmade.db")
connection = engine.connect()
connection.exec_driver_sql("CREATE TABLE users (id INTEGER)"); connection.exec_driver_sql("INSERT INTO users VALUES (7)");
stored = sqlalchemy.create_engine("sqlite:///stored.db")
with stored.begin() as _writer: _writer.exec_driver_sql("CREATE TABLE sales (units REAL)")`,
  );
  const inspect = (name) => agent.call("inspect_variables", { path, name });
  assert.deepEqual((await inspect()).match(/(?<= = ).*/g), [
    "1 table: users",
    "0 tables",
    "1 table: users",
    "1 table: sales",
  ]);
  assert.match(await inspect("engine"), /^users: table = id INTEGER$/m);
  const code = `os.path.exists("unmade.db"), connection.exec_driver_sql("SELECT * FROM users").all()`;
  assert.match(await agent.call("run_code", { path, code }), /\(False, \[\(7,\)\]\)/);
});
