/** Asks the binary for its tools and skills, so that the plugin defines none. */
import { McpSession } from "./mcp.ts";
import type { Server } from "./server.ts";

export interface Tool {
  /** As the binary knows it. */
  readonly name: string;
  readonly description: string;
  readonly inputSchema: object;
}

export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly content: string;
}

const PATIENCE_MS = 20_000;

/** DSH keeps the name `run_code` for a tool of its own. */
export function withHarnessNames(text: string): string {
  return text.replace(/\brun_code\b/g, "run_notebook_code");
}

export async function readCatalogue(server: Server): Promise<{ tools: Tool[]; skills: Skill[] }> {
  const session = new McpSession(server);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const ask = <Result>(method: string, params?: object): Promise<Result> => session.request(method, params, signal);
  const { tools } = await ask<{ tools: Tool[] }>("tools/list");
  const { prompts } = await ask<{ prompts: Omit<Skill, "content">[] }>("prompts/list");
  const skills = await Promise.all(prompts.map(async ({ name, description }) => {
    const { messages } = await ask<{ messages: { content: { text: string } }[] }>("prompts/get", { name });
    return { name, description, content: withHarnessNames(messages.map(({ content }) => content.text).join("\n\n")) };
  }));
  return { tools, skills };
}
