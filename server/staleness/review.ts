/** Goes down the notebook, and compares what each cell read when it ran with what the cells above it leave. */
import type { Caveat, RunReason } from "../common/cell_status.ts";
import { type Effects, Expectation, type Expected } from "./expectation.ts";
import type { KernelState } from "./kernel_state.ts";
import { INITIAL, isGuessedSetting, isPrintingImport, type Key, keyOf, kindOf } from "./keys.ts";
import { predict } from "./prediction.ts";
import type { Scan } from "./scan.ts";
import { readsSetting } from "./setting_readers.ts";
import type { Trace } from "./trace.ts";

/** A code cell that a run from the top would run. */
export interface ReviewedCell {
  readonly id: string;
  readonly rev: string;
  readonly source: string;
  /** Of its last run, if that was of this source. Otherwise the last run is `earlier`. */
  readonly trace?: Trace;
  readonly earlier?: { readonly trace: Trace; readonly source: string };
  /** Why it has to run whatever it read. */
  readonly reason?: RunReason;
  /** It has run, and its report is not in. */
  readonly isAwaited?: boolean;
  /** How often the stale run under way has run it. */
  readonly runs?: number;
}

export interface Verdict {
  /** What it read that a run from the top would not give it, and what comes from cells that have yet to run. */
  readonly changed: Key[];
  readonly dueAbove: Key[];
  readonly mayChange: Key[];
  readonly missing: string[];
  /** Its `name` is a key. */
  caveat?: Caveat;
  /** What it would read if it ran now, where a cell above leaves that. */
  needs: ReadonlyMap<Key, Expected>;
  mutated: readonly string[];
  aliased: readonly string[];
  effects: Effects;
}

export interface Review {
  /** As far as it went. */
  readonly verdicts: readonly Verdict[];
  /** After the last cell that has a verdict, or before the one at which it stopped. */
  readonly expectation: Expectation;
  /** The files whose content some cell uses. No other needs to be as a run from the top would leave it. */
  readonly filesRead: ReadonlySet<Key>;
}

export interface ReviewContext {
  readonly kernel: KernelState;
  readonly scanOf: (source: string) => Scan;
  /** The names whose definitions have been deleted or edited away. */
  readonly dropped: ReadonlySet<string>;
}

export interface ReviewOptions {
  /** Takes it that every cell with a `reason` is about to run. */
  readonly isPlan?: boolean;
  readonly stopsAtDue?: boolean;
  /** By position, what a cell left that the kernel no longer has, and what it might not have. */
  readonly overwritten?: ReadonlyMap<number, readonly Key[]>;
  readonly suspects?: ReadonlySet<Key>;
}

/** A cell whose inputs never settle is left stale after this many tries. */
export const MAX_RUNS = 5;
const NO_EFFECTS: Effects = { writes: new Map(), linksMade: [] };

export function isDue({ reason, runs = 0 }: ReviewedCell, { changed }: Verdict): boolean {
  return (reason !== undefined || changed.length > 0) && runs < MAX_RUNS;
}

export function review(cells: readonly ReviewedCell[], context: ReviewContext, options: ReviewOptions = {}): Review {
  const reviewer = new Reviewer(cells, context, options);
  const { expectation, filesRead } = reviewer;
  const verdicts: Verdict[] = [];
  for (const [at, cell] of cells.entries()) {
    const verdict = reviewer.judge(cell, at);
    verdicts.push(verdict);
    if (options.stopsAtDue && isDue(cell, verdict)) break;
    expectation.apply(verdict.effects);
  }
  return { verdicts, expectation, filesRead };
}

/** Whether the kernel has to end with what a run from the top leaves under this key. */
export function mattersAtEnd(
  key: Key,
  { at }: Expected,
  cells: readonly ReviewedCell[],
  { filesRead }: Review,
): boolean {
  return kindOf(key) === "file" ? filesRead.has(key) : !cells[at].trace?.incidental.has(key);
}

class Reviewer {
  readonly expectation = new Expectation();
  readonly filesRead = new Set<Key>();
  readonly #cells: readonly ReviewedCell[];
  readonly #context: ReviewContext;
  readonly #options: ReviewOptions;
  /** The names that cells above would have bound, had they not failed. */
  readonly #unbound = new Set<string>();
  #positions?: Map<string | undefined, number>;

  constructor(cells: readonly ReviewedCell[], context: ReviewContext, options: ReviewOptions) {
    this.#cells = cells;
    this.#context = context;
    this.#options = options;
    for (const cell of cells) {
      const trace = cell.trace ?? cell.earlier?.trace;
      for (const key of trace?.reads.keys() ?? []) {
        if (key.startsWith("file ") && !trace!.appended.has(key)) this.filesRead.add(key);
      }
    }
  }

  judge(cell: ReviewedCell, at: number): Verdict {
    const { expectation } = this;
    const { trace } = cell;
    const needs = new Map<Key, Expected>();
    const verdict: Verdict = {
      changed: [],
      dueAbove: [],
      mayChange: [],
      missing: [],
      needs,
      mutated: trace?.mutated ?? [],
      aliased: trace?.aliased ?? [],
      effects: NO_EFFECTS,
    };
    if (trace) this.#checkReads(cell, trace, at, verdict, needs);
    const isSettled = this.#options.stopsAtDue
      ? !isDue(cell, verdict)
      : verdict.changed.length + verdict.dueAbove.length === 0 && !(this.#options.isPlan && cell.reason);
    if (trace && isSettled) {
      if (cell.reason === "failed") {
        for (const name of this.#context.scanOf(cell.source).binds) this.#unbound.add(name);
      }
      verdict.effects = this.#effectsOf(cell, trace, at, verdict);
      return verdict;
    }
    const hasNewFiles = [...verdict.changed, ...verdict.dueAbove].some((key) => kindOf(key) === "file");
    const prediction = predict(cell, {
      kernel: this.#context.kernel,
      scanOf: this.#context.scanOf,
      at,
      expectation,
      hasNewFiles,
    });
    for (const key of prediction.reads) {
      const expected = expectation.values.get(key);
      if (expected && (kindOf(key) !== "file" || this.filesRead.has(key))) needs.set(key, expected);
    }
    if (!trace && !cell.isAwaited) this.#findMissing(cell, at, verdict);
    verdict.mutated = prediction.mutated;
    verdict.aliased = prediction.aliased;
    verdict.effects = cell.isAwaited ? asUnconfirmed(prediction.effects) : prediction.effects;
    return verdict;
  }

  #checkReads(cell: ReviewedCell, trace: Trace, at: number, verdict: Verdict, needs: Map<Key, Expected>): void {
    const { values, settings, links, has } = this.expectation;
    const check = (key: Key, seen: string): void => {
      const expected = values.get(key);
      if (trace.appended.has(key) && !(expected && this.filesRead.has(key))) return;
      if (!expected) return this.#checkUnwritten(cell, trace, at, key, seen, verdict);
      needs.set(key, expected);
      if (expected.isDue) verdict.dueAbove.push(key);
      else if (expected.version !== seen && !expected.isAwaited) verdict.changed.push(key);
      else if (expected.mayChange) verdict.mayChange.push(key);
      else verdict.caveat ??= expected.caveat;
    };
    for (const [key, seen] of trace.reads) if (!isPrintingImport(key)) check(key, seen);
    for (const key of trace.settingUse ? settings : []) {
      if (!trace.reads.has(key) && readsSetting(trace.settingUse!, key)) check(key, INITIAL);
    }
    for (const key of trace.readsAllVariables ? values.keys() : []) {
      if (kindOf(key) === "variable" && !trace.reads.has(key) && !trace.writes.has(key)) check(key, INITIAL);
    }
    if (trace.linksSeen && verdict.changed.length + verdict.dueAbove.length === 0) {
      const [link] = links.difference(trace.linksSeen, trace.aliased.filter(has), has);
      if (link) verdict.changed.push(link[0], link[1]);
    }
    for (const [key, seen] of trace.reads) {
      if (isPrintingImport(key) && seen === INITIAL && values.get(key)?.version) verdict.changed.push(key);
    }
    if (verdict.missing.length > 0) return;
    for (const library of this.#context.kernel.upgraded) {
      if (!trace.settingUse?.packages.has(library)) continue;
      verdict.caveat ??= { kind: "lasting setting", name: keyOf("setting", `version:${library}`) };
    }
    if (verdict.mayChange.length > 0) verdict.caveat ??= { kind: "may change", name: verdict.mayChange[0] };
  }

  /** For what no cell above leaves. */
  #checkUnwritten(cell: ReviewedCell, trace: Trace, at: number, key: Key, seen: string, verdict: Verdict): void {
    const { kernel, dropped } = this.#context;
    const doubt = (kind: Caveat["kind"]): void => void (verdict.caveat ??= { kind, name: key });
    const kind = kindOf(key);
    if (kind === "file" || kind === "listing") {
      if (seen === kernel.versionOf(key)) return;
      const writer = this.#positionOf(kernel.values.get(key)?.by?.cellId);
      if (writer === undefined || writer < at) return void (cell.runs || verdict.changed.push(key));
      const isMadeAnew = trace.writes.has(key) && (seen === INITIAL || trace.replacesTables);
      if (!trace.uncertain.has(key) && !isMadeAnew) doubt(trace.writes.has(key) ? "accumulates" : "rewritten");
    } else if (kind === "variable") {
      if (seen === INITIAL) {
        return void (dropped.has(key) && cell.reason === "failed" && verdict.missing.push(key));
      }
      // A variable that only shares an object with what the cell changed is no input.
      if (trace.uncertain.has(key) && trace.mutated.includes(key)) return;
      if (this.#unbound.has(key)) verdict.dueAbove.push(key);
      else if (trace.uncertain.has(key) && !dropped.has(key)) doubt("may use");
      else verdict.missing.push(key);
    } else if (seen !== INITIAL) {
      const isInForce = kernel.versionOf(key) === seen;
      if (isInForce && (trace.fromScratch.has(key) || (kind === "module" && kernel.isFromScratch(key)))) {
        doubt("scratch setting");
      } else if (isGuessedSetting(key)) doubt("lasting setting");
      else verdict.changed.push(key);
    }
  }

  #findMissing({ source }: ReviewedCell, at: number, verdict: Verdict): void {
    const { kernel, dropped, scanOf } = this.#context;
    const isUndefined = (name: string): boolean =>
      !this.expectation.values.has(name) && !this.#unbound.has(name) && (dropped.has(name) || kernel.values.has(name));
    const missing = [...scanOf(source).reads].filter(isUndefined);
    const mayBeDefined = (above: ReviewedCell): boolean => !above.trace && scanOf(above.source).isOpaque;
    if (missing.length > 0 && !this.#cells.slice(0, at).some(mayBeDefined)) verdict.missing.push(...missing);
  }

  #effectsOf(cell: ReviewedCell, trace: Trace, at: number, verdict: Verdict): Effects {
    const { overwritten, suspects } = this.#options;
    const isInDoubt = verdict.missing.length > 0 || (trace.caveat && trace.spreadsCaveat) ||
      (verdict.caveat && verdict.caveat.kind !== "may change");
    const constants = isInDoubt || verdict.mayChange.length > 0
      ? this.#context.scanOf(cell.source).constants
      : undefined;
    verdict.caveat = trace.caveat ?? verdict.caveat ?? this.#lostImportOutput(trace);
    const writes = new Map<Key, Expected>();
    for (const [key, version] of trace.writes) {
      const isBystander = trace.uncertain.has(key) && trace.mutated.includes(key) && !this.expectation.has(key);
      if (isBystander) continue;
      const isAffected = constants !== undefined && !constants.has(key);
      const above = this.expectation.values.get(key);
      const added = trace.appended.has(key) && (above ? above.caveat : { kind: "accumulates", name: key } as const);
      const caveat = added || (isAffected && isInDoubt ? { kind: "upstream", name: key } as const : undefined);
      const mayChange = (isAffected && verdict.mayChange.length > 0) || suspects?.has(key);
      writes.set(key, { version, at, caveat, mayChange, isDue: overwritten?.get(at)?.includes(key) });
    }
    return { writes, linksMade: trace.linksMade };
  }

  /** A module prints only as it is first imported, which a run from the top would do here. */
  #lostImportOutput({ reads }: Trace): Caveat | undefined {
    for (const [key, seen] of reads) {
      if (isPrintingImport(key) && seen !== INITIAL && !this.expectation.has(key)) {
        return { kind: "lasting setting", name: key };
      }
    }
  }

  #positionOf(cellId: string | undefined): number | undefined {
    this.#positions ??= new Map(this.#cells.map(({ id }, at) => [id, at]));
    return this.#positions.get(cellId);
  }
}

/** The cells that read these will soon be known to be fresh or stale, and are neither until then. */
function asUnconfirmed({ writes, ...rest }: Effects): Effects {
  const awaited = [...writes].map(([key, { version, at }]) =>
    [key, { version, at, mayChange: true, isAwaited: true }] as const
  );
  return { writes: new Map(awaited), ...rest };
}
