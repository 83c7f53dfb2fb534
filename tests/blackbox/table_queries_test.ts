import assert from "node:assert/strict";
import { notebook } from "../support/notebooks.ts";
import { ANALYSIS_PYTHON } from "../support/paths.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

const FRAMES = `import pandas as pd, polars as pl
from datetime import date, datetime as dt, timedelta as td
from decimal import Decimal as D
data = {
    "city": ["Oslo", "oslo ", None, "null", "a.*"],
    "n": [3, 1, 3, 2**53 + 1, 2**53],
    "x": [0.1, None, -2.5, 10.0, 0.1],
    "at": [dt(2024, 3, 31, 23), dt(2024, 4, 1), None, dt(2023, 12, 31), dt(2024, 3, 1)],
    "ok": [True, False, None, True, False],
    "price": [D("0.10"), D("2.50"), D("2.55"), None, D("9.00")],
    "day": [date(2024, 1, n) for n in range(1, 6)],
    "tags": [["a"], ["b"], [], None, ["a", "b"]],
    "wait": [td(days=2), td(days=10), None, td(minutes=90), td(hours=-1)],
    "level": ["low", "high", "mid", None, "high"],
}
levels = ["low", "mid", "high"]
pandas = pd.DataFrame(data).astype({"city": "category", "level": pd.CategoricalDtype(levels, ordered=True)})
pandas["at"] = pandas["at"].dt.tz_localize("Asia/Tokyo")
polars = pl.DataFrame(data).with_columns(pl.col("at").dt.replace_time_zone("Asia/Tokyo"), pl.col("x").cast(pl.Float32))
polars = polars.cast({"level": pl.Enum(levels)})
mixed = pd.Series([10, "b", 9, None, "a"])
many = {"n": [None if at % 9 == 0 else at * 7919 % 5003 for at in range(60_000)]}
many["text"] = [None if n is None else f"{n:04}" for n in many["n"]]
many_pandas, many_polars = pd.DataFrame(many), pl.DataFrame(many)`;
const COLUMNS = ["city", "n", "x", "at", "ok", "price", "day", "tags", "wait", "level"];

/** A column, what is typed under it, and the rows that pass or the reason why not. */
const FILTERS = [
  ["city", "OSL", "01"],
  ["city", "=Oslo", "0"],
  ["city", '"oslo\\x20"', "1"],
  ["city", "null", "2"],
  ["city", '"null"', "3"],
  ["city", "!= null", "0134"],
  ["city", ".*", "4"],
  ["city", "__import__('os').mkdir('ran')", ""],
  ["n", "9007199254740993", "3"],
  ["n", "> 2.5", "0234"],
  ["n", "1..3", "012"],
  ["n", "2.5", ""],
  ["n", "< 1e30", "01234"],
  ["n", "1,000", "not a number"],
  ["n", "__import__('os').mkdir('ran')", "not a number"],
  ["n", ">", "no value"],
  ["x", "0.1", "04"],
  ["x", "!=0.1", "123"],
  ["x", "<0", "2"],
  ["at", "2024-03", "04"],
  ["at", "<= 2024-03-31", "034"],
  ["at", "2024-03-31 23:00:00", "0"],
  ["at", "> 2023", "014"],
  ["at", "03/04/2024", "not a date"],
  ["at", "2024-02-30", "not a date"],
  ["ok", "True", "03"],
  ["ok", "= false", "14"],
  ["price", "0.1", "0"],
  ["price", "> 2.549", "24"],
  ["day", "2024-01-02..2024-01-03", "12"],
  ["tags", "b", "14"],
  ["wait", "> 2 days", "1"],
  ["wait", "1.5h", "3"],
  ["wait", "1:30..2 days 00:00:00", "03"],
  ["wait", "-1 days +23:00:00", "4"],
  ["wait", "< 500ms", "4"],
  ["wait", "> 2", "not a duration"],
  ["level", "> low", "124"],
  ["level", "<= mid", "02"],
  ["level", "hi", "14"],
  ["level", "> l", "not a category"],
];

productTest("pandas and polars filter, sort and summarise alike, and nothing in the kernel changes", async (box) => {
  box.env.NOTEBENCH_PYTHON = ANALYSIS_PYTHON;
  const path = box.write("n.ipynb", notebook([]));
  const [agent, service] = await Promise.all([box.agent(), Service.start(box)]);
  await agent.run(path, FRAMES, "pandas.head(2)", "polars.reverse()", "display(polars)");
  const before = box.text(path);
  const read = (name, query) => service.api("read_table", { path, name, ...query });
  const ref = (name) => ({ name, column: COLUMNS.indexOf(name) });
  const rows = async (name, query) => {
    const { table, refusal } = await read(name, query);
    return refusal?.refused ?? table.index.join("");
  };
  for (const name of ["pandas", "polars"]) {
    const got = await Array.fromAsync(
      FILTERS,
      async ([column, text]) => [column, text, await rows(name, { filters: [{ ...ref(column), text }] })],
    );
    assert.deepEqual({ [name]: got }, { [name]: FILTERS });
    assert.equal(await rows(name, { sort: ref("x") }), "20431");
    assert.equal(await rows(name, { sort: { ...ref("x"), descending: true } }), "30421");
    const filters = [{ ...ref("x"), text: "!=null" }, { ...ref("n"), text: ">1" }];
    assert.equal(await rows(name, { filters, sort: { ...ref("n"), descending: true }, row: 1 }), "402");
    assert.equal(await rows(name, { sort: { column: 0, name: "renamed" } }), "column gone");

    const { table } = await read(name, { filters: [{ ...ref("day"), text: "<2024-01-04" }], summaries: true });
    const [city, n] = table.columns.map(({ summary }) => summary);
    assert.deepEqual(city, {
      nulls: 1,
      distinct: 2,
      commonest: ["Oslo", "oslo "].map((value) => ({ value, count: 1 })),
    });
    const histogram = [1, ...Array(10).fill(0), 2];
    assert.deepEqual(n, { nulls: 0, distinct: 2, min: "1", median: "3", mean: "2.33333", max: "3", histogram });
    assert.deepEqual(table.columns.map(({ summary }) => summary?.nulls), [1, 0, 1, 1, 1, 0, 0, 0, 1, 0]);
    assert.match(table.columns[8].summary.max, /^10 days/);
  }
  assert.equal(await rows("mixed", { sort: { column: 0, name: "" } }), "20413");

  // Of a large table only the leading rows are sorted, which must come out as if all had been.
  const value = (at) => at * 7919 % 5003;
  const present = Array.from({ length: 60_000 }, (_, at) => at).filter((at) => at % 9 > 0 && value(at) >= 10);
  for (const name of ["many_pandas", "many_polars"]) {
    for (const [column, descending, row] of [[0, false, 0], [1, true, 100], [0, true, 50_000]]) {
      const sort = { column, name: ["n", "text"][column], descending };
      const { table } = await read(name, { sort, row, filters: [{ column: 0, name: "n", text: ">= 10" }] });
      const all = present.toSorted((a, b) => (value(a) - value(b)) * (descending ? -1 : 1));
      assert.deepEqual([table.rowCount, table.index], [all.length, all.slice(row, row + 50).map(String)]);
    }
  }

  const shown = box.cells(path).slice(1).map(({ outputs: [{ execution_count: count, data }] }) => ({
    count,
    text: data["text/plain"].join(""),
  }));
  const names = await Array.fromAsync(shown, async (output) => (await read(output)).name);
  assert.deepEqual(names, ["pandas", "Out[3]", "polars"]);
  assert.equal(await service.status("api/read_table", { path, name: { count: 3, text: "of an earlier kernel" } }), 404);

  assert.equal(box.text(path), before);
  assert.doesNotMatch(await agent.call("open_notebook", { path }), /stale/);
  const code = "import os; print(os.path.exists('ran'), list(pandas.index), polars['n'][1])";
  assert.match(await agent.call("run_code", { path, code }), /False \[0, 1, 2, 3, 4\] 1/);
});
