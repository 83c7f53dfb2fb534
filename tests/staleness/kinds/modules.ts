/** The user's own modules and scripts, and installed packages that change. */

export const MODULES = {
  "a module is edited": {
    files: { "h.py": "def f(): return 1" },
    cells: ["import h", "print(h.f())", "z = 0"],
    write: { "h.py": "def f(): return 2" },
    stale: { c1: ["h.py"] },
    ran: "c0 c1",
  },
  "a constant behind two modules of a package": {
    files: { "p/__init__.py": "", "p/k.py": "K = 1", "p/g.py": "from .k import K\ndef g(): return K" },
    cells: ["from p.g import g\nimport p.k", "print(g(), p.k.K)"],
    write: { "p/k.py": "K = 5" },
    ran: "c0 c1",
  },
  "a module's own data": {
    files: { "h.py": "seen = []\ndef note(v):\n  seen.append(v)\n  return seen" },
    cells: ["import h", "print(h.note(1))", "print(h.note(2))"],
    edit: { 1: "print(h.note(3))" },
    ran: "c1 c2",
  },
  "a cell begins to change a module's data": {
    files: { "h.py": "seen = []\ndef note(v):\n  seen.append(v)\n  return seen" },
    cells: ["from h import note", "pass", "print(note(2))"],
    edit: { 1: "note(1);" },
    ran: "c1 c2",
  },
  "a file that a module reads as it is imported": {
    files: { "h.py": "rate = open('rate.txt').read()", "rate.txt": "1" },
    cells: ["from h import rate", "print(rate)"],
    write: { "rate.txt": "2" },
    ran: "c0 c1",
  },
  "a script that is run": {
    files: { "s.py": "k = 1\nj = 2" },
    cells: ["%run s.py", "print(k)", "print(j)"],
    write: { "s.py": "k = 7\nj = 2" },
    ran: "c0 c1",
  },
  "a module of a package, reached through the package": {
    files: { "p/__init__.py": "", "p/k.py": "def f(): return 1", "bare/j.py": "def f(): return 1" },
    cells: ["import p.k, bare.j", "print(p.k.f())", "print(bare.j.f())"],
    write: { "p/k.py": "def f(): return 2", "bare/j.py": "def f(): return 3" },
    ran: "c0 c1 c2",
  },
  "a module that a function, a script or a string imports": {
    files: { "a.py": "K = 1", "b.py": "K = 1", "c.py": "K = 1", "s.py": "import b\nprint(b.K)" },
    cells: [
      "import importlib\ndef f():\n  import a\n  return a.K",
      "print(f())",
      "print(f() + 1)",
      "%run s.py",
      "print(importlib.import_module('c').K)",
    ],
    write: { "a.py": "K = 2", "b.py": "K = 3", "c.py": "K = 4" },
  },
  "a module that a cell writes": {
    files: { "h.py": "" },
    cells: ["%%writefile h.py\ndef f(): return 1", "import h\nfrom h import f", "print(f())"],
    edit: { 0: "%%writefile h.py\ndef f(): return 2" },
    ran: "c0 c1 c2",
  },
  "data in a module's classes and functions": {
    files: { "h.py": "class Config: k = 1\ndef note(v, seen=[]):\n  seen.append(v)\n  return seen" },
    cells: ["import h", "h.Config.k = 2", "print(h.Config.k)", "print(h.note(1))", "print(h.note(2))"],
    edit: { 1: "h.Config.k = 3", 3: "print(h.note(5))" },
  },
  "a module's function is replaced": {
    files: { "h.py": "def f(): return 1\ndef g(): return f()" },
    cells: ["import h", "h.f = lambda: 2", "print(h.g())"],
    edit: { 1: null },
  },
  "a module reads the environment as it is imported": {
    files: { "h.py": "import os\nMODE = os.environ['MODE']" },
    cells: ["%env MODE=a", "import h", "print(h.MODE)"],
    edit: { 0: "%env MODE=b" },
    ran: "c0 c1 c2",
  },
  "a module makes settings as it is imported": {
    files: { "h.py": "import os, random\nos.environ['MODE'] = 'a'\nrandom.seed(1)" },
    cells: ["import h, os, random", "print(os.getenv('MODE'), random.random())"],
    edit: { 0: "import os, random, h" },
  },
  "and its import is run again": {
    files: { "h.py": "import os, random\nos.environ['MODE'] = 'a'\nrandom.seed(1)" },
    cells: ["import h, os, random", "print(os.getenv('MODE'), random.random())", "import h", "print(random.random())"],
    rerun: "c0",
    edit: { 1: "print(random.random(), os.getenv('MODE'))" },
  },
  "another module of the same name": {
    files: { "v1/h.py": "def f(): return 1", "v2/h.py": "def f(): return 2" },
    cells: ["import sys\nsys.path.insert(0, 'v1')", "import h", "print(h.f())"],
    edit: { 0: "import sys\nsys.path.insert(0, 'v2')" },
    ran: "c0 c1 c2",
  },
  "a module that prints is imported again": {
    files: { "h.py": "print('hello')\nK = 1" },
    cells: ["import h\nk = h.K + 1", "import h\nprint(k)"],
    rerun: "c0",
    caveats: { c0: "lasting setting" },
    ran: "",
  },
  "a module that prints is edited": {
    files: { "h.py": "print('hello')" },
    cells: ["import h", "z = 0"],
    write: { "h.py": "print('goodbye')" },
    ran: "c0",
  },
  "a package is upgraded under the kernel": {
    files: { "site-packages/lib/__init__.py": "V = 1" },
    cells: ["import sys\nsys.path.append('site-packages')", "import lib", "print(lib.V)", "print(1)"],
    scratch: "!echo V = 22 > site-packages/lib/__init__.py",
    caveats: { c1: "lasting setting", c2: "lasting setting" },
    ran: "",
  },
  "a package is upgraded from outside": {
    files: { "site-packages/lib/__init__.py": "V = 1" },
    cells: ["import sys\nsys.path.append('site-packages')", "import lib", "print(lib.V)", "print(1)"],
    write: { "site-packages/lib/__init__.py": "V = 1\nW = 2" },
    caveats: { c1: "lasting setting", c2: "lasting setting" },
    ran: "",
  },
};
