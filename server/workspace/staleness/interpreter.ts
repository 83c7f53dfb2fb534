/** Plays a piece of code's effects on a model of a namespace, following calls into the notebook's own functions. */
import { Access, packageOf, STAR, type Trace } from "./access.ts";
import type { CallNode, Effects, FunctionNode } from "./effects.ts";
import { IMMUTABLE_ATTRIBUTES, PLAIN_BUILTINS } from "./library.ts";
import { type Arguments, callFunction, callMethod, share } from "./library_calls.ts";
import {
  create,
  isIterator,
  type Namespace,
  NOTHING,
  partsOf,
  reach,
  type Stamp,
  type Thing,
  thingsOf,
  unite,
  type Value,
} from "./namespace.ts";

/** How often one run follows one function. Later calls are taken to do what those did. */
const MAX_VISITS = 6;
const NO_ARGUMENTS: Arguments = { values: [], labels: [] };
const IMPLICIT_METHOD = /^__(?!init__|call__|post_init__)/;

interface Frame {
  readonly locals: Map<string, Value>;
  readonly depth: number;
  readonly running?: Thing;
  readonly receiver?: Value;
  /** The functions defined in it, which capture its locals. */
  readonly closures: Thing[];
  result: readonly Thing[];
}

export function play(effects: Effects, namespace: Namespace, stamp: Stamp): Trace {
  const access = new Access(namespace, stamp);
  const { mark } = namespace;
  try {
    if (effects) new Interpreter(access).evaluate(effects);
  } catch (error) {
    // Functions can call each other more deeply than there is stack to follow.
    if (!(error instanceof RangeError)) throw error;
    namespace.rollBack(mark);
    return play(["anything"], namespace, stamp);
  }
  return access.finish();
}

class Interpreter {
  readonly #access: Access;
  #frame: Frame = { locals: new Map(), depth: 0, closures: [], result: [] };
  readonly #visits = new Map<Thing, { count: number; changesArguments: boolean; result: readonly Thing[] }>();
  readonly #stirred = new Set<Thing>();

  constructor(access: Access) {
    this.#access = access;
  }

  evaluate(node: Effects): Value {
    if (!node) return NOTHING;
    const [access, frame] = [this.#access, this.#frame];
    switch (node[0]) {
      case "global":
        return this.#stir(access.read(node[1]));
      case "local":
        return frame.locals.get(node[1]) ?? NOTHING;
      case "closure":
        return { things: reach(frame.running?.holds ?? []) };
      case "constant":
        return { things: NOTHING.things, token: node[1] };
      case "import":
        return { things: NOTHING.things, token: `import ${node[1]}`, origin: node[1] };
      case "attribute":
        return this.#attribute(this.evaluate(node[2]), node[1]);
      case "function":
        return this.#define(node);
      case "call":
        return this.#call(node);
      case "decorate": {
        const [decorator, decorated] = [this.evaluate(node[1]), this.evaluate(node[2])];
        if (!reach(decorator.things).some(({ code }) => code)) return decorated;
        return {
          things: unite(decorated.things, this.#apply(decorator, { values: [decorated], labels: [null] }).things),
        };
      }
      case "update": {
        const { things } = this.evaluate(node[1]);
        access.change(things, this.evaluate(node[2]).things);
        return { things };
      }
      case "branch":
      case "loop": {
        const ways = (node[0] === "loop" ? [node[1], null] : node.slice(1)) as Effects[];
        return access.branch(ways.map((way) => () => this.evaluate(way)), node[0] === "loop");
      }
      case "plain":
        for (let at = 1; at < node.length; at++) this.evaluate(node[at] as Effects);
        return NOTHING;
      case "either":
      case "part":
      case "new":
      case "class":
      case "combine":
      case "compute":
      case "return":
        return this.#gather(node[0], this.#each(node, 1));
    }
    this.#perform(node);
    return NOTHING;
  }

  #perform(node: NonNullable<Effects>): void {
    const [access, frame] = [this.#access, this.#frame];
    switch (node[0]) {
      case "bind":
        return access.bind(node[1], this.evaluate(node[2]));
      case "step":
        return access.bind(node[1], this.evaluate(node[2]), { isIncidental: true });
      case "delete":
        return access.bind(node[1], NOTHING, { isDeleted: true });
      case "keep": {
        const [value, earlier] = [this.evaluate(node[2]), frame.locals.get(node[1])];
        const isSure = !earlier || access.depth === frame.depth;
        return void frame.locals.set(
          node[1],
          isSure ? value : { things: thingsOf([earlier, value]), origin: value.origin },
        );
      }
      case "star":
        return access.configure(STAR, node[1], node[1]);
      case "change": {
        const [stored, target] = [this.evaluate(node[2]), this.evaluate(node[1])];
        if (target.origin) access.configure(packageOf(target.origin), node[3], stored.token);
        return access.change(target.things, stored.things);
      }
      case "unsure": {
        const things = thingsOf(node[1].map((name) => access.read(name)));
        this.#invokeAll(reach(things), things);
        access.change(reach(things));
        const made = create("data", things);
        for (const name of node[2]) access.bind(name, made);
        return;
      }
      case "anything":
        return access.doAnything();
    }
  }

  #each(node: readonly unknown[], from: number): Value[] {
    return (node.slice(from) as Effects[]).map((child) => this.evaluate(child));
  }

  #gather(kind: "either" | "part" | "new" | "class" | "combine" | "compute" | "return", values: Value[]): Value {
    const things = thingsOf(values);
    if (kind === "either") return { things };
    if (kind === "part") return { things: partsOf(things), origin: values[0].origin };
    if (kind === "class" || kind === "new") return create(kind === "new" ? "data" : kind, things);
    if (kind === "return") this.#frame.result = unite(this.#frame.result, things);
    else if (things.length > 0) return create("data", kind === "combine" ? things : []);
    return NOTHING;
  }

  #attribute({ things, origin }: Value, name: string): Value {
    if (origin) return { things, origin: `${origin}.${name}` };
    return IMMUTABLE_ATTRIBUTES.has(name) && things.every(isLibrarys) ? NOTHING : { things: partsOf(things) };
  }

  /** Merely using a value advances an iterator, and may run an instance's properties and special methods. */
  #stir(value: Value): Value {
    const access = this.#access;
    for (const thing of reach(value.things)) {
      if ((!isIterator(thing) && thing.kind !== "instance") || this.#stirred.has(thing)) continue;
      this.#stirred.add(thing);
      const inside = reach([thing]);
      if (isIterator(thing) || inside.some(({ code }) => code?.[1] === "__next__")) {
        access.change([thing]);
        this.#invokeAll(inside, thing.holds);
        continue;
      }
      const wasGuessing = access.isGuessing;
      access.isGuessing = true;
      const implicit = inside.filter(({ code }) => code && (code[3] === "property" || IMPLICIT_METHOD.test(code[1])));
      this.#invokeAll(implicit, [thing]);
      access.isGuessing = wasGuessing;
    }
    return value;
  }

  #define(node: FunctionNode): Value {
    const defined = create("function", this.evaluate(node[5]).things, node);
    if (this.#frame.running) this.#frame.closures.push(defined.things[0]);
    return defined;
  }

  #call(node: CallNode): Value {
    const [, callee, isDiscarded, labels] = node;
    const subject = this.evaluate(callee?.[0] === "attribute" ? callee[2] : callee);
    const args = { values: this.#each(node, 4), labels, isDiscarded };
    if (callee?.[0] !== "attribute") return this.#apply(subject, args);
    const name = callee[1];
    if (subject.origin && subject.things.length === 0) return this.#apply(this.#attribute(subject, name), args);

    const inside = reach(subject.things);
    const methods = inside.filter(({ code }) => code?.[1] === name);
    const results = methods.map((method) => this.#invoke(method, args, subject));
    if (methods.length > 0 && !subject.things.some(isLibrarys)) return { things: thingsOf(results) };
    if (name !== "append") results.push(this.#callBack(args, subject.things));
    const known = callMethod(this.#access, subject, name, args);
    if (!known && methods.length === 0) results.push(this.#invokeAll(inside, thingsOf([subject, ...args.values])));
    return { things: thingsOf([known ?? share(subject.things), ...results]) };
  }

  #apply({ things, origin }: Value, args: Arguments): Value {
    if (origin === "builtins.super") return this.#frame.receiver ?? NOTHING;
    if (origin && things.length === 0) {
      const returned = PLAIN_BUILTINS.has(origin.replace("builtins.", "")) ? NOTHING : this.#callBack(args, []);
      const result = callFunction(this.#access, origin, args);
      this.#access.link(result.things, returned.things);
      return result;
    }
    const results = things.map((thing) => {
      if (thing.code) return this.#invoke(thing, args);
      if (thing.kind === "class") return this.#construct(thing, args);
      const inside = reach([thing]);
      const own = inside.filter(({ code }) => code?.[1] === "__call__");
      if (own.length === 0) this.#access.change([thing]);
      const returned = this.#invokeAll(own.length > 0 ? own : inside, unite([thing], thingsOf(args.values)));
      return create("data", returned.things);
    });
    return things.length > 0 ? { things: thingsOf(results) } : create("data");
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
    return given.some(({ code }) => code) ? this.#invokeAll(given, unite(others, given)) : NOTHING;
  }

  #invokeAll(candidates: readonly Thing[], given: readonly Thing[]): Value {
    const functions = candidates.filter(({ code }) => code && code[1] !== "__init__");
    if (functions.length === 0) return NOTHING;
    const data = { things: partsOf(given).filter(({ code }) => !code) };
    return { things: thingsOf(functions.map((one) => this.#invoke(one, { values: [data], labels: ["*"] }))) };
  }

  #invoke(running: Thing, args: Arguments = NO_ARGUMENTS, receiver?: Value): Value {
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

    const outer = this.#frame;
    const locals = bindParameters(parameters, args, running.holds);
    const frame = { locals, depth: access.depth + 1, running, receiver: args.values[0], closures: [], result: [] };
    this.#frame = frame;
    // It may return at any point, so none of the globals that it binds is sure to be bound.
    access.branch([() => this.evaluate(body), () => NOTHING]);
    this.#frame = outer;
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

function isLibrarys({ kind }: Thing): boolean {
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
