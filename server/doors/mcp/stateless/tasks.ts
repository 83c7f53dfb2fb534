/** The Tasks extension: a call that takes long is answered with a task, which its client polls for the result. */
import type { CallToolResult, ServerContext, Tool } from "@modelcontextprotocol/server";
import type { TaskHandle } from "@modelcontextprotocol/server/ext/tasks";
import type { Grant } from "../../../clients/grant.ts";
import { within } from "../../../common/delay.ts";
import { LONGEST_WAIT_SECONDS } from "../../../operations/follow_runs.ts";
import { INTERNAL_ERROR } from "../json_rpc.ts";
import type { RequestContext } from "../methods.ts";
import { sdk } from "./sdk.ts";

/** Most calls end sooner, and polling would only delay their results. */
const DEFAULT_TASK_SECONDS = 3;
const POLL_INTERVAL_MS = 1_000;
/** Counted from a task's start, so even the longest leaves an hour to fetch its result. */
const LIFETIME_MS = (LONGEST_WAIT_SECONDS + 3_600) * 1000;

type Answer = (waiting: Omit<RequestContext, "client" | "workspace">) => Promise<Record<string, unknown>>;

/** Corrects what a list of tools says of the default wait. */
export function withTaskWaits(list: Record<string, unknown>): Record<string, unknown> {
  for (const { inputSchema: { properties } } of list.tools as Tool[]) {
    const wait = properties?.timeoutSeconds;
    if (wait) Object.assign(wait, { description: "Default: to the end. The run goes on after it" });
  }
  return list;
}

/** The tasks of one stdio connection or HTTP endpoint. Their ids cannot be guessed, and are not listed. */
export class Tasks {
  readonly #store = new sdk.InMemoryTaskStore();
  readonly extension = new sdk.TasksExtension(this.#store, {
    defaultTtlMs: LIFETIME_MS,
    defaultPollIntervalMs: POLL_INTERVAL_MS,
  });
  readonly #becomesTaskMs: number;

  constructor({ env }: Grant) {
    const seconds = Number(env.NOTEBENCH_TASK_SECONDS || NaN);
    this.#becomesTaskMs = (seconds >= 0 ? Math.min(seconds, LONGEST_WAIT_SECONDS) : DEFAULT_TASK_SECONDS) * 1000;
  }

  /** Gives the result of `answer` if that comes soon, and otherwise a task that will have it. */
  async offer(request: ServerContext, answer: Answer): Promise<Record<string, unknown>> {
    const [abandoned, cancelled] = [new AbortController(), new AbortController()];
    const abandon = (): void => abandoned.abort();
    const { signal, notify } = request.mcpReq;
    let task: TaskHandle | undefined;
    let status: string | undefined;
    if (signal.aborted) abandon();
    signal.addEventListener("abort", abandon);
    const result = answer({
      signal: abandoned.signal,
      // Progress ends with its request. A change of the tools goes to a subscription, which is still there.
      notify: (news) => task && news.method === "notifications/progress" ? Promise.resolve() : notify(news),
      task: { cancelled: cancelled.signal, report: (message) => task?.status(message) ?? (status = message) },
    });
    const soon = await within(this.#becomesTaskMs, result);
    if (soon || signal.aborted) return result;

    // The request ends with this reply, and the call must not end with it.
    signal.removeEventListener("abort", abandon);
    const created = await this.extension.create(request);
    const handle = task = this.#store.handle(created.taskId);
    if (status) await handle.status(status);
    handle.signal.addEventListener("abort", async () => {
      const state = this.#store.get(handle.taskId);
      abandon();
      // A task also ends when it expires or its client leaves, and then its run goes on.
      if ((await state)?.status === "cancelled") cancelled.abort();
    });
    result.then(
      (result) => handle.complete(result as CallToolResult),
      ({ message }) => handle.fail({ code: INTERNAL_ERROR, message }),
    );
    return created;
  }

  close(): void {
    this.#store.close();
  }
}
