/** `deno task check`: format and lint for everything, types and imports for the source, and links for the docs. */
import { checkDocs } from "./check_docs.ts";
import { checkImports } from "./check_imports.ts";
import { ensureVenv } from "./python_env.ts";
import { run } from "./run.ts";

const deno = (...args: string[]): Promise<void> => run(Deno.execPath(), args);
const sourcesIn = (folder: string): string[] =>
  [...Deno.readDirSync(folder)].map(({ name }) => `${folder}/${name}`).filter((name) => name.endsWith(".ts"));

/** Each is checked apart, because they run with different globals. */
const PROGRAMS = [
  ["main.ts", ...sourcesIn("scripts")],
  [...sourcesIn("ui/entries"), ...sourcesIn("ui/frames")],
  ["plugins/dsh/main.ts", "plugins/dsh/client/main.ts"],
  ["plugins/vscode/main.ts"],
];

await deno("fmt", "--check");
await deno("lint");
await deno("task", "--quiet", "docs", "--check");
const faults = [...checkDocs(), ...await checkImports(PROGRAMS.flat())];
if (faults.length > 0) {
  console.error(faults.join("\n"));
  Deno.exit(1);
}
for (const entries of PROGRAMS) await deno("check", ...entries);

const python = await ensureVenv("lint", ["ruff", "mypy", "ipython", "comm", "jupyter_client", "matplotlib-inline"]);
await run(python, ["-m", "ruff", "format", "--check"]);
await run(python, ["-m", "ruff", "check"]);
await run(python, ["-m", "mypy"]);
