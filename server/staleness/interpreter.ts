/** Plays a piece of code's effects on a model of a namespace. */
import { Access, DISPLAY, packageOf, STAR, type Trace } from "./access.ts";
import { Calls, type Frame, isFromLibrary } from "./calls.ts";
import type { CallNode, Effects, FunctionNode } from "./effects.ts";
import { IMMUTABLE_ATTRIBUTES } from "./library.ts";
import {
  create,
  type Namespace,
  NOTHING,
  partsOf,
  reach,
  type Stamp,
  thingsOf,
  unite,
  type Value,
} from "./namespace.ts";

/** Nodes and their possible values. Ordinary cells take hundreds; this many take some milliseconds. */
const MAX_EFFORT = 50_000;

export function play(effects: Effects, namespace: Namespace, stamp: Stamp): Trace {
  const access = new Access(namespace, stamp);
  const { mark } = namespace;
  try {
    const shown = effects ? new Interpreter(access).evaluate(effects) : NOTHING;
    if (shown.things.some(({ kind }) => kind === "data" || kind === "instance")) access.readSettings(DISPLAY);
  } catch (error) {
    // That is more effort, or a deeper stack, than it can have.
    if (!(error instanceof RangeError)) throw error;
    namespace.rollBack(mark);
    return play(["anything"], namespace, stamp);
  }
  return access.finish();
}

class Interpreter {
  readonly #access: Access;
  #frame: Frame = { locals: new Map(), depth: 0, closures: [], result: [] };
  readonly #calls: Calls;
  #effort = 0;

  constructor(access: Access) {
    this.#access = access;
    this.#calls = new Calls(access, (body, frame) => {
      const outer = this.#frame;
      this.#frame = frame;
      const value = this.evaluate(body);
      this.#frame = outer;
      return value;
    });
  }

  evaluate(node: Effects): Value {
    if (!node) return NOTHING;
    const value = this.#evaluate(node);
    if ((this.#effort += 1 + value.things.length) > MAX_EFFORT) throw new RangeError("Too tangled to follow");
    return value;
  }

  #evaluate(node: NonNullable<Effects>): Value {
    const [access, frame] = [this.#access, this.#frame];
    switch (node[0]) {
      case "global":
        return this.#calls.stir(access.read(node[1]));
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
          things: unite(decorated.things, this.#calls.apply(decorator, { values: [decorated], labels: [null] }).things),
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
      case "spell": {
        const { things } = this.evaluate(node[2]);
        things[0].spelledBy = access.stamp;
        return access.bind(node[1], { things, token: node[3] });
      }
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
        this.#calls.invokeAll(reach(things), things);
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
    const values: Value[] = [];
    for (let at = from; at < node.length; at++) values.push(this.evaluate(node[at] as Effects));
    return values;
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
    return IMMUTABLE_ATTRIBUTES.has(name) && things.every(isFromLibrary) ? NOTHING : { things: partsOf(things) };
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
    if (subject.origin === "builtins.super") return this.#frame.receiver ?? NOTHING;
    if (callee?.[0] !== "attribute") return this.#calls.apply(subject, args);
    const name = callee[1];
    if (subject.origin && subject.things.length === 0) return this.#calls.apply(this.#attribute(subject, name), args);
    return this.#calls.method(subject, name, args);
  }
}
