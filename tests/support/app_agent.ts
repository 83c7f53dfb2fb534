import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Agent } from "./product.ts";

export const WITH_APPS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } };

/** An agent whose client declares MCP Apps, by default on stdio. */
export async function appAgent(box, { args = [], env = {}, transport = undefined } = {}) {
  const [command, ...rest] = box.command;
  transport ??= new StdioClientTransport({
    command,
    args: [...rest, "mcp", "--root", box.root, ...args],
    env: { ...box.env, ...env },
  });
  const agent = new Agent(new Client({ name: "chat", version: "1" }, { capabilities: WITH_APPS }), transport);
  box.cleanUps.push(() => agent.close());
  await agent.client.connect(transport);
  return agent;
}
