/** `--gateway`, against a real Kernel Gateway. The contract suite covers the tools. */
import assert from "node:assert/strict";
import { GATEWAY_KERNELS } from "../../server/kernels/remote/gateway.ts";
import { newNotebookBytes } from "../../server/common/notebook/parse.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { checkRequestsAndComms } from "./kernel_cells.ts";
import { startGateway } from "./kernel_programs.ts";

productTest("files stay here and kernels run on the gateway, which alone sees the token", async (box) => {
  const gateway = await startGateway(box.folder);
  box.cleanUps.push(() => gateway.stop());
  const { url, token } = gateway;
  const withToken = `${url}?token=${token}`;
  const source = 'import os\n[os.getenv(name) for name in ("KERNEL_GATEWAY", "KERNEL_USERNAME", "PRIVATE")]';
  const cell = { id: "a", cell_type: "code", source, metadata: {}, outputs: [], execution_count: null };
  const path = box.write("n.ipynb", { ...JSON.parse(new TextDecoder().decode(newNotebookBytes())), cells: [cell] });
  Object.assign(box.env, { KERNEL_USERNAME: "me", PRIVATE: "1" });

  const ran = await box.cli("run", path, "--gateway", withToken);
  assert.equal(box.shown(path, 0), "['1', 'me', None]", ran.stderr);
  const verified = await box.cli("verify", path, "--gateway", withToken);
  assert.equal(verified.code, 0, verified.stdout + verified.stderr);
  assert.deepEqual(await gateway.api("GET", "kernels"), []);

  const [refused, malformed, config] = await Promise.all([
    box.cli("run", path, "--gateway", `${url}?token=wrong`),
    box.cli("run", path, "--gateway", `gateway?token=${token}`),
    box.cli("config", "cursor", "--gateway", withToken),
  ]);
  assert.match(refused.stdout + refused.stderr, /refused the token.*JUPYTER_GATEWAY_AUTH_TOKEN/);
  assert.match(malformed.stderr, /--gateway takes a URL/);
  const { args, env } = JSON.parse(config.stdout).mcpServers.notebench;
  assert.deepEqual([args.slice(-2), env.JUPYTER_GATEWAY_AUTH_TOKEN], [["--gateway", url], token]);

  // The token is in the environment of the client that starts the host, and of one whose kernel is local.
  const agent = await box.agent({ args: ["--gateway", url], env });
  const status = await agent.call("kernel_status");
  assert.match(status, /^python3: Python 3 \(ipykernel\) \(kernelspec\)$/m);
  const local = await (await box.agent({ env })).run(path, "dict(__import__('os').environ)");
  assert.match(local, /KERNEL_USERNAME/);
  await (await box.agent()).call("open_notebook", { path: "warmed.ipynb", create: true });
  assert.ok((await agent.run("warmed.ipynb", "1")).includes(`on ${url}`));
  assert.ok(!JSON.stringify([ran, verified, malformed, status, box.text(path), await box.status()]).includes(token));

  // Its kernel serves the root's other clients, but neither another root nor a wrong token.
  const [served, outsider, mistaken] = await Promise.all([
    Service.start(box, ["--port", "0", "--gateway", url], { env }).then((service) => service.agent()),
    box.agent({ root: box.folder }),
    box.agent({ args: ["--gateway", `${url}?token=wrong`] }),
  ]);
  const code = "'ran ' + 'there'";
  assert.match(await served.call("run_code", { path: "warmed.ipynb", code }), /ran there/);
  assert.match(await (await box.agent()).call("run_code", { path: "warmed.ipynb", code }), /ran there/);
  for (const [client, path] of [[outsider, "root/warmed.ipynb"], [mistaken, "warmed.ipynb"]]) {
    assert.match((await client.try("run_code", { path, code })).text, /kernel_unavailable: Another client started/);
    await client.refused("kernel_unavailable", "inspect_variables", { path });
  }
  assert.equal((await gateway.api("GET", "kernels")).length, 1);
  await box.killHost();
  await until(async () => (await gateway.api("GET", "kernels")).length === 0);

  const client = { grant: { gateway: withToken, env: {} }, root: { path: box.root } };
  const request = { client, path: box.path(path), metadata: {}, language: "python" };
  await assert.rejects(GATEWAY_KERNELS.launch({ ...request, language: "r" }, {}), /no kernel for r on http/);
  const kernel = await GATEWAY_KERNELS.launch(request, { onProgress() {} });
  await checkRequestsAndComms(kernel).finally(() => kernel.shutdown());
});
