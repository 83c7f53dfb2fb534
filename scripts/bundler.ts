import { patch } from "./patch.ts";
import { PROJECT } from "./project.ts";
import { run } from "./run.ts";

let installed: Promise<void> | undefined;

/** Deno fetches its bundler on first use, and processes that do so at the same time delete each other's copy. */
async function installBundler(): Promise<void> {
  const empty = await Deno.makeTempFile({ suffix: ".js" });
  await run(Deno.execPath(), ["bundle", "--quiet", empty], { cwd: PROJECT, stdout: "null" });
  await Deno.remove(empty);
}

/** Runs `deno bundle`. Minifying also keeps the paths of this machine's package cache out of the result. */
export async function runBundler(...args: string[]): Promise<void> {
  await (installed ??= installBundler());
  await run(Deno.execPath(), ["bundle", "--quiet", "--minify", ...args], { cwd: PROJECT });
}

/**
 * Deno turns the test `name||!m||!m.__esModule?` in the bundler's CommonJS helper into `1 ?`, with a pattern that stops
 * at a `$`. Where the minifier has put one in the name, its first part stays and the code throws as it loads.
 */
export function readBundle(path: string): string {
  const code = Deno.readTextFileSync(path);
  // Minified code has no space before a `?` of its own.
  if (!code.includes("$1 ?")) return code;
  return patch(code, /\([\w$]*\$1 \?(?=[\w$]+\([\w$]+,"default",)/g, () => "(1 ?", "mend the CommonJS helper");
}
