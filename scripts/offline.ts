import { run } from "./run.ts";

/** Runs a script that runs the corpus. Its notebooks are strangers' code, so they get no network. */
export async function runOnCorpus(script: string, args: string[] = []): Promise<void> {
  if (!Deno.env.get("NOTEBENCH_CORPUS")) throw new Error("Set NOTEBENCH_CORPUS to the folder of public notebooks.");
  // No package can be fetched once the network is gone.
  await run(Deno.execPath(), ["cache", "--quiet", "main.ts", script]);
  const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  await run("unshare", ["--net", "--map-root-user", ...withLoopback, Deno.execPath(), "run", "-A", script, ...args]);
}
