import { connectToRunningHost } from "../host/connect.ts";
import type { HostStatus } from "../host/host.ts";
import { countOf } from "../../common/quantities.ts";

const NO_HOST = "No host is running.";

export async function statusCommand(json: boolean): Promise<number> {
  const channel = await connectToRunningHost({ role: "status" });
  const status = await channel?.receive<HostStatus>();
  if (json) {
    console.log(
      JSON.stringify(
        { running: Boolean(status), ...status ?? { pid: null, clients: [], services: [], kernels: [] } },
        null,
        2,
      ),
    );
  } else if (!status) console.log(NO_HOST);
  else {
    const { pid, version, startedAt, clients, services, kernels } = status;
    console.log([
      `Host ${version}, process ${pid}, running since ${startedAt}`,
      countOf(clients.length, "client"),
      ...clients.map(({ name, pid, root, readOnly }) =>
        `  ${name}, ${pid ? `process ${pid}` : "over HTTP"}, in ${root}${readOnly ? ", read-only" : ""}`
      ),
      ...services.map(({ url, root }) => `Serving ${root} at ${url}`),
      countOf(kernels.length, "kernel"),
      ...kernels.map(({ notebook, summary }) => `  ${notebook}: ${summary}`),
    ].join("\n"));
  }
  return 0;
}

export async function stopCommand(): Promise<number> {
  const channel = await connectToRunningHost({ role: "stop" });
  const status = await channel?.receive<HostStatus>();
  // The connection closes when the host has gone.
  await channel?.lines.next();
  console.log(status ? `Stopped the host and ${countOf(status.kernels.length, "kernel")}.` : NO_HOST);
  return 0;
}
