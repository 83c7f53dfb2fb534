/** `deno run -A tests/vscode/timing.ts`: times calls on notebooks that are open in VS Code, with 20 and 2,000 cells. */
import { code, notebook } from "../support/notebooks.ts";
import { OTHER, OWN, Rig, untilOpen } from "./rig.ts";

const SAMPLES = 9;

async function median(work) {
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const started = performance.now();
    await work(sample);
    times.push(performance.now() - started);
  }
  return Math.round(times.sort((a, b) => a - b)[SAMPLES >> 1]);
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
    const row = rows[`${count} cells, median ms`] = {};
    row.read = await median(() => agent.call("read_notebook", { path, cellIds: ["c5"] }));
    row["edit + save"] = await median(edit);
    row["run + save"] = await median(run);
    await window.command("notebook.cell.insertCodeCellAtTop");
    row.edit = await median(edit);
    row.run = await median(run);
    const started = performance.now();
    await agent.call("execute_cells", { path, all: true, timeoutSeconds: 600 }, { timeout: 600_000 });
    row["run all, once"] = Math.round(performance.now() - started);
    await window.open(path, OTHER);
    row["run, other kernel"] = await median(run);
    await window.closeAll();
  }
  console.table(rows);
} finally {
  await rig.box.close();
}
