import assert from "node:assert/strict";
import { testOnBothIPythons } from "./session.ts";

const LIMITS = "__import__('sys').modules['notebench_kernel.history']";

/** The size of each table in which IPython, or what it shows tracebacks with, keeps something of an execution. */
const HELD = `
import gc, linecache, types
shell = get_ipython(); history = shell.history_manager; gc.collect()
print(max(map(len, [
    [name for name in linecache.cache if name.startswith("<ipython")], shell.compile._filename_map,
    [name for name in {**globals(), **shell.user_ns_hidden} if name[:2] == "_i"], [*filter(None, In)],
    [*filter(None, history.input_hist_raw)], history.db_input_cache, getattr(history, "exceptions", ()),
    [name for name in shell.user_ns_hidden if name[0] == "_" and name[1:].isdigit()], history.output_hist_reprs,
    getattr(history, "outputs", ()), [one for one in gc.get_objects() if type(one).__name__ == "Source"],
])))`;

testOnBothIPythons("old executions are forgotten, except for the source of code that is alive", async (session) => {
  await session.run(`${LIMITS}.KEPT_EXECUTIONS = 10; get_ipython().displayhook.cache_size = 10`);
  await session.run("def outer():\n    return lambda: 1 / 0\nkept = outer(); del outer");
  await session.run("def doomed(): pass");
  await session.run("_i3 = 'mine'; name = doomed.__code__.co_filename");
  for (let round = 0; round < 25; round++) {
    await session.run(`def again(): return ${round}\nagain()`);
    await session.run(`again() / 0`);
    await session.run(round === 10 ? "del doomed" : `${round}`, { storeHistory: false });
  }
  const [held] = (await session.run(HELD)).shown;
  assert.ok(Number(held.replace("stdout: ", "")) < 20, held);
  assert.equal(
    await session.value("In[2], '_i2' in globals(), _i3, name in linecache.cache, In[54], _i54, Out[53]"),
    "('', False, 'mine', False, 'again() / 0', 'again() / 0', 24)",
  );
  await session.shows("%history 54", ["stdout: again() / 0\n"]);
  await session.shows("%history -l 1", ["stdout: %history 54\n"], { storeHistory: false });
  assert.equal(await session.value("import inspect; inspect.getsource(kept).strip()"), "'return lambda: 1 / 0'");
  await session.run("%colors nocolor");
  assert.match(JSON.stringify((await session.run("kept()")).outputs), /In\[2\], line 2.*return lambda: 1 \/ 0/);

  await session.run(`${LIMITS}.KEPT_CHARACTERS = 1000`);
  for (const letter of "abc") await session.run(`text = '${letter.repeat(600)}'`);
  assert.equal(await session.value("[len(source) for source in In[-5:-1]]"), "[0, 0, 609, 609]");
});
