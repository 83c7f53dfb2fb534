import type { PlannedWork } from "../../common/call_plan.ts";
import { Failure } from "../../common/failure.ts";

/** Holds a run to the code that a person approved, in that order. */
export class Approval {
  readonly #left: string[];
  readonly #allowsGaps: boolean;

  constructor({ code = [], isUpperBound = false }: PlannedWork) {
    this.#left = code.map(({ source }) => source);
    this.#allowsGaps = isUpperBound;
  }

  /** Whether this may run next. If so, it cannot run again. */
  take(source: string): boolean {
    if (source.trim() === "") return true;
    const at = this.#left.indexOf(source);
    if (at < 0 || (at > 0 && !this.#allowsGaps)) return false;
    this.#left.splice(0, at + 1);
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
