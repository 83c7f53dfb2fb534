/** Offers the binary's tools to DSH, and forwards each call to the server of its conversation's workspace. */
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { type Tool, withHarnessNames } from "./catalogue.ts";
import type { Arguments, Context, Execution, ToolDefinition } from "./harness.ts";
import { McpSession } from "./mcp.ts";
import { authorize, runsCode } from "./permissions.ts";
import { type McpResult, type Result, toResult } from "./results.ts";
import { rootAt } from "./roots.ts";
import type { Server } from "./server.ts";
import type { Servers } from "./servers.ts";
import type { Settings } from "./settings.ts";

/** How long a stopped call gets to return before it is interrupted once more. */
const SECOND_INTERRUPT_MS = 500;

/** To notebench, a caller that leaves lets its run go on. To DSH's user, Stop means that the cell stops. */
async function callUntilStopped(session: McpSession, name: string, args: Arguments, stop: AbortSignal) {
  const leave = new AbortController();
  const reply = session.request<McpResult>("tools/call", { name, arguments: args }, leave.signal);
  const interrupt = (): Promise<unknown> =>
    session.request("tools/call", { name: "interrupt_kernel", arguments: { path: args.path } });
  const onStop = async (): Promise<void> => {
    try {
      await interrupt();
      // The first may have come while the edit was being saved, before there was a run to stop.
      if (!await Promise.race([reply, delay(SECOND_INTERRUPT_MS)])) await interrupt();
    } catch {
      // The host has gone, and the run with it.
    }
    leave.abort(stop.reason);
  };
  stop.addEventListener("abort", onStop);
  return await reply.finally(() => stop.removeEventListener("abort", onStop));
}

export class Tools {
  readonly #ctx: Context;
  readonly #servers: Servers;
  readonly #settings: Settings;
  /** The host remembers what each session has seen, so conversations must not share one. */
  readonly #sessions = new WeakMap<Server, Map<string | undefined, McpSession>>();

  constructor(ctx: Context, servers: Servers, settings: Settings) {
    this.#ctx = ctx;
    this.#servers = servers;
    this.#settings = settings;
  }

  define(tool: Tool): ToolDefinition<Result> {
    return {
      name: withHarnessNames(tool.name),
      description: withHarnessNames(tool.description),
      parameters: tool.inputSchema,
      output: {
        schema: { type: "object" },
        render: (_args, { content }) => content,
        presentationMeta: (_args, { meta }) => meta,
      },
      execute: (args, execution) => this.#call(tool, args, execution),
    };
  }

  async #call(tool: Tool, args: Arguments, execution: Execution): Promise<Result> {
    if (typeof args !== "object" || args === null || Array.isArray(args)) {
      throw new Error("invalid_arguments: The arguments are not a JSON object. Send them again as one.");
    }
    const { agent, signal } = execution;
    const permission = await authorize(this.#ctx, tool, args, execution);
    const root = rootAt(agent?.session.header.cwd ?? this.#settings.root ?? process.cwd());
    const session = this.#session(await this.#servers.for(root.path, permission), agent?.session.header.id);
    signal.throwIfAborted();
    const reply = runsCode(tool, args) || tool.name === "wait_for_run"
      ? await callUntilStopped(session, tool.name, args, signal)
      : await session.request<McpResult>("tools/call", { name: tool.name, arguments: args }, signal);
    return await toResult(this.#ctx, reply, { root, args, execution });
  }

  #session(server: Server, conversation?: string): McpSession {
    const sessions = this.#sessions.get(server) ?? new Map<string | undefined, McpSession>();
    const session = sessions.get(conversation) ?? new McpSession(server);
    this.#sessions.set(server, sessions.set(conversation, session));
    return session;
  }
}
