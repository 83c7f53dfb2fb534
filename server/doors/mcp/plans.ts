/** What an application that asks before code runs adds to MCP. */
import type { ServerResult } from "@modelcontextprotocol/sdk/types";
import * as z from "zod";
import { APPROVED_KEY, type CallPlan, PLAN_METHOD, STOP_WAITING_METHOD } from "../../common/call_plan.ts";
import type { Call } from "../../clients/call.ts";
import type { Client } from "../../clients/client.ts";
import { planCall } from "../../operations/mod.ts";

type Caller = Pick<Call, "client" | "workspace" | "signal">;

const toolArguments = z.record(z.string(), z.unknown()).optional();
const planParams = z.object({ name: z.string(), arguments: toolArguments });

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

async function plan({ client, workspace, signal }: Caller, params: z.output<typeof planParams>): Promise<ServerResult> {
  const result = await planCall(params.name, params.arguments ?? {}, { client, workspace, signal });
  if ("effect" in result) return { content: [], plan: result };
  return { content: [{ type: "text", text: result.text }], isError: true };
}

function stopWaiting({ client }: Caller): ServerResult {
  waits.get(client)?.abort();
  waits.delete(client);
  return {};
}

/** Neither SDK knows these methods, so they come with schemas. */
export const PLAN_METHODS = [
  { method: PLAN_METHOD, params: planParams, handler: plan },
  // Where calls name their session in their arguments, so does this.
  { method: STOP_WAITING_METHOD, params: z.object({ arguments: toolArguments }).optional(), handler: stopWaiting },
];
