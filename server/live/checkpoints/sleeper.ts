import type { Freshness } from "../freshness.ts";
import type { NotebookSync } from "../notebook_sync.ts";
import type { KernelSlot } from "../runs/kernel_slot.ts";
import { PipeKernel } from "../../kernels/pipe_kernel.ts";
import type { Tracker } from "../../staleness/tracker.ts";

/** An open notebook. */
export interface Sleeper {
  readonly path: string;
  readonly sync: NotebookSync;
  readonly slot: KernelSlot;
  readonly queue: { readonly active: readonly unknown[]; readonly runningStep?: unknown };
  readonly freshness: Freshness;
  notify(): void;
}

/** The tracker of its kernel, if that is of a kind which can save and load variables. */
export function savableKernel({ slot, freshness: { tracker } }: Sleeper): Tracker | undefined {
  return tracker?.canPrepare && slot.kernel instanceof PipeKernel ? tracker : undefined;
}
