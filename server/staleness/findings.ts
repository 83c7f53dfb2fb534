/** Tells which cells are stale, and why. */
import type { Caveat } from "../common/cell_status.ts";
import { type Key, kindOf } from "./keys.ts";
import { mattersAtEnd, review, type ReviewContext, type ReviewedCell } from "./review.ts";

export interface Finding {
  readonly changed: readonly string[];
  readonly missing: readonly string[];
  readonly caveat?: Caveat;
  /** Differs when a further change has hit the cell. */
  readonly key: string;
}

/** By cell id. `suspects` are the variables that scratch code has used whose report is not in. */
export function findingsFor(
  cells: readonly ReviewedCell[],
  context: ReviewContext & { readonly label: (key: Key) => string },
  suspects: ReadonlySet<Key>,
): Map<string, Finding> {
  const { kernel, label } = context;
  let reviewed = review(cells, context, { suspects });
  const overwritten = new Map<number, Key[]>();
  for (const [key, expected] of reviewed.expectation.values) {
    const { version, at, isDue, isAwaited } = expected;
    // A stale run puts settings back by itself, and the next cell that reads a wrong one says so.
    if (isDue || isAwaited || kindOf(key) === "setting" || kernel.versionOf(key) === version) continue;
    if (cells[at].trace && mattersAtEnd(key, expected, cells, reviewed)) {
      overwritten.set(at, [...overwritten.get(at) ?? [], key]);
    }
  }
  if (overwritten.size > 0) reviewed = review(cells, context, { suspects, overwritten });

  const findings = new Map<string, Finding>();
  for (const [at, { changed, dueAbove, missing, caveat, needs }] of reviewed.verdicts.entries()) {
    // What is certain says enough.
    const keys = [...changed.length > 0 ? changed : dueAbove, ...overwritten.get(at) ?? []];
    if (keys.length + missing.length === 0 && !caveat) continue;
    findings.set(cells[at].id, {
      changed: [...new Set(keys.map(label))],
      missing,
      caveat: caveat && { ...caveat, name: caveat.name && label(caveat.name) },
      key: [...keys.map((key) => `${key} ${needs.get(key)?.version} ${kernel.versionOf(key)}`), ...missing].join(),
    });
  }
  return findings;
}
