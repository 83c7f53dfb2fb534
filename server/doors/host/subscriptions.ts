/** MCP 2026-07-28 sends news only to a `subscriptions/listen` request that stays open. It has to outlast a host. */
import type { Id } from "../mcp/json_rpc.ts";

interface Message {
  readonly id?: Id;
  readonly method?: string;
  readonly params?: { _meta?: Record<string, unknown>; notifications?: Record<string, unknown> };
}

const ID_KEY = "io.modelcontextprotocol/subscriptionId";

/** The id of the request that this message acknowledges, if it is such a message. */
export function acknowledgedBy({ method, params }: Message): Id | undefined {
  return method === "notifications/subscriptions/acknowledged" ? params?._meta?.[ID_KEY] as Id : undefined;
}

/** What a client gets in place of a second acknowledgement. The new host may be of another build, with other lists. */
export function listChanges({ params }: Message): object[] {
  return ["tools", "prompts"].filter((list) => params?.notifications?.[`${list}ListChanged`]).map((list) => ({
    jsonrpc: "2.0",
    method: `notifications/${list}/list_changed`,
    params: { _meta: params?._meta },
  }));
}
