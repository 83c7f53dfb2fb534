/** How names are bound and looked up, and what functions and classes hold. */
import { FRAME, PANDAS } from "./sources.ts";

export const NAMES = {
  "names in a filter, a formula and an eval": {
    cells: [
      `${PANDAS}, statsmodels.formula.api as smf`,
      FRAME,
      "k = 1",
      "print(len(df.query('a > @k')))",
      "print(smf.ols('b ~ I(a * k)', df).fit().params.round(3).tolist())",
      "print(eval('k + 1'))",
      "print(df['a'].sum(), 'k')",
    ],
    edit: { 2: "k = 2" },
    ran: "c2 c3 c4 c5",
  },
  "a cached function reads a global": {
    cells: ["from functools import lru_cache", "@lru_cache\ndef f(n): return n * k", "k = 2", "print(f(3))"],
    edit: { 2: "k = 5" },
    ran: "c2 c3",
  },
  "a cache of the notebook's own": {
    cells: ["k = 2", "def f(n, memo={}): return memo.setdefault(n, n * k)", "print(f(3))"],
    edit: { 0: "k = 5" },
    ran: "c0 c2",
  },
  "an earlier function, which changes a global, is called once more": {
    cells: ["b = 1", "def g():\n  global b\n  b += 1", "def g(): pass", "g()", "print(b)"],
    edit: { 2: null },
  },
  "a class is defined again": {
    cells: ["class A: pass", "a = A()", "print(isinstance(a, A))"],
    rerun: "c0",
    edit: { 2: "print(isinstance(a, A), 1)" },
    ran: "c1 c2",
  },
  "a name is no longer bound": {
    cells: ["x = 0", "on = True", "if on: x = 1", "print(x)"],
    edit: { 1: "on = False" },
  },
  "a name is bound only by an earlier run": {
    cells: ["on = True", "if on: x = 1", "print(x)"],
    edit: { 0: "on = False" },
    missing: { c2: ["x"] },
  },
  "only a function's signature changes": {
    cells: ["def f(a, b): return b", "print(f(1, 2))", "def g(a: int): pass", "print(g.__annotations__)"],
    edit: { 0: "def f(a, *b): return b", 2: "def g(a: str): pass" },
  },
  "a function looks a name up": {
    cells: ["def get(name): return globals()[name]", "k = 1", "print(get('k'))"],
    edit: { 1: "k = 2" },
    ran: "c1 c2",
  },
  "a function behind a library's decorator": {
    cells: [
      "from contextlib import contextmanager\nimport numpy as np\nk = 1",
      "@contextmanager\ndef given(): yield 1",
      "with given() as v: print(v)",
      "@np.errstate(all='ignore')\ndef f(): return k",
      "print(f())",
    ],
    edit: {
      0: "from contextlib import contextmanager\nimport numpy as np\nk = 2",
      1: "@contextmanager\ndef given(): yield 2",
    },
  },
  "a function is registered with another": {
    cells: [
      "from functools import singledispatch\n@singledispatch\ndef f(x): return 0",
      "@f.register\ndef g(x: int): return 1",
      "print(f(1))",
    ],
    edit: { 1: "@f.register\ndef g(x: int): return 2" },
  },
  "functions and classes that other code makes": {
    files: { "h.py": "def cls(n):\n  class A: k = n\n  return A\ndef fn(n): return lambda m=n: m" },
    cells: [
      "import h, dataclasses",
      "A, f, C = h.cls(1), h.fn(1), dataclasses.make_dataclass('C', ['a'])",
      "print(A.k)",
      "print(f())",
      "print(C(1))",
    ],
    edit: { 1: "A, f, C = h.cls(2), h.fn(2), dataclasses.make_dataclass('C', ['b'])" },
  },
  "functions that native code keeps": {
    cells: [
      "import sqlite3, polars as pl\ncon = sqlite3.connect('')\nk = 0",
      "con.create_function('f', 0, lambda: k)\ne = pl.col('a').map_elements(lambda v: [v + k][0], return_dtype=pl.Int64)",
      "k = 1",
      "print(con.execute('select f()').fetchall())",
      "print(pl.DataFrame({'a': [1]}).select(e).item())",
    ],
    edit: { 2: "k = 2" },
  },
  "a special name": {
    cells: ["__version__ = '1'\nclass A: __slots__ = ()", "print(__version__)", "x: int = 1\nprint(__name__)"],
    edit: { 0: "__version__ = '2'" },
    ran: "c0 c1",
  },
  "names in builtins": {
    cells: [
      "import builtins",
      "builtins.RATE = 1\nsetattr(builtins, '__mode__', 'a')",
      "def f(): return RATE",
      "print(f())",
      "mode = __mode__",
      "print(mode)",
      "print(len([1]))",
    ],
    edit: { 1: "builtins.RATE = 2\nsetattr(builtins, '__mode__', 'b')" },
    ran: "c1 c3 c4 c5",
  },
  "a list in builtins is changed in place": {
    cells: ["import builtins\nbuiltins.SEEN = []", "SEEN.append(1)", "print(SEEN)"],
    scratch: "print(SEEN, SEEN.count(1))",
    edit: { 1: "SEEN.append(2)" },
    ran: "c0 c1 c2",
  },
  "names that cells use in turn": {
    cells: [
      "import matplotlib.pyplot as plt",
      "fig, ax = plt.subplots()\nfor i in range(2): ax.plot([i])",
      "fig, ax = plt.subplots()\nfor i in range(3): ax.plot([i])",
      "print(len(ax.lines), i)",
    ],
    edit: { 1: "fig, ax = plt.subplots()\nfor i in range(5): ax.plot([i])" },
    ran: "c1",
  },
};
