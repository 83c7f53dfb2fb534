/** Jupyter Servers. What talks to them is loaded on first use. */
import * as z from "zod";
import type { Connected, ConnectRequest, Disconnected, ServerEntry } from "../backends/jupyter/connected_servers.ts";
import { runningServers } from "../kernels/remote/server/running_servers.ts";
import { publicPart } from "../common/pasted_url.ts";
import { suggestCall } from "./replies/reply.ts";
import type { Call } from "../clients/call.ts";
import { isNotebookName } from "../live/files.ts";
import { defineOperation } from "./operation.ts";

const connectedServers = () => import("../backends/jupyter/connected_servers.ts");

const name = z.string().refine((name) => /^\w[\w.-]{0,63}$/.test(name), "use letters, digits, dots and dashes")
  .optional();

async function connectTo(request: ConnectRequest, { workspace, client, isEmbeddedPage }: Call): Promise<Connected> {
  return await (await connectedServers()).connect(workspace, client, { ...request, onlyNearby: isEmbeddedPage });
}

export const listServers = defineOperation({
  name: "list_servers",
  description: "Lists connected Jupyter Servers, and those running on this machine.",
  effect: "read",
  input: z.strictObject({}),
  async run(_input, { workspace, client, isEmbeddedPage }): Promise<{ servers: ServerEntry[]; onlyNearby: boolean }> {
    const hasAny = workspace.connections.reachedBy(client).length > 0 || runningServers(client.grant.env).length > 0;
    const servers = hasAny ? await (await connectedServers()).serversFor(workspace, client) : [];
    return { servers, onlyNearby: isEmbeddedPage === true };
  },
  present({ servers }, reply, _input, { client }) {
    if (servers.length === 0 && client.grant.readOnly) {
      reply.add("No Jupyter Server is connected. A read-only client is shown no others, and needs a server's token.");
    } else if (servers.length === 0) {
      reply.add("No Jupyter Server is connected or running here. Notebooks in the root need none.");
    }
    for (const { name, url, root } of servers) {
      const state = name
        ? `connected as server ${JSON.stringify(name)}`
        : "not connected; connect_server needs only its url";
      reply.add(`${url}${root ? ` (serves ${root})` : ""}: ${state}.`);
    }
  },
});

export const connectServer = defineOperation({
  name: "connect_server",
  description: "Connects a Jupyter Server or hub. Pass the name it gives as `server` to other tools.",
  effect: "write",
  isOpenWorld: true,
  mostlyReads: true,
  input: z.strictObject({ url: z.string().describe("As in the browser"), token: z.string().optional(), name }),
  effectOf: () => "connects",
  plan: ({ url }) => ({ server: publicPart(url) }),
  run: connectTo,
  present({ name, url, path, warnings }, reply) {
    const next = suggestCall(isNotebookName(path) ? "open_notebook" : "list_notebooks", { path });
    reply.add(`Connected to ${url} as ${JSON.stringify(name)}. Next: ${next}.`);
    reply.add(`Name a notebook there by server: ${JSON.stringify(name)} and its path, or as ${name}://its/path.ipynb.`);
    for (const warning of warnings) reply.add(warning);
  },
});

/** Not a tool, so that no model asks a person for a password. */
export const logInServer = defineOperation({
  name: "log_in_server",
  description: "Connects a Jupyter Server with its password, which is not kept.",
  effect: "write",
  mostlyReads: true,
  input: z.strictObject({ url: z.string(), password: z.string(), name }),
  run: connectTo,
});

export const disconnectServer = defineOperation({
  name: "disconnect_server",
  description: "Forgets a server, and shuts down the kernels that only notebench used there.",
  effect: "destroy",
  input: z.strictObject({ server: z.string() }),
  effectOf: () => "disconnects",
  plan: ({ server }) => ({ server }),
  async run({ server }, { workspace, client }): Promise<Disconnected> {
    return await (await connectedServers()).disconnect(workspace, client, server);
  },
  present({ kernelsStopped, kernelsLeft }, reply, { server }) {
    reply.add(`Disconnected ${JSON.stringify(server)}. The server goes on running.`);
    if (kernelsStopped > 0) reply.add(`Kernels that only notebench used there were shut down: ${kernelsStopped}.`);
    if (kernelsLeft > 0) reply.add(`It did not answer, so kernels of notebench's may be left there: ${kernelsLeft}.`);
  },
});
