/** `deno task test`: sets up what the tests need and runs them, the black-box ones on the bundle. */
import { build } from "./build.ts";
import { runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureTestPythons(), build()]);
if (!Deno.env.get("NOTEBENCH_CORPUS")) console.error("NOTEBENCH_CORPUS is not set, so the corpus tests are ignored.");
await runSuite([]);
