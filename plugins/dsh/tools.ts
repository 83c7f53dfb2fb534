/** Offers the binary's tools to DSH, and forwards each call to the server of its conversation's workspace. */
import process from "node:process";
import { type Tool, withHarnessNames } from "./catalogue.ts";
import { Conversation } from "./conversation.ts";
import type { Arguments, Context, Execution, ToolDefinition } from "./harness.ts";
import { authorize, effectOf } from "./permissions.ts";
import { type Result, toResult } from "./results.ts";
import { rootAt } from "./roots.ts";
import type { Server } from "./server.ts";
import type { Servers } from "./servers.ts";
import type { Settings } from "./settings.ts";

export class Tools {
  readonly #ctx: Context;
  readonly #servers: Servers;
  readonly #settings: Settings;
  /** The host remembers what each session has seen, so conversations must not share one. */
  readonly #conversations = new WeakMap<Server, Map<string | undefined, Conversation>>();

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
    const permission = await authorize(this.#ctx, tool.name, args, execution);
    const root = rootAt(agent?.session.header.cwd ?? this.#settings.root ?? process.cwd());
    const conversation = this.#conversation(await this.#servers.for(root.path, permission), agent?.session.header.id);
    signal.throwIfAborted();
    const effect = effectOf(tool.name, args);
    const reply = effect === "verifies"
      ? await conversation.verifyUntilStopped(args, signal)
      : effect === "runs" || tool.name === "wait_for_run"
      ? await conversation.callUntilStopped(tool.name, args, signal)
      : await conversation.call(tool.name, args, signal);
    return await toResult(this.#ctx, reply, { root, args, execution });
  }

  #conversation(server: Server, id?: string): Conversation {
    const byId = this.#conversations.get(server) ?? new Map<string | undefined, Conversation>();
    const conversation = byId.get(id) ?? new Conversation(server);
    this.#conversations.set(server, byId.set(id, conversation));
    return conversation;
  }
}
