/** `deno task start [OPTIONS]`: builds, then serves the panel and MCP on a copy of the tour notebook. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.ts";
import { BUNDLE } from "./packaging/files.ts";
import { cachePath, PROJECT, WINDOWS } from "./project.ts";

const folder = cachePath("tour");

console.error("Building notebench");
await build();
// What was changed in the copy last time is kept.
cpSync(join(PROJECT, "examples", "tour.ipynb"), join(folder, "tour.ipynb"), { force: false });
// An installed notebench joins the host that this starts. From the single file, that host can outlive the clone.
const server = new Deno.Command(Deno.execPath(), {
  args: ["run", "-A", BUNDLE, "tour.ipynb", "--root", folder, ...Deno.args],
  cwd: folder,
}).spawn();
// Windows gives Ctrl-C to the whole console, and `kill` there would leave no time to save.
if (WINDOWS) Deno.addSignalListener("SIGINT", () => {});
else for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, () => server.kill(signal));
Deno.exit((await server.status).code);
