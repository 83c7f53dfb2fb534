import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Environment } from "./environment.ts";

/** The one notebook that a session works on, in its root. */
export const NOTEBOOK = "bench.ipynb";

/** A running MCP server. Each method makes the fewest calls that the server allows, and gives the replies' text. */
export interface Session extends AsyncDisposable, Pick<ToolClient, "call"> {
  createAndRun(source: string): Promise<string>;
  open(options: { willRun: boolean }): Promise<string>;
  runCell(index: number): Promise<string>;
  /** Where one call can run the whole notebook. */
  runAll?(): Promise<string>;
  editCell(index: number, source: string): Promise<string>;
  readAll(): Promise<string>;
  /** Every process that it takes, the kernel included. */
  processes(): Promise<number[]>;
}

export interface Product {
  readonly name: string;
  /** For a product that can be run in several ways. */
  readonly mode?: string;
  /** Whether a reply promises that the change is on disk. If not, the clock runs on until it is. */
  readonly savesBeforeReply: boolean;
  start(environment: Environment, root: string): Promise<Session>;
}

export interface ToolClient {
  call(name: string, args: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
}

export interface ToolList {
  parametersOf(tool: string): Promise<string[]>;
}

const PATIENCE = { timeout: 600_000 };

export async function connect(transport: Transport): Promise<ToolClient & ToolList> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return {
    async call(name, args) {
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, PATIENCE);
      const text = (content as { text?: string }[]).map(({ text = "" }) => text).join("\n");
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    async parametersOf(tool) {
      const { tools } = await client.listTools();
      return Object.keys(tools.find(({ name }) => name === tool)?.inputSchema.properties ?? {});
    },
    close: () => client.close(),
  };
}
