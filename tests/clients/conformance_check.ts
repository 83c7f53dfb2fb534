import assert from "node:assert/strict";
import { join } from "node:path";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { overHttp } from "../support/stateless.ts";
import { withPackages } from "./programs.ts";
import { startTokenProxy } from "./token_proxy.ts";

const IN_BOTH = ["dns-rebinding-protection", "prompts-list", "server-sse-multiple-streams", "tools-list"];
const APPLICABLE = {
  "2025-11-25": [...IN_BOTH, "ping", "server-initialize", "server-session-lifecycle"],
  "2026-07-28": [
    ...IN_BOTH,
    "caching",
    "http-header-validation",
    "resources-list",
    "sep-2164-resource-not-found",
    "server-stateless",
  ],
};

/** Some of these pass, but only because an unknown tool's refusal is text and an error. They prove nothing. */
const NOT_APPLICABLE = {
  "uses a tool, prompt or resource of the suite's own sample server":
    /^(tools-call-|prompts-get-|resources-(read|templates)-|json-schema-2020-12$)/,
  "needs a capability that is not declared": /^(resources-(list|subscribe|unsubscribe)$|logging-|completion-)/,
  "needs a server that asks things of its client": /^(elicitation-|input-required-)/,
  "needs a tool that has an argument copied into a header": /^http-custom-header-/,
  "needs streams that can be resumed": /^server-sse-polling$/,
};

/** The checks in those scenarios that call a tool, or read a resource, of the sample server. */
const CHECKS_OF_SAMPLE_SERVER = [
  "sep-2549-resources-read-caching-hints",
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-server-sends-prompts-list-changed-on-subscription",
  "sep-2575-server-sends-tools-list-changed-on-subscription",
];

/** The checks of each scenario, which the suite saves in folders named server-SCENARIO-TIME. */
function checksIn(folder) {
  return new Map([...Deno.readDirSync(folder)].map(({ name }) => [
    /^server-(.+)-\d{4}-\d\d-\d\dT/.exec(name)[1],
    JSON.parse(Deno.readTextFileSync(join(folder, name, "checks.json"))),
  ]));
}

for (const [revision, applicable] of Object.entries(APPLICABLE)) {
  productTest(`every conformance scenario of ${revision} passes, or has a reason not to apply`, async (box) => {
    const service = await Service.start(box);
    const folder = join(box.folder, "results");
    const url = `${await startTokenProxy(box, service)}/mcp`;
    const args = ["server", "--url", url, "--suite", "all", "--spec-version", revision, "-o", folder];
    const { said } = await withPackages(box, "@modelcontextprotocol/conformance", args);
    assert.match(said, /SUMMARY/);

    const checks = checksIn(folder);
    const isExcused = (scenario) => Object.values(NOT_APPLICABLE).some((pattern) => pattern.test(scenario));
    assert.deepEqual([...checks.keys()].filter((one) => !isExcused(one) && !applicable.includes(one)), []);
    for (const scenario of applicable) {
      const judged = checks.get(scenario)
        .filter(({ id, status }) => status !== "INFO" && !CHECKS_OF_SAMPLE_SERVER.includes(id));
      assert.ok(judged.length > 0, scenario);
      assert.deepEqual(judged.filter(({ status }) => status !== "SUCCESS"), [], scenario);
    }
    // Declaring another capability makes its scenarios apply.
    const { client } = await (revision === "2025-11-25" ? service.agent() : overHttp(service));
    assert.deepEqual(
      Object.keys(client.getServerCapabilities()).sort(),
      revision === "2025-11-25" ? ["prompts", "tools"] : ["extensions", "prompts", "resources", "tools"],
    );
  });
}
