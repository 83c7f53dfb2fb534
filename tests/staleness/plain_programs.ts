/** Programs in plain Python, whose values depend on each other through every kind of statement. */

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
    `%%capture\n%time ${x} = ${y} + 1`,
    `%%capture\n${l}.append(${x})`,
    `exec("${x} = ${n}")`,
    `print(${x}, ${l})`,
    `print(${fn}(${x}))`,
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

export const PLAIN = {
  prologue: PROLOGUE,
  statements,
  values: [...NUMBERS, ...LISTS, "d", "box.items", "it", "g(0)"],
  disturbances: ({ below, pick }) => [
    `${pick(NUMBERS)} = ${below(9)}`,
    `${pick(LISTS)} = ${pick(LISTS)}`,
    `${pick(LISTS)}.append(${below(9)})`,
  ],
  editedPrologue: ({ below }) => [1, `a = ${below(4)}\nb, c = ${below(4)}, 3`],
  files: () => ({}),
};
