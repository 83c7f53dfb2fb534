import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { loadParser } from "../staleness/scan.ts";
import { needsOf } from "./cell_needs.ts";
import { findProblems } from "./check.ts";

const FILES = {
  "work/there.csv": "",
  "work/paths.py": "import sys\nsys.path.append('..')",
  "work/plain.py": "",
  "work/both.py": "",
  "work/both/__init__.py": "import sys\nsys.path.append('..')",
  "site/os.py": "",
  "site/pandas/__init__.py": "",
  "site/native.cpython-311-x86_64-linux-gnu.so": "",
  "site/google/protobuf/__init__.py": "",
  "site/linked.pth": "../elsewhere\n",
  "site/__editable___mine_finder.py": "MAPPING = {'mine': '/src/mine'}",
  "elsewhere/far.py": "",
};
const PD = "import pandas as pd, os";

/** Each has its cells, and then all that is to be found in them. */
const CASES: [string[], string][] = [
  [["a = b", "b = 1", "c = c + a"], "b c"],
  [["x += 1", "del y"], "x y"],
  [["def f(a): return a + g()", "def g(): return h", "f(1)"], "h"],
  [["def f(): return later", "later = 1\nf()"], ""],
  [["def f():\n    global g\n    g = 1", "f(); g"], ""],
  [["def f():\n    global g\n    g = 1\nf(); g"], ""],
  [["assert checked, message"], "checked"],
  [["def f():\n    def inner(): return z\n    z = 1\n    return [k for k in (z, inner)]", "f()"], ""],
  [["for i in range(3):\n    i and print(last)\n    last = i"], ""],
  [["[y for x in range(3) if (y := x)]", "f = lambda a: a + later", "class A:\n    b = 1\n    c = b"], ""],
  [["try:\n    unicode\nexcept NameError as error:\n    print(error)"], ""],
  [["if 'df' in globals(): df", "if False: never"], ""],
  [["@staticmethod(size=1)\nclass A(int, metaclass=type): pass"], ""],
  [["print(n := 1)", "n"], ""],
  [["if unknown: pass"], "unknown"],
  [["match 1:\n    case [a, *r] as whole: pass", "whole, a, r", "type X = int\nX"], ""],
  [["with open('there.csv') as (a, b): pass", "a, b"], ""],
  [["from os import *", "getcwd()"], ""],
  [["%run -i setup", "made"], ""],
  [["%store -r", "kept"], ""],
  [["%%capture out\nprint(1)", "out", "%%bash --out text\necho $HOME", "text", "!echo $USER {x}", "ls"], ""],
  [["%matplotlib inline\n%config A.b = 1", "files = !ls", "%time t = files", "t, matplotlib"], "matplotlib"],
  [["display(In, _, _2, get_ipython(), spark, ValueError)", "__file__"], "__file__"],

  [["import os, sys, native, far, mine, plain, google.protobuf\nfrom pandas.io import sql"], ""],
  [["import torch.nn as nn, os", "from google.colab import drive", "import torch"], "torch google.colab"],
  [["try:\n    import cupy\nexcept ImportError:\n    pass", "if 0:\n    import a", "def f():\n    import b"], ""],
  [["import early", "!pip install -q x", "import late"], "early"],
  [["# !pip install x\nimport x"], "x"],
  [["pip install x", "import x"], ""],
  [["import sys; sys.path.append('src')\nimport x"], ""],
  [["import paths", "import x"], ""],
  [["import both", "import x"], ""],
  [["%%writefile made.py\nx = 1", "import made, other"], "other"],

  [[PD, "pd.read_csv('there.csv'), pd.read_csv('a.csv', sep=';'), open('b.txt', encoding='utf8')"], "a.csv b.txt"],
  [[PD, "from os import Path\nD = Path('d')", "pd.read_json(os.path.join(D, 'a')), (D / 'b').read_text()"], "d/a d/b"],
  [[PD, "pd.read_csv(sep=';', filepath_or_buffer='a.csv'), pd.read_excel(sheet_name='b', io='there.csv')"], "a.csv"],
  [[PD, "pd.read_csv(sep=';', **{}), pd.read_parquet(path='a.pq')"], "a.pq"],
  [[PD, "pd.DataFrame().to_csv(index=False, path_or_buf='a.csv')", "open('a.csv'), open('b.csv')"], "b.csv"],
  [[PD, "P = 'a.csv'", "if 1: P = 'there.csv'", "pd.read_csv(P)"], ""],
  [[PD, "pd.DataFrame().to_csv('a.csv')", "pd.read_csv('./a.csv'), pd.read_csv('b.csv')"], "b.csv"],
  [[PD, "for i in 1, 2: open(f'p{i}.txt', 'w')", "open('p1.txt'), open('q.csv')"], "q.csv"],
  [[PD, "def save(df, path): df.to_csv(path)", "open('a.csv')"], ""],
  [[PD, "os.fetch(target='a.csv'), os.unpack('d')", "open('a.csv'), open('d/b')"], ""],
  [["%%writefile a.txt\nhello", "open('a.txt')"], ""],
  [["!wget example.org/x", "open('a')"], ""],
  [["!ls -l | head", "open('a')"], "a"],
  [["%cd data", "open('a')"], ""],
  [[PD, "if os.path.exists('a'): open('a')", "open('b', 'a'), open('c', mode='w')"], ""],
  [[PD, "pd.read_csv('https://example.org/a'), pd.read_parquet('d/*.pq'), pd.read_json('[1]')"], ""],
  [["%run gone.py"], "gone.py"],
];

Deno.test("findProblems names what is sure to break, and nothing that may work", async () => {
  await loadParser();
  const folder = Deno.makeTempDirSync();
  try {
    for (const [name, text] of Object.entries(FILES)) {
      Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
      Deno.writeTextFileSync(join(folder, name), text);
    }
    const python = { executable: "python", importFolders: [join(folder, "site")] };
    const site = { workFolder: join(folder, "work"), env: {}, python };
    const found = CASES.map(([sources]) => {
      const cells = sources.map((source, index) => ({ id: `c${index}`, index, source, isExempt: false }));
      const problems = findProblems(cells, { needsOf, site, mayLookAt: () => true });
      return [sources, problems.map((problem) => "name" in problem && problem.name).join(" ")];
    });
    assert.deepEqual(found, CASES);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
});
