/** Chooses the cells of a stale run one at a time, since what a cell leaves decides whether its readers have to run. */
import type { PlannedCell, RunReason } from "../common/cell_status.ts";
import { agendaFor } from "./agenda.ts";
import { Expectation } from "./expectation.ts";
import type { KernelState, Value } from "./kernel_state.ts";
import { INITIAL, isGuessedSetting, type Key, kindOf, nameOf } from "./keys.ts";
import type { Preparation } from "./observer.ts";
import type { Span } from "./report.ts";
import { isDue, mattersAtEnd, review, type ReviewContext, type ReviewedCell, type Verdict } from "./review.ts";

export interface StaleRunHost extends ReviewContext {
  cells(): ReviewedCell[];
  /** Resolves when every report is in, or the signal fires. */
  catchUp(signal: AbortSignal, options: { sweeps: boolean }): Promise<void>;
  /** Resolves once the state shows what was brought back. */
  prepare(preparation: Preparation, signal: AbortSignal): Promise<void>;
  spansWith(key: Key, version: string): Span[];
  /** By key and version, what checkpoints have failed to give. */
  readonly unrestorable: Set<string>;
  readonly canPrepare: boolean;
}

/** Where cells share objects, remaking one value can spoil another again and again. A run from the top ends that. */
const TANGLED_RUNS = 3;

const isRestorable = (key: Key): boolean => kindOf(key) === "setting" && !isGuessedSetting(key);

/** Restoring one value can call for another cell to go first, and so for other values. It must not go on for ever. */
const MAX_RECALLS_IN_A_ROW = 4;

function canRecall(host: StaleRunHost, key: Key, version: string): boolean {
  return host.canPrepare && !host.unrestorable.has(`${key} ${version}`) && host.spansWith(key, version).length > 0;
}

function overlaps(first: readonly Span[], second: readonly Span[]): Span[] {
  return first.flatMap(([a, b]) => second.map(([c, d]): Span => [Math.max(a, c), Math.min(b, d)]))
    .filter(([from, to]) => from <= to);
}

/** Every cell that a stale run may run or restore, as far as can be told beforehand. Its `names` are keys. */
export function forecast(cells: readonly ReviewedCell[], context: StaleRunHost): PlannedCell[] {
  const reviewed = review(cells, context, { isPlan: true });
  const reasonOf = (cell: ReviewedCell, verdict: Verdict): [RunReason, Key[]?] | undefined => {
    if (cell.reason) return [cell.reason];
    if (verdict.changed.length > 0) return ["changed", verdict.changed];
    return verdict.dueAbove.length > 0 ? ["if changed", verdict.dueAbove] : undefined;
  };
  const reasons = cells.map((cell, at) => reasonOf(cell, reviewed.verdicts[at]));
  const goals = reasons.keys().filter((at) => reasons[at]);
  const { kernel } = context;
  const canRestore = (key: Key, version: string): boolean => isRestorable(key) || canRecall(context, key, version);
  const agenda = agendaFor(goals, cells, reviewed, { kernel, canRestore }, { reachesEnd: true });
  const needs = [...agenda.keys().flatMap((at) => reviewed.verdicts[at].needs), ...reviewed.expectation.values];
  const recalled = Map.groupBy(
    needs.filter(([key, { version }]) => kernel.versionOf(key) !== version && canRecall(context, key, version)),
    ([, { at }]) => at,
  );
  return cells.flatMap(({ id }, at) => {
    const { mayChange } = reviewed.verdicts[at];
    const helps = (): [RunReason, Key[]] | undefined => {
      if (agenda.has(at)) return ["remakes", [...agenda.get(at)!]];
      if (mayChange.length > 0) return ["if touched", mayChange];
      return recalled.has(at) ? ["restored", recalled.get(at)!.map(([key]) => key)] : undefined;
    };
    const [reason, names] = reasons[at] ?? helps() ?? [];
    return reason ? { id, reason, names } : [];
  });
}

export class StaleRun {
  /** What it has taken from checkpoints. */
  readonly recalled = new Set<Key>();
  #recallsInARow = 0;
  readonly #host: StaleRunHost;
  readonly #kernel: KernelState;
  readonly #runs = new Map<string, number>();
  /** By key and version: the values that the kernel holds for this run, and what it has failed to bring back. */
  readonly #held = new Map<string, Value>();
  readonly #lost = new Set<string>();
  /** Cells that have not run, and that follow one another from a state that is just as in a run from the top. */
  #straight: string[] = [];
  #hasStartedOver = false;
  /** Cells whose results the kernel has lost, and no cell below replaces. */
  #overwritten?: ReadonlySet<string>;
  /** The versions of such results that can be brought back instead. */
  readonly #overwrittenValues = new Map<Key, string>();

  constructor(host: StaleRunHost) {
    this.#host = host;
    this.#kernel = host.kernel;
  }

  /** Makes the kernel ready for the next cell, and gives its id. Undefined when there is no more to do. */
  async next(signal: AbortSignal): Promise<string | undefined> {
    const id = this.#straight.shift() ?? await this.#choose(signal);
    if (id !== undefined) this.#runs.set(id, (this.#runs.get(id) ?? 0) + 1);
    this.#recallsInARow = 0;
    return id;
  }

  async end(): Promise<void> {
    const release = { hold: {}, variables: {}, recalls: {}, settings: {}, releases: true };
    if (this.#held.size > 0) await this.#host.prepare(release, AbortSignal.abort());
  }

  readonly #canRestore = (key: Key, version: string): boolean =>
    this.#host.canPrepare && !this.#lost.has(`${key} ${version}`) &&
    (isRestorable(key) || this.#held.has(`${key} ${version}`) ||
      (this.#recallsInARow < MAX_RECALLS_IN_A_ROW && canRecall(this.#host, key, version)));

  async #choose(signal: AbortSignal): Promise<string | undefined> {
    for (let sweeps = this.#runs.size === 0;; sweeps = false) {
      await this.#host.catchUp(signal, { sweeps });
      if (signal.aborted) return undefined;
      const cells = this.#host.cells().map((cell) => {
        const runs = this.#runs.get(cell.id);
        // A cell that fails again, or whose report never came, has had its turn.
        return runs ? { ...cell, runs, reason: cell.reason === "edited" ? cell.reason : undefined } : cell;
      });
      const reviewed = review(cells, this.#host, { stopsAtDue: true });
      const { verdicts } = reviewed;
      const last = verdicts.length - 1;
      const goals = last >= 0 && isDue(cells[last], verdicts[last]) ? [last] : [];
      const reachesEnd = goals.length === 0;
      // They go in their turn and not at the end, which a cell that fails would keep the run from reaching.
      const overwritten = this.#overwritten ??= reachesEnd ? new Set() : this.#findOverwritten(cells);
      goals.push(...verdicts.keys().filter((at) => overwritten.has(cells[at].id) && !cells[at].runs));
      const context = { kernel: this.#kernel, canRestore: this.#canRestore };
      const agenda = agendaFor(goals, cells, reviewed, context, { reachesEnd });
      const first = agenda.keys().reduce((first, at) => Math.min(first, at), cells.length);
      const startsOver = cells[first]?.runs === TANGLED_RUNS && !this.#hasStartedOver;
      const at = startsOver ? 0 : first;
      const expectation = new Expectation();
      for (const { effects } of verdicts.slice(0, at)) expectation.apply(effects);
      if (!await this.#prepare(expectation, verdicts[at], cells.slice(at + 1), signal)) continue;
      if (startsOver) {
        this.#hasStartedOver = true;
        this.#straight = cells.slice(1).map(({ id }) => id);
      }
      const isInStep = !startsOver && at === last && this.#isInStep(expectation);
      const end = cells.findIndex((cell, position) => position > at && (cell.trace || cell.earlier || !cell.reason));
      if (isInStep) this.#straight = cells.slice(at + 1, end < 0 ? undefined : end).map(({ id }) => id);
      return cells[at]?.id;
    }
  }

  #findOverwritten(cells: readonly ReviewedCell[]): Set<string> {
    const plan = review(cells, this.#host, { isPlan: true });
    const lost = plan.expectation.values.entries().filter(([key, one]) =>
      mattersAtEnd(key, one, cells, plan) && this.#kernel.versionOf(key) !== one.version
    ).toArray();
    // What depends on a cell that has yet to run has no version to compare with.
    const isSettled = (at: number): boolean => {
      const { changed, dueAbove, mayChange } = plan.verdicts[at];
      return !cells[at].reason && changed.length + dueAbove.length + mayChange.length === 0;
    };
    const remade = new Set<string>();
    for (const [key, { version, at }] of lost.filter(([, { at }]) => isSettled(at))) {
      if (this.#canRestore(key, version)) this.#overwrittenValues.set(key, version);
      else remade.add(cells[at].id);
    }
    return remade;
  }

  #isInStep({ values }: Expectation): boolean {
    return values.entries().every(([key, { version }]) => this.#kernel.versionOf(key) === version);
  }

  /** Brings back what can be had without running a cell, and says whether the choice of that cell still stands. */
  async #prepare(
    expectation: Expectation,
    verdict: Verdict | undefined,
    below: readonly ReviewedCell[],
    signal: AbortSignal,
  ): Promise<boolean> {
    const kernel = this.#kernel;
    const wanted = new Map<Key, string>();
    const modules = kernel.values.keys().filter((key) => kindOf(key) === "module");
    const overwritten = [...this.#overwrittenValues.keys()].filter((key) =>
      kindOf(key) === "variable" && expectation.values.get(key)?.version === this.#overwrittenValues.get(key)
    );
    for (
      const key of [...kernel.settings, ...modules, ...overwritten, ...(verdict?.needs ?? expectation.values).keys()]
    ) {
      const expected = expectation.values.get(key);
      const version = expected?.version ?? INITIAL;
      // What scratch code has set, and no cell does, may be the only copy of something that a person typed.
      if (kernel.versionOf(key) === version || (!expected && kernel.isFromScratch(key))) continue;
      const isReset = kindOf(key) === "module" && version === INITIAL && this.#host.canPrepare &&
        !this.#lost.has(`${key} `);
      if (isReset || this.#canRestore(key, version)) wanted.set(key, version);
    }
    const hold: Record<string, string> = {};
    for (const key of this.#host.canPrepare ? verdict?.effects.writes.keys() ?? [] : []) {
      const value = kernel.values.get(key);
      if (!value?.isSmall || kindOf(key) !== "variable" || this.#held.has(`${key} ${value.version}`)) continue;
      if (!below.some(({ trace }) => trace?.writes.get(key) === value.version)) continue;
      hold[key] = value.version;
      this.#held.set(`${key} ${value.version}`, value);
    }
    if (wanted.size + Object.keys(hold).length === 0) return true;

    const [settings, variables]: Record<string, string>[] = [{}, {}];
    const fromCheckpoints: Key[] = [];
    for (const [key, version] of wanted) {
      const held = this.#held.get(`${key} ${version}`);
      if (kindOf(key) === "setting") settings[nameOf(key)] = version;
      else if (held || version === INITIAL) variables[key] = version;
      else fromCheckpoints.push(key);
      if (held) kernel.restoring.set(key, held);
    }
    const recalls = this.#recallsFor(fromCheckpoints, expectation);
    await this.#host.prepare({ hold, variables, recalls, settings, releases: false }, signal);
    kernel.restoring.clear();
    if (signal.aborted) return false;
    const failed = [...wanted].filter(([key, version]) => kernel.versionOf(key) !== version);
    for (const [key, version] of failed) {
      (fromCheckpoints.includes(key) ? this.#host.unrestorable : this.#lost).add(`${key} ${version}`);
    }
    for (const key of fromCheckpoints) if (kernel.versionOf(key) === wanted.get(key)) this.recalled.add(key);
    // Which objects they now share with other variables is known only afterwards.
    if (fromCheckpoints.length > 0) this.#recallsInARow++;
    return failed.length + fromCheckpoints.length === 0;
  }

  /** Variables that share objects come from one checkpoint together, if any has them all. */
  #recallsFor(keys: readonly Key[], { values, links }: Expectation): Record<Key, Span[]> {
    const spansOf = (key: Key): Span[] => this.#host.spansWith(key, values.get(key)?.version ?? INITIAL);
    const recalls = new Map<Key, Span[]>();
    for (const key of keys) {
      if (recalls.has(key)) continue;
      const group = [key, ...links.around([key]).flatMap(([a, b]) => [a, b])];
      const common = group.map(spansOf).reduce(overlaps);
      if (common.length === 0) recalls.set(key, spansOf(key));
      else for (const member of group) recalls.set(member, common);
    }
    return Object.fromEntries(recalls);
  }
}
