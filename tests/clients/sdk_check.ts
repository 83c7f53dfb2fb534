import assert from "node:assert/strict";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { assertJobDone, CALLS, GATE } from "./main_job.ts";
import { here, parsed, stdioEntry, withPackages, withPythonSdk } from "./programs.ts";

const typescript = (options) => (box, plan) =>
  withPackages(box, here("typescript_client.ts"), [], { PLAN: JSON.stringify({ ...plan, options }) });

const python = (box, plan) => withPythonSdk(box, here("python_client.py"), [], { PLAN: JSON.stringify(plan) });

/** Each with the revision that it settles on. */
const CLIENTS = {
  "the 2.x TypeScript client": [typescript({}), "2025-11-25"],
  "the 2.x TypeScript client, negotiating its version,": [
    typescript({ versionNegotiation: { mode: "auto" } }),
    "2026-07-28",
  ],
  "the Python client": [python, "2026-07-28"],
};

const TRANSPORTS = {
  async HTTP(box) {
    const service = await Service.start(box);
    return { http: { url: `${service.url}mcp`, headers: service.authorization } };
  },
  stdio: (box) => ({ stdio: stdioEntry(box) }),
};

for (const [client, [follow, revision]] of Object.entries(CLIENTS)) {
  for (const [transport, reach] of Object.entries(TRANSPORTS)) {
    productTest(`${client} makes and runs a notebook over ${transport}, with progress and an image`, async (box) => {
      const plan = { ...await reach(box), calls: CALLS, gate: box.path(GATE) };
      const { version, tools, results, progress } = parsed(await follow(box, plan));
      assert.equal(version, revision);
      for (const { name } of CALLS) assert.ok(tools.includes(name), name);
      await assertJobDone(box, results);
      assert.match(progress.join("\n"), /Running 1 of 2/);
    });
  }
}
