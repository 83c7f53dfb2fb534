/** `deno run -A tests/vscode/timing.ts`: times calls on notebooks that are open in VS Code, with 20 and 2,000 cells. */
import assert from "node:assert/strict";
import { quantile, timed } from "../bench/timing.ts";
import { code, notebook } from "../support/notebooks.ts";
import { OTHER, OWN, Rig, untilOpen } from "./rig.ts";

const SAMPLES = 9;
const WAIT = { timeoutSeconds: 600 };

async function median(work, samples) {
  const times = [];
  for (let sample = 0; sample < samples; sample++) times.push(await timed(() => work(sample)));
  return Math.round(quantile(times, 0.5));
}

const rig = new Rig();
try {
  await rig.start();
  const window = await rig.window({ folder: rig.box.root });
  await window.trust();
  await window.inside(({ addController }) => addController());
  const agent = await (await window.service()).agent();
  const rows = {};
  for (const count of [20, 2_000]) {
    const cells = Array.from({ length: count }, (_, at) => code(`x${at} = ${at}\nprint(x${at})`));
    const path = rig.box.write(`${count}.ipynb`, notebook(cells));
    await window.open(path, OWN);
    await untilOpen(agent, path);
    await agent.call("read_notebook", { path, cellIds: ["c5"] });
    const edit = (sample) =>
      agent.edit(path, { op: "update", cellId: "c5", source: `print(${Math.random() + sample})` });
    const run = () => agent.call("execute_cells", { path, cellIds: ["c5"] });
    const note = async (name, work, samples = SAMPLES) => {
      (rows[name] ??= {})[`${count} cells, ms`] = await median(work, samples);
    };
    const once = (name, tool, args, expected) => {
      const call = async () => assert.match(await agent.call(tool, { path, ...args }, { timeout: 600_000 }), expected);
      return note(`${name}, once`, call, 1);
    };
    await note("read", () => agent.call("read_notebook", { path, cellIds: ["c5"] }));
    await note("edit + save", edit);
    await note("run + save", run);
    await window.command("notebook.cell.insertCodeCellAtTop");
    await note("edit", edit);
    await note("run", run);
    const update = (source) => ({ operations: [{ op: "update", cellId: "c5", source }], run: true, ...WAIT });
    await once("run all", "execute_cells", { all: true, ...WAIT }, /^Ran \d+ cells/m);
    await once("verify", "verify_notebook", WAIT, /reproduces/);
    await once("print a million lines", "edit_notebook", update("for n in range(10**6): print(n)"), /999999/);
    await once("change a variable", "edit_notebook", update("x0 = 'new'"), /\(ok/);
    await once("rewind", "rewind_kernel", {}, /Restored: x0/);
    const operations = Array.from(
      { length: count / 4 },
      (_, at) => ({ op: "insert", source: `y = ${at}`, after: `c${at * 4}` }),
    );
    await once("insert a quarter more cells", "edit_notebook", { operations }, /history entry/);
    await once("undo that", "notebook_history", { restore: true }, /history entry/);
    await window.open(path, OTHER);
    await note("run, other kernel", run);
    await window.closeAll();
  }
  console.table(rows);
} finally {
  await rig.box.close();
}
