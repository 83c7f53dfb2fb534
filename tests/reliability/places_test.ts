/** Places where a file cannot be replaced or locked. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { COMMAND, isAlive, until } from "../support/product.ts";
import { AS_A_USER, figure, filesBelow, hostPid, linuxTest, size, startHost, UNSHARE } from "./rig.ts";

const path = "my n.ipynb";
const MAY_MOUNT = [...UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"];
const insert = (source) => ({ path, operations: [{ op: "insert", source }] });

/** As `docker run -v outside.ipynb:root/path` does. `first` is a shell command to run before the mount. */
function hostWithMount(box, { first = "true", outside = box.path("../outside.ipynb") } = {}) {
  const script = `${first} && mount --bind "${outside}" "${box.path(path)}" && exec "$@"`;
  return startHost(box, [...UNSHARE, "sh", "-c", script, "sh", ...AS_A_USER]);
}

linuxTest("a notebook that is a bind mount is saved, also in a folder that cannot be written", async (box) => {
  const outside = box.write("../outside.ipynb", notebook([code("x = 6 * 7")]));
  box.write(path, "");
  await hostWithMount(box);
  const agent = await box.agent();
  await agent.run(path, "print('a long line' * 100)");
  Deno.chmodSync(box.root, 0o555);
  box.cleanUps.push(() => Deno.chmodSync(box.root, 0o755));
  await agent.edit(path, { op: "clear_outputs" }, { op: "insert", source: "last" });
  assert.deepEqual(box.sources(outside), ["x = 6 * 7", "print('a long line' * 100)", "last"]);
  Deno.chmodSync(box.root, 0o755);
  assert.match(await agent.refused("permission_denied", "manage_notebook", { path, action: "delete" }), /mount point/);
  assert.deepEqual([...filesBelow(box.root), ...filesBelow(join(box.home, "saves"))], [box.path(path)]);
}, MAY_MOUNT);

linuxTest("a save in place that fills the disk is taken back", async (box) => {
  const text = box.text(box.write("../first.ipynb", notebook([code("x")])));
  const small = box.path("../small");
  box.write(path, "");
  Deno.mkdirSync(small);
  const first = `mount -t tmpfs -o size=64k tmpfs ${small} && cp ${box.path("../first.ipynb")} ${small}/n.ipynb`;
  const pid = await hostWithMount(box, { first, outside: `${small}/n.ipynb` });
  const agent = await box.agent();
  assert.match(await agent.refused("save_failed", "edit_notebook", insert("y".repeat(1e5))), /No space left/);
  assert.equal(Deno.readTextFileSync(`/proc/${pid}/root${small}/n.ipynb`), text);
  await agent.call("edit_notebook", insert("y"));
}, MAY_MOUNT);

linuxTest("a save in place that is killed half way is taken back, unless the file was written since", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: "0123456789".repeat(2e6) }];
  const outside = box.write("../outside.ipynb", notebook([code("big", { outputs })]));
  box.write(path, "");
  const readEdge = () => {
    using file = Deno.openSync(box.path(outside));
    const edge = new Uint8Array(400);
    file.readSync(edge);
    return edge.join();
  };
  let kills = 0;
  /** The first cell grows, so all that follows has to move. */
  async function tear() {
    while (true) {
      const pid = await hostWithMount(box);
      const agent = await box.agent();
      await agent.call("open_notebook", { path });
      const [before, edge, source] = [box.text(outside), readEdge(), `kill ${++kills}`];
      const edit = agent.try("edit_notebook", { path, operations: [{ op: "insert", source, index: 0 }] });
      await until(() => existsSync(join(box.home, "saves")) && filesBelow(join(box.home, "saves")).length > 0);
      for (const deadline = Date.now() + 60_000; readEdge() === edge;) assert.ok(Date.now() < deadline);
      Deno.kill(pid, "SIGKILL");
      await edit;
      await agent.close();
      await until(async () => !isAlive(pid) && !(await box.status()).running);
      if (box.text(outside).length === before.length) return before;
      assert.equal(box.sources(outside)[0], source);
      assert.ok(kills < size(40, 400), "No kill came in the middle of a write");
    }
  }
  for (let round = 0; round < size(1, 20); round++) {
    const before = await tear();
    assert.notEqual(box.text(outside), before);
    await hostWithMount(box);
    await until(() => box.text(outside) === before);
    await box.cli("stop");
  }
  await tear();
  box.write(outside, notebook([code("checked out since")]));
  await hostWithMount(box);
  await (await box.agent()).call("edit_notebook", insert("next"));
  assert.deepEqual(box.sources(outside), ["checked out since", "next"]);
  figure(`${kills} kills`);
}, MAY_MOUNT);

/** Becomes its arguments, under a seccomp filter by which flock fails with ENOLCK. */
const WITHOUT_FLOCK = [
  PYTHON,
  "-c",
  `
import ctypes, errno, os, struct, sys
flock = {"x86_64": 73, "aarch64": 32}[os.uname().machine]
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, flock), (6, 0, 0, 0x50000 | errno.ENOLCK), (6, 0, 0, 0x7FFF0000)]
program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl = ctypes.CDLL(None).prctl
assert prctl(38, 1, 0, 0, 0) == 0 and prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0) == 0
os.execvp(sys.argv[1], sys.argv[1:])`,
];

linuxTest("without flock, two hosts lose nothing, and one that is killed holds nobody up", async (box) => {
  box.command = [...WITHOUT_FLOCK, ...COMMAND];
  box.write(path, notebook([]));
  const other = { NOTEBENCH_HOME: join(box.folder, "other") };
  const agents = await Promise.all([box.agent(), box.agent({ env: other }), box.agent()]);
  assert.equal((await box.status()).clients.length, 2);
  await Promise.all([...Array(60).keys()].map((at) => agents[at % 2].call("edit_notebook", insert(`${at}`))));
  assert.equal(new Set(box.sources(path)).size, 60);
  await Promise.all(agents.map((agent, at) => agent.call("canvas_add_note", { title: `Note ${at}` })));
  assert.equal(filesBelow(box.path(".noteboard/notes")).length, 3);

  const [pid, watcher] = [hostPid(box), Deno.watchFs(box.root)];
  const killed = agents[0].try("edit_notebook", insert("x".repeat(5e6)));
  for await (const { paths } of watcher) if (paths[0].endsWith(".tmp")) break;
  Deno.kill(pid, "SIGKILL");
  await killed;
  await agents[1].call("edit_notebook", insert("after"));
  await agents[0].call("edit_notebook", insert("again"));
  assert.deepEqual(box.sources(path).slice(-2), ["after", "again"]);
  assert.match(await agents[0].call("notebook_history", { path }), /insert/);
  assert.deepEqual(filesBelow(box.root).filter((name) => name.includes(".notebench-")), []);
});
