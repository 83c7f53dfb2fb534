import { type HostAddress, RuntimeFiles } from "./runtime_file.ts";

/** Becomes the user's host, unless there is one. The client can connect while the rest is still loading. */
export async function runHost(): Promise<void> {
  const files = new RuntimeFiles();
  const lock = files.tryLock(true);
  if (!lock) return;
  files.withdraw();
  logFaults(files.log);
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const address: HostAddress = {
    pid: Deno.pid,
    port: listener.addr.port,
    clientSecret: crypto.randomUUID(),
    hostSecret: crypto.randomUUID(),
  };
  files.publish(address);
  Deno.stdout.write(new TextEncoder().encode("The host is listening.\n")).catch(() => {});
  const { Host } = await import("./host.ts");
  await new Host(files, address).serve(listener);
  lock.close();
}

/** A fault in one call must not take every client's kernels with it. */
function logFaults(path: string): void {
  let written = 0;
  const log = (event: Event, error: unknown): void => {
    event.preventDefault();
    const text = `${new Date().toISOString()} ${(error as Error)?.stack ?? error}\n`;
    if (written < 1_000_000) Deno.writeTextFile(path, text, { append: written > 0, mode: 0o600 }).catch(() => {});
    written += text.length;
  };
  addEventListener("error", (event) => log(event, event.error));
  addEventListener("unhandledrejection", (event) => log(event, event.reason));
}
