import assert from "node:assert/strict";
import { join } from "node:path";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { assertJobDone, CALLS, GATE } from "./main_job.ts";
import { parsed, withPackages } from "./programs.ts";

productTest("the Inspector finds the schemas portable, makes and runs a notebook, and needs the token", async (box) => {
  const service = await Service.start(box);
  const inspect = (token, ...args) =>
    withPackages(box, "@modelcontextprotocol/inspector", [
      ...["--cli", `${service.url}mcp`, "--stored-auth-only", "--header", `Authorization: Bearer ${token}`],
      ...args,
    ], {
      MCP_CATALOG_PATH: join(box.folder, "catalog.json"),
      MCP_CLIENT_CONFIG_PATH: join(box.folder, "client.json"),
      MCP_STORAGE_DIR: join(box.folder, "inspector"),
    });

  const { tools } = parsed(await inspect(service.token, "--method", "tools/list", "--strict"));
  box.write(GATE, "");
  const results = [];
  for (const { name, arguments: input } of CALLS) {
    assert.ok(tools.some((tool) => tool.name === name), name);
    const call = ["--method", "tools/call", "--tool-name", name, "--tool-args-json", JSON.stringify(input)];
    results.push(parsed(await inspect(service.token, ...call)));
  }
  await assertJobDone(box, results);

  const refused = await inspect("wrong", "--method", "tools/list");
  assert.notEqual(refused.code, 0);
  assert.match(refused.said, /auth_required/);
});
