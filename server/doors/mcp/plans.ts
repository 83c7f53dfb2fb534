/** What an application that asks before code runs adds to MCP. */
import type { ServerResult } from "@modelcontextprotocol/sdk/types";
import * as z from "zod";
import { APPROVED_KEY, type CallPlan, PLAN_METHOD, STOP_WAITING_METHOD } from "../../common/call_plan.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { planCall } from "../../operations/mod.ts";
import type { McpServer } from "./server.ts";

const planRequest = z.object({
  method: z.literal(PLAN_METHOD),
  params: z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() }),
});
const stopWaitingRequest = z.object({ method: z.literal(STOP_WAITING_METHOD) });

/** Over HTTP each request has a server of its own, so this is kept by client. */
const waits = new WeakMap<Client, AbortController>();

/** Fires when the client asks its calls to stop waiting. */
export function hurrySignal(client: Client): AbortSignal {
  if (!waits.has(client)) waits.set(client, new AbortController());
  return waits.get(client)!.signal;
}

/** A plan of another shape matches no call, and so approves nothing. */
export function approvedIn(meta: Record<string, unknown> | undefined): CallPlan | undefined {
  return meta?.[APPROVED_KEY] === undefined ? undefined : Object(meta[APPROVED_KEY]);
}

export function answerPlans(server: McpServer, client: Client, workspace: Workspace): void {
  server.setRequestHandler(planRequest, async ({ params }, { signal }): Promise<ServerResult> => {
    const result = await planCall(params.name, params.arguments ?? {}, { client, workspace, signal });
    if ("effect" in result) return { content: [], plan: result };
    return { content: [{ type: "text", text: result.text }], isError: true };
  });
  server.setRequestHandler(stopWaitingRequest, () => {
    waits.get(client)?.abort();
    waits.delete(client);
    return {};
  });
}
