/** Measures verify on the corpus. Its notebooks are strangers' code, so they get no network. */
import { run } from "./run.ts";
import { ensureTestPythons } from "./test_pythons.ts";

if (!Deno.env.get("NOTEBENCH_CORPUS")) {
  console.error("Set NOTEBENCH_CORPUS to the folder of public notebooks.");
  Deno.exit(2);
}
const MEASUREMENT = "tests/false_alarms/main.ts";
await ensureTestPythons();
// No package can be fetched once the network is gone.
await run(Deno.execPath(), ["cache", "--quiet", "main.ts", MEASUREMENT]);
const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
await run("unshare", ["--net", "--map-root-user", ...withLoopback, Deno.execPath(), "run", "-A", MEASUREMENT]);
