/** `deno task test:jupyter [--short | FILES]`: tests the built product against real Jupyter servers from PyPI. */
import { installJupyters } from "../tests/jupyter/rig_install.ts";
import { build } from "./build.ts";
import { checksIn, runSuite } from "./suite.ts";

await Promise.all([installJupyters(), build()]);
await runSuite(checksIn("jupyter"), {
  shortPass: ["contract", "room", "kernel_sharing", "server", "gateway", "stale", "bridge", "restart", "secrets"],
});
