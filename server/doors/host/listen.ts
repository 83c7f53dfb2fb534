import { encode } from "../../common/bytes.ts";
import { delay } from "../../common/delay.ts";
import { tryHold } from "../../files/lock.ts";
import { removeIfExists } from "../../files/stat.ts";
import { isRunning } from "../../system/processes.ts";
import { relaunch, wasSpawnedByFirstRelease } from "../../system/self.ts";
import { connectToRunningHost } from "./connect.ts";
import { Registration } from "./registration.ts";
import { addressOf, isHostAlive, OWN_HOST, runtimeFile } from "./runtime_file.ts";

/** The only name under which a client of the first release looks for the host that it has started. */
const FIRST_RELEASE_HOST = "host-0.1.0";

/** Becomes this build's host, unless there is one. The client can connect while the rest is still loading. */
export async function runHost(): Promise<void> {
  if (await goOnInBackground()) return;
  const alias = wasSpawnedByFirstRelease() ? FIRST_RELEASE_HOST : undefined;
  const lock = tryHold(runtimeFile(OWN_HOST, "lock"));
  if (!lock) {
    if (alias) await (await connectToRunningHost(OWN_HOST, { role: "alias", name: alias }))?.lines.next();
    return await tellStarter("is running already");
  }
  removeIfExists(runtimeFile(OWN_HOST, "json"));
  logFaults(runtimeFile(OWN_HOST, "log"));
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const registration = new Registration(lock, {
    pid: Deno.pid,
    port: listener.addr.port,
    clientSecret: crypto.randomUUID(),
    hostSecret: crypto.randomUUID(),
  });
  if (alias) await registration.addName(alias);
  tellStarter("is listening");
  const { Host } = await import("./host.ts");
  await new Host(registration).serve(listener);
}

/** Gives false if this process has to be the host itself. The new one has no pipe to the starter, so this one answers. */
async function goOnInBackground(): Promise<boolean> {
  const pid = await relaunch();
  if (pid === undefined) return false;
  while (isRunning(pid) && addressOf(OWN_HOST)?.pid !== pid) await delay(5);
  // It has ended if it found a host, or failed.
  if (!isHostAlive(OWN_HOST)) return false;
  await tellStarter("is listening");
  return true;
}

async function tellStarter(state: string): Promise<void> {
  await Deno.stdout.write(encode(`The host (${OWN_HOST}) ${state}.\n`)).catch(() => {});
}

/** A fault in one call must not take every client's kernels with it. */
function logFaults(path: string): void {
  let written = 0;
  const log = async (event: Event, error: unknown): Promise<void> => {
    event.preventDefault();
    const { maskSecretsNow } = await import("../../common/secrets/mask.ts");
    const text = maskSecretsNow(`${new Date().toISOString()} ${(error as Error)?.stack ?? error}\n`);
    if (written < 1_000_000) Deno.writeTextFile(path, text, { append: written > 0, mode: 0o600 }).catch(() => {});
    written += text.length;
  };
  addEventListener("error", (event) => log(event, event.error));
  addEventListener("unhandledrejection", (event) => log(event, event.reason));
}
