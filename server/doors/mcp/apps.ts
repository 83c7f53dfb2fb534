/** MCP Apps: which clients show a call as a live card. What only they need is in card_tools.ts, which loads for them. */
import type { Resource } from "@modelcontextprotocol/sdk/types";
import type { Client } from "../../clients/client.ts";
import { CARD_PAGE, CHAT_KEY, type ChatCall } from "../../common/chat_card.ts";

const EXTENSION = "io.modelcontextprotocol/ui";
const APP_MIME = "text/html;profile=mcp-app";
const TOOLS_WITH_CARDS = new Set(["edit_notebook", "execute_cells", "run_code", "wait_for_run"]);

/** How a client declares the extension, and how the server answers. */
export const APPS = { [EXTENSION]: { mimeTypes: [APP_MIME] } };

/** It names no domain, so a host gives it the strictest policy. The card draws its own border. */
export const CARD_RESOURCE = {
  uri: CARD_PAGE,
  name: "card",
  description: "Shows the person a run or an edit, and lets them edit and run its cells.",
  mimeType: APP_MIME,
  _meta: { ui: { prefersBorder: false } },
} satisfies Resource;

const appClients = new WeakSet<Client>();

export function declaresApps(extensions?: Record<string, object>): boolean {
  const { mimeTypes } = Object(extensions?.[EXTENSION]);
  return Array.isArray(mimeTypes) && mimeTypes.includes(APP_MIME);
}

export function noteApps(client: Client, isDeclared: boolean): void {
  if (isDeclared) appClients.add(client);
  else appClients.delete(client);
}

export function hasApps(client: Client): boolean {
  return appClients.has(client);
}

export function hasLiveCard(client: Client, tool: string): boolean {
  return hasApps(client) && TOOLS_WITH_CARDS.has(tool);
}

/** Whether it is one that a card calls, for the person. */
export function isCardTool(tool: string): boolean {
  return tool.startsWith("card_");
}

/** What goes beside the card in a result's `_meta`. */
export function chatMeta(client: Client, tool: string, args?: Record<string, unknown>): Record<string, ChatCall> {
  return {
    [CHAT_KEY]: {
      id: crypto.randomUUID(),
      tool,
      time: Date.now(),
      isPreview: args?.dryRun === true,
      hasPanel: client.linkToPanel !== undefined,
    },
  };
}
