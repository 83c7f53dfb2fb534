import { dirname, join } from "node:path";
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
  /** The topics of the files that `--short` runs. */
  readonly shortPass?: readonly string[];
}

/** The tests in a folder that need an outside program. They are named so that `deno test` does not find them. */
export function checksIn(name: string): string[] {
  const folder = join(PROJECT, "tests", name);
  return [...Deno.readDirSync(folder)].map((entry) => join(folder, entry.name)).filter((file) =>
    file.endsWith("_check.ts")
  );
}

function chooseFiles(files: readonly string[], shortPass?: readonly string[]): readonly string[] {
  if (shortPass && Deno.args[0] === "--short") {
    return shortPass.map((topic) => join(dirname(files[0]), `${topic}_check.ts`));
  }
  return Deno.args.length > 0 ? Deno.args : files;
}

/** Runs tests on the built bundle: those that the command line names, or else `files`. */
export function runSuite(
  files: readonly string[],
  { inTurn, offline, env, shortPass }: SuiteOptions = {},
): Promise<void> {
  const command = Deno.env.get("NOTEBENCH_COMMAND") ?? JSON.stringify([Deno.execPath(), "run", "-A", BUNDLE]);
  const args = ["test", "-A", "--no-check", ...inTurn ? [] : ["--parallel"], ...chooseFiles(files, shortPass)];
  return (offline ? runOffline : run)(Deno.execPath(), args, {
    env: { ...PINNED_ENV, ...env, NOTEBENCH_COMMAND: command },
  });
}
