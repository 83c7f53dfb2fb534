/** `deno task test:agents [FILES]`: tests the entries of `notebench config` in the agents' own programs. */
import { ensureAgents } from "../tests/agents/install.ts";
import { build } from "./build.ts";
import { run } from "./run.ts";
import { checksIn, runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

const checks = checksIn("agents");
await Promise.all([
  ensureAgents(),
  ensureTestPythons(),
  build(),
  run(Deno.execPath(), ["cache", "--quiet", ...checks]),
]);
await runSuite(checks, { offline: true });
