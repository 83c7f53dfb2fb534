/** Values that are shared, changed in place or used up, and looks that change nothing. */
import { FRAME, PANDAS } from "./sources.ts";

export const VALUES = {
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
};
