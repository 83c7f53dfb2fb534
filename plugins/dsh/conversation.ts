/** To notebench, a caller that leaves lets its run go on. To DSH's user, Stop means that the cell stops. */
import { APPROVED_KEY, type CallPlan, PLAN_METHOD, STOP_WAITING_METHOD } from "../../server/common/call_plan.ts";
import { CARD_KEY } from "../../server/common/card.ts";
import { within } from "../../server/common/delay.ts";
import type { Arguments } from "./harness.ts";
import { McpSession } from "./mcp.ts";
import { cardOf, type McpResult } from "./results.ts";
import type { Server } from "./server.ts";

/** How long code gets to heed an interrupt, before the call says that it is still running. */
const HEED_MS = 2_000;
/** How long a stopped call gets to return before it is interrupted once more. */
const SECOND_INTERRUPT_MS = 500;
/** How long it then gets to say what it had done. */
const LAST_WORD_MS = 5_000;
const NO_LAST_WORD = "stopped: The user stopped this call, which may have taken effect. " +
  "Call open_notebook to see what was saved before you send it again.";

export interface ToolCall {
  readonly name: string;
  readonly arguments: Arguments;
}

function isUnfinished(result: McpResult): boolean {
  const { outcome } = cardOf(result);
  return outcome === "unfinished" || outcome === "waiting";
}

/** One DSH conversation's calls to one server. `stop` is the signal of the turn, and so outlives a call. */
export class Conversation {
  readonly #session: McpSession;
  /** By notebook, ends the watch over a run or a verification whose call has returned. */
  readonly #watches = new Map<string, AbortController>();

  constructor(server: Server) {
    this.#session = new McpSession(server);
  }

  /** Gives the error that the call would end in, where that is known already. */
  async plan(call: ToolCall, stop: AbortSignal): Promise<CallPlan | McpResult> {
    const result = await this.#session.request<{ plan: CallPlan } | McpResult>(PLAN_METHOD, call, stop);
    return "plan" in result ? result.plan : result;
  }

  /** After Stop it still gives the reply, since the model has to know what was saved and what ran. */
  async perform(call: ToolCall, plan: CallPlan, stop: AbortSignal, { isHeld = false } = {}): Promise<McpResult> {
    const { effect, path } = plan;
    // A verification has a kernel of its own, so the notebook's is left alone.
    const isVerifying = effect === "verifies";
    const runs = isVerifying || effect === "runs" || call.name === "wait_for_run";
    const end = (): Promise<unknown> =>
      isVerifying ? this.#aside("verify_notebook", { path, stop: true }) : this.#interrupt(path);

    const leave = new AbortController();
    const _meta = { [CARD_KEY]: true, [APPROVED_KEY]: isHeld ? plan : undefined };
    const reply = this.#session.request<McpResult>("tools/call", { ...call, _meta }, leave.signal);
    const isOverWithin = (time: number): Promise<unknown> => within(time, reply.catch(() => true));
    const onStop = async (): Promise<void> => {
      // The first may come while the edit is being saved, before there is a run to stop.
      for (let tries = runs ? 2 : 0; tries > 0; tries--) {
        // Code that goes on may be cleaning up, which a second interrupt would cut short.
        if (!await within(HEED_MS, end().then(() => true))) break;
        if (await isOverWithin(SECOND_INTERRUPT_MS)) return;
      }
      if (runs) await this.#session.request(STOP_WAITING_METHOD).catch(() => {});
      if (!await isOverWithin(LAST_WORD_MS)) leave.abort(new Error(NO_LAST_WORD));
    };
    stop.addEventListener("abort", onStop);
    const result = await reply.finally(() => stop.removeEventListener("abort", onStop));

    const key = `${isVerifying} ${path}`;
    if (runs && (!result.isError || isUnfinished(result))) this.#watches.get(key)?.abort();
    if (runs && isUnfinished(result)) {
      // Stop may come while the model thinks. Only this conversation's runs are interrupted, so it is never too late.
      const watch = new AbortController();
      this.#watches.set(key, watch);
      stop.addEventListener("abort", end, { signal: watch.signal });
    }
    return result;
  }

  #interrupt(path: string | undefined): Promise<unknown> {
    return this.#aside("interrupt_kernel", { path, onlyMine: true });
  }

  /** It fails only if the host has gone, and the run with it. */
  #aside(name: string, args: Arguments): Promise<unknown> {
    return this.#session.request("tools/call", { name, arguments: args }).catch(() => {});
  }
}
