/** What a person does to a notebook's file in JupyterLab while an agent works on it: renaming it, and saving over it. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { idsOf } from "../blackbox/board_rig.ts";
import { becomes } from "../browser/waiting.ts";
import { code } from "../support/notebooks.ts";
import { idsIn, productTest } from "../support/product.ts";
import { gate, labNotebook, startLab } from "./lab_tab.ts";

/** A notebook is reached by its local path and by the server's, which have stores of their own. */
const PREFIXES = ["", "lab://"];

/** Renames `moved`, which is the notebook or its folder, in the middle of a run of two cells. */
async function renameDuringRun(box, { agent, tab }, prefix, [from, to], moved = [from, to]) {
  const go = `go-${crypto.randomUUID()}`;
  const sources = [`kept = 6 * 7\nprint('started', flush=True)\n${gate(box, go)}\nprint('ended')`, "print(kept)"];
  const operations = sources.map((source) => ({ op: "insert", source }));
  const ids = idsOf(await agent.call("canvas_add_note", { notebook: prefix + from, cellId: "c0" }));
  const running = agent.call("edit_notebook", { path: prefix + from, operations, run: true });
  await becomes(() => box.shown(from, -2), "started\n");
  await tab.rename(...moved);
  await becomes(() => box.cli("status", "--json").then(({ stdout }) => stdout.includes(to)), true);
  box.write(go, "");
  const reply = await running;
  assert.ok(reply.includes(`${prefix}${from} was renamed to ${prefix}${to}`), reply);
  assert.deepEqual([box.shown(to, -2), box.shown(to, -1)], ["started\nended\n", "42\n"]);
  assert.ok(!existsSync(box.path(from)));
  await becomes(async () => (await agent.json("noteboard_query", { ids })).notes[0].source.notebook, prefix + to);
  assert.match(await agent.refused("not_found", "wait_for_run", { path: prefix + from }), /has been renamed to/);
  assert.match(await agent.call("run_code", { path: prefix + to, code: "kept + 1" }), /43/);
  assert.match(
    await agent.call("notebook_history", { path: prefix + to }),
    /rename from[^]*edit and run|edit and run[^]*rename from/,
  );
}

productTest("a run follows a notebook that is renamed in JupyterLab, and goes on in its room", async (box) => {
  const lab = await startLab(box);
  const { tab, agent, jupyter } = lab;
  for (const [at, prefix] of PREFIXES.entries()) {
    const [first, second, third] = [`in${at}/a.ipynb`, `in${at}/b${at}.ipynb`, `out${at}/b${at}.ipynb`];
    await tab.open(box.write(first, labNotebook([code("mine = 1")])));
    await renameDuringRun(box, lab, prefix, [first, second]);
    await tab.shows(box, second, 1, ["started\nended\n"]);
    await renameDuringRun(box, lab, prefix, [second, third], [`in${at}`, `out${at}`]);
    await tab.shows(box, third, -1, ["42\n"]);
    assert.match(await agent.edit(prefix + third, { op: "insert", source: "1" }), /shared document/);

    // To a name that the agent has asked for in vain.
    const fourth = `out${at}/missed.ipynb`;
    await agent.refused("not_found", "read_notebook", { path: prefix + fourth });
    await tab.rename(third, fourth);
    await becomes(async () => (await agent.try("read_notebook", { path: prefix + third })).text, /has been renamed/);
    await agent.run(prefix + fourth, "print(kept + 2)");
    await tab.shows(box, fourth, -1, ["44\n"]);
  }
  assert.deepEqual((await jupyter.api("GET", "sessions")).map(({ path }) => path), [
    "out0/missed.ipynb",
    "out1/missed.ipynb",
  ]);
});

productTest("without collaboration, an agent hears of the tab, of its Overwrite and of a rename", async (box) => {
  const lab = await startLab(box, { collaborates: false });
  const { tab, agent } = lab;
  for (const [at, prefix] of PREFIXES.entries()) {
    const file = box.write(`n${at}.ipynb`, labNotebook(["mine = 1", "rate = 1", "extra = 1"].map((one) => code(one))));
    const path = prefix + file;
    await agent.call("read_notebook", { path });
    assert.doesNotMatch(await agent.edit(path, { op: "update", cellId: "c1", source: "rate = 2" }), /Reload/);
    await tab.open(file);
    const edited = await agent.edit(
      path,
      { op: "insert", source: "added = 1" },
      { op: "update", cellId: "c1", source: "rate = 3" },
      { op: "delete", cellId: "c2" },
    );
    assert.match(edited, /Reload Notebook from Disk/);
    const added = box.cells(file).at(-1).id;
    assert.ok(idsIn(edited).includes(added));

    await tab.type(0, "23");
    await tab.overwrite(box.path(file));
    await becomes(() => box.sources(file), ["mine = 123", "rate = 2", "extra = 1"]);
    const told = await agent.call("kernel_status", { path });
    for (const part of [`Gone: id=${added}.`, "edit is replaced: id=c1.", "back again: id=c2."]) {
      assert.ok(told.includes(part), told);
    }
    assert.doesNotMatch(told, /id=c0|Reload/);
    assert.doesNotMatch(await agent.call("read_notebook", { path }), /saved over/);
    await agent.call("notebook_history", { path, entry: Number(/entry=(\d+)/.exec(told)[1]), restore: true });
    assert.deepEqual(box.sources(file), ["mine = 1", "rate = 3", "added = 1"]);

    // A tab that has been reloaded saves nothing over anybody.
    await tab.page.evaluate(() => panel.context.revert());
    await tab.type(0, "0");
    await tab.page.evaluate(() => panel.context.save());
    assert.deepEqual((await tab.drawn()).map(({ source }) => source), ["mine = 10", "rate = 3", "added = 1"]);
    assert.doesNotMatch(await agent.call("read_notebook", { path }), /saved over/);

    await renameDuringRun(box, lab, prefix, [file, `m${at}.ipynb`]);
    await tab.page.evaluate(() => panel.context.revert());
    await tab.shows(box, `m${at}.ipynb`, -2, ["started\nended\n"]);

    // The file browser also renames a notebook that no tab has, and whose kernel is the agent's.
    const closed = box.write(`closed${at}.ipynb`, labNotebook([code("mine = 1")]));
    await renameDuringRun(box, lab, prefix, [closed, `moved${at}.ipynb`]);
    assert.doesNotMatch(await agent.edit(`${prefix}moved${at}.ipynb`, { op: "insert", source: "1" }), /Reload/);

    // A tab with no kernel has no session. The layout that tells of it is read at most once a second.
    const bare = box.write(`bare${at}.ipynb`, labNotebook([code("mine = 1")]));
    await tab.openWithoutKernel(bare);
    await becomes(() => agent.edit(prefix + bare, { op: "insert", source: "lost = 1" }), /Reload Notebook from Disk/);
    const lost = box.cells(bare).at(-1).id;
    await tab.overwrite(box.path(bare));
    assert.deepEqual(box.sources(bare), ["mine = 1"]);
    assert.match(await agent.call("read_notebook", { path: prefix + bare }), new RegExp(`Gone: id=${lost}`));
  }
  const sessions = await lab.jupyter.api("GET", "sessions");
  assert.deepEqual(sessions.map(({ path }) => path), ["m0.ipynb", "m1.ipynb", "moved1.ipynb"]);
});
