import assert from "node:assert/strict";
import { rewindTest, undoIn } from "./rig.ts";

const SETUP = `import numpy as np, pandas as pd, pyarrow as pa, sys
def at(array): return np.asarray(array).ctypes.data
def text_at(column): return column.array.__arrow_array__().chunk(0).buffers()[2].address
rows = 400_000`;

rewindTest("a value that comes back keeps the memory that has not changed", async (notebook) => {
  await notebook.begin([
    SETUP,
    `df = pd.DataFrame({'a': np.arange(rows), 'b': np.ones(rows), 's': np.arange(rows).astype(str)}, copy=False)
grid = pd.DataFrame(np.ones((10, rows)).T, copy=False); table = pa.table({'a': np.arange(rows), 'b': np.ones(rows)})
def places(): return at(df.a), text_at(df.s), at(grid[0]), table['a'].chunk(0).buffers()[1].address`,
  ]);
  const places = await notebook.value("places()");
  const look = () => notebook.value("list(df), df.s[7], grid.shape[1], grid.to_numpy().sum(), table.num_columns");
  for (let round = 0; round < 2; round++) {
    await notebook.run("del df['b']; grid.iloc[5, 3] = 9; del grid[9]; table = table.drop_columns('b')");
    const reply = await notebook.rewind();
    assert.equal(await look(), "['a', 'b', 's'] 7 10 4000000.0 2");
    assert.equal(await notebook.value("places()"), places);
    const undone = await notebook.rewind(undoIn(reply));
    assert.equal(await look(), "['a', 's'] 7 9 3600008.0 1");
    await notebook.rewind(undoIn(undone));
  }
});

rewindTest("memory that anything else can reach is neither changed nor shared by a rewind", async (notebook) => {
  await notebook.begin([SETUP]);
  const keepers = {
    "the array": ["x", "kept"],
    "a view": ["x[:5]", "kept"],
    "a memoryview": ["memoryview(x)", "kept"],
    "Arrow": ["pa.array(x)", "kept.to_numpy()"],
    "a function": ["lambda x=x: x", "kept()"],
    "an array of objects": ["np.array([x, None], object)", "kept[0]"],
    "a long list": ["[x] * 30_000", "kept[-1]"],
  };
  for (const [title, [keep, reach]] of Object.entries(keepers)) {
    await notebook.run("x = np.zeros(rows)");
    await notebook.run(`x[0] = 1; sys.kept = ${keep}`);
    await notebook.rewind();
    const kept = reach.replace("kept", "sys.kept");
    assert.equal(await notebook.value(`x[0], ${kept}[0], np.shares_memory(x, ${kept})`), "0.0 1.0 False", title);
  }
});

rewindTest("frames that shared an array do not change each other after a rewind", async (notebook) => {
  await notebook.begin([SETUP, "a = pd.DataFrame({'v': np.zeros(rows)}); both = [a, a.copy(deep=False)]; del a"]);
  await notebook.run("both.append(1)");
  await notebook.rewind();
  await notebook.run("both[0].iloc[0, 0] = 5");
  assert.equal(await notebook.value("[float(one.iloc[0, 0]) for one in both]"), "[5.0, 0.0]");
});
