import assert from "node:assert/strict";
import { join } from "node:path";
import { venvFolder, venvProgram } from "../../scripts/python_env.ts";
import { isAlive, until } from "../support/product.ts";
import { call, create, harnessTest, scratch, writeLauncher } from "./rig.ts";

const PID = "import os; print('pid', os.getpid())";
const pidIn = (results: string[]): string => /^pid (\d+)$/m.exec(results.at(-1)!)![1];

harnessTest("settings, unloading and DSH's end", async (dsh, test) => {
  const workspace = await dsh.addWorkspace();
  const conversation = await dsh.converse(workspace);
  const startKernel = async (path: string): Promise<string> =>
    pidIn(await dsh.turn(conversation, create(path), scratch(path, PID)));
  const [own, shared] = [await startKernel("own.ipynb"), await startKernel("shared.ipynb")];
  const other = await dsh.box.agent();
  await other.call("open_notebook", { path: "shared.ipynb" });
  let later: string;

  await test.step("a new Python is for new kernels, and those that run are kept", async () => {
    await dsh.rpc("settings.update", { ns: "notebench", patch: { python: "no-such-python" } });
    const refusals = await dsh.turn(conversation, create("later.ipynb"), scratch("later.ipynb", PID));
    assert.match(refusals[1], /Correct the Python in notebench's settings card/);
    const inPanel = await dsh.api(workspace, "run_code", { path: "later.ipynb", code: "1" });
    assert.match(JSON.stringify(inPanel), /Correct the Python in notebench's settings card/);
    assert.doesNotMatch(JSON.stringify([refusals, inPanel]), /--python/);
    const python = venvProgram(venvFolder("ipython"), "python");
    await dsh.rpc("settings.update", { ns: "notebench", patch: { python } });
    const results = await dsh.turn(conversation, create("later.ipynb"), scratch("later.ipynb", PID));
    assert.ok(results[1].includes(`(${python})`), results[1]);
    later = pidIn(results);
    assert.equal(await startKernel("own.ipynb"), own);
  });

  await test.step("a root that is no folder is a message", async () => {
    await dsh.rpc("settings.update", { ns: "notebench", patch: { root: dsh.box.path("missing") } });
    const response = await fetch(`${dsh.url}notebench/w/${(await dsh.state()).defaultKey}/api/events`);
    assert.equal(response.status, 503);
    assert.match((await response.json()).error.message, /^notebench could not start: .*missing" is not a folder/);
  });

  await test.step("unloading takes the tools away, and ends the kernels that no other client uses", async () => {
    dsh.patch([{ id: "notebench", disabled: true }]);
    await until(() => !isAlive(own) && !isAlive(later));
    assert.equal(pidIn([await other.call("run_code", { path: "shared.ipynb", code: PID })]), shared);
    assert.match((await dsh.turn(conversation, call("list_notebooks")))[0], /unknown tool/i);
  });

  await test.step("it loads again, and its kernels end even if DSH is killed", async () => {
    dsh.patch([]);
    await until(() => dsh.state().then(() => true, () => false));
    const kernel = await startKernel("own.ipynb");
    await dsh.stopWeb("SIGKILL");
    await until(() => !isAlive(kernel));
  });
});

harnessTest("a failure to start leaves DSH up, is told to the page, and is tried again", async (dsh) => {
  assert.match((await dsh.state()).error!, /^notebench could not start: cannot run ".*absent" \(.*ENOENT/);
  await until(() => dsh.log.includes("notebench could not start"));
  const asset = await fetch(`${dsh.url}notebench/assets/notebench.js`);
  assert.deepEqual([asset.status, (await asset.json()).error.code], [503, "host_unavailable"]);
  const conversation = await dsh.converse(await dsh.addWorkspace());
  assert.match((await dsh.turn(conversation, call("list_notebooks")))[0], /unknown tool/i);

  writeLauncher(join(dsh.box.folder, "absent"));
  assert.equal((await dsh.state()).error, undefined);
  assert.match((await dsh.turn(conversation, create("n.ipynb")))[0], /^Created/);
}, { config: (box) => ({ binary: join(box.folder, "absent"), root: 2024 }) });
