/** DSH tells a page nothing of a call until it ends, so the call's card asks here for its plan. */
import type { IncomingMessage, ServerResponse } from "node:http";
import type { CallPlan } from "../../server/common/call_plan.ts";
import { within } from "../../server/common/delay.ts";
import type { Language } from "../../ui/kit/context.ts";
import { guard, requireLogin } from "./guard.ts";
import type { Context, Execution } from "./harness.ts";
import { sendError, sendJson } from "./json_response.ts";

/** Longer than a card waits between two looks. Nobody may have the conversation open. */
const CARD_PATIENCE_MS = 1_000;

const keyOf = (sessionId: unknown, callId: unknown): string => JSON.stringify([sessionId, callId]);

export class PendingCalls {
  /** That of the page that was heard from last. Unless the person has chosen one, only the browser knows it. */
  language: Language = "en";
  readonly #ctx: Context;
  readonly #calls = new Map<string, { plan: CallPlan; onSeen(): void }>();

  constructor(ctx: Context) {
    this.#ctx = ctx;
  }

  /** Gives a function that waits until a card has the plan, so that no question stands beside an earlier one. */
  show({ agent, callId }: Execution, plan: CallPlan): () => Promise<void> {
    const seen = Promise.withResolvers<void>();
    this.#calls.set(keyOf(agent?.session.header.id, callId), { plan, onSeen: seen.resolve });
    return () => within(CARD_PATIENCE_MS, seen.promise);
  }

  forget({ agent, callId }: Execution): void {
    this.#calls.delete(keyOf(agent?.session.header.id, callId));
  }

  handle(request: IncomingMessage, response: ServerResponse): void {
    try {
      guard(request, { isAsset: false });
      requireLogin(this.#ctx, request);
      const query = new URL(request.url!, "http://localhost").searchParams;
      this.language = query.get("language") === "zh" ? "zh" : "en";
      const call = this.#calls.get(keyOf(query.get("session"), query.get("call")));
      sendJson(response, 200, { plan: call?.plan });
      call?.onSeen();
    } catch (error) {
      sendError(response, error);
    }
  }
}
