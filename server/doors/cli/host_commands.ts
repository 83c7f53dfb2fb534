import { connectToRunningHost, recallHosts, statusOf } from "../host/connect.ts";
import type { HostStatus } from "../host/host.ts";
import { describeHost } from "../host/other_hosts.ts";
import { BUILD_ID } from "../host/build_id.ts";
import { liveHosts, OWN_HOST } from "../host/runtime_file.ts";
import { discardAllStates } from "../../history/saved_states.ts";
import { countOf } from "../../common/quantities.ts";

const NO_HOST = "No host is running.";

/** Asks every host of the user's, whatever its build. One that does not answer fails the command, once all are asked. */
async function askAll(ask: (host: string) => Promise<HostStatus | undefined>): Promise<HostStatus[]> {
  await recallHosts();
  // This build's may be starting or ending, and so have no address.
  const asked = [...new Set([OWN_HOST, ...liveHosts().values()])].map(ask);
  await Promise.allSettled(asked);
  return (await Promise.all(asked)).filter((status) => status !== undefined);
}

function describe(status: HostStatus): string {
  const { build, startedAt, clients, services, kernels } = status;
  const other = build === BUILD_ID ? "" : ". It runs another version than this command";
  return [
    `Host ${describeHost(status)}, running since ${startedAt}${other}`,
    countOf(clients.length, "client"),
    ...clients.map(({ name, pid, root, readOnly }) =>
      `  ${name}, ${pid ? `process ${pid}` : "over HTTP"}, in ${root}${readOnly ? ", read-only" : ""}`
    ),
    ...services.map(({ url, root }) => `Serving ${root} at ${url}`),
    countOf(kernels.length, "kernel"),
    ...kernels.map(({ notebook, summary }) => `  ${notebook}: ${summary}`),
  ].join("\n");
}

export async function statusCommand(json: boolean): Promise<number> {
  const hosts = await askAll(statusOf);
  const [first = { pid: null, clients: [], services: [], kernels: [] }, ...otherHosts] = hosts;
  if (json) console.log(JSON.stringify({ running: hosts.length > 0, ...first, otherHosts }, null, 2));
  else console.log(hosts.map(describe).join("\n\n") || NO_HOST);
  return 0;
}

async function stop(host: string): Promise<HostStatus | undefined> {
  const channel = await connectToRunningHost(host, { role: "stop" });
  const status = await channel?.receive<HostStatus>();
  // The connection closes when the host has gone.
  await channel?.lines.next();
  return status;
}

export async function stopCommand(): Promise<number> {
  const hosts = await askAll(stop);
  discardAllStates();
  const kernels = countOf(hosts.flatMap(({ kernels }) => kernels).length, "kernel");
  const which = hosts.length === 1 ? "the host" : countOf(hosts.length, "host");
  console.log(hosts.length > 0 ? `Stopped ${which} and ${kernels}.` : NO_HOST);
  return 0;
}
