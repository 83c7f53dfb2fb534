import assert from "node:assert/strict";
import { join } from "node:path";
import { code, notebook } from "../../tests/support/notebooks.ts";
import { digest } from "../common/notebook/digest.ts";
import { planEdits } from "../common/notebook/edit.ts";
import { DiskStore } from "../backends/disk/disk_store.ts";
import { NotebookSync } from "./notebook_sync.ts";

const noHistory = { recordCells: () => Promise.resolve(1) };
const action = { who: "test", what: "edit" };
const insert = (source) => (snapshot) => planEdits(snapshot, [{ op: "insert", source }]);

function documentTest(name, body) {
  Deno.test(name, async () => {
    const folder = Deno.realPathSync(Deno.makeTempDirSync());
    const path = join(folder, "n.ipynb");
    const save = (source) => {
      Deno.writeTextFileSync(`${path}.new`, JSON.stringify(notebook([code(source)])));
      Deno.renameSync(`${path}.new`, path);
    };
    save("first");
    await body({ sync: new NotebookSync(new DiskStore(path), noHistory), path, save });
    Deno.removeSync(folder, { recursive: true });
  });
}

documentTest("NotebookSync reports each outside save while it is watched", async ({ sync, save }) => {
  await sync.read();
  const stopWatching = sync.watch();
  for (const source of ["second", "third"]) {
    const heard = new Promise((resolve) => sync.listen(resolve));
    save(source);
    assert.equal((await heard).deltas[0].after.source, source);
  }
  stopWatching();
  await sync.read();
});

documentTest("NotebookSync plans again when the file changes between the plan and the save", async ({ sync, save }) => {
  let plans = 0;
  const { after } = await sync.change(action, (snapshot) => {
    if (plans++ === 0) save("other");
    return insert("mine")(snapshot);
  });
  assert.deepEqual([plans, after.cells.map(({ source }) => source)], [2, ["other", "mine"]]);
});

documentTest("NotebookSync waits for another program's lock", async ({ sync, path, save }) => {
  await sync.read();
  const held = Deno.openSync(path);
  held.lockSync(true);
  const planned = Promise.withResolvers();
  const changing = sync.change(action, (snapshot) => (planned.resolve(), insert("mine")(snapshot)));
  await planned.promise;
  save("under the lock");
  held.close();
  assert.deepEqual((await changing).after.cells.map(({ source }) => source), ["under the lock", "mine"]);
});

documentTest(
  "NotebookSync reports a save that fails, and leaves the file and itself as they were",
  async ({ sync, path }) => {
    const before = await sync.read();
    Deno.mkdirSync(join(path, "..", `.notebench-${digest("n.ipynb")}.tmp`, "in the way"), { recursive: true });
    await assert.rejects(sync.change(action, insert("lost")), { code: "save_failed" });
    assert.equal(await sync.read(), before);
  },
);
