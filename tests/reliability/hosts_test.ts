/** Finding the host after its files were removed, and beside the host of another build. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { BUNDLE } from "../../scripts/packaging/files.ts";
import { notebook } from "../support/notebooks.ts";
import { agentTest, COMMAND, isAlive, productTest, until } from "../support/product.ts";
import { linuxTest, UNSHARE } from "./rig.ts";

agentTest(
  "a host whose runtime files a cleaner took is still found, with its variables",
  async ({ box, agent, path }) => {
    await agent.run(path, "x = 41");
    const { pid } = await box.status();
    const folder = join(box.home, "run");
    const clean = (pattern) => {
      const names = Array.from(Deno.readDirSync(folder), ({ name }) => name).filter((name) => pattern.test(name));
      for (const name of names) Deno.removeSync(join(folder, name), { recursive: true });
    };
    for (const pattern of [/lock$/, /json$/, /./]) {
      clean(pattern);
      assert.match(await (await box.agent()).call("run_code", { path, code: "x + 1" }), /^42$/m);
    }
    // A kernel imports some of its own code only on first use.
    const code = "import os, notebench_kernel; os.path.exists(notebench_kernel.__file__)";
    await until(async () => /^True$/m.test(await agent.call("run_code", { path, code })));
    Deno.renameSync(folder, `${folder}.removed`);
    assert.match(await agent.call("run_code", { path: box.write("b.ipynb", notebook([])), code: "1 + 1" }), /^2$/m);
    assert.match((await box.cli("stop")).stdout, /Stopped the host and 2 kernels/);
    await until(() => !isAlive(pid));
  },
);

linuxTest("a runtime folder that is not the user's alone is passed over", async (box) => {
  // Only the runtime folders' names may be new, since the test's own files are in /tmp too.
  const uid = 40_000 + Deno.pid % 20_000;
  const taken = [`/tmp/notebench-${uid}`, `/tmp/notebench-${uid}-1`];
  box.cleanUps.push(() =>
    [...taken, `/tmp/notebench-${uid}-2`].forEach((one) => Deno.removeSync(one, { recursive: true }))
  );
  Deno.mkdirSync(taken[0]);
  Deno.chmodSync(taken[0], 0o777);
  Deno.symlinkSync(box.root, taken[1]);
  const command = ["unshare", `--map-user=${uid}`, ...COMMAND];
  const env = { NOTEBENCH_HOME: "", XDG_DATA_HOME: box.home, NOTEBENCH_IDLE_SECONDS: "0" };
  const path = box.write("n.ipynb", notebook([]));
  const agents = await Promise.all([box.agent({ command, env }), box.agent({ command, env })]);
  const [host] = /^\d+$/m.exec(await agents[0].run(path, "import os; x = 41; os.getppid()"));
  assert.match(await agents[1].call("run_code", { path, code: "x + 1" }), /^42$/m);
  assert.deepEqual([...Deno.readDirSync(taken[0])], []);
  await Promise.all(agents.map((agent) => agent.close()));
  await until(() => !isAlive(host));
}, [...UNSHARE, "true"]);

/** Installs the bundle as a build of its own, and gives its command. */
function install(box, folder, build) {
  const code = Deno.readTextFileSync(BUNDLE).replace(/BUILT_ID="\w+"/, `BUILT_ID="${build}"`);
  return [Deno.execPath(), "run", "-A", "--no-config", box.path(box.write(`../${folder}/notebench.js`, code))];
}

productTest(
  "after an upgrade a client is told that the old host has its variables, until that is stopped",
  async (box) => {
    box.command = install(box, "bin", "old");
    const path = box.write("n.ipynb", notebook([]));
    const before = await box.agent();
    await before.run(path, "x = 41");
    install(box, "bin", "new");
    const after = await box.agent();
    assert.match(
      await after.call("run_code", { path, code: "x + 1" }),
      /^42$[^]*another version.*build old.*n\.ipynb/m,
    );
    assert.doesNotMatch(await after.call("run_code", { path, code: "x" }), /another version/);
    assert.match((await box.cli("status")).stdout, /build old.*another version than this command/);
    await box.cli("stop");
    for (const agent of [before, after]) {
      await agent.noticeHostLoss();
      assert.match(await agent.call("run_code", { path, code: "1" }), /Kernels are new/);
    }
    const { build, clients, otherHosts } = await box.status();
    assert.deepEqual([build, clients.length, otherHosts], ["new", 2, []]);
  },
);

productTest("after an upgrade the new build has the variables of an old host that nobody uses", async (box) => {
  box.command = install(box, "bin", "old");
  const path = box.write("n.ipynb", notebook([]));
  const before = await box.agent();
  await before.run(path, "x = 41");
  await before.close();
  await until(async () => (await box.status()).clients.length === 0);
  install(box, "bin", "new");
  const reply = await (await box.agent()).call("run_code", { path, code: "x + 1" });
  assert.match(reply, /put to sleep for an upgrade[^]*^42$/m);
  assert.doesNotMatch(reply, /another version/);
});

productTest("two installations each keep their host, and say where they do not share a kernel", async (box) => {
  box.command = install(box, "bin", "own");
  const path = box.write("n.ipynb", notebook([]));
  const [plugin, own] = [await box.agent({ command: install(box, "plugin", "plugin") }), await box.agent()];
  await plugin.run(path, "x = 41");
  await own.call("run_code", { path, code: "y = 1" });
  // Each client that arrives has the host look around, which it otherwise does every few seconds.
  assert.match(
    await (await box.agent()).call("run_code", { path, code: "y" }),
    /Another notebench host.*n\.ipynb[^]*^1$/m,
  );
  assert.match(await plugin.call("run_code", { path, code: "x + 1" }), /^42$/m);
  assert.match((await box.cli("stop")).stdout, /Stopped 2 hosts and 2 kernels/);
});
