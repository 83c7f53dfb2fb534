/** Works out which other cells have to run so that given ones get the inputs that a run from the top would give them. */
import { Expectation, type Expected, relink } from "./expectation.ts";
import type { KernelState } from "./kernel_state.ts";
import type { Key } from "./keys.ts";
import { mattersAtEnd, MAX_RUNS, type Review, type ReviewedCell } from "./review.ts";

export interface AgendaContext {
  readonly kernel: KernelState;
  /** Whether the kernel can be given this version without running anything. */
  readonly canRestore: (key: Key, version: string) => boolean;
}

/** By position, the keys for whose sake a cell runs. They are none for a goal. */
export type Agenda = Map<number, Set<Key>>;

/** With `reachesEnd`, the kernel is also to be left as after the last cell. */
export function agendaFor(
  goals: Iterable<number>,
  cells: readonly ReviewedCell[],
  review: Review,
  { kernel, canRestore }: AgendaContext,
  { reachesEnd }: { reachesEnd: boolean },
): Agenda {
  const { verdicts } = review;
  const agenda: Agenda = new Map();
  const waiting: number[] = [];
  let additions = 0;
  const add = (at: number, key?: Key): void => {
    if ((cells[at].runs ?? 0) >= MAX_RUNS) return;
    if (!agenda.has(at)) {
      agenda.set(at, new Set());
      waiting.push(at);
      additions++;
    }
    if (key !== undefined) agenda.get(at)!.add(key);
  };
  const isAtHand = (key: Key, version: string): boolean =>
    kernel.versionOf(key) === version || canRestore(key, version);
  const finals = reachesEnd
    ? [...review.expectation.values].filter(([key, one]) => mattersAtEnd(key, one, cells, review))
    : [];

  for (const at of goals) add(at);
  for (const [key, { version, at }] of finals) if (!isAtHand(key, version)) add(at, key);
  // What the kernel lacks now is quickly followed up the notebook. What the cells themselves would displace takes a replay.
  for (let known = -1; known < additions;) {
    for (let next; (next = waiting.pop()) !== undefined;) {
      for (const [key, { version, at }] of verdicts[next].needs) if (!isAtHand(key, version)) add(at, key);
    }
    known = additions;
    replay();
  }
  return agenda;

  function replay(): void {
    const expectation = new Expectation();
    const links = kernel.links.copy();
    const left = new Map<Key, string>();
    const mutated = new Set<Key>();
    const require = (key: Key, { version, at }: Expected): void => {
      if (!left.has(key) || left.get(key) === version || canRestore(key, version)) return;
      // A small value that is merely displaced is held meanwhile.
      const value = kernel.values.get(key);
      if (value?.version !== version || mutated.has(key) || !value.isSmall) add(at, key);
    };
    for (const [at, { needs, effects, mutated: names, aliased }] of verdicts.entries()) {
      if (agenda.has(at)) {
        for (const [key, expected] of needs) require(key, expected);
        for (const [a, b] of expectation.links.difference(links, aliased.filter(expectation.has), expectation.has)) {
          const [later] = [a, b].sort((x, y) =>
            (expectation.values.get(y)?.at ?? -1) - (expectation.values.get(x)?.at ?? -1)
          );
          const maker = expectation.values.get(later);
          if (maker) add(maker.at, later);
        }
        for (const [key, { version }] of effects.writes) left.set(key, version);
        for (const name of names) mutated.add(name);
        relink(links, effects, () => true);
      }
      expectation.apply(effects);
    }
    for (const [key, expected] of finals) require(key, expected);
  }
}
