/** Decides whether code failed. Every door and every kind of kernel goes by this. */
import { WidgetCapture } from "../common/notebook/widget_capture.ts";
import type { ExecuteOptions, ExecuteReply, Kernel, KernelMessage } from "./kernel.ts";

export interface ExecutionOutcome {
  /** `exited` is `sys.exit(0)` or `exit()`: the code asks that nothing run after it, and reports no fault. */
  readonly status: "ok" | "exited" | "failed";
  /** The exception's class, where the kernel names it. */
  readonly ename?: string;
  /** For example "ValueError: bad". A failed magic has this and no error output. */
  readonly error?: string;
  /** IPython's `exit()` lets its cell finish, and then ends the kernel. */
  readonly endsKernel?: boolean;
  /** Absent where no kernel was asked. */
  readonly reply?: ExecuteReply;
}

interface Raised {
  readonly ename?: unknown;
  readonly evalue?: unknown;
}

/**
 * As `kernel.execute`. The reply's status is not enough: `%run` and `%%capture` show an exception and then reply "ok".
 * So, as for papermill, code has also failed if it leaves an error among its outputs.
 */
export async function executeToOutcome(
  kernel: Kernel,
  code: string,
  options: ExecuteOptions,
): Promise<ExecutionOutcome> {
  const shown = new ShownErrors();
  const reply = await kernel.execute(code, {
    ...options,
    onMessage(message) {
      shown.follow(message);
      options.onMessage(message);
    },
  });
  const hasRaised = reply.status !== "ok";
  const exit = exitCallIn(reply);
  const endsKernel = exit && !exit.keepkernel;
  const fault = hasRaised && !isCleanExit(reply) ? reply : shown.first ?? faultInExit(exit?.keepkernel);
  if (!fault) return { status: hasRaised || endsKernel ? "exited" : "ok", endsKernel, reply };
  const error = [fault.ename, fault.evalue].filter(Boolean).join(": ") || reply.status;
  return { status: "failed", ename: fault.ename ? String(fault.ename) : undefined, error, endsKernel, reply };
}

function exitCallIn(reply: ExecuteReply): { keepkernel?: unknown } | undefined {
  const payload = "payload" in reply && reply.payload;
  return Array.isArray(payload) ? payload.find((item) => item?.source === "ask_exit") : undefined;
}

/** IPython takes the argument of `exit(1)` for `keep_kernel` and goes on, where its author meant a failure. */
function faultInExit(argument: unknown): Raised | undefined {
  return argument && argument !== true ? { ename: "SystemExit", evalue: argument } : undefined;
}

/** The arguments for which Python itself would exit with status 0. */
function isCleanExit({ ename, evalue }: Raised): boolean {
  return ename === "SystemExit" && ["", "0", "None", "False"].includes(String(evalue ?? ""));
}

/** Follows the errors in a cell's own outputs. What an Output widget captures is that widget's, as in Jupyter. */
class ShownErrors {
  first?: Raised;
  readonly #capture = new WidgetCapture();
  #clearsOnNextOutput = false;

  follow({ type, content }: KernelMessage): void {
    if (type === "comm_msg") return this.#capture.follow(content);
    if (this.#capture.widget !== undefined) return;
    if (type === "clear_output") {
      this.#clearsOnNextOutput = Boolean(content.wait);
      if (!content.wait) this.first = undefined;
    } else if (["stream", "display_data", "execute_result", "error"].includes(type)) {
      if (this.#clearsOnNextOutput) this.first = undefined;
      this.#clearsOnNextOutput = false;
      if (type === "error" && !isCleanExit(content)) this.first ??= content;
    }
  }
}
