/** `deno task test`: sets up what the tests need and runs them, the black-box ones on the bundle. */
import { join } from "node:path";
import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureTestPythons(), run(Deno.execPath(), ["task", "--quiet", "build"])]);
if (!Deno.env.get("NOTEBENCH_CORPUS")) console.error("NOTEBENCH_CORPUS is not set, so the corpus tests are ignored.");
const bundle = JSON.stringify([Deno.execPath(), "run", "-A", join(PROJECT, "dist", "notebench.js")]);
await run(Deno.execPath(), ["test", "-A", "--no-check", "--parallel", ...Deno.args], {
  env: { NOTEBENCH_COMMAND: Deno.env.get("NOTEBENCH_COMMAND") ?? bundle },
});
