import type { Transport } from "@modelcontextprotocol/server";
import type { Client } from "../../../clients/client.ts";
import type { Workspace } from "../../../clients/workspace.ts";
import { sdk } from "./sdk.ts";
import { type AsClient, createStatelessServer } from "./server.ts";
import { Tasks } from "./tasks.ts";

/** Each `notebench mcp` has one client, so that client is known without any handle. */
export function serveStateless(transport: Transport, client: Client, workspace: Workspace): { close(): Promise<void> } {
  const tasks = new Tasks(client.grant);
  const asClient: AsClient = (_method, params, answer) => answer(client, params);
  const served = sdk.serveStdio(() => createStatelessServer({ grant: client.grant, workspace, tasks, asClient }), {
    transport,
    legacy: "reject",
  });
  return {
    close() {
      tasks.close();
      return served.close();
    },
  };
}
