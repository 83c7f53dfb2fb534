import { parse } from "node:path";
import { makePrivateFolder, runtimeFolder } from "./home.ts";
import { envWithoutToken } from "./secrets.ts";

/** Asked now, because once an update has replaced the file, Linux answers with a name that does not exist. */
const PROGRAM = Deno.execPath();
/** A bundle needs no deno.json, and must not pick up one that lies above it. */
const SCRIPT = Deno.mainModule.endsWith(".ts")
  ? [new URL("../../main.ts", import.meta.url).href]
  : ["--no-config", Deno.mainModule];
const PROGRAM_ARGS = Deno.build.standalone ? [] : ["run", "-A", ...SCRIPT];
const WINDOWS = Deno.build.os === "windows";
const RELAUNCH = "NOTEBENCH_RELAUNCH_FOR";

let client: number | undefined;

/** The words that start this program from any folder, with nothing on PATH. */
export function selfCommand(): string[] {
  return [PROGRAM, ...PROGRAM_ARGS];
}

/** Starts a command of notebench's own, in a process that can outlive this one. */
export function spawnSelf(command: string, pipes: Pick<Deno.CommandOptions, "stdin" | "stdout">): Deno.ChildProcess {
  const env: Record<string, string> = { ...envWithoutToken(), DENO_NO_UPDATE_CHECK: "1", DENO_USR2_MEMORY_TRIM: "1" };
  // It works in the top folder, which is not the user's and is never removed. A relative home would move with it.
  const cwd = parse(PROGRAM).root;
  if (env.NOTEBENCH_HOME) env.NOTEBENCH_HOME = Deno.realPathSync(makePrivateFolder(env.NOTEBENCH_HOME));
  if (WINDOWS) env[RELAUNCH] = String(client ?? 0);
  const args = [...PROGRAM_ARGS, command];
  return new Deno.Command(PROGRAM, { args, cwd, env, clearEnv: true, detached: true, stderr: "null", ...pipes })
    .spawn();
}

/** Notes which process the MCP client is, for `relaunch`. Comes before any read of standard input. */
export async function noteClient(): Promise<void> {
  if (WINDOWS) client = (await import("./windows_processes.ts")).inputOwner();
}

/** On Windows, a process from `spawnSelf` that starts other programs has a copy take its place. Gives the copy's id. */
export async function relaunch(): Promise<number | undefined> {
  const starter = Deno.env.get(RELAUNCH);
  if (starter === undefined) return undefined;
  Deno.env.delete(RELAUNCH);
  return (await import("./windows_processes.ts")).relaunchInBackground(Number(starter));
}

/** Its clients outlive an upgrade, and then start the new program. They alone have it work in the runtime folder. */
export function wasSpawnedByFirstRelease(): boolean {
  return Deno.env.has("DENO_USR2_MEMORY_TRIM") && Deno.cwd() === Deno.realPathSync(runtimeFolder());
}
