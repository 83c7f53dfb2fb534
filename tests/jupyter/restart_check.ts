/** It belongs with the reliability tests, and is here because it needs a Jupyter Server. */
import assert from "node:assert/strict";
import { becomes } from "../browser/waiting.ts";
import { productTest } from "../support/product.ts";
import { FlakyProxy } from "./kernel_bystanders.ts";
import { Jupyter } from "./rig.ts";

productTest("outputs that a server was too late to save are saved once it has been restarted", async (box) => {
  const options = { root: box.root, token: crypto.randomUUID() };
  const [first, second] = await Promise.all([Jupyter.start(options), Jupyter.start(options)]);
  const proxy = new FlakyProxy(first.url);
  box.cleanUps.push(() => first.stop(), () => second.stop(), () => proxy[Symbol.dispose]());
  const agent = await box.agent();
  const path = "lab://n.ipynb";
  await agent.call("connect_server", { url: proxy.url, token: options.token, name: "lab" });
  await agent.call("open_notebook", { path, create: true });
  await agent.start(path, "import time\nprint('prec' + 'ious\\nstarted', flush=True)\ntime.sleep(600)");
  await first.kill();
  await agent.refused("server_unreachable", "edit_notebook", { path, operations: [{ op: "insert", source: "" }] });
  proxy.target = second.url;
  assert.match(await agent.refused("kernel_died", "wait_for_run", { path }), /server was restarted/);
  // The server writes in place, so the file may be read cut short.
  await becomes(() => box.shown("n.ipynb", 0), "precious\nstarted\n");
  assert.match(await agent.run(path, "6 * 7"), /New kernel[^]*42/);
});
