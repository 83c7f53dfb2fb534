import { delay } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { spawnSelf } from "../../system/self.ts";
import { Channel, type Hello } from "./channel.ts";
import { type HostAddress, RuntimeFiles } from "./runtime_file.ts";

const PATIENCE_MS = 30_000;
const MAX_FAILED_STARTS = 3;

/** Connects to the user's host, if one is running. */
export function connectToRunningHost(hello: Hello): Promise<Channel | undefined> {
  return connect(hello, () => Promise.resolve(false));
}

/** Connects to the user's host, starting it if need be. Of several that start at once, one stays and serves all. */
export async function connectToHost(hello: Hello): Promise<Channel> {
  let failures = 0;
  return (await connect(hello, async (files) => {
    if (await startHost() || ++failures < MAX_FAILED_STARTS) return true;
    throw new Failure(
      "host_unavailable",
      `The host does not start. See ${files.log}, or run \`notebench host\` to watch.`,
    );
  }))!;
}

async function connect(
  hello: Hello,
  whenAbsent: (files: RuntimeFiles) => Promise<boolean>,
): Promise<Channel | undefined> {
  const files = new RuntimeFiles();
  let address: HostAddress | undefined;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    // Without a live host the file is stale, and its port may be anyone's by now.
    if (!files.isHostAlive()) {
      if (await whenAbsent(files)) continue;
      return undefined;
    }
    address = files.read();
    const channel = address && await greet(address, hello);
    if (channel) return channel;
    await delay(5);
  }
  const which = address ? ` (process ${address.pid})` : "";
  throw new Failure("host_unavailable", `The host${which} is running but does not answer. End it, and try again.`);
}

async function greet({ port, clientSecret, hostSecret }: HostAddress, hello: Hello): Promise<Channel | undefined> {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port }).catch(() => undefined);
  if (!connection) return undefined;
  const channel = new Channel(connection);
  channel.writer.write(clientSecret);
  if (!await channel.expectSecret(hostSecret, PATIENCE_MS / 3)) return void channel.close();
  channel.send(hello);
  return channel;
}

/** Resolves when the new process listens, or has ended; false if it failed. */
async function startHost(): Promise<boolean> {
  const child = spawnSelf("host", { stdin: "null", stdout: "piped" });
  const reader = child.stdout.getReader();
  const { done } = await reader.read();
  reader.cancel();
  if (done) return (await child.status).success;
  child.unref();
  return true;
}
