/** `deno task check`: format and lint for everything, and types for the source. */
import { ensureVenv } from "./python_env.ts";
import { run } from "./run.ts";

const deno = (...args: string[]): Promise<void> => run(Deno.execPath(), args);
const sourcesIn = (folder: string): string[] =>
  [...Deno.readDirSync(folder)].map(({ name }) => `${folder}/${name}`).filter((name) => name.endsWith(".ts"));

await deno("fmt", "--check");
await deno("lint");
await deno("task", "--quiet", "docs", "--check");
await deno("check", "main.ts", ...sourcesIn("scripts"));
await deno("check", ...sourcesIn("ui/entries"), ...sourcesIn("ui/frames"));
await deno("check", "ui/plugins/dsh/main.ts", "ui/plugins/dsh/client/main.ts");
await deno("check", "ui/plugins/vscode/main.ts");

const python = await ensureVenv("lint", [
  "ruff==0.17.8",
  "mypy==2.5.0",
  "ipython==9.19.1",
  "comm",
  "jupyter_client==8.10.0",
  "matplotlib-inline",
]);
await run(python, ["-m", "ruff", "format", "--check"]);
await run(python, ["-m", "ruff", "check"]);
await run(python, ["-m", "mypy"]);
