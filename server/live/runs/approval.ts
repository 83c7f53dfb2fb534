import type { PlannedWork } from "../../common/call_plan.ts";
import { Failure } from "../../common/failure.ts";

/** Holds a run to the code that a person approved. */
export class Approval {
  readonly #left: string[];
  readonly #isUpperBound: boolean;

  constructor({ code = [], isUpperBound = false }: PlannedWork) {
    this.#left = code.map(({ source }) => source);
    this.#isUpperBound = isUpperBound;
  }

  /** Whether this may run next. A stale run finds its order as it goes. Any other keeps to the approved one. */
  take(source: string): boolean {
    if (source.trim() === "") return true;
    const at = this.#left.indexOf(source);
    if (this.#isUpperBound || at !== 0) return this.#isUpperBound && at >= 0;
    this.#left.shift();
    return true;
  }
}

/** For use before a call has done anything. */
export function planChanged(): Failure {
  return new Failure("plan_changed", "The call would no longer do what was approved. Nothing was done. Send it again.");
}

/** Fails unless these are the approved sources, or some of them where the plan is an upper bound. */
export function requireApproved(approved: PlannedWork, code: readonly { source: string }[]): void {
  const approval = new Approval(approved);
  const isWhole = approved.isUpperBound || code.length === (approved.code?.length ?? 0);
  if (!isWhole || !code.every(({ source }) => approval.take(source))) throw planChanged();
}
