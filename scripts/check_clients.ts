/** `deno task test:clients [FILES]`: drives the built product with other people's MCP clients, and the conformance suite. */
import { build } from "./build.ts";
import { checksIn, runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureTestPythons(), build()]);
await runSuite(checksIn("clients"));
