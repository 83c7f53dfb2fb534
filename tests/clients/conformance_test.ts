import assert from "node:assert/strict";
import { join } from "node:path";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { withPackages } from "./programs.ts";
import { startTokenProxy } from "./token_proxy.ts";

const APPLICABLE = [
  "dns-rebinding-protection",
  "ping",
  "prompts-list",
  "server-initialize",
  "server-sse-multiple-streams",
  "tools-list",
];

/** Two of the first kind pass, but only because an unknown tool's refusal is text and an error. They prove nothing. */
const NOT_APPLICABLE = {
  "calls a tool or prompt of the suite's own sample server": /^(tools-call-|prompts-get-|json-schema-2020-12$)/,
  "needs a capability that is not declared": /^(resources-|logging-|completion-)/,
  "needs a server that asks things of its client": /^elicitation-/,
  "needs streams that can be resumed": /^server-sse-polling$/,
};

/** The checks of each scenario, which the suite saves in folders named server-SCENARIO-TIME. */
function checksIn(folder) {
  return new Map([...Deno.readDirSync(folder)].map(({ name }) => [
    /^server-(.+)-\d{4}-\d\d-\d\dT/.exec(name)[1],
    JSON.parse(Deno.readTextFileSync(join(folder, name, "checks.json"))),
  ]));
}

productTest("every scenario of the conformance suite passes, or has a reason not to apply", async (box) => {
  const service = await Service.start(box);
  const folder = join(box.folder, "results");
  const args = ["server", "--url", `${await startTokenProxy(box, service)}/mcp`, "--suite", "all", "-o", folder];
  const { said } = await withPackages(box, "@modelcontextprotocol/conformance", args);
  assert.match(said, /SUMMARY/);

  const checks = checksIn(folder);
  const isExcused = (scenario) => Object.values(NOT_APPLICABLE).some((pattern) => pattern.test(scenario));
  assert.deepEqual([...checks.keys()].filter((scenario) => !isExcused(scenario)).sort(), APPLICABLE);
  for (const scenario of APPLICABLE) {
    const verdicts = checks.get(scenario).map(({ status }) => status).filter((status) => status !== "INFO");
    assert.deepEqual([...new Set(verdicts)], ["SUCCESS"], JSON.stringify(checks.get(scenario), null, 1));
  }
  // Declaring another capability makes its scenarios apply.
  assert.deepEqual((await service.agent()).client.getServerCapabilities(), {
    tools: { listChanged: true },
    prompts: { listChanged: true },
  });
});
