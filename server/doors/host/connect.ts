import { join } from "node:path";
import { delay, within } from "../../common/delay.ts";
import { Failure } from "../../common/failure.ts";
import { attempt, namesIn } from "../../files/lenient.ts";
import { isLocked } from "../../files/lock.ts";
import { isRunning } from "../../system/processes.ts";
import { spawnSelf } from "../../system/self.ts";
import { BUILD_ID } from "./build_id.ts";
import { Channel, type Hello } from "./channel.ts";
import type { HostStatus } from "./host.ts";
import { joinedNotice, notebooksHeldIn } from "./other_hosts.ts";
import {
  addressOf,
  type HostAddress,
  isHostAlive,
  lastingFolder,
  liveHosts,
  OWN_HOST,
  runtimeFile,
} from "./runtime_file.ts";

const PATIENCE_MS = 30_000;
/** A host of another build that hangs must not keep this one's clients waiting. */
const OTHER_HOST_PATIENCE_MS = 3_000;
const MAX_FAILED_STARTS = 3;

/** Connects to a host, if it is running. */
export function connectToRunningHost(host: string, hello: Hello): Promise<Channel | undefined> {
  return connect(host, hello, () => Promise.resolve(undefined));
}

/** Connects to this build's host, starting it if need be. Of several that start at once, one stays and serves all. */
export async function connectToHost(hello: Hello): Promise<Channel> {
  let failures = 0;
  return (await connect(OWN_HOST, hello, async (host) => {
    await recallHosts();
    if (isHostAlive(host)) return host;
    const started = await startHost();
    if (started || ++failures < MAX_FAILED_STARTS) return started ?? host;
    throw new Failure(
      "host_unavailable",
      `The host does not start. See ${runtimeFile(host, "log")}, or run \`notebench host\` to watch.`,
    );
  }))!;
}

/**
 * As `connectToHost`. But a client that comes back after an upgrade must find its variables, so where only another
 * build's host holds kernels in the root and cannot put them to sleep, it joins that one. `notice` then says so.
 */
export async function connectToKernelsOf(root: string, hello: Hello): Promise<{ channel: Channel; notice?: string }> {
  await recallHosts();
  const isAlone = [...liveHosts().values()].every((host) => host === OWN_HOST);
  for (const [host, status] of isAlone ? [] : await otherHosts()) {
    const notebooks = notebooksHeldIn(root, status);
    if (notebooks.length === 0 || (status.build !== BUILD_ID && await givesWay(host))) continue;
    const channel = await connectToRunningHost(host, hello);
    if (channel) return { channel, notice: status.build === BUILD_ID ? undefined : joinedNotice(status, notebooks) };
  }
  return { channel: await connectToHost(hello) };
}

/** A host of the first release answers with its status. */
async function givesWay(host: string): Promise<boolean> {
  const channel = await connectToRunningHost(host, { role: "give way" });
  try {
    return (await channel?.receive<{ isAsleep?: boolean }>())?.isAsleep === true;
  } finally {
    channel?.close();
  }
}

export async function statusOf(host: string): Promise<HostStatus | undefined> {
  const channel = await connectToRunningHost(host, { role: "status" });
  try {
    return await channel?.receive<HostStatus>();
  } finally {
    channel?.close();
  }
}

/** By name, the hosts that are not this process and answer in good time. */
export async function otherHosts(): Promise<[string, HostStatus][]> {
  const asked = [...liveHosts()].filter(([pid]) => pid !== Deno.pid).map(async ([, host]) => {
    const status = await within(OTHER_HOST_PATIENCE_MS, statusOf(host).catch(() => undefined));
    return status ? [[host, status] as [string, HostStatus]] : [];
  });
  return (await Promise.all(asked)).flat();
}

/** Has each host whose runtime files were removed put them back, which it does before it deals with any connection. */
export async function recallHosts(): Promise<void> {
  await Promise.all(
    namesIn(lastingFolder()).map(async (name) => {
      const [, pid, port] = /^(\d+)-(\d+)$/.exec(name)?.map(Number) ?? [];
      if (!port) return;
      const path = join(lastingFolder(), name);
      if (!attempt(() => isLocked(path))) return attempt(() => Deno.removeSync(path));
      // In a home folder that machines share, it may be another machine's.
      if (liveHosts().has(pid) || !isRunning(pid)) return;
      const channel = await dial(port);
      if (!channel) return;
      // An empty line is no secret, so the host hangs up.
      channel.writer.write("");
      await within(OTHER_HOST_PATIENCE_MS, channel.lines.next().catch(() => {}));
      channel.close();
    }),
  );
}

/** `whenAbsent` gives the name of the host to try next, or undefined to give up. */
async function connect(
  first: string,
  hello: Hello,
  whenAbsent: (host: string) => Promise<string | undefined>,
): Promise<Channel | undefined> {
  let host: string | undefined = first;
  let address: HostAddress | undefined;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    // Without a live host the file is stale, and its port may be anyone's by now.
    if (!isHostAlive(host)) {
      if ((host = await whenAbsent(host))) continue;
      return undefined;
    }
    address = addressOf(host);
    const channel = address && await greet(address, hello);
    if (channel) return channel;
    if (!address) await recallHosts();
    await delay(5);
  }
  const which = address ? ` (process ${address.pid})` : "";
  throw new Failure("host_unavailable", `The host${which} is running but does not answer. End it, and try again.`);
}

function dial(port: number): Promise<Channel | undefined> {
  return Deno.connect({ hostname: "127.0.0.1", port }).then((connection) => new Channel(connection), () => undefined);
}

async function greet({ port, clientSecret, hostSecret }: HostAddress, hello: Hello): Promise<Channel | undefined> {
  const channel = await dial(port);
  if (!channel) return undefined;
  channel.writer.write(clientSecret);
  if (!await channel.expectSecret(hostSecret, PATIENCE_MS / 3)) return void channel.close();
  channel.send(hello);
  return channel;
}

/**
 * Gives the name of the host that the new process is or found, and undefined if it failed. That is another build's if
 * an upgrade has replaced the program since this process began.
 */
async function startHost(): Promise<string | undefined> {
  const child = spawnSelf("host", { stdin: "null", stdout: "piped" });
  const reader = child.stdout.getReader();
  const { value } = await reader.read();
  reader.cancel();
  child.unref();
  return /\((host-\S+)\)/.exec(new TextDecoder().decode(value))?.[1];
}
