/** Tables, connections, and the names and files inside queries. */
import { FRAME, PANDAS } from "./sources.ts";

export const DATABASES = {
  "a frame named in a query": {
    cells: [`${PANDAS}, duckdb`, FRAME, "query = 'select sum(a) from df'", "print(duckdb.sql(query).fetchall())"],
    edit: { 1: "df = pd.DataFrame({'a': [5]})" },
    stale: { c3: ["df"] },
    ran: "c1 c3",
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
  "a connection that is made beside a value which is slow to compare": {
    cells: [
      "import duckdb",
      "big = [[n] for n in range(200_000)]\ndb = duckdb.connect()\ndb.execute('create table t (a int)');",
      "db.execute('insert into t values (1)');",
      "print(db.sql('from t').fetchall())",
    ],
    edit: { 2: "db.execute('insert into t values (2)');" },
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
  "a pragma, and a copy of a database": {
    cells: [
      "import sqlite3\na = sqlite3.connect('')\nb = sqlite3.connect('')",
      "a.execute('pragma user_version = 1');",
      "a.backup(b)",
      "print(b.execute('pragma user_version').fetchall())",
    ],
    edit: { 1: "a.execute('pragma user_version = 2');" },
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
};
