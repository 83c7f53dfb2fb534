/** To notebench, a caller that leaves lets its run go on. To DSH's user, Stop means that the cell stops. */
import { setTimeout as delay } from "node:timers/promises";
import { fullPath } from "./address.ts";
import type { Arguments } from "./harness.ts";
import { McpSession } from "./mcp.ts";
import { outcomeOf, verdictOf } from "./replies/notebook.ts";
import { type McpResult, textOf } from "./results.ts";
import type { Server } from "./server.ts";

/** How long a stopped call gets to return before it is interrupted once more. */
const SECOND_INTERRUPT_MS = 500;

function isUnfinished(result: McpResult): boolean {
  const outcome = outcomeOf(textOf(result));
  return outcome === "unfinished" || outcome === "waiting";
}

/** One DSH conversation's calls to one server. `stop` is the signal of the turn, and so outlives a call. */
export class Conversation {
  readonly #session: McpSession;
  /** By notebook, ends the watch over a run whose call has returned. */
  readonly #watches = new Map<unknown, AbortController>();

  constructor(server: Server) {
    this.#session = new McpSession(server);
  }

  call(name: string, args: Arguments, signal?: AbortSignal): Promise<McpResult> {
    return this.#session.request("tools/call", { name, arguments: args }, signal);
  }

  /** For a call that starts a run or waits for one. */
  async callUntilStopped(name: string, args: Arguments, stop: AbortSignal): Promise<McpResult> {
    const path = fullPath(args);
    const leave = new AbortController();
    const reply = this.call(name, args, leave.signal);
    const onStop = async (): Promise<void> => {
      await this.#interrupt(path);
      // That may have come while the edit was being saved, before there was a run to stop.
      if (!await Promise.race([reply.catch(() => true), delay(SECOND_INTERRUPT_MS)])) await this.#interrupt(path);
      leave.abort(stop.reason);
    };
    stop.addEventListener("abort", onStop);
    const result = await reply.finally(() => stop.removeEventListener("abort", onStop));
    if (!result.isError) this.#watches.get(path)?.abort();
    if (isUnfinished(result)) this.#watch(path, stop);
    return result;
  }

  /** A verification has a kernel of its own, so the notebook's is left alone. It too can outlast its call. */
  async verifyUntilStopped(args: Arguments, stop: AbortSignal): Promise<McpResult> {
    const path = fullPath(args);
    const key = `verify ${path}`;
    const end = () => this.call("verify_notebook", { path, stop: true }).catch(() => {});
    this.#watches.get(key)?.abort();
    const watch = new AbortController();
    this.#watches.set(key, watch);
    stop.addEventListener("abort", end, { signal: watch.signal });
    const result = await this.call("verify_notebook", args, stop);
    if (verdictOf(textOf(result)) !== "unfinished") watch.abort();
    return result;
  }

  /** Stop may come while the model thinks. By then the run may be over, and the kernel busy with the person's. */
  #watch(path: unknown, stop: AbortSignal): void {
    const watch = new AbortController();
    this.#watches.set(path, watch);
    stop.addEventListener("abort", async () => {
      const latest = await this.call("wait_for_run", { path, timeoutSeconds: 0 }).catch(() => undefined);
      if (latest && isUnfinished(latest)) await this.#interrupt(path);
    }, { signal: watch.signal });
  }

  /** It fails only if the host has gone, and the run with it. */
  async #interrupt(path: unknown): Promise<void> {
    await this.call("interrupt_kernel", { path, onlyMine: true }).catch(() => {});
  }
}
