import type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
import type { LineReader } from "../../system/lines.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { createMcpServer } from "./server.ts";

interface Connection {
  readonly lines: LineReader;
  send(message: unknown): Promise<void>;
}

/** Serves MCP on a connection from `notebench mcp`, which has checked each line, until it closes. */
export async function serveMcp(channel: Connection, client: Client, workspace: Workspace): Promise<void> {
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: (message) => channel.send(message),
    close: () => Promise.resolve(transport.onclose?.()),
  };
  const server = createMcpServer(client, workspace);
  await server.connect(transport);
  try {
    for (let line; (line = await channel.lines.next()) !== undefined;) transport.onmessage!(JSON.parse(line));
  } finally {
    await server.close();
  }
}
