import { PROJECT } from "./python_env.ts";
import { run } from "./run.ts";

// Minifying also keeps the paths of this machine's package cache out of the file.
await run(Deno.execPath(), ["bundle", "--quiet", "--minify", "--output", "dist/notebench.js", "main.ts"], {
  cwd: PROJECT,
});
