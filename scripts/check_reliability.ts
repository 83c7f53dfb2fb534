/** `deno task test:reliability [FILES]`: runs the reliability tests at full size, one at a time, and prints figures. */
import { join } from "node:path";
import { build } from "./build.ts";
import { BUNDLE } from "./packaging/files.ts";
import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";
import { ensureTestPythons } from "./test_pythons.ts";

await Promise.all([ensureTestPythons(), build()]);
const files = Deno.args.length > 0 ? Deno.args : [join(PROJECT, "tests", "reliability")];
await run(Deno.execPath(), ["test", "-A", "--no-check", ...files], {
  env: { NOTEBENCH_COMMAND: JSON.stringify([Deno.execPath(), "run", "-A", BUNDLE]), NOTEBENCH_FULL_SIZE: "1" },
});
