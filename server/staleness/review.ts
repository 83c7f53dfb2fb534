/**
 * Compares what cells found when they ran with what they would find in a run from the top. The same effects are played
 * on two models: one in the order in which the kernel got them, and one in the order of the notebook.
 */
import { type Trace, UNSEEN } from "./access.ts";
import { DepartureWatch } from "./departures.ts";
import type { Effects } from "./effects.ts";
import { play } from "./interpreter.ts";
import { BUILTINS } from "./library.ts";
import { hashText, mix, Namespace, type Stamp, type Version } from "./namespace.ts";

export interface PastRun {
  readonly identity: number;
  readonly trace: Trace;
}

/** A code cell, with the run of its present source on the present kernel if there has been one. */
export interface ReviewedCell {
  readonly id: string;
  readonly rev: string;
  readonly effects: Effects;
  readonly run?: PastRun;
  /** A run of all cells leaves it out. */
  readonly isSkipped: boolean;
}

export interface Finding {
  /** Names whose values are not those that it saw, or those that it made. */
  readonly changed: readonly string[];
  /** Names that it uses and no cell above defines, though the kernel has them or a cell had. */
  readonly missing: readonly string[];
  /** Differs after each further change that bears on it. */
  readonly key: number;
}

/** A cell as it was played. */
interface Played {
  readonly cell: ReviewedCell;
  readonly mark: number;
  readonly stamp: Stamp;
  readonly trace: Trace;
  readonly changed: readonly string[];
  /** What it reads that nothing above defines. */
  readonly unbound: readonly string[];
  readonly isForced: boolean;
}

/** Names that count as changed for the cell at a position, whatever it saw. */
type Forced = ReadonlyMap<number, readonly string[]>;

const NONE: readonly string[] = [];

/** Keeps its model between reviews, and plays again only from the first cell that differs. */
export class Reviewer {
  readonly #wanted = new Namespace();
  readonly #played: Played[] = [];
  readonly #departures = new DepartureWatch();
  readonly #dropped: ReadonlySet<string>;

  /** `dropped` has the names whose definitions have been deleted or edited away, and may grow. */
  constructor(dropped: ReadonlySet<string> = new Set()) {
    this.#dropped = dropped;
  }

  /** The findings for those cells that have any, by position. */
  review(cells: readonly ReviewedCell[], kernel: Namespace): Map<number, Finding> {
    const ran = cells.findLastIndex(({ run }) => run) + 1;
    this.#play(cells, ran, new Map());
    let lost = this.#lostValues(kernel);
    // The cells after the last that ran matter only if they may make a lost value anew, or use a name that none defines.
    const isStray = (name: string): boolean => !this.#wanted.names.has(name);
    if (
      ran < cells.length && (lost.size > 0 || [kernel.names, this.#dropped].some((names) => names.keys().some(isStray)))
    ) {
      this.#play(cells, cells.length, new Map());
      lost = this.#lostValues(kernel);
    }
    const forced = this.#readersOf(lost, kernel);
    if (forced.size > 0) this.#play(cells, this.#played.length, forced);

    const makers = Map.groupBy(lost, ([, { sources }]) => Math.max(...sources.map(({ position }) => position!)));
    const findings = new Map<number, Finding>();
    this.#played.forEach((played, position) => {
      if (lost.size + played.changed.length + played.unbound.length === 0) return;
      const overwritten = makers.get(position)?.map(([name]) => name);
      const changed = overwritten ? [...new Set([...played.changed, ...overwritten])] : played.changed;
      const missing = this.#missingNames(played, kernel);
      if (changed.length + missing.length === 0) return;
      let key = hashText(missing.join());
      for (const name of changed) {
        const { signature = 0, sources = [] } = played.trace.reads.get(name) ?? {};
        key = mix(mix(key, signature), kernel.version(name).signature);
        for (const source of sources) key = mix(key, findings.get(source.position!)?.key ?? 0);
      }
      findings.set(position, { changed, missing, key });
    });
    return findings;
  }

  #play(cells: readonly ReviewedCell[], count: number, forced: Forced): void {
    const [played, wanted] = [this.#played, this.#wanted];
    const renewed = new Set<Stamp>();
    const outdated = played.findIndex(({ cell, stamp, trace, isForced }, at) => {
      if (at >= count || isForced || (forced.size > 0 && forced.has(at))) return true;
      if (renewed.size > 0 && drawsOn(trace, renewed)) return true;
      if (cell === cells[at] || playsAlike(cell, cells[at])) return false;
      if (!isPlainRerun(played[at], cells[at])) return true;
      played[at] = { ...played[at], cell: cells[at], unbound: unboundNames(trace, cells[at].run) };
      stamp.identity = cells[at].run!.identity;
      renewed.add(stamp);
      return false;
    });
    if (renewed.size > 0) wanted.onChange?.();
    if (outdated >= 0) wanted.rollBack(played.splice(outdated)[0].mark);
    for (let position = played.length; position < count; position++) {
      const [cell, { mark }] = [cells[position], wanted];
      const { id, rev, effects, run, isSkipped } = cell;
      const stamp = wanted.stamp(run?.identity ?? hashText(id + rev), position);
      const trace = play(isSkipped && !run ? null : effects, wanted, stamp);
      const changed = run ? differences(trace, run.trace) : [];
      for (const name of forced.get(position) ?? NONE) if (!changed.includes(name)) changed.push(name);
      for (const name of changed) stamp.identity = mix(stamp.identity, trace.reads.get(name)?.signature ?? 0);
      if (run && changed.length === 0) uncover(trace, run.trace, wanted);
      if (isSkipped) wanted.rollBack(mark);
      const unbound = unboundNames(trace, run);
      played.push({ cell, mark, stamp, trace, changed, unbound, isForced: forced.has(position) });
    }
  }

  /** What fresh cells have made, and the kernel no longer has. */
  #lostValues(kernel: Namespace): Map<string, Version> {
    const isFresh = ({ position }: Stamp): boolean => {
      const { cell, changed } = this.#played[position!];
      return cell.run !== undefined && changed.length === 0;
    };
    const departed = this.#departures.find(this.#wanted, kernel);
    return new Map(departed.filter(([, { sources }]) => sources.every(isFresh)));
  }

  /** The cells that read a lost value, or one that no cell defines and that has changed since. */
  #readersOf(lost: ReadonlyMap<string, Version>, kernel: Namespace): Forced {
    const readers = new Map<number, readonly string[]>();
    this.#played.forEach((played, position) => {
      const { cell: { run }, trace } = played;
      if (!run || lost.size + played.unbound.length === 0) return;
      const names = this.#missingNames(played, kernel).filter((name) => hasMovedOn(name, run.trace, kernel));
      for (const [name, { signature }] of trace.reads) if (lost.get(name)?.signature === signature) names.push(name);
      if (names.length > 0) readers.set(position, names);
    });
    return readers;
  }

  #missingNames({ cell: { run }, trace, unbound }: Played, kernel: Namespace): readonly string[] {
    return unbound.length === 0 ? NONE : unbound.filter((name) => {
      const had = run ? run.trace.reads.get(name)?.binding : kernel.names.get(name);
      const isThere = had !== undefined && !had.isDeleted;
      if (trace.starredAt === undefined) return isThere || this.#dropped.has(name);
      // A star import may bind any name, but it did not make a value that is younger than itself.
      return isThere && run !== undefined && had.stamp.time > (run.trace.starredAt ?? 0);
    });
  }
}

function unboundNames({ reads }: Trace, run: PastRun | undefined): string[] {
  const unbound: string[] = [];
  for (const [name, { sources, isOptional }] of reads) {
    if (sources.length > 0 || isOptional) continue;
    if (!BUILTINS.has(name) || run?.trace.reads.get(name)?.binding) unbound.push(name);
  }
  return unbound;
}

function playsAlike(first: ReviewedCell, second: ReviewedCell): boolean {
  return first.effects === second.effects && (!first.effects ||
    (first.id === second.id && first.run?.trace === second.run?.trace && first.isSkipped === second.isSkipped));
}

/** Whether a fresh cell has merely run again, so that only the identity of what it made differs. */
function isPlainRerun({ cell, trace, changed }: Played, { id, effects, run, isSkipped }: ReviewedCell): boolean {
  return id === cell.id && effects === cell.effects && !isSkipped && !cell.isSkipped && !!run && !!cell.run &&
    changed.length + trace.covered.size + differences(trace, run.trace).length === 0;
}

function drawsOn({ reads, covered }: Trace, stamps: ReadonlySet<Stamp>): boolean {
  for (const versions of [reads, covered]) {
    for (const { sources } of versions.values()) if (sources.some((source) => stamps.has(source))) return true;
  }
  return false;
}

/** The names for which a run found another value than it should have. */
export function differences(wanted: Trace, found: Trace): string[] {
  const names: string[] = [];
  for (const [name, { signature, binding, sources, isOptional }] of wanted.reads) {
    const seen = found.reads.get(name);
    if (!binding) {
      // It should be what opaque code made, and another run has bound it since.
      const [opaque, binder] = [sources[0], seen?.binding?.stamp];
      if (opaque && binder && !isOptional && binder.identity !== opaque.identity) names.push(name);
    } else if (isOptional && binding.isScratch && wanted.bound.has(name)) continue;
    else if (seen ? seen.signature !== signature : name !== UNSEEN) names.push(name);
  }
  return names;
}

/** Where a run may have left a name alone, and the wrong value was in it, marks what is in it now as wrong too. */
export function uncover(wanted: Trace, found: Trace, namespace: Namespace): void {
  for (const [name, { signature, binding, sources }] of wanted.covered) {
    const now = namespace.names.get(name)!;
    if (!binding || now.isScratch || found.covered.get(name)?.signature === signature) continue;
    const stamp = { ...now.stamp, identity: mix(now.stamp.identity, signature) };
    namespace.bind(name, { ...now, stamp, behind: sources });
  }
}

function hasMovedOn(name: string, { reads, bound }: Trace, kernel: Namespace): boolean {
  return !bound.has(name) && kernel.names.get(name)?.stamp !== reads.get(name)?.binding?.stamp;
}
