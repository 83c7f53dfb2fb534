import { BUILTINS, DISPLAY_SETTING } from "./library.ts";
import {
  type Binding,
  create,
  mix,
  type Namespace,
  NOTHING,
  reach,
  type Stamp,
  type Thing,
  thingsOf,
  type Value,
  type Version,
} from "./namespace.ts";

/** Stands for the names that opaque code may have made. */
export const UNSEEN = "unseen names";
/** The owner of the settings that stand for `from module import *`, which bear on every name. */
export const STAR = "*";
/** The owner of the settings that bear only on how values are shown. */
export const DISPLAY = "shown values";
/** A loop that is run again and again would otherwise add a possible value each time. */
const MAX_ALTERNATIVES = 64;

export interface Read extends Version {
  /** The code may have bound the name itself by then, or may not get to read it. */
  readonly isOptional: boolean;
}

/** What a run found in the namespace. */
export interface Trace {
  readonly reads: Map<string, Read>;
  /** What was in the names that it may or may not have bound. */
  readonly covered: Map<string, Version>;
  readonly bound: Set<string>;
  /** When the last `from module import *` ran, if any has. */
  starredAt?: number;
}

type Traits = Pick<Binding, "isDeleted" | "isIncidental">;

/** One run's dealings with a namespace. */
export class Access {
  readonly trace: Trace = { reads: new Map(), covered: new Map(), bound: new Set() };
  /** While set, code only reads, and what it reads need not exist. */
  isGuessing = false;
  readonly stamp: Stamp;
  readonly #namespace: Namespace;
  /** For each branch that it is inside, what the names bound there had before. */
  readonly #branches: Map<string, Binding | undefined>[] = [];
  readonly #guarded = new Set<string>();
  /** Spelled things that it has changed or named, for which it matters just which object they are. */
  readonly #singled = new Set<Thing>();
  #conditions = 0;

  constructor(namespace: Namespace, stamp: Stamp) {
    this.#namespace = namespace;
    this.stamp = stamp;
  }

  get depth(): number {
    return this.#branches.length;
  }

  has(name: string): boolean {
    return this.#namespace.names.has(name);
  }

  read(name: string): Value {
    this.readSettings(STAR);
    const binding = this.observe(name);
    if (binding?.origin) this.readSettings(packageOf(binding.origin));
    if (binding) return binding.token && binding.things.length > 0 ? { things: binding.things } : binding;
    return (!BUILTINS.has(name) && this.has(UNSEEN) && this.observe(UNSEEN)) ||
      { things: [], origin: `builtins.${name}` };
  }

  observe(name: string, isOptional = this.isGuessing): Binding | undefined {
    const binding = this.#namespace.names.get(name);
    const isOwn = binding?.stamp === this.stamp;
    if ((isOwn && binding.isSure) || this.trace.reads.has(name)) return binding;
    const version = this.trace.covered.get(name) ?? this.#namespace.version(name);
    // Opaque code is the only source that an unbound name can have.
    const opaque = binding || BUILTINS.has(name) ? undefined : this.#namespace.names.get(UNSEEN);
    const sources = opaque ? [opaque.stamp] : version.sources;
    isOptional ||= this.trace.bound.has(name);
    this.trace.reads.set(name, { signature: version.signature, binding: version.binding, sources, isOptional });
    if (this.#conditions > 0) this.#guarded.add(name);
    return binding;
  }

  bind(name: string, { things, token, origin }: Value, traits?: Traits): void {
    if (this.isGuessing) return;
    const { reads, bound, covered } = this.trace;
    if (this.depth > 0 && !bound.has(name)) covered.set(name, this.#namespace.version(name));
    // As in `if not first: use(last)` before `last = item`, or a test for NameError.
    if (this.#guarded.delete(name)) reads.set(name, { ...reads.get(name)!, isOptional: true });
    bound.add(name);
    if (!traits?.isIncidental) this.#single(things);
    this.#set(name, { things, token, origin, stamp: this.stamp, isSure: true, ...traits });
  }

  /** Records a change to a package, which all that uses the package then depends on. */
  configure(owner: string, place: string, token?: string): void {
    if (this.isGuessing || owner === "builtins") return;
    const name = `setting ${place}`;
    // seaborn has no settings of its own.
    this.#namespace.addSetting(
      DISPLAY_SETTING.test(place) ? DISPLAY : owner === "seaborn" ? "matplotlib" : owner,
      name,
    );
    this.bind(name, { things: [], token }, { isIncidental: true });
  }

  change(things: readonly Thing[], stored: readonly Thing[] = []): void {
    if (this.isGuessing) return;
    this.#single(things);
    // A change inside an instance is no change to its class or methods.
    const data = things.filter(({ kind }) => kind !== "function" && kind !== "class");
    for (const thing of data.length > 0 ? data : things) this.#namespace.change(thing, this.stamp, stored);
  }

  /** Notes that the things may hold others, which is no change to them. */
  link(things: readonly Thing[], held: readonly Thing[]): void {
    for (const thing of things) this.#namespace.change(thing, thing.changedBy, held);
  }

  readAll(): void {
    for (const name of this.#namespace.names.keys()) this.observe(name, true);
  }

  doAnything(): void {
    this.readAll();
    const bindings = [...this.#namespace.names];
    this.change(reach(bindings.flatMap(([, { things }]) => things), true));
    for (const [name, { things, origin, isIncidental }] of bindings) {
      this.bind(name, things.length > 0 || origin ? { things, origin } : create("data"), { isIncidental });
    }
    if (!this.has(UNSEEN)) this.bind(UNSEEN, create("data"), { isIncidental: true });
  }

  /** Follows each of the ways of which one is taken, and leaves names with whatever any of them may give. */
  branch(ways: readonly (() => Value)[], isLoop = false): Value {
    const { names } = this.#namespace;
    const values: Value[] = [];
    const outcomes = ways.map((way) => {
      const earlier = new Map<string, Binding | undefined>();
      this.#branches.push(earlier);
      this.#conditions += isLoop ? 0 : 1;
      values.push(way());
      this.#conditions -= isLoop ? 0 : 1;
      this.#branches.pop();
      for (const [name, binding] of earlier) {
        earlier.set(name, names.get(name));
        this.#namespace.bind(name, binding);
      }
      return earlier;
    });
    for (const name of new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))) {
      const before = names.get(name);
      const made = outcomes.flatMap((outcome) => outcome.get(name) ?? []);
      const all = made.length === ways.length ? made : [...made, before];
      const isSure = all.every((one) => one?.stamp === this.stamp && one.isSure);
      this.#set(name, {
        things: thingsOf(all.map((one) => one ?? NOTHING)).slice(0, MAX_ALTERNATIVES),
        token: isSure && all.every((one) => one!.token === made[0].token) ? made[0].token : undefined,
        origin: made.find(({ origin }) => origin)?.origin,
        stamp: this.stamp,
        isSure,
        isIncidental: made.every(({ isIncidental }) => isIncidental),
        isScratch: !isSure && (isLoop || made.every(({ isScratch }) => isScratch)) && (!before || before.isScratch),
      });
    }
    return { things: thingsOf(values) };
  }

  /** Ends the run. */
  finish(): Trace {
    const [{ covered, reads }, { names, settings }] = [this.trace, this.#namespace];
    for (const name of covered.keys()) if (names.get(name)?.isSure) covered.delete(name);
    for (const [name, read] of this.#singled.size > 0 ? reads : []) {
      const makers = reach(read.binding?.things ?? [], true).flatMap((one) =>
        this.#singled.has(one) ? one.spelledBy! : []
      );
      const signature = makers.reduce((sum, { identity }) => (sum + mix(identity, 2)) | 0, read.signature);
      if (makers.length > 0) reads.set(name, { ...read, signature, sources: [...read.sources, ...makers] });
    }
    const stars = settings.get(STAR);
    if (stars) this.trace.starredAt = Math.max(...[...stars].map((name) => names.get(name)?.stamp.time ?? 0));
    return this.trace;
  }

  readSettings(owner: string): void {
    for (const name of this.#namespace.settings.get(owner) ?? []) this.observe(name, true);
  }

  #single(things: readonly Thing[]): void {
    for (const thing of things) if (thing.spelledBy && thing.spelledBy !== this.stamp) this.#singled.add(thing);
  }

  #set(name: string, binding: Binding): void {
    const { names } = this.#namespace;
    const earlier = this.#branches.at(-1);
    if (earlier && !earlier.has(name)) earlier.set(name, names.get(name));
    this.#namespace.bind(name, binding);
  }
}

export function packageOf(origin: string): string {
  return origin.split(".", 1)[0];
}
