/** `deno task test:jupyter [FILES]`: tests the built product against real Jupyter servers from PyPI. */
import { join } from "node:path";
import { installJupyters } from "../tests/jupyter/rig_install.ts";
import { build } from "./build.ts";
import { BUNDLE } from "./packaging/files.ts";
import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";

await Promise.all([installJupyters(), build()]);
const folder = join(PROJECT, "tests", "jupyter");
const checks = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith("_check.ts"));
const files = Deno.args.length > 0 ? Deno.args : checks.map(({ name }) => join(folder, name));
await run(Deno.execPath(), ["test", "-A", "--no-check", "--parallel", ...files], {
  env: { NOTEBENCH_COMMAND: JSON.stringify([Deno.execPath(), "run", "-A", BUNDLE]) },
});
