/** Files and folders that cells read, list and write. */
import { FRAME, PANDAS } from "./sources.ts";

export const FILES = {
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
  "a worker process reads a file": {
    files: { "d/x1": "1" },
    cells: [
      "import multiprocessing\ndef size(n): return len(open('d/x' + str(n)).read())",
      "with multiprocessing.get_context('fork').Pool(1) as pool: print(pool.map(size, [1]))",
    ],
    write: { "d/x1": "12" },
    caveats: { c1: "program" },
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
  "a file that is read and then written over": {
    files: { "n.txt": "1" },
    cells: ["n = int(open('n.txt').read())", "with open('n.txt', 'w') as f: f.write(str(n + 1))"],
    caveats: { c0: "rewritten", c1: "upstream" },
    ran: "",
  },
};
