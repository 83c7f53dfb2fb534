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
    ran: "c2 c3",
  },
  "a change through a view": {
    cells: [PANDAS, "a = np.zeros(4)", "half = a[:2]", "half += 1", "print(a)"],
    edit: { 3: "half += 2" },
    ran: "c3 c4",
  },
  "a frame in chunks is compared beside a large array": {
    cells: [
      `${PANDAS}, polars as pl\npart = pl.DataFrame({'a': [1, 2]}).select(pl.col('a') + 1)`,
      "both = pl.concat([part, part], rechunk=False)\na = np.zeros(20_000_000)",
      "print(both['a'].sum(), a.size)",
    ],
    edit: { 1: "a = np.zeros(20_000_000)\nboth = pl.concat([part, part], rechunk=False)" },
    ran: "c1",
  },
  "a large array is changed in place": {
    cells: [PANDAS, "a = np.zeros(20_000_000)", "print(a.shape)", "np.add.at(a, [7], 1)", "print(a.sum())"],
    edit: { 2: "print(a.size)", 3: "np.add.at(a, [7], 2)" },
    ran: "c2 c3 c4",
  },
  "an alias becomes a copy": {
    cells: ["a = [1]", "b = a", "b.append(2)", "print(a)"],
    edit: { 1: "b = a.copy()" },
  },
  "an environment variable": {
    cells: ["import os", "%env MODE=a", "print(os.environ['MODE'])", "print(os.get_exec_path() is None)"],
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
  "SQL in a module": {
    files: {
      "x.csv": "a\n1\n",
      "h.py": "import duckdb\ndef put(db, v): db.execute('insert into t values (?)', [v])\n" +
        `def total(): return duckdb.sql("select sum(a) from 'x.csv'").fetchall()`,
    },
    cells: [
      "import duckdb, h",
      "db = duckdb.connect()\ndb.execute('create table t (a int)');",
      "h.put(db, 1)",
      "print(db.sql('from t').fetchall())",
      "print(h.total())",
    ],
    edit: { 2: "h.put(db, 2)" },
    write: { "x.csv": "a\n5\n" },
  },
  "a path that is put together for native code": {
    files: { "d/x.csv": "a\n1\n" },
    cells: [
      "import duckdb, os, pathlib\nfolder = pathlib.Path('d')",
      "path = os.path.join('d', 'x.csv')\nprint(duckdb.read_csv(path).fetchall())",
      "print(duckdb.read_csv(str(folder / 'x.csv')).fetchall())",
    ],
    write: { "d/x.csv": "a\n2\n" },
    ran: "c1 c2",
  },
  "a file whose existence or size is asked for": {
    files: { "d/LOG": "1" },
    cells: [
      "import os, pathlib",
      "print(os.path.exists(os.path.join('d', 'x' + '.' + str(1))))",
      "print((pathlib.Path('d') / 'LOG').stat().st_size)",
    ],
    write: { "d/x.1": "", "d/LOG": "12" },
    ran: "c1 c2",
  },
  "a result that waits in a connection": {
    cells: ["import duckdb\ndb = duckdb.connect()", "db.execute('select 1');", "print(db.fetchall())"],
    edit: { 1: "db.execute('select 2');" },
  },
  "an attribute of a connection": {
    cells: [
      "import sqlite3\ncon = sqlite3.connect('')",
      "con.text_factory = bytes",
      `print(con.execute("select 'a'").fetchall())`,
    ],
    edit: { 1: null },
  },
  "native objects of the standard library": {
    cells: [
      "import hashlib, struct",
      "digest = hashlib.md5()",
      "digest.update(b'a')",
      "print(digest.hexdigest())",
      "layout = struct.Struct('i')",
      "print(layout.size)",
    ],
    edit: { 2: "digest.update(b'b')", 4: "layout = struct.Struct('q')" },
  },
  "a future, and data of a thread's own": {
    cells: [
      "import threading\nfrom concurrent.futures import ThreadPoolExecutor\nown = threading.local()",
      "k = 2",
      "with ThreadPoolExecutor() as pool: futures = [pool.submit(pow, k, 2)]",
      "print(futures[0].result())",
      "own.k = k",
      "print(own.k)",
    ],
    edit: { 1: "k = 3" },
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
  "a log's format, which can be set only once": {
    cells: [
      "import logging, sys\nclass Sink:\n  def write(self, text): sys.stdout.write(text)",
      "logging.basicConfig(stream=Sink(), format='a %(message)s')",
      "logging.warning('x')",
    ],
    edit: { 1: "logging.basicConfig(stream=Sink(), format='b %(message)s')" },
    ran: "c1 c2",
  },
  "a handler that each run would add": {
    cells: [
      "import logging, sys\nclass Sink:\n  def write(self, text): sys.stdout.write(text)",
      "log = logging.getLogger('mine')\nlog.addHandler(logging.StreamHandler(Sink()))",
      "log.warning('x')",
    ],
    edit: {
      1: "log = logging.getLogger('mine')\nlog.addHandler(logging.StreamHandler(Sink()));",
      2: "log.warning('y')",
    },
  },
  "a generator that only its library can see": {
    cells: [
      "import polars as pl\ns = pl.Series(range(999))",
      "pl.set_random_seed(0)",
      "print(pl.select(pl.int_range(999).shuffle().first()).item())",
      "print(s.sum())",
    ],
    edit: { 2: "print(pl.select(pl.int_range(999).shuffle().last()).item())" },
    ran: "c1 c2",
  },
  "an option of polars": {
    cells: ["import polars as pl", "pl.Config.set_tbl_rows(2);", "print(pl.DataFrame({'a': range(9)}))"],
    edit: { 1: "pl.Config.set_tbl_rows(4);" },
    ran: "c1 c2",
  },
  "a library's setting is made in a function": {
    cells: ["import sys\ndef allow(n): sys.setrecursionlimit(n)", "allow(2000)", "print(sys.getrecursionlimit())"],
    edit: { 1: "allow(2500)" },
  },
  "a library reads the environment as it is imported": {
    cells: ["%env MPLBACKEND=svg", "import matplotlib", "print(matplotlib.get_backend())"],
    edit: { 0: "%env MPLBACKEND=pdf" },
    caveats: { c1: "lasting setting", c2: "upstream" },
  },
  "an option and a seed are set to what they were already": {
    cells: [
      PANDAS,
      "pd.options.display.precision = 2\nnp.random.seed(0)",
      "pd.set_option('display.precision', 2)\nnp.random.seed(seed=0)",
      "print(pd.Series([np.random.rand()]))",
    ],
    edit: { 1: "pd.options.display.precision = 3\nnp.random.seed(1)" },
    ran: "c1 c2",
  },
  "a folder of parts gains one": {
    files: { "d/1.csv": "a\n1\n" },
    cells: [
      "import polars as pl, duckdb, os, pyarrow.dataset as ds",
      "print(pl.read_csv('d/*.csv')['a'].sum())",
      `print(duckdb.sql("select sum(a) from 'd/*.csv'").fetchall())`,
      "print(ds.dataset('d', format='csv').count_rows())",
      "print([sorted(names) for _, _, names in os.walk('d')])",
    ],
    write: { "d/2.csv": "a\n2\n" },
    ran: "c1 c2 c3 c4",
  },
  "a folder of parts is written": {
    cells: [
      `${PANDAS}\ndef save(frame): frame.to_parquet('parts', partition_cols=['a'], existing_data_behavior='delete_matching')`,
      FRAME,
      "save(df)",
      "print(pd.read_parquet('parts').b.sum())",
    ],
    edit: { 1: `${FRAME}.assign(b=1)` },
    ran: "c1 c2 c3",
  },
  "a folder is emptied above a cell that fills it": {
    files: { "out/old": "" },
    cells: [
      "import glob, os",
      "for name in ('old', 'a'): os.path.exists('out/' + name) and os.remove('out/' + name)",
      "open('out/a', 'w').close()",
      "print(os.listdir('out'))",
    ],
    rerun: "c1",
    edit: { 3: "print(glob.glob('out/*'))" },
  },
  "a view of a file, and a frame that is registered": {
    files: { "x.csv": "a\n1\n" },
    cells: [
      `${PANDAS}, duckdb\ndb = duckdb.connect()`,
      FRAME,
      `db.execute("create view v as from 'x.csv'")\ndb.register('r', df);`,
      "print(db.sql('select sum(a) from v').fetchall())",
      "print(db.sql('select sum(a) from r').fetchall())",
    ],
    write: { "x.csv": "a\n2\n" },
    edit: { 1: "df = pd.DataFrame({'a': [5]})" },
  },
  "a worker process reads a file": {
    files: { "d/x1": "1" },
    cells: [
      "import multiprocessing\ndef size(n): return len(open('d/x' + str(n)).read())",
      "with multiprocessing.get_context('fork').Pool(1) as pool: print(pool.map(size, [1]))",
    ],
    write: { "d/x1": "12" },
    caveats: { c1: "program" },
  },
  "a pragma, and a copy of a database": {
    cells: [
      "import sqlite3\na = sqlite3.connect('')\nb = sqlite3.connect('')",
      "a.execute('pragma user_version = 1');",
      "a.backup(b)",
      "print(b.execute('pragma user_version').fetchall())",
    ],
    edit: { 1: "a.execute('pragma user_version = 2');" },
  },
  "windows on an array, and an array on bytes": {
    cells: [
      `${PANDAS}\nraw = bytearray(3)`,
      "a = np.frombuffer(raw, 'u1')",
      "windows = np.lib.stride_tricks.sliding_window_view(a, 2)",
      "a[0] = 1",
      "print(windows.sum())",
      "print(raw)",
    ],
    edit: { 3: "a[1] = 2" },
  },
  "code that is put into a library": {
    cells: [
      `${PANDAS}, math\n${FRAME}`,
      "pd.DataFrame.scaled = lambda self: self.a.sum() * k",
      "k = 1",
      "@pd.api.extensions.register_series_accessor('z')\nclass Z:\n  def __init__(self, s): self.v = 1",
      "print(df.scaled())",
      "print(df.a.copy().z.v)",
      "setattr(math, 'k', 1)",
      "print(math.fabs(math.k))",
    ],
    edit: {
      2: "k = 2",
      3: "@pd.api.extensions.register_series_accessor('z')\nclass Z:\n  def __init__(self, s): self.v = 2",
      6: "setattr(math, 'k', 2)",
    },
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
  "files without an extension, and all of the environment": {
    files: { "data": "a\n1\n" },
    cells: [
      "import duckdb, os",
      `print(duckdb.sql("from read_csv('data')").fetchall())`,
      "print(os.stat('data').st_size)",
      "os.environ['ZZA'] = '1'",
      "print([name for name in os.environ if name.startswith('ZZ')])",
    ],
    write: { "data": "a\n22\n" },
    edit: { 3: "os.environ['ZZB'] = '1'" },
    ran: "c1 c2 c3 c4",
  },
  "scratch code looks through a cursor, and at a figure's parts": {
    cells: [
      "import sqlite3, matplotlib.pyplot as plt",
      "con = sqlite3.connect('')\ncon.execute('create table t (a)')\nfig, ax = plt.subplots()",
    ],
    scratch:
      "c = con.cursor(); c.execute('select * from t'); c.fetchall(); c.close(); print(len(ax.lines), fig.dpi)\n" +
      "rows = []; rows.append(con.execute('select 1').fetchall())",
    ran: "",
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
  "a query from a file, and a frame's name that is put together": {
    files: { "q.sql": "select sum(a) from t1", "r.sql": "select sum(a) from 'x.csv'", "x.csv": "a\n1\n" },
    cells: [
      `${PANDAS}, duckdb`,
      "t1 = pd.DataFrame({'a': [1]})",
      "print(duckdb.sql(open('q.sql').read()).fetchall())",
      "print(duckdb.sql(open('r.sql').read()).fetchall())",
      "for i in [1]: print(duckdb.sql(f'select sum(a) from t{i}').fetchall())",
    ],
    edit: { 1: "t1 = pd.DataFrame({'a': [9]})" },
    write: { "x.csv": "a\n2\n" },
    ran: "c1 c2 c3 c4",
  },
  "a library's table, and a draw beside the word seed": {
    cells: [
      "import mimetypes, random\nclass Config: seed = 1",
      "mimetypes.suffix_map.update({'.a': '.b'})\nrandom.seed(0)",
      "print(mimetypes.suffix_map.get('.a'))",
      "print(random.random() + Config.seed)",
    ],
    edit: { 1: "mimetypes.suffix_map.update({'.a': '.c'})\nrandom.seed(1)" },
    ran: "c1 c2 c3",
  },
  "a folder that is tested for appears": {
    files: { "there/a.txt": "1" },
    cells: [
      "import os, pathlib",
      "print(os.path.isdir('data'))",
      "print(pathlib.Path('data').exists())",
      "print(os.path.exists('there'), os.path.isdir('N.IPYNB'.lower()))",
      "if not os.path.exists('out'): os.makedirs('out')",
    ],
    write: { "data/a.txt": "1", "there/b.txt": "2" },
    stale: { c1: ["data"] },
    ran: "c1 c2",
  },
  "a folder that a cell makes is removed": {
    cells: ["import os, shutil", "os.makedirs('out', exist_ok=True)", "print(os.path.isdir('out'))"],
    scratch: "shutil.rmtree('out')",
    ran: "c1",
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
  "a dropped call changes its library": {
    cells: [
      "import mimetypes",
      "kind = 'text/a'",
      "mimetypes.add_type(kind, '.zz')",
      "print(mimetypes.guess_type('f.zz'))",
    ],
    edit: { 1: "kind = 'text/b'" },
    ran: "c1 c2 c3",
  },
  "a dropped call is deleted, and its library stays changed": {
    cells: ["import mimetypes", "mimetypes.add_type('text/a', '.zz')", "print(mimetypes.guess_type('f.zz'))"],
    edit: { 1: null },
    caveats: { c2: "lasting setting" },
    ran: "",
  },
  "a dropped call gives another library a method": {
    files: {
      "site-packages/bars.py": "class bar:\n  @classmethod\n  def pandas(cls, label):\n" +
        "    from pandas import Series\n    Series.labelled = lambda self: label",
    },
    cells: [
      `${PANDAS}, sys\nsys.path.append('site-packages')\nfrom bars import bar\n${FRAME}`,
      "bar.pandas('a')",
      "print(df.a.labelled())",
      "print(df.a.sum())",
    ],
    edit: { 1: "bar.pandas('b')" },
    ran: "c1 c2",
  },
  "a dropped call that waits, plots or shows changes nothing": {
    cells: [
      `${PANDAS}, time, re, json, pprint, mimetypes, logging, matplotlib.pyplot as plt\n${FRAME}`,
      "time.sleep(0.01)\nplt.plot(df.a)\npprint.pprint(1)\nre.compile('a')\nplt.close()",
      "pprint.pprint([time.gmtime(0)[0], re.sub('a', 'b', 'a'), json.dumps(1), plt.get_fignums()])",
      "print(mimetypes.inited in (True, False))",
    ],
    scratch: "time.sleep(0); pprint.pprint(df); re.findall('z+', 'z'); json.loads('1'); mimetypes.guess_type('a.txt')",
    edit: { 1: "time.sleep(0.02)\nplt.plot(df.b)\npprint.pprint(2)\nre.compile('b')\nplt.close()" },
    ran: "c1",
  },
  "a function seeds only when it is asked to": {
    cells: [
      "import random, numpy as np",
      "def draw(seed=None):\n  if seed: random.seed(seed); np.random.seed(seed)\n  return random.random(), np.random.rand()",
      "random.seed(0)\nnp.random.seed(0)",
      "print(draw())",
      "print(draw(5))",
    ],
    edit: { 2: "random.seed(1)\nnp.random.seed(1)" },
    ran: "c2 c3",
  },
  "a function draws before it seeds": {
    cells: [
      "import random\ndef draw():\n  first = random.random()\n  random.seed(9)\n  return first",
      "random.seed(0)",
      "print(draw())",
    ],
    edit: { 1: "random.seed(1)" },
    ran: "c1 c2",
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
  "a cell seeds through another module": {
    cells: ["import pylab, numpy as np", "pylab.seed(0)", "print(np.random.rand())"],
    edit: { 1: "pylab.seed(1)" },
    ran: "c1 c2",
  },
  "output that is captured": {
    cells: ["k = 1", "%%capture out\nj = k\nprint(j)", "print(out.stdout)"],
    edit: { 0: "k = 2" },
    ran: "c0 c1 c2",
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
  "scratch code looks at a time series and a sparse matrix": {
    cells: [
      `${PANDAS}, scipy.sparse`,
      "days = pd.Series(1, pd.date_range('2020', periods=3))\nm = scipy.sparse.csr_array(np.eye(2))",
    ],
    scratch: "print(days, days.loc['2020'], days.resample('D').sum(), m.max())",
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
