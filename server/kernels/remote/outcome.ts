/** Asking IPython what happened while its messages were not reaching us. */
import source from "../../../kernel/notebench_probe/outcome.py" with { type: "text" };
import type { Kernel } from "../kernel.ts";
import { Probe } from "../probe.ts";

export interface Outcome {
  /** The latest execution count. */
  readonly last: number;
  /** Each stream's text. It and the rest are there if the code did run under that count, on IPython 9. */
  readonly streams?: Record<string, string>;
  readonly error?: Record<string, unknown> | null;
  readonly result?: string | null;
}

const probe = new Probe({ outcome: source });

/** Undefined where the kernel cannot tell. Waits behind whatever it is running. */
export function askOutcome(kernel: Kernel, code = "", count = -1): Promise<Outcome | undefined> {
  return probe.call<Outcome>(kernel, "outcome.outcome", { code, count }).catch(() => undefined);
}
