/** The adapter for MCP 2026-07-28, on the 2.x SDK. */
import type { Server, ServerContext } from "@modelcontextprotocol/server";
import type { Client } from "../../../clients/client.ts";
import type { Grant } from "../../../clients/grant.ts";
import type { Workspace } from "../../../clients/workspace.ts";
import { instructionsFor } from "../../../operations/skills/mod.ts";
import { isCardTool } from "../apps.ts";
import {
  ALL_CAPABILITIES,
  introduce,
  type Introduction,
  type Method,
  METHODS,
  type RequestContext,
  SERVER_INFO,
} from "../methods.ts";
import { PLAN_METHODS } from "../plans.ts";
import { sdk } from "./sdk.ts";
import { type Tasks, withTaskWaits } from "./tasks.ts";

export type Params = Record<string, unknown>;
export type Result = Record<string, unknown>;

/** Has `answer` called for the client that a request is from. It may change the request, and the result. */
export type AsClient = (
  method: string,
  params: Params,
  answer: (client: Client, params: Params) => Promise<Result>,
) => Promise<Result>;

export interface Door {
  readonly grant: Grant;
  readonly workspace: Workspace;
  readonly tasks: Tasks;
  readonly asClient: AsClient;
}

function introductionIn({ mcpReq }: ServerContext): Introduction {
  const envelope: Params = { ...mcpReq.envelope };
  return {
    clientInfo: envelope[sdk.CLIENT_INFO_META_KEY],
    capabilities: envelope[sdk.CLIENT_CAPABILITIES_META_KEY],
  } as Introduction;
}

export function createStatelessServer({ grant, workspace, tasks, asClient }: Door): Server {
  // Only `McpServer` takes extensions. It would check arguments by itself, so the methods go on the server inside it.
  const { server } = new sdk.McpServer(SERVER_INFO, {
    instructions: instructionsFor(grant),
    extensions: [tasks.extension],
  });
  server.registerCapabilities(ALL_CAPABILITIES as never);

  function serve(
    method: string,
    handler: (context: RequestContext, params: never) => unknown,
    params: Params,
    request: ServerContext,
  ): Promise<Result> {
    const answer = (waiting: Omit<RequestContext, "client" | "workspace">): Promise<Result> =>
      asClient(method, params, async (client, params) => {
        introduce(client, introductionIn(request));
        return await handler({ client, workspace, ...waiting }, params as never) as Result;
      });
    const { signal, notify } = request.mcpReq;
    const hasTasks = sdk.declaresTasksExtension(request);
    if (hasTasks && method === "tools/call" && !isCardTool(String(params.name))) return tasks.offer(request, answer);
    const result = answer({ signal, notify });
    return hasTasks && method === "tools/list" ? result.then(withTaskWaits) : result;
  }

  for (const [method, handler] of Object.entries(METHODS)) {
    server.setRequestHandler(
      method as Method,
      ({ params = {} }, request) => serve(method, handler, params, request) as never,
    );
  }
  for (const { method, params, handler } of PLAN_METHODS) {
    server.setRequestHandler(method, { params }, (params, request) => serve(method, handler, { ...params }, request));
  }
  return server;
}
