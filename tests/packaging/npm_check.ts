import assert from "node:assert/strict";
import { join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { attempt, cloneOfHead, Installed, succeed, task } from "./installed.ts";

productTest("npm install of the tarball gives a notebench that works after the clone is deleted", async (box) => {
  const clone = await cloneOfHead(box);
  await succeed(task("package"), { cwd: clone });
  Deno.renameSync(join(clone, "dist", "notebench.tgz"), join(box.folder, "notebench.tgz"));
  Deno.removeSync(clone, { recursive: true });

  box.write("package.json", { type: "commonjs" });
  const quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"];
  await succeed(["npm", "install", ...quietly, join(box.folder, "notebench.tgz")], { cwd: box.root });
  assert.doesNotMatch(box.text("package-lock.json"), /hasInstallScript/);
  assert.match(box.text("node_modules/notebench/THIRD_PARTY_NOTICES.txt"), /^@resvg\/resvg-wasm \d.*\nMPL-2.0$/m);
  const installed = new Installed(box, [box.path("node_modules/.bin/notebench")]);
  await installed.doMainJob();

  const path = box.write("loop.ipynb", notebook([code("print('so far'); open('started', 'w')\nwhile True: pass")]));
  const child = installed.spawn(["run", path]);
  await until(() => [...Deno.readDirSync(box.root)].some(({ name }) => name === "started"));
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  assert.equal(box.shown(path, 0), "so far\n");

  await installed.cli("stop");
  Deno.removeSync(box.path("node_modules/@deno"), { recursive: true });
  const { code: status, stderr } = await attempt([...installed.command, "--version"]);
  assert.equal(status, 1);
  assert.match(stderr, /the package @deno\/\S+, is not installed/);
});
