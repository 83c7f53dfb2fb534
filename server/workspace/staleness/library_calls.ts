/** What calls do whose code is not in the notebook. */
import { type Access, packageOf } from "./access.ts";
import * as known from "./library.ts";
import { create, isIterator, NOTHING, partsOf, reach, type Thing, thingsOf, unite, type Value } from "./namespace.ts";

export interface Arguments {
  readonly values: readonly Value[];
  readonly labels: readonly (string | null)[];
  /** Nothing keeps the result, so the call is likely made for what it changes. */
  readonly isDiscarded?: boolean;
}

export function callFunction(access: Access, origin: string, args: Arguments): Value {
  const [owner, name] = [packageOf(origin), origin.slice(origin.lastIndexOf(".") + 1)];
  const given = thingsOf(args.values);
  if (owner === "builtins") {
    if (known.PLAIN_BUILTINS.has(name)) return NOTHING;
    const seesNamespace = name === "globals" || (args.values.length === 0 && (name === "locals" || name === "vars"));
    if (seesNamespace || name === "exec") access.doAnything();
    if (name === "eval") access.readAll();
  }
  changeArguments(access, name, args);
  if (known.STATEFUL.test(origin) && !known.SETTERS.has(name)) return create("stateful");
  const spellings = args.values.map(({ token, origin }) => token ?? (origin?.startsWith("builtins.") ? "" : origin));
  const token = spellings.every(Boolean) ? spellings.join() : undefined;
  if (known.SEEDS.has(name)) access.bind(randomState(owner), { things: [], token }, { isIncidental: true });
  else if (/(?:^|\.)random\./.test(origin) || known.DRAWS.has(name)) draw(access, owner, args);
  const depth = origin.split(".").length;
  if (known.SETTERS.has(name) || (depth > 2 && known.STORING_METHODS.has(name))) {
    access.configure(owner, `${origin}(${spellings[0] ?? ""})`, token);
  }
  if (args.isDiscarded && !known.TIDY_PACKAGES.has(owner)) access.change(reach(given));
  if (known.ITERATOR.test(origin)) return create("iterator", given);
  if (known.SHARING_FUNCTIONS.has(name)) return share(given);
  const holds = known.HOLDING_FUNCTIONS.has(name) || /^[A-Z]/.test(name);
  return create("data", !holds ? [] : given.some(isIterator) ? partsOf(given) : given);
}

/** Undefined for a method that is not known, after making the most of it. */
export function callMethod(access: Access, { things }: Value, name: string, args: Arguments): Value | undefined {
  const given = thingsOf(args.values);
  changeArguments(access, name, args);
  if (known.STORING_METHODS.has(name)) {
    access.change(things, given.some(isIterator) ? partsOf(given) : given);
    return share(things);
  }
  const isStateful = things.some(({ kind }) => kind === "stateful");
  if (isStateful || known.CHANGING_METHODS.has(name) || args.labels.includes("inplace")) {
    access.change(things);
    return /^(?:fit_|read)/.test(name) ? create("data") : share(isStateful ? unite(things, given) : things);
  }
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
