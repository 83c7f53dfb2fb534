import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { attempt, cloneOfHead, Installed, OFFLINE, succeed, task, useAssets } from "./installed.ts";

/** An environment with the packages and the bundler that Deno has downloaded, but no runtime and no way to get one. */
async function withoutRuntime(box) {
  const { denoDir } = JSON.parse(await succeed([Deno.execPath(), "info", "--json"]));
  const bundlers = readdirSync(join(denoDir, "dl")).filter((name) => name.startsWith("esbuild"));
  const cache = join(box.folder, "cache");
  mkdirSync(join(cache, "dl"), { recursive: true });
  for (const kept of ["npm", ...bundlers.map((name) => join("dl", name))]) {
    symlinkSync(join(denoDir, kept), join(cache, kept));
  }
  return { ...OFFLINE, DENO_DIR: cache };
}

productTest("install gives a notebench that works after the clone is deleted", async (box) => {
  const clone = await cloneOfHead(box);
  const root = join(box.folder, `it's "my" $HOME`);
  const said = await succeed(task("install", "--root", root), { cwd: clone, env: OFFLINE });
  assert.match(said, /is not on PATH/);
  assert.equal(await succeed(["git", "status", "--porcelain"], { cwd: clone }), "");
  Deno.removeSync(clone, { recursive: true });
  assert.match(Deno.readTextFileSync(join(root, "lib/notebench/THIRD_PARTY_NOTICES.txt")), /^zod \d.*\nMIT$/m);
  await new Installed(box, [join(root, "bin", "notebench")]).doMainJob();
});

productTest(
  "without the runtime, compile says so, and install replaces a bundle under its running host",
  async (box) => {
    const clone = await cloneOfHead(box);
    const bin = join(box.folder, ".local", "bin");
    const env = { ...await withoutRuntime(box), HOME: box.folder, PATH: `${bin}${delimiter}${box.env.PATH}` };
    const compiled = await attempt(task("compile"), { cwd: clone, env });
    assert.equal(compiled.code, 1);
    assert.match(
      compiled.stderr,
      /^Cannot make a single executable: .* cannot be downloaded.*\n.*deno task install.*\n$/,
    );
    assert.equal(existsSync(join(clone, "dist", "notebench")), false);

    const said = await succeed(task("install"), { cwd: clone, env });
    assert.match(said, /with a copy of Deno/);
    assert.doesNotMatch(said, /not on PATH|old code/);
    const installed = new Installed(box, [join(bin, "notebench")]);
    const path = box.write("n.ipynb", notebook([]));
    const agent = await installed.agent();
    await agent.run(path, "x = 42");

    appendFileSync(join(clone, "server/export/html/page.css"), ".second-build { color: red }\n");
    assert.match(
      await succeed(task("install"), { cwd: clone, env }),
      /keeps its kernels, and the old code, until `notebench stop`/,
    );
    assert.match(await agent.call("run_code", { path, code: "x" }), /^42$/m);
    await useAssets(agent, path);
    assert.doesNotMatch(box.text("n.html"), /second-build/);
    await installed.cli("stop");
    await agent.noticeHostLoss();
    await useAssets(agent, path);
    assert.match(box.text("n.html"), /second-build/);
    await agent.close();
  },
);
