import type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
import type { LineReader } from "../../system/lines.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { isStateless } from "./revisions.ts";
import { createMcpServer } from "./server.ts";

interface Connection {
  readonly lines: LineReader;
  send(message: unknown): Promise<void>;
}

function transportOn(channel: Connection): Transport {
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: (message) => channel.send(message),
    close: () => Promise.resolve(transport.onclose?.()),
  };
  return transport;
}

/**
 * Serves MCP on a connection from `notebench mcp`, which has checked each line, until it closes. Each request chooses its
 * own adapter: a client may try the stateless revision and then initialize, and a new host joins in the middle.
 */
export async function serveMcp(channel: Connection, client: Client, workspace: Workspace): Promise<void> {
  const [initialized, stateless] = [transportOn(channel), transportOn(channel)];
  const server = createMcpServer(client, workspace);
  let statelessServer: { close(): Promise<void> } | undefined;
  await server.connect(initialized);
  try {
    for (let line; (line = await channel.lines.next()) !== undefined;) {
      const message = JSON.parse(line);
      if (isStateless(message)) {
        statelessServer ??= (await import("./stateless/stdio.ts")).serveStateless(
          stateless as never,
          client,
          workspace,
        );
      } else initialized.onmessage!(message);
      // A notification, such as a cancellation, need not name its revision.
      if (isStateless(message) || message.id === undefined) stateless.onmessage?.(message);
    }
  } finally {
    await Promise.all([server.close(), statelessServer?.close()]);
  }
}
