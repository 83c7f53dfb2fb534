/** `deno task test:dsh [FILES]`: packs the plugin, and tests it in a real DeepSeek Harness with a scripted model. */
import { join } from "node:path";
import { ensureHarness } from "../tests/dsh/rig_install.ts";
import { build } from "./build.ts";
import { packForDsh } from "./packaging/dsh_package.ts";
import { BUNDLE } from "./packaging/files.ts";
import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureHarness(), ensureTestPythons(), build().then(packForDsh)]);
const folder = join(PROJECT, "tests", "dsh");
const checks = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith("_check.ts"));
const files = Deno.args.length > 0 ? Deno.args : checks.map(({ name }) => join(folder, name));
await run(Deno.execPath(), ["test", "-A", "--no-check", "--parallel", ...files], {
  env: { NOTEBENCH_COMMAND: JSON.stringify([Deno.execPath(), "run", "-A", BUNDLE]) },
});
