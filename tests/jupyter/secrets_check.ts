import assert from "node:assert/strict";
import { productTest } from "../support/product.ts";
import { madeUp } from "../support/secrets.ts";
import { Jupyter } from "./rig.ts";

productTest("a secret in the environment of a server's kernel is masked, also in a traceback", async (box) => {
  const jupyter = await Jupyter.start();
  box.cleanUps.push(() => jupyter.stop());
  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  box.cleanUps.push(() => agent.call("disconnect_server", { server: "lab" }));
  const path = "lab://n.ipynb";
  await agent.call("open_notebook", { path, create: true });
  await agent.run(path, "import os", "x = 1");
  const secret = madeUp(30);
  const reply = await agent.run(
    path,
    `os.environ["SHOP_TOKEN"] = key = open(${JSON.stringify(box.path(box.write("key", secret)))}).read()`,
    "raise ValueError(key)",
  );
  assert.match(reply, /^ValueError: \[masked: SHOP_TOKEN\]$/m);
  assert.match(reply, /A secret is stored in lab:\/\/n\.ipynb/);
  assert.ok(!reply.includes(secret), reply);
});
