import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { readAsset } from "../../server/system/assets.ts";
import { productTest } from "../support/product.ts";
import { assertPanelIsServed, cloneOfHead, Installed, printedUrl, succeed, task } from "./installed.ts";

productTest("the bundle works alone in an empty folder, and no build names this machine", async (box) => {
  const clone = await cloneOfHead(box);
  await succeed(task("build"), { cwd: clone });
  const { denoDir } = JSON.parse(await succeed([Deno.execPath(), "info", "--json"]));
  const built = readdirSync(join(clone, "dist"), { recursive: true }).map((name) => join(clone, "dist", name))
    .filter((path) => statSync(path).isFile());
  assert.ok(built.length > 2);
  for (const path of built) {
    const content = /assets.(ui|modules)/.test(path) ? brotliDecompressSync(readFileSync(path)) : readFileSync(path);
    for (const trace of [box.folder, denoDir, "deno/npm/"]) assert.ok(!content.includes(trace), `${path}: ${trace}`);
  }

  const alone = join(box.folder, "alone", "notebench.js");
  Deno.mkdirSync(dirname(alone));
  Deno.renameSync(join(clone, "dist", "notebench.js"), alone);
  Deno.removeSync(clone, { recursive: true });
  await new Installed(box, [Deno.execPath(), "run", "-A", alone]).doMainJob();
  assert.deepEqual(readdirSync(dirname(alone)), ["notebench.js"]);
});

Deno.test("readAsset gives nothing for a name that is unknown or a path", async () => {
  assert.ok((await readAsset("ui/page.js")).length > 0);
  const names = ["ui/missing.js", "modules/../ui/page.js", "../notebench.js", "ui/..", "ui/", "ui/a\\b", "constructor"];
  for (const name of names) assert.equal(await readAsset(name), undefined, name);
});

productTest("start serves a copy of the tour, outlives its build, and leaves the checkout clean", async (box) => {
  const clone = await cloneOfHead(box);
  const [deno, ...args] = task("start", "--port", "0");
  const env = { ...box.env, BROWSER: "true" };
  await using server = new Deno.Command(deno, { args, cwd: clone, env, stdout: "piped" }).spawn();
  const url = await printedUrl(server);
  assert.equal(url.searchParams.get("path"), "tour.ipynb");
  Deno.removeSync(join(clone, "dist"), { recursive: true });
  await assertPanelIsServed(url);
  assert.deepEqual(
    readFileSync(join(clone, ".cache/tour/tour.ipynb")),
    readFileSync(join(clone, "examples/tour.ipynb")),
  );
  assert.equal(await succeed(["git", "status", "--porcelain"], { cwd: clone }), "");
});
