/**
 * Compares what cells found when they ran with what they would find in a run from the top. The same effects are played
 * on two models: one in the order in which the kernel got them, and one in the order of the notebook.
 */
import { STAR, type Trace, UNSEEN } from "./access.ts";
import type { Effects } from "./effects.ts";
import { play } from "./interpreter.ts";
import { hashText, mix, Namespace, type Stamp, type Version } from "./namespace.ts";

export interface PastRun {
  readonly identity: number;
  readonly trace: Trace;
}

/** A code cell, with the run of its present source on the present kernel if there has been one. */
export interface ReviewedCell {
  readonly id: string;
  readonly effects: Effects;
  readonly run?: PastRun;
  /** A run of all cells leaves it out. */
  readonly isSkipped: boolean;
}

export interface Finding {
  /** Names whose values are not those that it saw, or those that it made. */
  readonly changed: readonly string[];
  /** Names that it uses and the kernel has, though no cell above defines them. */
  readonly missing: readonly string[];
  /** Differs after each further change that bears on it. */
  readonly key: number;
}

const NONE: readonly string[] = [];

/** The findings for those cells that have any, by position. */
export function review(cells: readonly ReviewedCell[], kernel: Namespace): Map<number, Finding> {
  const { findings, wanted } = compare(cells, kernel, new Map());
  // A cell whose result was overwritten is stale too, and so are those that read that result.
  const lost = new Map<string, Version>();
  const isSettled = ({ position }: Stamp): boolean =>
    cells[position!].run && !findings.get(position!)?.changed.length || false;
  for (const [name, version] of departures(wanted, kernel)) {
    if (version.sources.every(isSettled)) lost.set(name, version);
  }
  if (lost.size === 0) return findings;

  const revised = compare(cells, kernel, lost).findings;
  for (const [name, { sources }] of lost) {
    const position = Math.max(...sources.map(({ position }) => position!));
    const { changed = NONE, missing = NONE, key = 0 } = revised.get(position) ?? {};
    const all = changed.includes(name) ? changed : [...changed, name];
    revised.set(position, { changed: all, missing, key: mix(key, kernel.version(name).signature) });
  }
  return revised;
}

function compare(
  cells: readonly ReviewedCell[],
  kernel: Namespace,
  lost: ReadonlyMap<string, Version>,
): { findings: Map<number, Finding>; wanted: Namespace } {
  const wanted = new Namespace();
  const findings = new Map<number, Finding>();
  cells.forEach(({ id, effects, run, isSkipped }, position) => {
    if (!effects || (isSkipped && !run)) return;
    const stamp = wanted.stamp(run?.identity ?? hashText(id), position);
    const namespace = isSkipped ? wanted.fork() : wanted;
    const trace = play(effects, namespace, stamp);
    const changed = run ? differences(trace, run.trace) : [];
    const missing = missingNames(trace, run?.trace, kernel, namespace);
    if (run) {
      for (const name of missing) if (hasMovedOn(name, run.trace, kernel)) changed.push(name);
      for (const [name, { signature }] of lost.size > 0 ? trace.reads : []) {
        if (lost.get(name)?.signature === signature && !changed.includes(name)) changed.push(name);
      }
      if (changed.length === 0) uncover(trace, run.trace, namespace);
    }
    if (changed.length + missing.length === 0) return;
    let key = stamp.identity;
    for (const name of changed) key = mix(mix(key, trace.reads.get(name)!.signature), kernel.version(name).signature);
    if (changed.length > 0) stamp.identity = key;
    findings.set(position, { changed, missing, key: mix(key, hashText(missing.join())) });
  });
  return { findings, wanted };
}

/** The names for which a run found another value than it should have. */
export function differences(wanted: Trace, found: Trace): string[] {
  const names: string[] = [];
  for (const [name, { signature, binding, isOptional }] of wanted.reads) {
    if (!binding || (isOptional && binding.isScratch && wanted.bound.has(name))) continue;
    const seen = found.reads.get(name);
    if (seen ? seen.signature !== signature : name !== UNSEEN) names.push(name);
  }
  return names;
}

/** Where a run may have left a name alone, and the wrong value was in it, marks what is in it now as wrong too. */
export function uncover(wanted: Trace, found: Trace, namespace: Namespace): void {
  for (const [name, { signature, binding, sources }] of wanted.covered) {
    const now = namespace.names.get(name)!;
    if (!binding || now.isScratch || found.covered.get(name)?.signature === signature) continue;
    const stamp = { ...now.stamp, identity: mix(now.stamp.identity, signature) };
    namespace.names.set(name, { ...now, stamp, behind: sources });
  }
}

/** The names that do not have the values which a run from the top ends with, each with that version. */
export function* departures(wanted: Namespace, kernel: Namespace): Generator<[string, Version]> {
  for (const [name, { isIncidental }] of wanted.names) {
    if (isIncidental) continue;
    const version = wanted.version(name);
    if (version.signature !== kernel.version(name).signature) yield [name, version];
  }
}

function missingNames(trace: Trace, past: Trace | undefined, kernel: Namespace, wanted: Namespace): string[] {
  const names: string[] = [];
  if (wanted.names.has(UNSEEN) || wanted.settings.has(STAR)) return names;
  for (const [name, { binding, isOptional }] of trace.reads) {
    if (binding || isOptional) continue;
    const had = past ? past.reads.get(name)?.binding : kernel.names.get(name);
    if (had && !had.isDeleted) names.push(name);
  }
  return names;
}

function hasMovedOn(name: string, { reads, bound }: Trace, kernel: Namespace): boolean {
  const { stamp } = kernel.names.get(name)!;
  return !bound.has(name) && stamp !== reads.get(name)?.binding?.stamp;
}
