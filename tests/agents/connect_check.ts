/** Gemini CLI and opencode connect with their entries. */
import assert from "node:assert/strict";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { configure, launch } from "./rig.ts";

const CLIENTS = {
  gemini: { file: ".gemini/settings.json", env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } },
  opencode: {
    file: "opencode.json",
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    },
  },
};

for (const [client, { file, env }] of Object.entries(CLIENTS)) {
  productTest(`${client} connects over stdio and over HTTP`, async (box) => {
    const quiet = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdateNotification: false } };
    box.write("../user/.gemini/settings.json", quiet);
    // With the host already up, the client's few seconds of patience go to the connection alone.
    const { url } = await Service.start(box);
    for (const args of [[], ["--url", url]]) {
      await configure(box, client, file, ...args);
      assert.match(await launch(box, client, ["mcp", "list"], env), /✓ notebench\b/);
    }
  });
}
