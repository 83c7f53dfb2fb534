import assert from "node:assert/strict";
import { join } from "node:path";
import { code, notebook } from "../../tests/support/notebooks.ts";
import { digest } from "../common/notebook/digest.ts";
import { planEdits } from "../common/notebook/edit.ts";
import { DiskStore } from "../backends/disk/disk_store.ts";
import { Document } from "./notebook_sync.ts";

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
    await body({ document: new Document(new DiskStore(path), noHistory), path, save });
    Deno.removeSync(folder, { recursive: true });
  });
}

documentTest("Document reports each outside save while it is watched", async ({ document, save }) => {
  await document.read();
  const stopWatching = document.watch();
  for (const source of ["second", "third"]) {
    const heard = new Promise((resolve) => document.listen(resolve));
    save(source);
    assert.equal((await heard).deltas[0].after.source, source);
  }
  stopWatching();
  await document.read();
});

documentTest("Document plans again when the file changes between the plan and the save", async ({ document, save }) => {
  let plans = 0;
  const { after } = await document.change(action, (snapshot) => {
    if (plans++ === 0) save("other");
    return insert("mine")(snapshot);
  });
  assert.deepEqual([plans, after.cells.map(({ source }) => source)], [2, ["other", "mine"]]);
});

documentTest("Document waits for another program's lock", async ({ document, path, save }) => {
  await document.read();
  const held = Deno.openSync(path);
  held.lockSync(true);
  const planned = Promise.withResolvers();
  const changing = document.change(action, (snapshot) => (planned.resolve(), insert("mine")(snapshot)));
  await planned.promise;
  save("under the lock");
  held.close();
  assert.deepEqual((await changing).after.cells.map(({ source }) => source), ["under the lock", "mine"]);
});

documentTest(
  "Document reports a save that fails, and leaves the file and itself as they were",
  async ({ document, path }) => {
    const before = await document.read();
    Deno.mkdirSync(join(path, "..", `.notebench-${digest("n.ipynb")}.tmp`, "in the way"), { recursive: true });
    await assert.rejects(document.change(action, insert("lost")), { code: "save_failed" });
    assert.equal(await document.read(), before);
  },
);
