/** Who may read and write what notebench saves and makes. */
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { COMMAND, idsIn } from "../support/product.ts";
import { filesBelow, linuxTest, startHost } from "./rig.ts";

const path = "n.ipynb";
const FIGURE = `from IPython.display import SVG; SVG('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')`;
const withUmask = (umask) => ["sh", "-c", `umask ${umask} && exec "$@"`, "sh", ...COMMAND];
const modeOf = (file) => (Deno.statSync(file).mode & 0o777).toString(8);

function python(source, ...args) {
  const { success, stdout, stderr } = new Deno.Command(PYTHON, { args: ["-c", source, ...args] }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

/** The owner and user 4321 may read and write, and nobody else anything. */
function setAcl(file, kind = "access") {
  const entries = "[(1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)]";
  const value = `struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ${entries})`;
  python(`import os, struct, sys; os.setxattr(sys.argv[1], "system.posix_acl_${kind}", ${value})`, file);
}

const attributesOf = (file) =>
  python("import os, sys; p = sys.argv[1]; print(sorted((n, os.getxattr(p, n)) for n in os.listxattr(p)))", file);

linuxTest("a save keeps the ACL and extended attributes, and takes on none from the folder", async (box) => {
  const agent = await box.agent({ command: withUmask("002") });
  const [shared, plain] = [path, "plain.ipynb"].map((name) => box.path(box.write(name, notebook([code("1")]))));
  const [, id, version] = /id=(\S+) version=(\S+)/.exec(await agent.call("canvas_add_note", { title: "A" }));
  await agent.call("export_notebook", { path });
  const files = [shared, box.path("n.md"), ...filesBelow(box.path(".noteboard/notes"))];
  files.forEach((file) => setAcl(file));
  const acl = attributesOf(shared);
  await agent.call("manage_notebook", { path, action: "copy", to: "copy.ipynb" });
  assert.equal(attributesOf(box.path("copy.ipynb")), acl);
  python("import os, sys; [os.setxattr(p, 'user.origin', b'lab') for p in sys.argv[1:]]", ...files);
  Deno.chmodSync(plain, 0o640);
  setAcl(box.root, "default");
  const state = () => [...files, plain].map((file) => modeOf(file) + attributesOf(file));
  const before = state();
  for (const path of [shared, plain]) await agent.edit(path, { op: "insert", source: "2" });
  await agent.call("export_notebook", { path, overwrite: true });
  await agent.call("noteboard_update", { notes: [{ id, version, body: "changed" }] });
  assert.match(Deno.readTextFileSync(files[2]), /changed/);
  assert.deepEqual(state(), before);
});

linuxTest("a save by a user whom the ACL lets in leaves the file its owner's", async (box) => {
  const file = box.path(box.write(path, notebook([])));
  setAcl(file);
  Deno.chownSync(file, 1234, 1234);
  await startHost(box, ["setpriv", "--bounding-set=-chown"]);
  await (await box.agent()).edit(path, { op: "insert", source: "2" });
  assert.deepEqual([box.sources(path), Deno.statSync(file).uid, Deno.statSync(file).gid], [["2"], 1234, 1234]);
}, ["sh", "-c", "[ $(id -u) = 0 ] && setpriv --bounding-set=-chown true"]);

/** Makes every kind of file that shows a notebook's content. */
async function makeFilesFrom(agent, path) {
  const [cellId] = idsIn(await agent.run(path, FIGURE));
  await agent.call("manage_notebook", { path, action: "copy", to: "copies/c.ipynb" });
  await agent.call("export_notebook", { path, output: "out/a.html" });
  await agent.call("export_notebook", { path, output: "out/b.md", overwrite: true });
  await agent.call("canvas_add_note", { notebook: path, cellId });
}

linuxTest("what is made from a private notebook is private", async (box) => {
  box.command = withUmask("022");
  Deno.chmodSync(box.path(box.write(path, notebook([]))), 0o600);
  await makeFilesFrom(await box.agent(), path);
  assert.equal((await box.cli("export", path, "--output", "out/c.py")).code, 0);
  assert.equal((await box.cli("run", path, "--output", "out/d.ipynb")).code, 0);
  const folders = ["copies", "out", ".notebench/figures", ".noteboard/notes", ".noteboard/assets"];
  for (const folder of folders) {
    assert.deepEqual([folder, ...new Set(filesBelow(box.path(folder)).map(modeOf))], [folder, "600"]);
  }
  assert.equal(modeOf(box.path(".noteboard/history/notebench/log.jsonl")), "600");
});

linuxTest("each client's files, folders and kernels get its own umask", async (box) => {
  await box.agent({ command: withUmask("027") });
  for (const [umask, fileMode, folderMode] of [["002", "664", "775"], ["077", "600", "700"]]) {
    const root = box.path(umask);
    Deno.mkdirSync(root);
    const agent = await box.agent({ root, command: withUmask(umask) });
    await agent.call("open_notebook", { path: "a/n.ipynb", create: true });
    await agent.call("run_code", { path: "a/n.ipynb", code: "open('data.csv', 'w').close()" });
    await makeFilesFrom(agent, "a/n.ipynb");
    await agent.call("manage_notebook", { path: "copies/c.ipynb", action: "copy", to: "b/c.ipynb" });
    await agent.call("manage_notebook", { path: "b/c.ipynb", action: "rename", to: "b/moved/c.ipynb" });
    const files = filesBelow(root);
    assert.ok(files.length >= 14, files.join());
    assert.deepEqual(files.filter((file) => modeOf(file) !== fileMode), []);
    assert.deepEqual(files.filter((file) => modeOf(dirname(file)) !== folderMode), []);
  }
});

linuxTest("a deleted notebook comes back with its ACL and extended attributes", async (box) => {
  const agent = await box.agent();
  const file = box.path(box.write(path, notebook([code("1")])));
  setAcl(file);
  python("import os, sys; os.setxattr(sys.argv[1], 'user.origin', b'lab')", file);
  const before = modeOf(file) + attributesOf(file);
  await agent.call("manage_notebook", { path, action: "delete" });
  await agent.call("notebook_history", { path, restore: true });
  assert.equal(modeOf(file) + attributesOf(file), before);
});
