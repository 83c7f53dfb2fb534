import assert from "node:assert/strict";
import { delay } from "../../server/common/delay.ts";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { chance, figure, FULL, percentile, size } from "./rig.ts";

const CLIENTS = 32;
const STDIO_CLIENTS = size(1, 8);
const UPDATES = size(5, 200);
const PATHS = Array.from({ length: 8 }, (_, at) => `n${at}.ipynb`);

/** Adds one to a notebook's counter as another program would: under the lock, and by a rename or in place. */
async function countOutside(path, isInPlace) {
  while (true) {
    using file = await Deno.open(path, { read: true, write: true });
    await file.lock(true);
    if (file.statSync().ino !== Deno.statSync(path).ino) continue;
    const json = JSON.parse(Deno.readTextFileSync(path));
    json.cells[0].source = String(Number([json.cells[0].source].flat().join("")) + 1);
    Deno.writeTextFileSync(isInPlace ? path : `${path}.new`, JSON.stringify(json, null, 1));
    if (!isInPlace) Deno.renameSync(`${path}.new`, path);
    return;
  }
}

productTest("32 clients and another program lose no update to 8 notebooks, beside one that is busy", async (box) => {
  for (const path of [...PATHS, "busy.ipynb"]) box.write(path, notebook([code("0")]));
  const service = await Service.start(box);
  const agents = await Promise.all(
    Array.from({ length: CLIENTS }, (_, at) => at < STDIO_CLIENTS ? box.agent() : service.agent()),
  );
  const counts = Object.fromEntries(PATHS.map((path) => [path, 0]));
  const inserted = Object.fromEntries(PATHS.map((path) => [path, []]));
  const totals = { conflicts: 0, outside: 0 };
  const times = [];
  const probe = async () => {
    const taken = [];
    for (let count = size(1, 300); count > 0; count--) {
      const started = performance.now();
      await agents[0].edit("probe.ipynb", { op: "update", cellId: "c0", source: `${started}` });
      taken.push(performance.now() - started);
      if (FULL) await delay(10);
    }
    return summary(taken);
  };
  await agents[0].call("read_notebook", { path: box.write("probe.ipynb", notebook([code("0")])) });
  const alone = await probe();

  // Its kernel prints without end, and an edit to it waits for a lock that is held throughout the first updates.
  await agents[0].start("busy.ipynb", "import time\nprint('started')\nwhile True: print('x' * 80); time.sleep(0.0005)");
  const beside = await probe();
  const held = Deno.openSync(box.path(box.write("locked.ipynb", notebook([]))));
  held.lockSync(true);
  const heldUp = agents[0].edit("locked.ipynb", { op: "insert", source: "late" });
  await Promise.all(PATHS.map((path) => agents[0].call("read_notebook", { path })));
  await probe();
  assert.deepEqual(box.cells("locked.ipynb"), []);
  held.close();
  await heldUp;

  const increment = async (agent, path) => {
    while (true) {
      const [{ source }] = (await agent.json("read_notebook", { path, cellIds: ["c0"] })).cells;
      const operations = [{ op: "update", cellId: "c0", source: `${Number(source) + 1}` }];
      const { isError, text } = await agent.try("edit_notebook", { path, operations });
      if (!isError) return counts[path]++;
      assert.match(text, /^revision_conflict/);
      totals.conflicts++;
    }
  };
  let isOver = false;
  const outside = (async (below) => {
    do {
      const path = PATHS[below(PATHS.length)];
      await countOutside(box.path(path), below(2) === 0);
      counts[path]++;
      totals.outside++;
      await delay(below(20));
    } while (!isOver);
  })(chance(CLIENTS));
  const started = performance.now();
  await Promise.all(agents.map(async (agent, at) => {
    const below = chance(at);
    for (let update = 0; update < UPDATES; update++) {
      const path = PATHS[below(PATHS.length)];
      const began = performance.now();
      if (below(2)) await increment(agent, path);
      else {
        await agent.edit(path, { op: "insert", source: `${at}.${update}` });
        inserted[path].push(`${at}.${update}`);
        times.push(performance.now() - began);
      }
    }
  })).finally(() => (isOver = true, outside));
  const seconds = (performance.now() - started) / 1000;

  assert.match(await agents[0].call("kernel_status", { path: "busy.ipynb" }), /kernel busy/);
  for (const path of PATHS) {
    const [counter, ...rest] = box.sources(path);
    assert.deepEqual([Number(counter), rest.sort()], [counts[path], inserted[path].sort()]);
  }
  await assertValid(...PATHS.map((path) => box.path(path)));
  figure(`${CLIENTS * UPDATES} updates and ${totals.outside} outside writes in ${seconds.toFixed(1)} s, none lost`);
  figure(`${totals.conflicts} conflicts were refused and tried again; an insert in the crowd: ${summary(times)}`);
  figure(`One client's edit alone: ${alone}; beside the busy notebook: ${beside}`);
});

function summary(times) {
  return `median ${percentile(times, 0.5).toFixed(1)} ms, 99th percentile ${percentile(times, 0.99).toFixed(1)} ms`;
}
