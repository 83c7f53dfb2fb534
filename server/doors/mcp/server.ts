// @ts-types="@modelcontextprotocol/sdk/shared/protocol"
import { Protocol } from "@modelcontextprotocol/sdk/shared/protocol.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  InitializeRequestSchema,
  LATEST_PROTOCOL_VERSION,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
  type ServerResult,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/sdk/types.js";
import { callForModel, isBoardTool, toolSetsFor } from "../../operations/mod.ts";
import { CARD_KEY } from "../../common/card.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { NOTEBOOK_SKILL, SKILLS } from "../../operations/skills/mod.ts";
import { VERSION } from "../../common/version.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { answerPlans, approvedIn, hurrySignal } from "./plans.ts";
import { toolsFor } from "./tools.ts";

/**
 * The SDK's own `Server` adds to `Protocol` what a server needs to ask things of its client, and with that a JSON Schema
 * compiler that every start would have to load. This one asks nothing, so it has no capabilities to check.
 */
export class McpServer extends Protocol<ServerRequest, ServerNotification, ServerResult> {
  protected override assertCapabilityForMethod(): void {}
  protected override assertNotificationCapability(): void {}
  protected override assertRequestHandlerCapability(): void {}
  protected override assertTaskCapability(): void {}
  protected override assertTaskHandlerCapability(): void {}
}

/** The tool sets that each client last listed. Over HTTP, a client outlasts its server. */
const listedSets = new WeakMap<Client, string>();
const outdatedLists = new WeakSet<Client>();

function compareToolSets(client: Client): void {
  if (!listedSets.has(client) || listedSets.get(client) === toolSetsFor(client.grant).join()) return;
  listedSets.delete(client);
  outdatedLists.add(client);
}

/** The operations as an MCP server for one client, on whichever transport it is then connected to. */
export function createMcpServer(client: Client, workspace: Workspace): McpServer {
  const server = new McpServer();

  server.setRequestHandler(InitializeRequestSchema, ({ params: { clientInfo, protocolVersion } }) => {
    client.name = oneLine(clientInfo.name, 60) || client.name;
    return {
      protocolVersion: SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion)
        ? protocolVersion
        : LATEST_PROTOCOL_VERSION,
      capabilities: { tools: { listChanged: true }, prompts: { listChanged: true } },
      serverInfo: { name: "notebench", version: VERSION },
      instructions: NOTEBOOK_SKILL.text,
    };
  });

  server.setRequestHandler(ListToolsRequestSchema, () => {
    listedSets.set(client, toolSetsFor(client.grant).join());
    return { tools: toolsFor(client.grant, workspace.editors.size > 0) };
  });

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let count = 0;
    const progress = progressToken === undefined ? undefined : (message: string): void => {
      const params = { progressToken, progress: ++count, message };
      sendNotification({ method: "notifications/progress", params }).catch(() => {});
    };
    const wantsCard = params._meta?.[CARD_KEY] === true;
    const hurry = wantsCard ? hurrySignal(client) : undefined;
    const call = { client, workspace, signal, progress, wantsCard, hurry, approved: approvedIn(params._meta) };
    // Someone else may have made a board. The look for it fits in while the call waits for the disk or the kernel.
    setImmediate(() => compareToolSets(client));
    const { text, images, isError, card } = await callForModel(params.name, params.arguments ?? {}, call);
    if (isBoardTool(params.name)) compareToolSets(client);
    if (outdatedLists.delete(client)) {
      for (const method of ["notifications/tools/list_changed", "notifications/prompts/list_changed"] as const) {
        await sendNotification({ method }).catch(() => {});
      }
    }
    const pictures = images.map(({ mime, base64 }) => ({ type: "image" as const, mimeType: mime, data: base64 }));
    const content = [{ type: "text" as const, text }, ...pictures];
    return { content, ...isError && { isError }, ...card && { _meta: { [CARD_KEY]: card } } };
  });

  answerPlans(server, client, workspace);

  server.setRequestHandler(ListPromptsRequestSchema, () => {
    const skills = SKILLS.filter(({ set }) => toolSetsFor(client.grant).includes(set));
    return { prompts: skills.map(({ name, description }) => ({ name, description })) };
  });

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
