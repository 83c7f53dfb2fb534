import assert from "node:assert/strict";
import { Aftermath } from "./aftermath.ts";

const ABOVE = `import numpy as np, pandas as pd, os
df = pd.DataFrame(); items = []; n = 1; twice = n * 2
same = items
def total(): return sum(later)
def add(): items.append(1)
def store(): df.to_csv("a.csv")
class Box:
  def get(self): return later
box = Box()`;

/** Which of the cells below the failed one are run. */
async function runsOf(failed, below, line = undefined) {
  const aftermath = await Aftermath.load();
  aftermath.ran(ABOVE);
  aftermath.failed(failed, line);
  return below.filter((source) => !aftermath.holdBack(source) && (aftermath.ran(source), true));
}

Deno.test("Aftermath holds back the cells that may depend on a failed one, and no others", async () => {
  const cases = [
    ["later = pd.read_csv('no.csv')", [
      "pd.Series([n])",
      "dict(later=1)",
      "df.later",
      "'later'",
      "[later for later in items]",
    ], [
      "later",
      "f'{later}'",
      "total()",
      "box.get()",
      "%time later",
      "copy = later",
      "copy",
      "_",
      "globals()",
    ]],
    ["assert n == 2; print(df['x'] / 0)", ["n", "df", "items"], []],
    ["n += 1 / 0", ["twice"], ["n"]],
    ["df['x'] = 1 / 0", ["items"], ["df"]],
    ["df.dropna(inplace=oops)", ["pd"], ["df"]],
    ["oops; add()", ["df"], ["len(items)", "same"]],
    ["oops; same.append(1)", [], ["items"]],
    ["oops; np.random.shuffle(items)", ["df"], ["items", "np.random.rand()"]],
    ["def f(:\n  pass", ["n"], ["f()"]],
    ["import missing as m, os", ["os.sep"], ["m.x"]],
    ["x = i = 1 / 0", ["x = 2\nx", "x + 1", "for i in items: print(i)"], []],
    ["oops; df.to_csv('a.csv')", ["n", "%%html\n<b>a.csv</b>"], ["pd.read_csv(path)", "Image('a.png')"]],
    ["from missing import *", [], ["n"]],
    ["%run bad.py", [], ["n"]],
    ["os.chdir('missing')", [], ["n"]],
  ];
  for (const [failed, run, held] of cases) assert.deepEqual(await runsOf(failed, [...run, ...held]), run, failed);
});

Deno.test("Aftermath counts the statements above the failed line as run", async () => {
  assert.deepEqual(await runsOf("import json\nimport missing\nimport re", ["json", "missing", "re"], 2), ["json"]);
});

Deno.test("Aftermath lets nothing write outside the kernel after a failure", async () => {
  for (
    const source of ["!rm -r x", "%%bash\nls", "open('a', 'w')", "os.remove(n)", "store()", "db.execute(q)", "x = !ls"]
  ) assert.deepEqual(await runsOf("assert n == 2", [source]), [], source);
  const harmless = ["open('data').read()", "def keep(): os.remove(n)", "n % 2 != 1"];
  assert.deepEqual(await runsOf("assert n == 2", harmless), harmless);
});
