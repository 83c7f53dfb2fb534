import { run } from "./run.ts";

/** As `run`, in a network namespace that has only loopback. */
export function runOffline(program: string, args: string[], options?: Deno.CommandOptions): Promise<void> {
  const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  return run("unshare", ["--net", "--map-root-user", ...withLoopback, program, ...args], options);
}

/** Runs a script that runs the corpus. Its notebooks are strangers' code, so they get no network. */
export async function runOnCorpus(script: string, args: string[] = []): Promise<void> {
  if (!Deno.env.get("NOTEBENCH_CORPUS")) throw new Error("Set NOTEBENCH_CORPUS to the folder of public notebooks.");
  // No package can be fetched once the network is gone.
  await run(Deno.execPath(), ["cache", "--quiet", "main.ts", script]);
  await runOffline(Deno.execPath(), ["run", "-A", script, ...args]);
}
