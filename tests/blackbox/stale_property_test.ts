import assert from "node:assert/strict";
import { agentTest } from "../support/product.ts";
import { DUMP, seeds, story } from "./stale_notebooks.ts";

/** Runs the cells in an empty namespace, and puts the kernel's own back afterwards. */
const ORACLE = `
import random, IPython
from IPython.utils.capture import capture_output

DUMP = ${JSON.stringify(DUMP)}

def compare(cells):
    shell = IPython.get_ipython()
    names, state = dict(shell.user_ns), random.getstate()
    kept = shell.ev(DUMP)
    for name in set(names) - set(shell.user_ns_hidden):
        del shell.user_ns[name]
    with capture_output() as captured:
        for cell in cells:
            shell.ex(shell.transform_cell(cell))
    print(f"kept {kept}\\nfresh {shell.ev(DUMP)}")
    print(captured.stdout)
    shell.user_ns.update(names)
    random.setstate(state)
`;

agentTest("running the stale cells ends in the same values as a fresh run of all", async ({ box, agent, path }) => {
  const call = (name, args) => agent.call(name, { path, ...args });
  const outline = async () => (await agent.json("open_notebook", { path })).cells;
  box.write("oracle.py", ORACLE);
  let [ran, offered] = [0, 0];

  for (const seed of seeds(8)) {
    const { sources, rounds } = story(seed);
    // Each notebook inherits the last one's kernel, whose leftovers must not matter either.
    const old = (await outline()).map(({ id }) => ({ op: "delete", cellId: id }));
    await call("edit_notebook", {
      operations: [...old, ...sources.map((source) => ({ op: "insert", source }))],
      run: true,
    });

    for (const changes of rounds) {
      for (const { op, at, to, source, run } of changes) {
        const cellId = (await outline())[at]?.id;
        if (op === "scratch") await call("run_code", { code: source });
        else if (op === "run") await call("execute_cells", { cellIds: [cellId] });
        else await call("edit_notebook", { operations: [{ op, cellId, index: to, source }], run });
      }
      const before = await outline();
      await call("execute_cells", { stale: true });
      const after = await outline();
      const cells = box.sources(path);
      const context = `Seed ${seed}: ${JSON.stringify({ sources, rounds }, null, 1)}`;
      assert.deepEqual(after.filter(({ state }) => state !== "fresh"), [], context);
      ran += after.filter((cell, at) => cell.executionCount !== before[at].executionCount).length;
      offered += after.length;

      // Tracking cannot see into a module, so looking at the values makes nothing stale.
      const reply = await call("run_code", { code: `__import__("oracle").compare(${JSON.stringify(cells)})` });
      const [, kept, fresh] = /^kept (.*)\nfresh (.*)$/m.exec(reply) ?? assert.fail(reply + context);
      assert.equal(kept, fresh, `${kept}\n${fresh}\n${context}`);
      const saved = box.cells(path).flatMap(({ outputs }) => outputs.flatMap(({ text = [] }) => text)).join("");
      assert.deepEqual(saved.match(/^seen .*/gm), reply.match(/^seen .*/gm), context);
    }
  }
  assert.ok(ran > 0 && ran < offered * 0.7, `${ran} of ${offered} cells were run`);
  if (Deno.env.get("NOTEBENCH_SEEDS")) console.log(`${ran} of ${offered} cells were run`);
});
