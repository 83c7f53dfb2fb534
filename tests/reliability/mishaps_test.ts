/** What goes wrong around a run. Each case has to give a clear error, and keep the results. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { agentTest, productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { AS_A_USER, FULL, linuxTest, outerGate, startHost, UNSHARE } from "./rig.ts";

const path = "n.ipynb";

function assertRescued(reply, text) {
  const [, copy] = /also kept, for 30 days, in (.*)/.exec(reply) ?? assert.fail(reply);
  assert.match(Deno.readTextFileSync(copy), text);
  return copy;
}

function git(box, ...args) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const { success, stderr } = new Deno.Command("git", { args: [...identity, ...args], cwd: box.root, env })
    .outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}

linuxTest("a full disk refuses changes, and a run's outputs are saved once there is room", async (box) => {
  const mount = 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"';
  const pid = await startHost(box, [...UNSHARE, "sh", "-c", mount, box.root]);
  const disk = `/proc/${pid}/root${box.root}`;
  const saved = () => Deno.readTextFileSync(join(disk, path));
  const [agent, { code, open }] = [await box.agent(), outerGate(box)];
  await agent.call("open_notebook", { path, create: true });
  await agent.call("canvas_add_note", { title: "First", body: "kept" });
  const picture =
    `display({"image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'}, raw=True)`;
  await agent.start(path, `${code}print("prec" + "ious")\n${picture}`);
  assert.throws(() => Deno.writeFileSync(join(disk, "filler"), new Uint8Array(2e6)), /No space left/);

  const operations = [{ op: "insert", source: "refused" }];
  assert.match(await agent.refused("save_failed", "edit_notebook", { path, operations }), /No space left.*as it was/);
  for (
    const [tool, args] of [
      ["open_notebook", { path: "new.ipynb", create: true }],
      ["manage_notebook", { path, action: "copy", to: "copy.ipynb" }],
      ["export_notebook", { path, format: "script" }],
      ["canvas_add_note", { title: "Second", body: "refused" }],
    ]
  ) assert.match(await agent.refused("io_error", tool, args), /No space left/);
  open();
  const reply = await agent.refused("save_failed", "wait_for_run", { path });
  assert.match(reply, /No space left[^]*precious/);
  await assertValid(assertRescued(reply, /precious/));
  assert.equal(JSON.parse(saved()).cells.length, 1);
  assert.match(await agent.call("read_notebook", { path }), /precious/);
  const names = (folder) => Array.from(Deno.readDirSync(join(disk, folder)), ({ name }) => name);
  assert.deepEqual(names(".").filter((name) => !/^\.note(bench|board)$/.test(name)).sort(), ["filler", path]);
  assert.equal(names(".noteboard/notes").length, 1);

  Deno.removeSync(join(disk, "filler"));
  // Unasked, it takes a few seconds.
  if (!FULL) await agent.call("wait_for_run", { path });
  await until(() => saved().includes("precious"));
  // Unasked, a rerun does not repeat a figure that is unchanged.
  await agent.call("execute_cells", { path, all: true, includeImages: true });
  assert.equal(names(".notebench/figures").length, 1);
  for (const name of names(".notebench/figures")) assert.ok(Deno.statSync(join(disk, ".notebench/figures", name)).size);
  assert.equal(Deno.readTextFileSync(join(disk, ".notebench/.gitignore")), "*\n");
}, [...UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]);

linuxTest("a read-only folder or file refuses changes, and a run's outputs outlast the host", async (box) => {
  await startHost(box, AS_A_USER);
  const [agent, { code, open }] = [await box.agent(), outerGate(box)];
  box.write(path, notebook([]));
  const operations = [{ op: "insert", source: "refused" }];
  Deno.chmodSync(box.path(path), 0o444);
  assert.match(await agent.refused("save_failed", "edit_notebook", { path, operations }), /Permission denied/);
  Deno.chmodSync(box.path(path), 0o644);
  await agent.start(path, `${code}print("prec" + "ious")`);
  Deno.chmodSync(box.root, 0o555);
  box.cleanUps.push(() => Deno.chmodSync(box.root, 0o755));
  assert.match(await agent.refused("save_failed", "edit_notebook", { path, operations }), /Permission denied/);
  await agent.refused("permission_denied", "open_notebook", { path: "new.ipynb", create: true });
  await agent.refused("permission_denied", "manage_notebook", { path, action: "delete" });
  open();
  const reply = await agent.refused("save_failed", "wait_for_run", { path });
  assert.match(reply, /Permission denied[^]*precious/);
  await box.cli("stop");
  assertRescued(reply, /precious/);
  assert.equal(box.cells(path).length, 1);
}, [...AS_A_USER, "true"]);

linuxTest("a file that a read-only folder will not let go gets no entry in history", async (box) => {
  await startHost(box, AS_A_USER);
  const [agent, service] = [await box.agent(), await Service.start(box)];
  box.write("a.csv", "1");
  Deno.symlinkSync("a.csv", box.path("link"));
  const paths = ["link", "a.csv"];
  for (const path of paths) {
    await service.api("delete_file", { path });
    await service.api("notebook_history", { path, restore: true });
  }
  Deno.chmodSync(box.root, 0o555);
  box.cleanUps.push(() => Deno.chmodSync(box.root, 0o755));
  for (const path of paths) {
    await agent.refused("permission_denied", "notebook_history", { path, entry: 2, restore: true });
    assert.match(await (await service.post("api/delete_file", { path })).text(), /permission_denied/);
    const { entries } = await service.api("notebook_history", { path });
    assert.deepEqual(entries.map(({ entry }) => entry).sort(), [1, 2], path);
  }
}, [...AS_A_USER, "true"]);

productTest("a notebook that is deleted or checked out anew during a run does not cost its results", async (box) => {
  const { code: wait, open, shut } = outerGate(box);
  const [path, cell] = ["a/b/n.ipynb", code(`${wait}print("prec" + "ious")`)];
  const branches = {
    main: notebook([cell]),
    edited: notebook([code("above", { id: "above" }), { ...cell, id: "c0" }]),
    other: notebook([code("other", { id: "other" })]),
  };
  git(box, "init");
  for (const [branch, content] of [...Object.entries(branches), ["none"]]) {
    git(box, "checkout", "-B", branch);
    if (content) box.write(path, content);
    else git(box, "rm", path);
    git(box, "add", ".");
    git(box, "commit", "-m", branch);
  }
  const service = await Service.start(box);
  const agent = await service.agent();
  const during = async (branch) => {
    git(box, "checkout", "--force", "main");
    await agent.call("execute_cells", { path, cellIds: ["c0"], timeoutSeconds: 0 });
    await until(async () => /^started$/m.test(await agent.call("read_notebook", { path })));
    git(box, "checkout", "--force", branch);
    open();
    const { text } = await agent.try("wait_for_run", { path });
    shut();
    assert.match(text, /precious/);
    return text;
  };

  assert.match(await during("edited"), /^Ran 1 cell\.$/m);
  assert.deepEqual([box.sources(path)[0], box.shown(path, 1)], ["above", "started\nprecious\n"]);

  const replaced = await during("other");
  assert.match(replaced, /^save_failed: Another program took cells out.*id=c0/);
  assertRescued(replaced, /precious/);
  assert.deepEqual(JSON.parse(box.text(path)), branches.other);

  const next = await service.events(`notebook=${path}&folder=a/b`);
  const deleted = await during("none");
  assert.match(deleted, /^save_failed: .*no notebook "n.ipynb"/);
  assertRescued(deleted, /precious/);
  assert.throws(() => Deno.statSync(box.path("a")), Deno.errors.NotFound);
  await next(({ problem }) => problem?.code === "not_found");
  git(box, "checkout", "--force", "edited");
  await next(({ problem }) => problem === null);
  await agent.call("wait_for_run", { path });
  assert.equal(box.shown(path, 1), "started\nprecious\n");
  assert.match(await agent.call("run_code", { path, code: "1 / 0" }), /ZeroDivisionError/);

  // The folder is a new one, and the page still hears of it.
  box.write(path, notebook([code("heard")]));
  await next(({ cells }) => cells?.some(({ source }) => source === "heard"));
});

productTest("a run stays with its cells when another program gives them ids", async (box) => {
  const { code: wait, open } = outerGate(box);
  const sources = ["print('first')", `${wait}print("second")`, "print('third')"];
  box.write(path, notebook(sources.map((source) => code(source)), { minor: 4 }));
  const agent = await box.agent();
  await agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
  await until(() => box.shown(path, 1) === "started\n");
  box.write(path, notebook(box.cells(path)));
  open();
  assert.match(await agent.call("wait_for_run", { path }), /id=c1[^]*second[^]*id=c2[^]*third/);
  assert.deepEqual([0, 1, 2].map((at) => box.shown(path, at)), ["first\n", "started\nsecond\n", "third\n"]);
  const { cells } = await agent.json("read_notebook", { path });
  assert.deepEqual(cells.map(({ state }) => state), ["fresh", "fresh", "fresh"]);
});

agentTest("a kernel that runs out of memory is named as such, and its outputs are saved", async ({ box, agent }) => {
  const limit = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))";
  if (Deno.build.os === "linux") assert.match(await agent.run(path, `${limit}\nbytearray(2**31)`), /MemoryError/);
  // This signal is all that a process sees of the system's killer.
  const source = "import os\nprint('prec' + 'ious', flush=True)\nheld = bytearray(10**8)\n" + outerGate(box).code;
  const pid = Number(/^\d+$/m.exec(await agent.call("run_code", { path, code: "import os; os.getpid()" })));
  await agent.start(path, source);
  Deno.kill(pid, "SIGKILL");
  assert.match(await agent.refused("kernel_died", "wait_for_run", { path }), /SIGKILL.*out of memory/);
  assert.equal(box.shown(path, -1), "precious\nstarted\n");
  assert.match(await agent.run(path, "6 * 7"), /New kernel[^]*42/);
});
