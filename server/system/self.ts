import { runtimeFolder } from "./home.ts";
import { envWithoutToken } from "./secrets.ts";

/** Asked now, because once an update has replaced the file, Linux answers with a name that does not exist. */
const PROGRAM = Deno.execPath();
/** A bundle needs no deno.json, and must not pick up one that lies above it. */
const SCRIPT = Deno.mainModule.endsWith(".ts")
  ? [new URL("../../main.ts", import.meta.url).href]
  : ["--no-config", Deno.mainModule];
const PROGRAM_ARGS = Deno.build.standalone ? [] : ["run", "-A", ...SCRIPT];

/** Starts a command of notebench's own, in a process that can outlive this one. */
export function spawnSelf(command: string, pipes: Pick<Deno.CommandOptions, "stdin" | "stdout">): Deno.ChildProcess {
  const env: Record<string, string> = { ...envWithoutToken(), DENO_NO_UPDATE_CHECK: "1", DENO_USR2_MEMORY_TRIM: "1" };
  // It works in another folder, so as to hold none of the user's, and a relative home would move with it.
  const cwd = runtimeFolder();
  if (env.NOTEBENCH_HOME) env.NOTEBENCH_HOME = Deno.realPathSync(env.NOTEBENCH_HOME);
  const args = [...PROGRAM_ARGS, command];
  return new Deno.Command(PROGRAM, { args, cwd, env, clearEnv: true, detached: true, stderr: "null", ...pipes })
    .spawn();
}
