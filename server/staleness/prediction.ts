/** What a cell is likely to read and leave when it next runs. A stale run checks each guess against what then happens. */
import type { Effects, Expectation, Expected } from "./expectation.ts";
import type { KernelState } from "./kernel_state.ts";
import { INITIAL, type Key, kindOf, nameOf } from "./keys.ts";
import type { ReviewedCell } from "./review.ts";
import type { Scan } from "./scan.ts";

export interface Prediction {
  readonly reads: ReadonlySet<Key>;
  /** The variables that it is likely to change in place. */
  readonly mutated: readonly string[];
  /** Those whose links matter to it. */
  readonly aliased: readonly string[];
  readonly effects: Effects;
}

export interface Circumstances {
  readonly at: number;
  readonly expectation: Expectation;
  readonly kernel: KernelState;
  readonly scanOf: (source: string) => Scan;
  /** A file that it reads has changed, so that even its imports may give something else. */
  readonly hasNewFiles: boolean;
}

export function predict(
  cell: ReviewedCell,
  { at, expectation, kernel, scanOf, hasNewFiles }: Circumstances,
): Prediction {
  const scan = scanOf(cell.source);
  const { trace: last, source: lastSource } = cell.trace
    ? { trace: cell.trace, source: cell.source }
    : cell.earlier ?? {};
  const lastScan = lastSource === undefined ? undefined : scanOf(lastSource);
  const isVariable = (key: Key): boolean => kindOf(key) === "variable";

  const reads = new Set(scan.reads);
  for (const key of last?.reads.keys() ?? []) {
    // A name that is not in the last source was read through a function or a string, and may be again.
    if (cell.trace || !isVariable(key) || !lastScan!.reads.has(key)) reads.add(key);
  }
  const called = new Set(scan.mayChange);
  const rebound: string[] = [];
  for (const name of reads) {
    const globals = kernel.globalsOf(name, expectation.values.get(name)?.version);
    if (called.has(name)) rebound.push(...globals.flatMap(({ stores = [] }) => stores));
    for (const used of globals.flatMap(({ uses = [] }) => uses)) {
      if (!scan.binds.has(used)) reads.add(used);
      if (called.has(name)) called.add(used);
    }
  }

  const partnersOf = (
    names: Iterable<string>,
  ): string[] => [...names, ...expectation.links.around(names).flatMap(([a, b]) => [a, b])];
  const isMutable = (key: Key): boolean => !kernel.values.get(key)?.isConstant;
  const mutated = [...scan.changes.values().filter(isMutable), ...last?.mutated.filter((name) => reads.has(name)) ?? []]
    .filter(expectation.has);
  const due = new Set([...scan.binds, ...partnersOf(mutated)]);
  for (const key of last?.writes.keys() ?? []) {
    const isUnaccountedFor = !lastScan!.binds.has(key) && !last!.mutated.includes(key);
    if (cell.trace || !isVariable(key) || (isUnaccountedFor && (scan.isOpaque || !lastScan!.isOpaque))) due.add(key);
  }

  const writes = new Map<Key, Expected>();
  // It differs whenever the outcome may, which is how a further change is told from one that is known.
  const inputs = [...reads].map((key) => expectation.values.get(key)?.version);
  const unknown: Expected = { version: `due ${cell.id} ${quickHash(cell.rev + inputs)}`, at, isDue: true };
  for (const key of due) {
    const [constant, version] = [scan.constants.get(key), last?.writes.get(key)];
    const isSame = constant !== undefined && constant === lastScan?.constants.get(key) &&
      !(hasNewFiles && constant.startsWith("from"));
    writes.set(key, isSame && version !== undefined ? { version, at } : unknown);
  }

  // A module's data that has been changed before may be again, and no cell above need have left it.
  const isInUse = (key: Key): boolean => kindOf(key) !== "module" || kernel.versionOf(key) !== INITIAL;
  for (const key of cell.trace ? [] : rebound.filter(isInUse)) {
    if (kindOf(key) === "module" && !expectation.values.has(key) && !writes.has(key)) {
      writes.set(key, { version: INITIAL, at, mayChange: true });
    }
  }

  const isMentioned = (key: Key): boolean =>
    kindOf(key) === "file" && cell.source.includes(nameOf(key).split(/[\\/]/).at(-1)!);
  const mayChange = scan.isOpaque ? [...expectation.values.keys()] : [
    ...reachedFrom([...called, ...mutated], expectation).filter(isMutable),
    ...scan.mayChange.size > 0 ? expectation.settings.values().filter((key) => key.endsWith(":state")) : [],
    ...scan.configures,
    ...rebound.filter(isInUse),
    ...cell.trace || scan.mayChange.size === 0 ? [] : expectation.values.keys().filter(isMentioned),
  ];
  const held = [...reads].filter((key) => isVariable(key) && expectation.has(key) && isMutable(key));
  const mayShare = held.length > 0 ? [...held, ...scan.binds.values().filter((name) => !scan.constants.has(name))] : [];
  const aliased = [...mutated, ...held.filter((name) => scan.binds.has(name) || last?.aliased.includes(name))];
  return { reads, mutated, aliased, effects: { writes, linksMade: last?.linksMade ?? [], mayChange, mayShare } };
}

/** These names, and all that share objects with them or might. */
function reachedFrom(names: readonly string[], { links, possibleLinks }: Expectation): string[] {
  const reached = new Set(names);
  for (let known = 0; known < reached.size;) {
    known = reached.size;
    for (const [a, b] of [...links.around(reached), ...possibleLinks.around(reached)]) reached.add(a).add(b);
  }
  return [...reached];
}

/** A review takes one for each cell that is due, and SHA-1 would be most of its time. */
function quickHash(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash, 31) + text.charCodeAt(at) | 0;
  return hash;
}
