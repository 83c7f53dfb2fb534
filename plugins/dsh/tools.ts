/** Offers the binary's tools to DSH, and forwards each call to the server of its conversation's workspace. */
import process from "node:process";
import { type Tool, withHarnessNames } from "./catalogue.ts";
import { Conversation, type ToolCall } from "./conversation.ts";
import type { Arguments, Context, Execution, ToolDefinition } from "./harness.ts";
import type { PendingCalls } from "./pending_calls.ts";
import { modeOf, needsApproval, questionFor, refusalOf } from "./permissions.ts";
import {
  cardOf,
  contentOf,
  type McpResult,
  metaOf,
  refused,
  type Result,
  type ResultMeta,
  resumed,
  stopped,
} from "./results.ts";
import { type Root, rootAt } from "./roots.ts";
import type { Server } from "./server.ts";
import type { Servers } from "./servers.ts";
import type { Settings } from "./settings.ts";

export class Tools {
  readonly #ctx: Context;
  readonly #servers: Servers;
  readonly #settings: Settings;
  readonly #pending: PendingCalls;
  /** The host remembers what each session has seen, so conversations must not share one. */
  readonly #conversations = new WeakMap<Server, Map<string | undefined, Conversation>>();
  readonly #metas = new WeakMap<Execution, ResultMeta>();

  constructor(ctx: Context, servers: Servers, settings: Settings, pending: PendingCalls) {
    this.#ctx = ctx;
    this.#servers = servers;
    this.#settings = settings;
    this.#pending = pending;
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

  /** A tool can only throw its error, and DSH keeps no `meta` for that unless it is added on the way out. */
  keepCardsOfErrors(): void {
    this.#ctx.on("tools/execute", async (execution, next) => {
      const result = await next();
      const meta = this.#metas.get(execution);
      return result.isError && meta ? { ...result, meta } : result;
    });
  }

  async #call({ name }: Tool, args: Arguments, execution: Execution): Promise<Result> {
    if (typeof args !== "object" || args === null || Array.isArray(args)) {
      throw new Error("invalid_arguments: The arguments are not a JSON object. Send them again as one.");
    }
    const { agent, signal } = execution;
    const root = rootAt(agent?.session.header.cwd ?? this.#settings.root ?? process.cwd());
    const ended = await this.#attempt({ name, arguments: args }, root, execution)
      .finally(() => this.#pending.forget(execution));
    // After Stop, DSH replaces any result but an error with "tool call aborted".
    const reply = signal.aborted ? stopped(ended) : ended;
    const meta = metaOf(root.key, reply);
    this.#metas.set(execution, meta);
    return { content: await contentOf(this.#ctx, reply, execution), meta };
  }

  /** Asks if need be, and again for as long as the server finds that what was allowed has changed. */
  async #attempt(call: ToolCall, root: Root, execution: Execution, isRepeat = false): Promise<McpResult> {
    const { signal } = execution;
    const mode = modeOf(this.#ctx, execution);
    let conversation = await this.#conversation(root, mode === "read-only", execution);
    const plan = await conversation.plan(call, signal);
    if (!("effect" in plan)) return plan;
    const untilShown = this.#pending.show(execution, plan);
    if (needsApproval(plan, mode)) {
      await untilShown();
      const question = questionFor(call.name, plan, this.#pending.language, { isRepeat });
      const refusal = await refusalOf(this.#ctx, plan, question, execution);
      if (refusal) return refused(refusal, plan);
    }
    const asks = mode !== "danger-full-access";
    if (asks && plan.effect === "looks") conversation = await this.#conversation(root, true, execution);
    signal.throwIfAborted();
    const isHeld = asks && (plan.effect === "runs" || plan.effect === "verifies");
    const result = await conversation.perform(call, plan, signal, { isHeld });

    const { failure, unapproved, path } = cardOf(result);
    if (signal.aborted) return result;
    if (failure === "plan_changed") return await this.#attempt(call, root, execution, true);
    if (!unapproved) return result;
    const rest = { path, ...unapproved, timeoutSeconds: call.arguments.timeoutSeconds };
    return resumed(result, await this.#attempt({ name: "execute_cells", arguments: rest }, root, execution, true));
  }

  async #conversation(root: Root, readOnly: boolean, { agent }: Execution): Promise<Conversation> {
    const [server, id] = [await this.#servers.for(root.path, { readOnly }), agent?.session.header.id];
    const byId = this.#conversations.get(server) ?? new Map<string | undefined, Conversation>();
    const conversation = byId.get(id) ?? new Conversation(server);
    this.#conversations.set(server, byId.set(id, conversation));
    return conversation;
  }
}
