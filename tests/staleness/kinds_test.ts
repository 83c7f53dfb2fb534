import assert from "node:assert/strict";
import { Sandbox } from "../support/product.ts";
import { KINDS } from "./kinds/mod.ts";
import { analyst, falselyFresh, Oracle, Subject } from "./rig.ts";

const by = (cells, field) => Object.fromEntries(cells.flatMap((cell) => field(cell) ? [[cell.id, field(cell)]] : []));

async function check(subject, oracle, { cells, files, edit = {}, write = {}, scratch, rerun, ...wanted }) {
  assert.doesNotMatch(await subject.begin(cells, files), /\(error/);
  const first = await subject.cells();
  if (!wanted.caveats) assert.deepEqual(first.filter(({ state }) => state !== "fresh"), []);

  if (scratch) assert.match(await subject.call("run_code", { code: scratch }), /\(ok/);
  if (rerun) await subject.call("execute_cells", { cellIds: [rerun] });
  for (const [name, text] of Object.entries(write)) subject.write(name, text);
  for (const [at, source] of Object.entries(edit)) {
    await subject.call("edit_notebook", {
      operations: [{ op: source ? "update" : "delete", cellId: `c${at}`, source }],
    });
  }
  const expected = await subject.fromTheTop(oracle);
  const before = await subject.cells();
  assert.deepEqual(falselyFresh(before, expected), []);
  for (const [id, names] of Object.entries(wanted.stale ?? {})) {
    assert.deepEqual(before.find((cell) => cell.id === id).staleNames, names);
  }

  const { reply, ran } = await subject.runStale();
  const after = await subject.cells();
  assert.deepEqual(falselyFresh(after, expected), [], reply);
  assert.deepEqual(by(after, ({ caveat }) => caveat?.kind), wanted.caveats ?? {}, reply);
  assert.deepEqual(by(after, ({ missingNames }) => missingNames), wanted.missing ?? {}, reply);
  assert.deepEqual(
    after.filter(({ state, caveat, missingNames }) => state !== "fresh" && !caveat && !missingNames),
    [],
  );
  assert.equal(/^Not known to match a run from the top/m.test(reply), wanted.caveats !== undefined, reply);
  if (wanted.ran !== undefined) assert.equal(ran.join(" "), wanted.ran, reply);
  assert.deepEqual((await subject.runStale()).ran, []);
}

Deno.test("a stale run ends as a run from the top does, and runs no more than it must", async (test) => {
  const box = new Sandbox();
  try {
    const [agent, oracle] = [await analyst(box), new Oracle(box, ["pandas", "polars", "duckdb", "matplotlib.pyplot"])];
    const only = new RegExp(Deno.env.get("NOTEBENCH_KINDS") ?? "");
    for (const [at, [name, kind]] of Object.entries(KINDS).entries()) {
      if (!only.test(name)) continue;
      const subject = new Subject(box, agent, `kind${at}`);
      await test.step(name, () => check(subject, oracle, kind));
      await subject.call("manage_notebook", { action: "delete" });
    }
  } finally {
    await box.close();
  }
});
