import assert from "node:assert/strict";
import { agentTest } from "../support/product.ts";
import { cellSource, DUMP, PROLOGUE, seeded } from "./stale_notebooks.ts";

/** NOTEBENCH_SEEDS, such as `1-2000`, gives a longer search. */
const [FIRST, LAST] = (Deno.env.get("NOTEBENCH_SEEDS") ?? "1-40").split("-").map(Number);
const ROUNDS = 3;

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
    with capture_output():
        for cell in cells:
            shell.ex(shell.transform_cell(cell))
    print(f"kept {kept}\\nfresh {shell.ev(DUMP)}")
    shell.user_ns.update(names)
    random.setstate(state)
`;

agentTest("running the stale cells ends in the same values as a fresh run of all", async ({ box, agent, path }) => {
  const call = (name, args) => agent.call(name, { path, ...args });
  const outline = async () => (await agent.json("open_notebook", { path })).cells;
  box.write("oracle.py", ORACLE);
  let [ran, offered] = [0, 0];

  for (let seed = FIRST; seed <= (LAST ?? FIRST); seed++) {
    const random = seeded(seed);
    const story = [];
    const act = (name, args) => {
      story.push(`${name} ${JSON.stringify(args)}`);
      return call(name, args);
    };
    // Each notebook inherits the last one's kernel, whose leftovers must not matter either.
    const old = (await outline()).map(({ id }) => ({ op: "delete", cellId: id }));
    const sources = [...PROLOGUE, ...Array.from({ length: 4 + random.below(8) }, () => cellSource(random))];
    await act("edit_notebook", {
      operations: [...old, ...sources.map((source) => ({ op: "insert", source }))],
      run: true,
    });

    for (let round = 0; round < ROUNDS; round++) {
      for (let changes = 1 + random.below(3); changes > 0; changes--) {
        const ids = (await outline()).map(({ id }) => id);
        const free = ids.slice(PROLOGUE.length);
        const [cellId, source, run] = [random.pick(free), cellSource(random), random.below(2) === 0];
        const index = PROLOGUE.length + random.below(free.length);
        const edit = (operation) => ["edit_notebook", { operations: [operation], run }];
        story.push(`ids ${ids.join(" ")}`);
        await act(...random.pick([
          edit({ op: "update", cellId, source }),
          edit({ op: "insert", index, source }),
          edit(free.length > 2 ? { op: "delete", cellId } : { op: "insert", source }),
          edit({ op: "move", cellId, index }),
          ["execute_cells", { cellIds: [random.pick(ids), random.pick(free)] }],
          ["run_code", { code: source }],
        ]));
      }
      const before = await outline();
      story.push(await act("execute_cells", { stale: true }));
      const after = await outline();
      const cells = box.sources(path);
      const context = `Seed ${seed}:\n${story.join("\n")}\n${cells.map((text, at) => `[${at}] ${text}`).join("\n")}`;
      assert.deepEqual(after.filter(({ state }) => state !== "fresh"), [], context);
      ran += after.filter((cell, at) => cell.executionCount !== before[at].executionCount).length;
      offered += after.length;

      // Tracking cannot see into a module, so looking at the values makes nothing stale.
      const reply = await call("run_code", { code: `__import__("oracle").compare(${JSON.stringify(cells)})` });
      const [, kept, fresh] = /^kept (.*)\nfresh (.*)$/m.exec(reply) ?? assert.fail(reply + context);
      assert.equal(kept, fresh, `${kept}\n${fresh}\n${context}`);
    }
  }
  assert.ok(ran > 0 && ran < offered * 0.7, `${ran} of ${offered} cells were run`);
  if (Deno.env.get("NOTEBENCH_SEEDS")) console.log(`${ran} of ${offered} cells were run`);
});
