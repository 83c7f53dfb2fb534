/** The sidecar keeps its probes compiled. Whatever has become of those files, the next kernel works as well. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { agentTest, idsIn } from "../support/product.ts";

const MISHAPS = {
  none: () => {},
  deleted: (file) => Deno.removeSync(file),
  truncated: (file) => Deno.truncateSync(file, 500),
  overwritten: (file) => Deno.writeTextFileSync(file, "Nonsense"),
  "partly zeroed": (file) => Deno.writeFileSync(file, Deno.readFileSync(file).fill(0, 4_096, 8_192)),
};

agentTest("states and a failure's values outlast the loss of the compiled probes", async ({ box, agent, path }) => {
  const first = await agent.run(path, "rate = 0", "1 / rate");
  assert.match(first, /^ {2}rate = 0$/m);
  const cellIds = idsIn(first);
  for (const [mishap, damage] of Object.entries(MISHAPS)) {
    await agent.call("restart_kernel", { path, stop: true });
    const files = readdirSync(box.home, { recursive: true }).filter((name) => name.includes("_notebench_probe_"));
    assert.ok(files.length > 0);
    for (const name of files) damage(join(box.home, name));
    assert.match((await agent.try("execute_cells", { path, cellIds })).text, /^ {2}rate = 0$/m, mishap);
    assert.equal((await agent.json("open_notebook", { path })).cells[0].state, "fresh", mishap);
  }
});
