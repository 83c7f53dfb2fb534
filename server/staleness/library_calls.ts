/** What calls do whose code is not in the notebook. */
import { type Access, DISPLAY, packageOf } from "./access.ts";
import * as known from "./library.ts";
import { create, isIterator, NOTHING, partsOf, reach, type Thing, thingsOf, unite, type Value } from "./namespace.ts";

export interface Arguments {
  readonly values: readonly Value[];
  readonly labels: readonly (string | null)[];
  /** Nothing keeps the result, so the call is likely made for what it changes. */
  readonly isDiscarded?: boolean;
}

const NO_ARGUMENTS: Arguments = { values: [], labels: [] };

export function callFunction(access: Access, origin: string, args: Arguments): Value {
  const [owner, name] = [packageOf(origin), origin.slice(origin.lastIndexOf(".") + 1)];
  const given = thingsOf(args.values);
  if (owner === "builtins") {
    if (known.SHOWING_BUILTINS.has(name) && given.length > 0) access.readSettings(DISPLAY);
    if (known.PLAIN_BUILTINS.has(name)) return NOTHING;
    const seesNamespace = name === "globals" || (args.values.length === 0 && (name === "locals" || name === "vars"));
    if (seesNamespace || name === "exec") access.doAnything();
    if (name === "eval") access.readAll();
  } else access.change(given.filter(isStateful));
  changeArguments(access, name, args);
  const isSetter = known.SETTERS.has(name) || (origin.split(".").length > 2 && known.STORING_METHODS.has(name));
  if (known.PLOTTING.test(origin) && !isSetter) return plot(access);
  if (known.GENERATOR.test(origin)) return create("stateful");
  const spellings = args.values.map(({ token, origin }) => token ?? (origin?.startsWith("builtins.") ? "" : origin));
  const token = spellings.every(Boolean) ? [spellings, args.labels].join() : undefined;
  if (known.SEEDS.has(name)) access.bind(randomState(owner), { things: [], token }, { isIncidental: true });
  else if (known.DRAWING.test(origin) || known.DRAWS.has(name)) draw(access, owner, args);
  if (isSetter) access.configure(owner, `${origin}(${spellings[0] ?? ""})`, token);
  if (args.isDiscarded && !known.TIDY_PACKAGES.has(owner)) access.change(reach(given));
  if (known.ITERATOR.test(origin)) return create("iterator", given);
  if (known.SHARING_FUNCTIONS.has(name)) return share(given);
  const isClass = /^[A-Z]|^make_pipeline$/.test(name);
  // Such as `cross_val_score`, which fits copies.
  if (!isClass && owner === "sklearn" && hasRandomModel(given)) draw(access, owner, NO_ARGUMENTS);
  const held = !isClass && !known.HOLDING_FUNCTIONS.has(name) ? [] : given.some(isIterator) ? partsOf(given) : given;
  if (!isClass || known.DATA_PACKAGES.has(owner)) return create("data", held);
  const isRandom = owner === "sklearn" && !args.labels.includes("random_state") &&
    (known.RANDOM_MODEL.test(name) || args.labels.includes("shuffle"));
  // A search fits copies too.
  return create(isRandom || hasRandomModel(given) ? "random model" : "model", name.endsWith("SearchCV") ? [] : held);
}

/** Undefined for a method that is not known, after making the most of it. */
export function callMethod(access: Access, { things }: Value, name: string, args: Arguments): Value | undefined {
  const given = thingsOf(args.values);
  changeArguments(access, name, args);
  if (known.STORING_METHODS.has(name)) {
    access.change(things, given.some(isIterator) ? partsOf(given) : given);
    return share(things);
  }
  access.change(given.filter(isStateful));
  if (/^(?:fit|partial_fit|split)/.test(name) && hasRandomModel(things)) draw(access, "numpy", NO_ARGUMENTS);
  const hasState = things.some(isStateful);
  if (hasState || known.CHANGING_METHODS.has(name) || args.labels.includes("inplace")) {
    access.change(name.includes("fit") ? unite(things, reach(things).filter(isModel)) : things);
    if (name === "fit" && things.length > 0) return { things };
    return /^(?:fit_|read)/.test(name) ? create("data") : share(hasState ? unite(things, given) : things);
  }
  if (known.PLOTTING_METHODS.has(name)) return plot(access);
  if (known.DRAWS.has(name)) draw(access, "numpy", args);
  if (name === "copy") return create("data", things);
  if (known.SHARING_METHODS.has(name)) return share(unite(things, given));
  if (known.PURE_METHODS.has(name) || known.PURE_METHOD.test(name)) return create("data");
  access.change(reach(args.isDiscarded ? unite(things, given) : things));
  return undefined;
}

/** Something inside the things, or else a new one. */
export function share(things: readonly Thing[]): Value {
  const parts = partsOf(things);
  return parts.length > 0 ? { things: parts } : create("data");
}

function changeArguments(access: Access, name: string, { values, labels }: Arguments): void {
  if (known.CHANGES_FIRST_ARGUMENT.has(name) && values[0]) access.change(values[0].things, thingsOf(values.slice(1)));
  if (labels.includes("out")) access.change(values[labels.indexOf("out")].things);
}

function plot(access: Access): Value {
  access.readSettings("matplotlib");
  return create("stateful");
}

function isStateful({ kind }: Thing): boolean {
  return kind === "stateful";
}

function isModel({ kind }: Thing): boolean {
  return kind === "model" || kind === "random model";
}

function hasRandomModel(things: readonly Thing[]): boolean {
  return reach(things).some(({ kind }) => kind === "random model");
}

function randomState(owner: string): string {
  return `${owner === "random" || owner === "torch" ? owner : "numpy"} random state`;
}

/** Once a generator is seeded, what a draw gives depends on all the draws before it. */
function draw(access: Access, owner: string, { labels }: Arguments): void {
  const name = randomState(owner);
  if (!access.has(name) || labels.includes("random_state")) return;
  access.observe(name, true);
  access.bind(name, NOTHING, { isIncidental: true });
}
