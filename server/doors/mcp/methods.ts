/** What notebench answers over MCP, in every revision. It takes only types from an SDK, so either one can serve it. */
import type {
  CallToolRequest,
  CallToolResult,
  GetPromptRequest,
  GetPromptResult,
  ListPromptsResult,
  ListResourcesResult,
  ListResourceTemplatesResult,
  ListToolsResult,
  ReadResourceRequest,
  ReadResourceResult,
  ServerCapabilities,
  ServerNotification,
} from "@modelcontextprotocol/sdk/types";
import { callForModel, isBoardTool, toolSetsFor } from "../../operations/mod.ts";
import { CARD_KEY } from "../../common/card.ts";
import { oneLine } from "../../common/outputs/clip.ts";
import { skillsFor } from "../../operations/skills/mod.ts";
import { VERSION } from "../../common/version.ts";
import type { Client } from "../../clients/client.ts";
import type { Workspace } from "../../clients/workspace.ts";
import { APPS, CARD_RESOURCE, chatMeta, declaresApps, hasApps, hasLiveCard, isCardTool, noteApps } from "./apps.ts";
import { INVALID_PARAMS } from "./json_rpc.ts";
import { approvedIn, hurrySignal } from "./plans.ts";
import { toolsFor } from "./tools.ts";

export const SERVER_INFO = { name: "notebench", version: VERSION };
const CAPABILITIES: ServerCapabilities = { tools: { listChanged: true }, prompts: { listChanged: true } };
export const ALL_CAPABILITIES: ServerCapabilities = { ...CAPABILITIES, resources: {}, extensions: APPS };

/** For a client that has been introduced. */
export function capabilitiesFor(client: Client): ServerCapabilities {
  return hasApps(client) ? ALL_CAPABILITIES : CAPABILITIES;
}

/** One request, as an adapter hands it over. */
export interface RequestContext {
  readonly client: Client;
  readonly workspace: Workspace;
  readonly signal: AbortSignal;
  /** Sends a notification that belongs to this request. */
  readonly notify: (notification: ServerNotification) => Promise<void>;
  /** The reply is a plain HTTP response, which has no room for a notification. */
  readonly isReplyOnly?: boolean;
  /** The call may go on as a task, which its client polls for progress and for the result. */
  readonly task?: { readonly cancelled: AbortSignal; readonly report: (progress: string) => void };
}

/** Both SDKs send the `code` of what a handler throws. */
class InvalidParams extends Error {
  readonly code = INVALID_PARAMS;
}

/** What a client says of itself: once in `initialize`, or with each request in a revision that has none. */
export interface Introduction {
  readonly clientInfo?: { readonly name: string };
  readonly capabilities?: { readonly extensions?: Record<string, object> };
}

export function introduce(client: Client, { clientInfo, capabilities }: Introduction): void {
  noteApps(client, declaresApps(capabilities?.extensions));
  client.name = oneLine(clientInfo?.name ?? "", 60) || client.name;
}

/** The tool sets that each client last listed. Over HTTP, a client outlasts its server. */
const listedSets = new WeakMap<Client, string>();
const outdatedLists = new WeakSet<Client>();

function compareToolSets(client: Client): void {
  if (!listedSets.has(client) || listedSets.get(client) === toolSetsFor(client.grant).join()) return;
  listedSets.delete(client);
  outdatedLists.add(client);
}

/** Whether a call of this tool may have to tell the client that its list of tools has changed. */
export function mayAnnounceTools(client: Client, tool: string): boolean {
  return outdatedLists.has(client) || (isBoardTool(tool) && listedSets.get(client) === "notebook");
}

async function listTools({ client, workspace }: RequestContext): Promise<ListToolsResult> {
  listedSets.set(client, toolSetsFor(client.grant).join());
  const tools = toolsFor(client.grant, workspace.editors.size > 0);
  return { tools: hasApps(client) ? (await import("./card_tools.ts")).withCards(client, tools) : tools };
}

async function callTool(context: RequestContext, params: CallToolRequest["params"]): Promise<CallToolResult> {
  const { client, workspace, signal, notify, task } = context;
  if (hasApps(client) && isCardTool(params.name)) {
    const { callCardTool } = await import("./card_tools.ts");
    const answer = await callCardTool(params.name, params.arguments, { client, workspace, signal });
    if (answer) return answer;
  }
  const progressToken = params._meta?.progressToken;
  let count = 0;
  const progress = progressToken === undefined ? task?.report : (message: string): void => {
    task?.report(message);
    const params = { progressToken, progress: ++count, message };
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const isLive = hasLiveCard(client, params.name);
  const wantsCard = isLive || params._meta?.[CARD_KEY] === true;
  const hurry = wantsCard ? hurrySignal(client) : undefined;
  const call = {
    client,
    workspace,
    signal,
    progress,
    task: task?.cancelled,
    wantsCard,
    hurry,
    approved: approvedIn(params._meta),
  };
  // Someone else may have made a board. The look for it fits in while the call waits for the disk or the kernel.
  setImmediate(() => compareToolSets(client));
  const { text, images, isError, card } = await callForModel(params.name, params.arguments ?? {}, call);
  if (isBoardTool(params.name)) compareToolSets(client);
  if (!context.isReplyOnly && outdatedLists.delete(client)) {
    for (const method of ["notifications/tools/list_changed", "notifications/prompts/list_changed"] as const) {
      await notify({ method }).catch(() => {});
    }
  }
  const pictures = images.map(({ mime, base64 }) => ({ type: "image" as const, mimeType: mime, data: base64 }));
  const content = [{ type: "text" as const, text }, ...pictures];
  const _meta = { [CARD_KEY]: card, ...isLive && chatMeta(client, params.name, params.arguments) };
  return { content, ...isError && { isError }, ...card && { _meta } };
}

function listPrompts({ client }: RequestContext): ListPromptsResult {
  return { prompts: skillsFor(client.grant).map(({ name, description }) => ({ name, description })) };
}

function getPrompt({ client }: RequestContext, params: GetPromptRequest["params"]): GetPromptResult {
  const skill = skillsFor(client.grant).find(({ name }) => name === params.name);
  if (!skill) throw new InvalidParams(`There is no prompt ${JSON.stringify(params.name)}`);
  return {
    description: skill.description,
    messages: [{ role: "user", content: { type: "text", text: skill.text } }],
  };
}

/** The card is the only resource, so other clients have none. */
function listResources({ client }: RequestContext): ListResourcesResult {
  return { resources: hasApps(client) ? [CARD_RESOURCE] : [] };
}

function listResourceTemplates(): ListResourceTemplatesResult {
  return { resourceTemplates: [] };
}

async function readResource(
  { client }: RequestContext,
  { uri }: ReadResourceRequest["params"],
): Promise<ReadResourceResult> {
  const content = hasApps(client) && await (await import("./card_tools.ts")).readCardResource(uri);
  if (content) return { contents: [content] };
  throw Object.assign(new InvalidParams(`There is no resource ${JSON.stringify(uri)}`), { data: { uri } });
}

/** An adapter checks a request's parameters against its own revision before it calls one of these. */
export const METHODS = {
  "tools/list": listTools,
  "tools/call": callTool,
  "prompts/list": listPrompts,
  "prompts/get": getPrompt,
  "resources/list": listResources,
  "resources/templates/list": listResourceTemplates,
  "resources/read": readResource,
};

export type Method = keyof typeof METHODS;
