import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { callForModel } from "../operations/mod.ts";
import { oneLine } from "../present/outputs/clip.ts";
import { NOTEBOOK_SKILL, SKILLS } from "../skills/mod.ts";
import { VERSION } from "../version.ts";
import type { Client } from "../workspace/client.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { toolsFor } from "./tools.ts";

/** The operations as an MCP server for one client, on whichever transport it is then connected to. */
export function createMcpServer(client: Client, workspace: Workspace): Server {
  const server = new Server({ name: "notebench", version: VERSION }, {
    capabilities: { tools: {}, prompts: {} },
    instructions: NOTEBOOK_SKILL.text,
    // The SDK would build a schema compiler, at a cost to every start, for asking the user questions; this never does.
    jsonSchemaValidator: {
      getValidator: () => {
        throw new Error("notebench does not use elicitation");
      },
    },
  });
  server.oninitialized = () => client.name = oneLine(server.getClientVersion()?.name ?? "", 60) || client.name;

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolsFor(client.grant) }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let count = 0;
    const progress = progressToken === undefined ? undefined : (message: string): void => {
      const params = { progressToken, progress: ++count, message };
      sendNotification({ method: "notifications/progress", params }).catch(() => {});
    };
    const call = { client, workspace, signal, progress };
    const { text, images, isError } = await callForModel(params.name, params.arguments ?? {}, call);
    const pictures = images.map(({ mime, base64 }) => ({ type: "image" as const, mimeType: mime, data: base64 }));
    return { content: [{ type: "text", text }, ...pictures], ...isError && { isError } };
  });

  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: SKILLS.map(({ name, description }) => ({ name, description })),
  }));

  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const skill = SKILLS.find(({ name }) => name === params.name);
    if (!skill) throw new McpError(ErrorCode.InvalidParams, `There is no prompt ${JSON.stringify(params.name)}`);
    return {
      description: skill.description,
      messages: [{ role: "user", content: { type: "text", text: skill.text } }],
    };
  });

  return server;
}
