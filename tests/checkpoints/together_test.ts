import assert from "node:assert/strict";
import { analyst } from "../staleness/rig.ts";
import { rewindTest } from "./rig.ts";

rewindTest("an undo says what restores variables, and others are told of the rewind", async (notebook, box) => {
  const { path } = notebook;
  await notebook.begin(["rows = [1]", "print(rows)"]);
  const other = await analyst(box);
  await notebook.update("c1", "rows.clear()", true);
  await other.call("run_code", { path, code: "theirs = 1" });
  const undone = await notebook.call("notebook_history", { restore: true });
  const [, checkpoint] = /not restore variables\. rewind_kernel .*:(\d+)\} does, and takes back 1 later run too/
    .exec(undone) ?? assert.fail(undone);
  assert.doesNotMatch(await notebook.rewind({ checkpoint: Number(checkpoint) }), /^By /m);
  const ask = () => other.call("run_code", { path, code: "print(rows)" });
  assert.match(await ask(), /^By test-agent: Rewound to before cell \[1\] id=c1\. Restored: rows\. Removed: theirs\./m);
  assert.doesNotMatch(await ask(), /Rewound/);
  assert.doesNotMatch(await notebook.call("run_code", { code: "rows" }), /Rewound/);
  assert.match(
    await notebook.agent.refused("not_found", "rewind_kernel", { path, before: "typo" }),
    /No cell has the id/,
  );
});

rewindTest("a crash in the middle of a run costs none of the cells before it", async (notebook) => {
  await notebook.begin(["rows = [1]"]);
  await assert.rejects(notebook.run("a = 1", "b = 2", "rows.clear(); import os; os._exit(3)"), /kernel_died/);
  assert.match(await notebook.rewind(), /^Rewound to before cell \[3\].* Restored: a, b, rows\./m);
  assert.deepEqual(await notebook.states(), ["fresh", "fresh", "fresh", "not run on this kernel"]);
});

rewindTest("saved variables go to no other notebook, and a move says that they are lost", async (notebook, box) => {
  await notebook.begin(["old = 1"]);
  await notebook.comeBack();
  Deno.removeSync(box.path(notebook.path));
  await notebook.call("open_notebook", { create: true });
  assert.equal(await notebook.value("'old' in globals(), (new := 1)"), "False 1");
  await notebook.comeBack();
  assert.match(await notebook.call("manage_notebook", { action: "rename", to: "moved.ipynb" }), /variables are gone/);
});

rewindTest("nothing is called stale for a change to a large value that was discarded", async (notebook) => {
  await notebook.begin(["import numpy as np\nbig = np.zeros(20_000_000); rows = [1]", "rows.append(2); big += 1"]);
  for (const code of ["rows.clear(); big += 5; 1 / 0", "rows.clear(); big += 5"]) {
    const { text } = await notebook.agent.try("run_code", { path: notebook.path, code, discard: true });
    assert.match(text, /^Discarded: the variables are as they were/m);
    assert.doesNotMatch(text, /stale/);
  }
});
