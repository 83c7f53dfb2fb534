/** `deno task test:dsh [--short | FILES]`: packs the plugin, and tests it in a real DSH with a scripted model. */
import { ensureHarness } from "../tests/dsh/rig_install.ts";
import { build } from "./build.ts";
import { packForDsh } from "./packaging/dsh_package.ts";
import { checksIn, runSuite } from "./suite.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureHarness(), ensureTestPythons(), build().then(packForDsh)]);
await runSuite(checksIn("dsh"), { shortPass: ["page", "approval", "cards", "tools", "routes"] });
