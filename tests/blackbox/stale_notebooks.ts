/** Generates cells whose values depend on each other in every way that the analysis claims to follow. */

const NUMBERS = ["a", "b", "c"];
const LISTS = ["p", "q", "r"];
const FUNCTIONS = ["f", "g"];

/** Every name starts out defined, so that any later cell can run in any order. */
const PROLOGUE = [
  "import random\nfrom functools import partial",
  "a = 1\nb, c = 2, 3",
  "p = [5, 1, 4]",
  "q = [8, 2, 6]\nr = [7, 3, 9]",
  "d = {'k': [0], 'n': 0}",
  "def f(v): return v\ng = lambda v: v + 1",
  "class Box:\n  def __init__(self, items): self.items = items\n  def put(self, v): self.items.append(v)\n" +
  "  @property\n  def total(self): return sum(self.items) + a\nbox = Box([0])",
  "import itertools\nit = itertools.count()",
  "random.seed(0)",
];

/** An expression for what the names hold. */
export const DUMP = "repr((a, b, c, p, q, r, d, f.__class__, box.items, it))";

function seeded(seed) {
  let state = Math.imul(seed ^ Math.imul(seed, 0x9e3779b1) >>> 15, 0x85ebca6b) >>> 0;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(state / 2 ** 32 * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

function statements({ below, pick }) {
  const [x, y, z] = [pick(NUMBERS), pick(NUMBERS), pick(NUMBERS)];
  const [l, m] = [pick(LISTS), pick(LISTS)];
  const [fn, n] = [pick(FUNCTIONS), below(9) + 1];
  return [
    `${x} = ${n}`,
    `${x} = (${y} + ${z} + ${n}) % 97`,
    `${x} += ${n}`,
    `${x}, ${y} = ${y}, ${x}`,
    `${x} = sum(${l}) % 97`,
    `${x} = ${fn}(${y}) % 97`,
    `${x} = next(it)`,
    `${x} = box.total % 97`,
    `${x} = d['n'] + len(d['k'])`,
    `${x} = random.randint(0, 99)`,
    `random.seed(${n})`,
    `if ${y} % 2: ${x} = ${n}`,
    `if ${y} % 2:\n  ${x} = ${n}\nelse:\n  ${z} = ${x}`,
    `if ${y} % 2: ${l} = ${m}`,
    `for i in range(${y} % 3): ${x} = i`,
    `for i in ${l}[:3]:\n  t = i + 1\n  ${x} = (${x} + t) % 97`,
    `try:\n  ${x} = 9 // (${y} % 2)\nexcept ZeroDivisionError:\n  ${z} = ${n}`,
    `match ${y} % 2:\n  case 0: pass\n  case ${x}: pass`,
    `[${x} := v for v in ${l}[:${y} % 2]]`,
    `del ${x}\n${x} = ${n}`,
    `%time ${x} = ${y} + 1`,
    `%%capture\n${l}.append(${x})`,
    `exec("${x} = ${n}")`,
    `print(${x}, ${l})`,
    `${l} = [${x}, ${n}]`,
    `${l} = [1]\n${x} = ${n}`,
    `${l} = ${m}`,
    `${l} = ${m}.copy()`,
    `${l} = ${m}[:4] + [${x}]`,
    `${l} = [v + ${x} for v in ${m}]`,
    `${l} = list(map(${fn}, ${m}[:3]))`,
    `${l} = d['k']`,
    `${l} = box.items`,
    `${l} = ${m} if ${x} % 2 else [${n}]`,
    `${l}.append(${x})`,
    `${l} += [${n}]`,
    `${l}[0] = ${x}`,
    `${l}.sort()`,
    `random.shuffle(${l})`,
    `for row in (${l}, ${m}): row.append(${n})`,
    `push = ${l}.append\npush(${n})`,
    `def grow(items, v):\n  items.append(v)\n  return items\n${l} = grow(${m}, ${x})`,
    `d['k'] = ${l}`,
    `d['k'].append(${x})`,
    `d['n'] += ${x}`,
    `d.update(k=${l})`,
    `d = {'k': ${l}, 'n': ${n}}`,
    `box = Box(${l})`,
    `box.put(${x})`,
    `box.items = ${l}`,
    `it = itertools.count(${x})`,
    `def ${fn}(v): return v + ${x}`,
    `def ${fn}(v, k=${x}): return v + k + len(${l})`,
    `def ${fn}(v):\n  global ${x}\n  ${x} += 1\n  return v`,
    `def ${fn}(v):\n  d['k'].append(v)\n  return v`,
    `def make():\n  seen = ${n}\n  def count(v):\n    nonlocal seen\n    seen += 1\n    return seen\n  return count\n${fn} = make()`,
    `${fn} = partial(lambda u, v: u + v + ${y}, ${x})`,
  ];
}

const VALUES = [...NUMBERS, ...LISTS, "d", "box.items", "it", "f(0)"];

/** Cells that each print one value, so that a change which goes unnoticed has no other to hide behind. */
const WITNESSES = VALUES.map((value) => `print('seen', ${value})`);

/**
 * Gives a maker of cells for one notebook. Seeds take the kinds of statement in turn, and have few each, since
 * one dependency would often be covered by another.
 */
function cellMaker(random, seed) {
  const { below, pick } = random;
  const kinds = [2 * seed, 2 * seed + 1, below(1_000), below(1_000)];
  const statement = () => {
    const all = statements(random);
    return all[pick(kinds) % all.length];
  };
  return () => {
    const [first, second, choice] = [statement(), statement(), below(8)];
    if (choice === 0) return pick(WITNESSES);
    // These disturb what the others read, or make two names share a list.
    if (choice === 1) return `${pick(NUMBERS)} = ${below(9)}`;
    if (choice === 2) return pick([`${pick(LISTS)} = ${pick(LISTS)}`, `${pick(LISTS)}.append(${below(9)})`]);
    return choice > 3 || (first + second).includes("%%") ? first : `${first}\n${second}`;
  };
}

/**
 * A notebook's `sources`, and `rounds` of changes, after each of which the stale cells are to be run.
 */
export function story(seed) {
  const random = seeded(seed);
  const { below, pick } = random;
  const cellSource = cellMaker(random, seed);
  let count = 4 + below(6);
  const sources = [...PROLOGUE, ...Array.from({ length: count }, cellSource), ...WITNESSES];
  const change = () => {
    const [at, to] = [PROLOGUE.length + below(count), PROLOGUE.length + below(count)];
    const [source, run] = [cellSource(), below(2) === 0];
    const chosen = pick([
      { op: "update", at, source, run },
      { op: "update", at: 1, source: `a = ${below(4)}\nb, c = ${below(4)}, 3`, run },
      { op: "insert", to, source, run },
      count > 2 ? { op: "delete", at } : { op: "insert", to, source, run },
      { op: "move", at, to },
      { op: "run", at },
      { op: "run", at: below(PROLOGUE.length) },
      { op: "scratch", source },
    ]);
    count += Number(chosen.op === "insert") - Number(chosen.op === "delete");
    return chosen;
  };
  return { sources, rounds: Array.from({ length: 3 }, () => Array.from({ length: 1 + below(3) }, change)) };
}

/** NOTEBENCH_SEEDS, such as `1-2000`, gives a longer search. */
export function seeds(usual) {
  const [first, last = first] = (Deno.env.get("NOTEBENCH_SEEDS") ?? `1-${usual}`).split("-").map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}
