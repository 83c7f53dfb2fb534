/** `deno task test:browsers`: a short pass through the panel in Firefox and WebKit. */
import { ensureGeckodriver } from "../tests/other_browsers/geckodriver.ts";
import { build } from "./build.ts";
import { checksIn, runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureGeckodriver(), ensureTestPythons(), build()]);
await runSuite(checksIn("other_browsers"));
