/**
 * Changes that a reading of the source gets wrong. Each has `cells`, perhaps `files`, and what is then done: an `edit`
 * by position (a null deletes), a `write` of files, `scratch` code, or a `rerun` of a cell. `ran` is what a stale run is
 * then to run, `stale` the names that a cell gives beforehand, and `caveats` what is left unknown afterwards.
 */
const PANDAS = "import pandas as pd, numpy as np";
const FRAME = "df = pd.DataFrame({'a': [1, 2, 3], 'b': [4.0, 5.0, 7.0]})";

export const KINDS = {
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
  "a file that one cell writes and another reads": {
    cells: [PANDAS, `${FRAME}\ndf.to_csv('x.csv')`, "print(pd.read_csv('x.csv').a.sum())"],
    edit: { 1: "pd.DataFrame({'a': [9]}).to_csv('x.csv')" },
    stale: { c2: ["x.csv"] },
    ran: "c1 c2",
  },
  "that file is edited from outside": {
    cells: [PANDAS, `${FRAME}\ndf.to_csv('x.csv')`, "print(pd.read_csv('x.csv').a.sum())"],
    write: { "x.csv": "a\n100\n" },
    stale: { c2: ["x.csv"] },
    ran: "c1",
  },
  "a file is saved with the same bytes": {
    files: { "x.csv": "a\n1\n" },
    cells: ["print(open('x.csv').read())"],
    write: { "x.csv": "a\n1\n" },
    ran: "",
  },
  "a file that native code reads, under a computed name": {
    files: { "data/x1.csv": "a\n1\n" },
    cells: [
      "import os, polars as pl",
      "print(pl.read_csv(os.path.join('data', 'x' + str(1) + '.c' + 'sv'))['a'].sum())",
    ],
    write: { "data/x1.csv": "a\n2\n" },
    stale: { c1: ["data/x1.csv"] },
    ran: "c1",
  },
  "a file that a lazy frame reads later": {
    files: { "x.csv": "a\n1\n" },
    cells: [
      "import polars as pl",
      "lazy = pl.scan_csv('x.csv')",
      "big = lazy.filter(pl.col('a') > 0)",
      "print(big.collect()['a'].sum())",
    ],
    write: { "x.csv": "a\n2\n" },
    stale: { c3: ["x.csv"] },
  },
  "a file that native code writes": {
    cells: [
      "import polars as pl, duckdb",
      "pl.DataFrame({'a': [1]}).write_parquet('x.parquet')",
      `print(duckdb.sql("select sum(a) from 'x.parquet'").fetchall())`,
    ],
    edit: { 1: "pl.DataFrame({'a': [2]}).write_parquet('x.parquet')" },
    ran: "c1 c2",
  },
  "a file named in a formatted query": {
    files: { "d/2024.csv": "a\n1\n" },
    cells: ["import duckdb\nyear = 2024", `print(duckdb.sql(f"select sum(a) from 'd/{year}.csv'").fetchall())`],
    write: { "d/2024.csv": "a\n3\n" },
    ran: "c1",
  },
  "a new file in a folder that is listed": {
    files: { "a.csv": "" },
    cells: [
      "import glob, os, pathlib",
      "print(sorted(glob.glob('*.csv')))",
      "print(len(list(pathlib.Path().glob('*.txt'))))",
      "print(os.path.exists('b.csv'))",
    ],
    write: { "b.csv": "" },
    ran: "c1 c3",
  },
  "a frame named in a query": {
    cells: [`${PANDAS}, duckdb`, FRAME, "query = 'select sum(a) from df'", "print(duckdb.sql(query).fetchall())"],
    edit: { 1: "df = pd.DataFrame({'a': [5]})" },
    stale: { c3: ["df"] },
    ran: "c1 c3",
  },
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
  "a table in a database in memory": {
    cells: [
      `${PANDAS}, sqlite3`,
      "con = sqlite3.connect(':memory:')",
      FRAME,
      "df.to_sql('t', con);",
      "print(pd.read_sql('select sum(a) from t', con))",
    ],
    edit: { 2: "df = pd.DataFrame({'a': [5]})" },
    ran: "c2 c1 c3 c4",
  },
  "a table in a database's file": {
    cells: [
      `${PANDAS}, sqlite3`,
      FRAME,
      "with sqlite3.connect('a.db') as con: df.to_sql('t', con, if_exists='replace')",
      "print(sqlite3.connect('a.db').execute('select sum(a) from t').fetchall())",
    ],
    edit: { 1: "df = pd.DataFrame({'a': [5]})" },
    ran: "c1 c2 c3",
  },
  "DuckDB's default database": {
    cells: [
      "import duckdb",
      "duckdb.sql('create table t as select 1 as a')",
      "duckdb.sql('insert into t values (2)')",
      "print(duckdb.sql('select sum(a) from t').fetchall())",
    ],
    edit: { 2: "duckdb.sql('insert into t values (5)')" },
    ran: "c1 c2 c3",
  },
  "a reader that reading uses up": {
    files: { "x.csv": "a\n1\n2\n" },
    cells: [PANDAS, "chunks = pd.read_csv('x.csv', chunksize=1)", "print(sum(len(c) for c in chunks))"],
    edit: { 2: "print(sum(c.a.sum() for c in chunks))" },
    ran: "c1 c2",
  },
  "a generator, a cursor and an open file": {
    files: { "x.txt": "1\n2\n3\n" },
    cells: [
      "import sqlite3",
      "g = (n for n in range(9))\nrows = sqlite3.connect('').execute('values (1), (2)')\nf = open('x.txt')",
      "print(next(g), f.readline())",
      "print(next(g), rows.fetchone(), f.readline())",
    ],
    edit: { 3: "print(next(g), rows.fetchall(), f.read())" },
    ran: "c1 c2 c3",
  },
  "a library changes its argument": {
    cells: [PANDAS, "a = np.zeros(2)", "np.add.at(a, [0], 1)", "print(a)"],
    edit: { 2: "np.add.at(a, [1], 1)" },
    ran: "c1 c2 c3",
  },
  "a change through a view": {
    cells: [PANDAS, "a = np.zeros(4)", "half = a[:2]", "half += 1", "print(a)"],
    edit: { 3: "half += 2" },
    ran: "c1 c2 c3 c4",
  },
  "a large array is changed in place": {
    cells: [PANDAS, "a = np.zeros(20_000_000)", "print(a.shape)", "np.add.at(a, [7], 1)", "print(a.sum())"],
    edit: { 2: "print(a.size)", 3: "np.add.at(a, [7], 2)" },
    ran: "c1 c2 c3 c4",
  },
  "an alias becomes a copy": {
    cells: ["a = [1]", "b = a", "b.append(2)", "print(a)"],
    edit: { 1: "b = a.copy()" },
  },
  "an environment variable": {
    cells: ["import os", "%env MODE=a", "print(os.environ['MODE'])", "print(os.getcwd() is None)"],
    edit: { 1: "%env MODE=b" },
    stale: { c2: ["$MODE"] },
    ran: "c1 c2",
  },
  "the cell that set it is deleted": {
    cells: ["import os", "os.environ['MODE'] = 'a'", "print(os.getenv('MODE'))"],
    edit: { 1: null },
    ran: "c2",
  },
  "an option that is set further down": {
    cells: [
      PANDAS,
      FRAME,
      "print(df / 3)",
      "pd.set_option('display.precision', 1)\nnp.set_printoptions(precision=1)",
      "print(df / 7, np.ones(1) / 3)",
    ],
    edit: { 2: "print(df / 9)" },
    ran: "c2",
  },
  "an option is edited": {
    cells: [PANDAS, "pd.options.display.precision = 2", FRAME, "print(df / 3)"],
    edit: { 1: "pd.options.display.precision = 1" },
    ran: "c1 c3",
  },
  "a seeded generator": {
    cells: [
      `${PANDAS}, random`,
      "np.random.seed(0)\nrandom.seed(0)",
      "print(np.random.rand(), random.random())",
      "print(pd.Series(range(99)).sample(1).item())",
      "print(random.random())",
    ],
    edit: { 2: "print(np.random.rand(2), random.random())" },
    ran: "c2 c3",
  },
  "the working folder": {
    files: { "a/x.txt": "1", "b/x.txt": "2" },
    cells: ["import os", "os.chdir('a')", "print(open('x.txt').read())"],
    edit: { 1: "os.chdir('b')" },
    ran: "c1 c2",
  },
  "a setting that can only be set": {
    cells: ["import sys", "sys.setrecursionlimit(2000)", "print(sys.getrecursionlimit())"],
    edit: { 1: "sys.setrecursionlimit(2500)" },
    ran: "c1 c2",
  },
  "and that nothing undoes": {
    cells: ["import sys", "sys.setrecursionlimit(2000)", "print(sys.getrecursionlimit())"],
    edit: { 1: null },
    caveats: { c2: "lasting setting" },
  },
  "a cached function reads a global": {
    cells: ["from functools import lru_cache", "@lru_cache\ndef f(n): return n * k", "k = 2", "print(f(3))"],
    edit: { 2: "k = 5" },
    ran: "c2 c1 c3",
  },
  "a cache of the notebook's own": {
    cells: ["k = 2", "def f(n, memo={}): return memo.setdefault(n, n * k)", "print(f(3))"],
    edit: { 0: "k = 5" },
    ran: "c0 c1 c2",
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
  "a look is changed": {
    cells: [PANDAS, FRAME, "df.style.background_gradient();", "print(df.a.sum())"],
    edit: { 2: "df.style.background_gradient(cmap='Reds');" },
    ran: "c2",
  },
  "scratch code looks at things": {
    cells: [
      `${PANDAS}, polars as pl, duckdb, sqlite3, statsmodels.api as sm, matplotlib.pyplot as plt\nfrom sklearn.linear_model import Ridge`,
      `${FRAME}\np = pl.from_pandas(df)\nbig = pd.DataFrame({'v': np.arange(5_000_000)})\ng = iter([1])\nfig, ax = plt.subplots()`,
      "model = Ridge().fit(df[['a']], df.b)\nfit = sm.OLS(df.b, df[['a']]).fit()",
      "con = sqlite3.connect('')\ndf.to_sql('t', con)\ndb = duckdb.connect()\ndb.execute('create table t as from df');",
      "print(len(df), len(p), len(big), model.coef_.round(2), fit.params.round(2).tolist())",
    ],
    scratch: "df.describe(); df.a.autocorr(); df.groupby('a').sum(); p.null_count(); p.sql('select * from self')\n" +
      "big.v.mean(); model.predict(df[['a']]); fit.conf_int(); fit.rsquared; print(g, fig); head = df.head()\n" +
      "pd.read_sql('select * from t', con); db.sql('select * from t').df(); duckdb.sql('from df').fetchall()",
    ran: "",
  },
  "a rerun gives the same values": {
    cells: [PANDAS, FRAME, "total = df.a.sum()", "print(total)"],
    edit: { 1: `${FRAME}.copy()` },
    ran: "c1",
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
  "another program": {
    cells: [
      "import subprocess\n!echo hello",
      "text = subprocess.check_output(['echo', '1'])",
      "print(text)",
      "print(1)",
    ],
    caveats: { c0: "program", c1: "program", c2: "upstream" },
    ran: "",
  },
  "the network": {
    cells: [
      "import socket",
      "server = socket.create_server(('127.0.0.1', 0))\nsocket.create_connection(server.getsockname()).close()\nport = 1",
      "print(port)",
    ],
    caveats: { c1: "network" },
    ran: "",
  },
  "a file that is read and then written over": {
    files: { "n.txt": "1" },
    cells: ["n = int(open('n.txt').read())", "with open('n.txt', 'w') as f: f.write(str(n + 1))"],
    caveats: { c0: "rewritten", c1: "upstream" },
    ran: "",
  },
  "a setting that scratch code made is not thrown away": {
    cells: ["import os", "print(os.getenv('TYPED'))"],
    scratch: "os.environ['TYPED'] = 'by hand'",
    rerun: "c1",
    caveats: { c1: "scratch setting" },
    ran: "",
  },
};
