/** The adapter for the revisions of MCP that open with `initialize`, on the 1.x SDK. */
// @ts-types="@modelcontextprotocol/sdk/shared/protocol"
import { Protocol } from "@modelcontextprotocol/sdk/shared/protocol.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  InitializeRequestSchema,
  LATEST_PROTOCOL_VERSION,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  type ServerNotification,
  type ServerRequest,
  type ServerResult,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { instructionsFor } from "../../operations/skills/mod.ts";
import { capabilitiesFor, introduce, type Method, METHODS, SERVER_INFO } from "./methods.ts";
import { PLAN_METHODS } from "./plans.ts";

const SCHEMAS = {
  "tools/list": ListToolsRequestSchema,
  "tools/call": CallToolRequestSchema,
  "prompts/list": ListPromptsRequestSchema,
  "prompts/get": GetPromptRequestSchema,
  "resources/list": ListResourcesRequestSchema,
  "resources/templates/list": ListResourceTemplatesRequestSchema,
  "resources/read": ReadResourceRequestSchema,
} satisfies Record<Method, unknown>;

const PLAN_REQUESTS = PLAN_METHODS.map(({ method, params, handler }) => ({
  schema: z.object({ method: z.literal(method), params }),
  handler,
}));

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

/** The operations as an MCP server for one client, on whichever transport it is then connected to. */
export function createMcpServer(client: Client, workspace: Workspace, isReplyOnly = false): McpServer {
  const server = new McpServer();

  server.setRequestHandler(InitializeRequestSchema, ({ params }) => {
    introduce(client, params);
    const { protocolVersion } = params;
    return {
      protocolVersion: SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion)
        ? protocolVersion
        : LATEST_PROTOCOL_VERSION,
      capabilities: capabilitiesFor(client),
      serverInfo: SERVER_INFO,
      instructions: instructionsFor(client.grant),
    };
  });

  for (const schema of Object.values(SCHEMAS)) {
    server.setRequestHandler(schema, ({ method, params }, { signal, sendNotification: notify }) => {
      return METHODS[method]({ client, workspace, signal, notify, isReplyOnly }, params as never);
    });
  }
  for (const { schema, handler } of PLAN_REQUESTS) {
    server.setRequestHandler(
      schema,
      ({ params }, { signal }) => handler({ client, workspace, signal }, params as never),
    );
  }
  return server;
}
