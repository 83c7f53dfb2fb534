import assert from "node:assert/strict";
import { delay } from "../../server/common/delay.ts";
import { ifExists } from "../../server/files/stat.ts";
import { code, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { chance, figure, filesBelow, hostPid, linuxTest, size } from "./rig.ts";

const KILLS = size(6, 500);
const NOTEBOOKS = ["small.ipynb", "sub/large.ipynb", "run.ipynb"];
const BALLAST = code("ballast", { outputs: [{ output_type: "stream", name: "stdout", text: "x".repeat(3e6) }] });
const CHILD = "import subprocess; child = globals().get('child') or subprocess.Popen(['sleep', '600'])";

/** Undefined for a process that has ended, or is another user's. */
function workingFolderOf(pid) {
  try {
    return Deno.readLinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

/** Kernels work in their notebook's folder, and so does what they start. */
function processesIn(folder) {
  return [...Deno.readDirSync("/proc")].filter(({ name }) => Number(name) && workingFolderOf(name)?.startsWith(folder));
}

linuxTest("a host that is killed at random loses no acknowledged change, and leaves nothing behind", async (box) => {
  const below = chance();
  box.write("small.ipynb", notebook([]));
  box.write("sub/large.ipynb", notebook([code("0"), BALLAST]));
  box.write("run.ipynb", notebook([code("print(0)")]));
  const agent = await box.agent();
  const leftovers = () =>
    filesBelow(box.root).filter((path) => path.endsWith(".tmp") || Deno.statSync(path).size === 0);
  const acknowledged = { inserts: [], large: 0, run: 0, copies: [] };
  const totals = { changes: 0, leftovers: 0, withKernel: 0 };
  let serial = 0;

  const edit = (path, operation, run = false) => agent.try("edit_notebook", { path, operations: [operation], run });
  const work = {
    inserts: (n) => edit("small.ipynb", { op: "insert", source: `${n}` }),
    large: (n) => edit("sub/large.ipynb", { op: "update", cellId: "c0", source: `${n}` }),
    run: (n) => edit("run.ipynb", { op: "update", cellId: "c0", source: `${CHILD}\nprint(${n})` }, true),
    copies: (n) => agent.try("manage_notebook", { path: "sub/large.ipynb", action: "copy", to: `copies/${n}.ipynb` }),
  };

  for (let round = 0; round < KILLS; round++) {
    for (const path of NOTEBOOKS) await agent.call("read_notebook", { path, to: 0, includeOutputs: false });
    // Otherwise most kills would come while the kernel starts.
    if (round % 2) await agent.call("run_code", { path: "run.ipynb", code: CHILD });
    const pid = hostPid(box);
    let isKilled = false;
    const workers = Object.entries(work).map(async ([kind, change]) => {
      for (let count = 0; !isKilled && (kind !== "copies" || count < 8); count++) {
        const n = ++serial;
        const { isError, text } = await change(n).catch((cause) => assert.fail(`${kind}, round ${round}: ${cause}`));
        if (isError) return assert.ok(isKilled && text.startsWith("host_unavailable"), text);
        totals.changes++;
        if (Array.isArray(acknowledged[kind])) acknowledged[kind].push(n);
        else acknowledged[kind] = n;
      }
    });
    await delay(below(200));
    if (processesIn(box.root).length > 0) totals.withKernel++;
    isKilled = true;
    Deno.kill(pid, "SIGKILL");
    await Promise.all(workers);
    await until(() => !workingFolderOf(pid));
    await agent.noticeHostLoss();

    const inserted = new Set(box.sources("small.ipynb").map(Number));
    assert.deepEqual(acknowledged.inserts.filter((n) => !inserted.has(n)), []);
    assert.ok(Number(box.sources("sub/large.ipynb")[0]) >= acknowledged.large);
    assert.equal(box.shown("sub/large.ipynb", 1).length, 3e6);
    const ran = Number(/print\((\d+)/.exec(box.sources("run.ipynb")[0])[1]);
    assert.ok(ran > acknowledged.run || ran === 0 || box.shown("run.ipynb", 0) === `${acknowledged.run}\n`);
    assert.ok(ran >= acknowledged.run);
    totals.leftovers += ifExists(leftovers)?.length ?? 0;

    // A call that reads and saves nothing starts the next host.
    await agent.call("list_servers");
    await until(() => ifExists(leftovers)?.length === 0).catch(() => assert.fail(`Left: ${leftovers()}`));
    await until(() => processesIn(box.root).length === 0, "the kernels to end");
    const copies = ifExists(() => filesBelow(box.path("copies"))) ?? [];
    for (const n of acknowledged.copies.splice(0)) assert.ok(copies.includes(box.path(`copies/${n}.ipynb`)));
    for (const path of copies) {
      assert.equal(JSON.parse(Deno.readTextFileSync(path)).cells.length, 2);
      Deno.removeSync(path);
    }
    if ((round + 1) % 50 === 0) figure(`${round + 1} kills so far`);
    if (acknowledged.inserts.length > 500) {
      acknowledged.inserts = [];
      box.write("small.ipynb", notebook([]));
    }
  }
  await agent.edit("small.ipynb", { op: "insert", source: "last" });
  await agent.call("notebook_history", { path: "small.ipynb", restore: true });
  assert.ok(!box.sources("small.ipynb").includes("last"));
  assert.deepEqual(filesBelow(box.home).filter((path) => path.endsWith(".tmp")), []);
  figure(`${KILLS} kills, ${totals.withKernel} with a kernel; ${totals.changes} acknowledged changes, none lost`);
  figure(`${totals.leftovers} temporary or empty files were left by kills, and none after the next start`);
});
