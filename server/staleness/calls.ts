import type { Access } from "./access.ts";
import type { Effects } from "./effects.ts";
import { PLAIN_BUILTINS, STORING_METHODS } from "./library.ts";
import { type Arguments, callFunction, callMethod, share } from "./library_calls.ts";
import { create, isIterator, NOTHING, partsOf, reach, type Thing, thingsOf, unite, type Value } from "./namespace.ts";

/** How often one run follows one function. Later calls are taken to do what those did. */
const MAX_VISITS = 6;
const IMPLICIT_METHOD = /^__(?!init__|call__|post_init__)/;

export interface Frame {
  readonly locals: Map<string, Value>;
  readonly depth: number;
  readonly running?: Thing;
  readonly receiver?: Value;
  /** The functions defined in it, which capture its locals. */
  readonly closures: Thing[];
  result: readonly Thing[];
}

/** Follows one run's calls into the notebook's own functions and classes. */
export class Calls {
  readonly #access: Access;
  readonly #run: (body: Effects, frame: Frame) => Value;
  readonly #visits = new Map<Thing, { count: number; changesArguments: boolean; result: readonly Thing[] }>();
  readonly #stirred = new Set<Thing>();

  constructor(access: Access, run: (body: Effects, frame: Frame) => Value) {
    this.#access = access;
    this.#run = run;
  }

  /** Merely using a value advances an iterator, and may run an instance's properties and special methods. */
  stir(value: Value): Value {
    const access = this.#access;
    for (const thing of reach(value.things)) {
      if ((!isIterator(thing) && thing.kind !== "instance") || this.#stirred.has(thing)) continue;
      this.#stirred.add(thing);
      const inside = reach([thing]);
      if (isIterator(thing) || inside.some(({ code }) => code?.[1] === "__next__")) {
        access.change([thing]);
        this.invokeAll(inside, thing.holds);
        continue;
      }
      const wasGuessing = access.isGuessing;
      access.isGuessing = true;
      const implicit = inside.filter(({ code }) => code && (code[3] === "property" || IMPLICIT_METHOD.test(code[1])));
      this.invokeAll(implicit, [thing]);
      access.isGuessing = wasGuessing;
    }
    return value;
  }

  method(subject: Value, name: string, args: Arguments): Value {
    const inside = reach(subject.things);
    const methods = inside.filter(({ code }) => code?.[1] === name);
    const results = methods.map((method) => this.#invoke(method, args, subject));
    if (methods.length > 0 && !subject.things.some(isFromLibrary)) return { things: thingsOf(results) };
    if (!STORING_METHODS.has(name)) results.push(this.#callBack(args, subject.things));
    const known = callMethod(this.#access, subject, name, args);
    if (!known && methods.length === 0) results.push(this.invokeAll(inside, thingsOf([subject, ...args.values])));
    return { things: thingsOf([known ?? share(subject.things), ...results]) };
  }

  apply({ things, origin }: Value, args: Arguments): Value {
    if (origin && things.length === 0) {
      const returned = PLAIN_BUILTINS.has(origin.replace("builtins.", "")) ? NOTHING : this.#callBack(args, []);
      const result = callFunction(this.#access, origin, args);
      this.#access.link(result.things, returned.things);
      return result;
    }
    const results = things.flatMap((thing) =>
      thing.code ? this.#invoke(thing, args) : thing.kind === "class" ? this.#construct(thing, args) : []
    );
    const objects = things.filter(({ code, kind }) => !code && kind !== "class");
    if (objects.length === 0 && results.length > 0) return { things: thingsOf(results) };
    const inside = reach(objects);
    const own = inside.filter(({ code }) => code?.[1] === "__call__");
    this.#access.change(own.length > 0 ? objects.filter(isFromLibrary) : objects);
    const returned = this.invokeAll(own.length > 0 ? own : inside, unite(objects, thingsOf(args.values)));
    return { things: thingsOf([...results, create("data", returned.things)]) };
  }

  #construct(type: Thing, args: Arguments): Value {
    const instance = create("instance", unite([type], thingsOf(args.values)));
    for (const method of reach([type])) {
      if (/^__(?:init|new|post_init)__$/.test(method.code?.[1] ?? "")) this.#invoke(method, args, instance);
    }
    return instance;
  }

  /** A library may call the functions that it is given, with anything else that it has. */
  #callBack({ values }: Arguments, others: readonly Thing[]): Value {
    const given = thingsOf(values);
    return given.some(({ code }) => code) ? this.invokeAll(given, unite(others, given)) : NOTHING;
  }

  invokeAll(candidates: readonly Thing[], given: readonly Thing[]): Value {
    const functions = candidates.filter(({ code }) => code && code[1] !== "__init__");
    if (functions.length === 0) return NOTHING;
    const data = { things: partsOf(given).filter(({ code }) => !code) };
    return { things: thingsOf(functions.map((one) => this.#invoke(one, { values: [data], labels: ["*"] }))) };
  }

  #invoke(running: Thing, args: Arguments, receiver?: Value): Value {
    const access = this.#access;
    const [, , parameters, role, body] = running.code!;
    if (receiver && (role === "method" || role === "property")) {
      const isUnbound = receiver.things.every(({ kind }) => kind === "class") && parameters[0] !== "cls";
      if (!isUnbound) args = { values: [receiver, ...args.values], labels: [null, ...args.labels] };
    }
    const given = thingsOf(args.values);
    const visits = this.#visits.get(running) ?? { count: 0, changesArguments: false, result: [] };
    if (!access.isGuessing) this.#visits.set(running, visits);
    else if (this.#stirred.has(running)) return NOTHING;
    else this.#stirred.add(running);
    if (visits.count++ >= MAX_VISITS) {
      if (visits.changesArguments) access.change(reach(given), given);
      return visits.result.length > 0 ? { things: unite(visits.result, partsOf(given)) } : NOTHING;
    }

    const locals = bindParameters(parameters, args, running.holds);
    const frame = { locals, depth: access.depth + 1, running, receiver: args.values[0], closures: [], result: [] };
    // It may return at any point, so none of the globals that it binds is sure to be bound.
    access.branch([() => this.#run(body, frame), () => NOTHING]);
    const { closures, result }: Frame = frame;
    const captured = closures.length > 0
      ? thingsOf([create("data"), { things: running.holds }, ...locals.values()])
      : [];
    access.link(closures, captured);
    visits.changesArguments ||= reach(given).some(({ changedBy }) => changedBy === access.stamp);
    visits.result = result;
    return role === "generator" ? create("iterator", unite([running, ...given], result)) : { things: result };
  }
}

export function isFromLibrary({ kind }: Thing): boolean {
  return kind !== "instance" && kind !== "class" && kind !== "function";
}

function bindParameters(
  parameters: readonly string[],
  { values, labels }: Arguments,
  defaults: readonly Thing[],
): Map<string, Value> {
  const locals = new Map<string, Value>();
  const names = parameters.map((parameter) => parameter.replace("*", ""));
  let spare: readonly Thing[] = [];
  values.forEach((value, at) => {
    const name = labels[at] ?? (labels.slice(0, at).includes("*") ? "*" : parameters[at]);
    if (names.includes(name)) locals.set(name, value);
    else spare = unite(spare, value.things);
  });
  for (const name of names) if (!locals.has(name)) locals.set(name, { things: unite(spare, defaults) });
  return locals;
}
