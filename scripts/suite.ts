import { join } from "node:path";
import { runOffline } from "./offline.ts";
import { BUNDLE } from "./packaging/files.ts";
import { PROJECT } from "./project.ts";
import { PINNED_ENV } from "./python_env.ts";
import { run } from "./run.ts";

export interface SuiteOptions {
  /** Runs the files one at a time. */
  readonly inTurn?: boolean;
  /** Leaves the tests no network but loopback. */
  readonly offline?: boolean;
  readonly env?: Record<string, string>;
}

/** The tests in a folder that need an outside program. They are named so that `deno test` does not find them. */
export function checksIn(name: string): string[] {
  const folder = join(PROJECT, "tests", name);
  return [...Deno.readDirSync(folder)].map((entry) => join(folder, entry.name)).filter((file) =>
    file.endsWith("_check.ts")
  );
}

/** Runs tests on the built bundle: those that the command line names, or else `files`. */
export function runSuite(files: readonly string[], { inTurn, offline, env }: SuiteOptions = {}): Promise<void> {
  const command = Deno.env.get("NOTEBENCH_COMMAND") ?? JSON.stringify([Deno.execPath(), "run", "-A", BUNDLE]);
  const args = ["test", "-A", "--no-check", ...inTurn ? [] : ["--parallel"], ...Deno.args.length ? Deno.args : files];
  return (offline ? runOffline : run)(Deno.execPath(), args, {
    env: { ...PINNED_ENV, ...env, NOTEBENCH_COMMAND: command },
  });
}
