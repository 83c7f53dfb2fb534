/**
 * Over HTTP, two agents on one token send requests that cannot be told apart. What one has seen must not count for the
 * other, so each carries a handle in its calls' arguments. A call without one is from a client that has seen nothing.
 */
import type { Tool } from "@modelcontextprotocol/server";
import { type Client, HOST_LOSS_NOTICE } from "../../../clients/client.ts";
import { Sessions } from "../../../clients/sessions.ts";
import type { Workspace } from "../../../clients/workspace.ts";
import { isRecord } from "../../../common/is_record.ts";
import { isCardTool } from "../apps.ts";
import type { AsClient, Params, Result } from "./server.ts";

/** In a result's `_meta`, for a program, which should not have to read the handle out of a sentence. */
const HANDLE_KEY = "notebench/session";
/** The first digits of the host's own id, and then random ones. */
const HANDLE = /^([\da-f]{4})-[\da-f]{8}$/;
/** A program that passes no handle gets one with each call. Those must not fill memory, or push out the ones in use. */
const MAX_UNCLAIMED = 100;

/** What MCP has a client assume of a tool that states no hint. Each is the worse of the two values. */
const DEFAULT_HINTS: Params = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };

/** The list of tools has no room to spare, so the hints that go without saying make way for the argument. */
function withHandleArgument(tool: Tool): Tool {
  if (isCardTool(tool.name)) return tool;
  const properties = { ...tool.inputSchema.properties, session: { type: "string" } };
  const hints = Object.entries(tool.annotations!).filter(([name, value]) => value !== DEFAULT_HINTS[name]);
  return { ...tool, inputSchema: { ...tool.inputSchema, properties }, annotations: Object.fromEntries(hints) };
}

export class Handles {
  readonly sessions: Sessions;
  readonly #newClient: () => Client;
  readonly #host: string;
  /** Given out and not yet sent back, oldest first. */
  readonly #unclaimed = new Set<string>();
  /** A card names the revision of whatever it saves or runs, so all cards can be one client. */
  readonly #cards: Client;

  constructor(workspace: Workspace, idleMs: number, newClient: () => Client) {
    this.sessions = new Sessions(workspace, idleMs);
    this.#newClient = newClient;
    this.#cards = newClient();
    this.#host = workspace.instance.slice(0, 4);
  }

  readonly asClient: AsClient = async (method, params, answer) => {
    if (method === "tools/call" && isCardTool(String(params.name))) return await answer(this.#cards, params);
    if (method === "tools/call" || method.startsWith("notebench/")) return await this.#inSession(params, answer);
    const result = await answer(this.#newClient(), params);
    return method === "tools/list" ? { ...result, tools: (result.tools as Tool[]).map(withHandleArgument) } : result;
  };

  async #inSession(params: Params, answer: Parameters<AsClient>[2]): Promise<Result> {
    const { session: given, ...rest } = isRecord(params.arguments) ? params.arguments : {} as Params;
    const isKnown = typeof given === "string" && this.sessions.get(given) !== undefined;
    if (isKnown) this.#unclaimed.delete(given);
    const handle = isKnown ? given : this.#open(given);
    const release = this.sessions.use(handle);
    try {
      const result = await answer(this.sessions.get(handle)!, { ...params, arguments: rest });
      return { ...result, _meta: { ...result._meta as Params, [HANDLE_KEY]: handle } };
    } finally {
      release();
    }
  }

  /** A handle that was not given out here is never taken up: two models may well make up the same one. */
  #open(unknown: unknown): string {
    const handle = `${this.#host}-${crypto.randomUUID().slice(0, 8)}`;
    const { notices } = this.sessions.add(handle, this.#newClient());
    const [, host = this.#host] = HANDLE.exec(String(unknown)) ?? [];
    if (host !== this.#host) notices.push(HOST_LOSS_NOTICE);
    notices.push(
      `${unknown ? "That session is not known, or has ended. " : ""}Add "session":"${handle}" to every further call. ` +
        "A call without it counts as having read no cell and no output.",
    );
    if (this.#unclaimed.add(handle).size > MAX_UNCLAIMED) {
      const [oldest] = this.#unclaimed;
      this.#unclaimed.delete(oldest);
      this.sessions.endIfIdle(oldest);
    }
    return handle;
  }
}
