/** `deno task test:reliability [FILES]`: runs the reliability tests at full size, one at a time, and prints figures. */
import { build } from "./build.ts";
import { runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureTestPythons(), build()]);
await runSuite(["tests/reliability"], { inTurn: true, env: { NOTEBENCH_FULL_SIZE: "1" } });
