import type { Trace } from "./access.ts";
import { departures } from "./departures.ts";
import { play } from "./interpreter.ts";
import { hashText, mix, Namespace, reach, type Version } from "./namespace.ts";
import { differences, type ReviewedCell, uncover } from "./review.ts";

/** Notebooks settle in a few rounds. One that does not is run whole. */
const MAX_ROUNDS = 40;

/**
 * Adds to the positions of the cells that are due those that must run with them, from the top down, for every name to
 * end as in a run of all: cells that read what they make, and cells that make what they would otherwise not find.
 */
export function completePlan(cells: readonly ReviewedCell[], kernel: Namespace, due: Iterable<number>): Set<number> {
  const plan = new Set(due);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { mark } = kernel;
    const { lacking, traces } = rehearse(cells, kernel, plan);
    kernel.rollBack(mark);
    const planned = new Set(plan);
    // The list grows as it is walked, which takes a long chain of `x += 1` back to its start in one round.
    for (const { sources } of lacking) {
      for (const { position } of sources) {
        if (plan.has(position!)) continue;
        plan.add(position!);
        for (const [name, read] of traces.get(position!)!.reads) {
          const isComing = read.isOptional || read.sources.some(({ position }) => planned.has(position!));
          if (!isComing && read.signature !== kernel.version(name).signature) lacking.push(read);
        }
      }
    }
    if (plan.size === planned.size) { for (const position of holders(lacking, traces)) plan.add(position); }
    if (plan.size === planned.size) return plan;
  }
  return new Set(cells.keys().filter((position) => !cells[position].isSkipped));
}

/** The cells through which a literal got into these values. Though fresh, they may hold an older one of its spelling. */
function holders(lacking: readonly Version[], traces: ReadonlyMap<number, Trace>): Set<number> {
  const positionsOf = ({ binding, sources }: Version): number[] =>
    reach(binding?.things ?? [], true).some(({ spelledBy }) => spelledBy)
      ? sources.map(({ position }) => position!)
      : [];
  const found = new Set(lacking.flatMap(positionsOf));
  for (const position of found) {
    for (const earlier of [...traces.get(position)!.reads.values()].flatMap(positionsOf)) found.add(earlier);
  }
  return found;
}

/** Plays the plan on `kernel`, adding the cells that it makes stale. Gives the values that were not there in time. */
function rehearse(
  cells: readonly ReviewedCell[],
  kernel: Namespace,
  plan: Set<number>,
): { lacking: Version[]; traces: Map<number, Trace> } {
  const wanted = new Namespace();
  const lacking: Version[] = [];
  const traces = new Map<number, Trace>();
  cells.forEach(({ id, effects, run, isSkipped }, position) => {
    if (isSkipped) return;
    const next = mix(hashText(id), position);
    const stamp = wanted.stamp(run && !plan.has(position) ? run.identity : next, position);
    const trace = play(effects, wanted, stamp);
    traces.set(position, trace);
    if (run && !plan.has(position) && differences(trace, run.trace).length === 0) {
      return uncover(trace, run.trace, wanted);
    }
    plan.add(position);
    const rerun = kernel.stamp(stamp.identity);
    const found = play(effects, kernel, rerun);
    for (const name of differences(trace, found)) lacking.push(trace.reads.get(name)!);
    stamp.identity = rerun.identity = next;
    uncover(trace, found, wanted);
  });
  for (const [, version] of departures(wanted, kernel)) lacking.push(version);
  return { lacking, traces };
}
