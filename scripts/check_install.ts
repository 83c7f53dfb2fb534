/** `deno task test:install [FILES]`: installs the product as users do, from a clone and from the npm tarball. */
import { build } from "./build.ts";
import { checksIn, runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureTestPythons(), build()]);
await runSuite(checksIn("packaging"));
