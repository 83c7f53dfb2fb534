/** A model of a kernel's namespace, which knows of each value only which runs made it what it is. */
import type { FunctionNode } from "./effects.ts";

/** One run of one piece of code. */
export interface Stamp {
  /** Equal for runs that are known to have made the same values. */
  identity: number;
  readonly time: number;
  /** The cell's position, in a model of a run from the top. */
  readonly position?: number;
}

/** An object that can be changed, together with those inside it that have no name. */
export interface Thing {
  /**
   * An `iterator` is changed by reading it, and a `stateful` thing by any library call that it is part of. A `model` is
   * fitted along with a model that holds it, and a `random model` then draws from NumPy's global generator.
   */
  readonly kind: "data" | "function" | "class" | "instance" | "iterator" | "stateful" | "model" | "random model";
  readonly code?: FunctionNode;
  holds: readonly Thing[];
  changedBy?: Stamp;
  /** The run that made it, if it is a literal or a function, which is as good as any other of the same spelling. */
  spelledBy?: Stamp;
  /** The last walk that came by it, which is several times quicker than a set for each walk. */
  visit: number;
}

export interface Value {
  /** It may be any of these. */
  readonly things: readonly Thing[];
  /** The spelling of a literal, a function or an import, which is the same value whichever run made it. */
  readonly token?: string;
  /** Its dotted path, if it is a module or comes from one. */
  readonly origin?: string;
}

export interface Binding extends Value {
  readonly stamp: Stamp;
  /** False if the run may have left the name as it was. */
  readonly isSure: boolean;
  readonly isDeleted?: boolean;
  /** A loop's variable or the like: nobody misses its value unless a cell reads it. */
  readonly isIncidental?: boolean;
  /** Only the bodies of loops have ever bound it. */
  readonly isScratch?: boolean;
  /** The runs behind an older value that may show through. */
  readonly behind?: readonly Stamp[];
}

/** Which value a name has. Equal signatures mean equal values, and 0 means none. */
export interface Version {
  readonly signature: number;
  readonly sources: readonly Stamp[];
  readonly binding?: Binding;
}

export const NOTHING: Value = { things: [] };
const UNBOUND: Version = { signature: 0, sources: [] };

/** Beyond this many containers, sharing is not followed. Each `b = a + more` adds one, so chains can be very long. */
const MAX_DEPTH = 8;
/** A container keeps this many of the first things stored in it and of the last, however often code stores more. */
const MAX_HELD = 500;
let visits = 0;

/** Every change can be taken back, so that a play resumes from the first piece of code that differs. */
export class Namespace {
  /** Hears the name that is bound or unbound, or no name when a thing changes, which any name may hold. */
  onChange?: (name?: string) => void;
  readonly #names = new Map<string, Binding>();
  readonly #settings = new Map<string, ReadonlySet<string>>();
  readonly #undos: (() => void)[] = [];
  #forgotten = 0;
  #clock = 0;
  /** No thing has been changed since this time. */
  #changedAt = 0;

  /** State that has no name in Python, such as a package's settings, goes by a name with a space in it. */
  get names(): ReadonlyMap<string, Binding> {
    return this.#names;
  }

  /** Those of such names that are read along with anything from a package, by package. */
  get settings(): ReadonlyMap<string, ReadonlySet<string>> {
    return this.#settings;
  }

  get mark(): number {
    return this.#forgotten + this.#undos.length;
  }

  rollBack(mark: number): void {
    while (this.mark > mark) this.#undos.pop()!();
  }

  /** Gives up the means to roll back further than the mark. */
  forget(mark: number): void {
    this.#forgotten += this.#undos.splice(0, mark - this.#forgotten).length;
  }

  bind(name: string, binding: Binding | undefined): void {
    this.#put(this.#names, name, binding);
  }

  addSetting(owner: string, name: string): void {
    const names = this.#settings.get(owner);
    if (!names?.has(name)) this.#put(this.#settings, owner, new Set(names).add(name));
  }

  change(thing: Thing, stamp: Stamp | undefined, stored: readonly Thing[]): void {
    const { changedBy, holds } = thing;
    if (changedBy === stamp && stored.length === 0) return;
    const changedAt = this.#changedAt;
    this.#undos.push(() => {
      Object.assign(thing, { changedBy, holds });
      this.#changedAt = changedAt;
      this.onChange?.();
    });
    this.onChange?.();
    thing.changedBy = stamp;
    this.#changedAt = Math.max(this.#changedAt, stamp?.time ?? 0);
    const held = unite(holds, outermost(stored));
    thing.holds = held.length > 2 * MAX_HELD ? held.toSpliced(MAX_HELD, held.length - 2 * MAX_HELD) : held;
  }

  #put<Item>(map: Map<string, Item>, key: string, item: Item | undefined): void {
    const earlier = map.get(key);
    this.#undos.push(() => this.#set(map, key, earlier));
    this.#set(map, key, item);
  }

  #set<Item>(map: Map<string, Item>, key: string, item: Item | undefined): void {
    if (item) map.set(key, item);
    else map.delete(key);
    this.onChange?.(key);
  }

  stamp(identity: number, position?: number): Stamp {
    return { identity, time: ++this.#clock, position };
  }

  /** Whether the name's value is plainly that of the binding in another model, which is quicker to tell than versions. */
  agrees(name: string, binding: Binding, other: Namespace): boolean {
    const own = this.#names.get(name);
    return own !== undefined && own.stamp.identity === binding.stamp.identity && own.token === binding.token &&
      this.#changedAt < own.stamp.time && other.#changedAt < binding.stamp.time;
  }

  version(name: string): Version {
    const binding = this.names.get(name);
    if (!binding) return UNBOUND;
    const { stamp, token, things, behind = [] } = binding;
    const sources = [stamp];
    const isAsSpelled = token !== undefined && (things.length === 0 || !things.some(({ changedBy }) => changedBy));
    let signature = isAsSpelled ? hashText(token) : stamp.identity;
    for (const { changedBy } of this.#changedAt > stamp.time ? reach(things, true) : []) {
      // The run that bound the name has read, and answers for, whatever changed before it.
      if (!changedBy || changedBy.time <= stamp.time || sources.includes(changedBy)) continue;
      sources.push(changedBy);
      signature = (signature + mix(changedBy.identity, 1)) | 0;
    }
    return { signature: signature || 1, sources: behind.length > 0 ? [...sources, ...behind] : sources, binding };
  }
}

/** The things and all that they hold. What a function has captured is no part of its holder, unless asked for. */
export function reach(things: readonly Thing[], entersFunctions = false): readonly Thing[] {
  if (things.length === 0 || (things.length === 1 && things[0].holds.length === 0)) return things;
  const visit = ++visits;
  const found: Thing[] = [];
  const add = (thing: Thing): void => {
    if (thing.visit !== visit) found.push(thing);
    thing.visit = visit;
  };
  things.forEach(add);
  for (let depth = 0, at = 0; depth < MAX_DEPTH; depth++) {
    for (const end = found.length; at < end; at++) if (entersFunctions || !found[at].code) found[at].holds.forEach(add);
  }
  return found;
}

/** Leaves out the things that are reached through earlier ones. */
function outermost(things: readonly Thing[]): readonly Thing[] {
  if (things.length < 2) return things;
  const visit = ++visits;
  return things.filter((thing) => {
    const isHeld = thing.visit === visit;
    if (!thing.code) { for (const held of thing.holds) held.visit = visit; }
    return !isHeld;
  });
}

export function thingsOf(values: readonly Value[]): readonly Thing[] {
  const some = values.filter(({ things }) => things.length > 0);
  return some.length > 1 ? [...new Set(some.flatMap(({ things }) => things))] : (some[0] ?? NOTHING).things;
}

export function unite(first: readonly Thing[], second: readonly Thing[]): readonly Thing[] {
  return first.length === 0 ? second : second.length === 0 ? first : [...new Set([...first, ...second])];
}

export function create(kind: Thing["kind"], holds: readonly Thing[] = NOTHING.things, code?: FunctionNode): Value {
  return { things: [{ kind, holds: outermost(holds), code, changedBy: undefined, spelledBy: undefined, visit: 0 }] };
}

/** Anything that can be taken out of the things. An iterator gives its items, and never itself. */
export function partsOf(things: readonly Thing[]): readonly Thing[] {
  const parts = reach(things);
  return things.some(isIterator) ? parts.filter((part) => !isIterator(part) || !things.includes(part)) : parts;
}

export function isIterator({ kind }: Thing): boolean {
  return kind === "iterator";
}

export function mix(first: number, second: number): number {
  const mixed = Math.imul(first ^ (first >>> 16), 0x85ebca6b) + second + 0x9e3779b9 | 0;
  const spread = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return spread ^ (spread >>> 16);
}

export function hashText(text: string): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}
