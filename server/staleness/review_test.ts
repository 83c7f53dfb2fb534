import assert from "node:assert/strict";
import { DUMP, seeds, story } from "../../tests/blackbox/stale_notebooks.ts";
import { python } from "../../tests/support/notebooks.ts";
import { corpusNotebooks, NO_CORPUS, PROJECT } from "../../tests/support/paths.ts";
import { parseNotebook } from "../common/notebook/parse.ts";
import { play } from "./interpreter.ts";
import { Namespace } from "./namespace.ts";
import { completePlan } from "./plan.ts";
import { Reviewer } from "./review.ts";
import { roughEffects, withoutData } from "./rough.ts";

/** Prints what a function that the code defines gives for each item of the input. */
const inShell = (code) => `
import contextlib, functools, io, json, sys, tempfile
from IPython.core.interactiveshell import InteractiveShell
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1] + "/kernel")
from notebench_probe.effects import analyse
${code}
with tempfile.TemporaryDirectory() as folder:
    shell = InteractiveShell.instance(ipython_dir=folder)
    shell.history_manager.end_session()
    print(json.dumps([answer(item) for item in json.load(open(sys.argv[2]))]))
`;

/** Runs sources in an empty namespace, and gives what each saw, and the values at the end. */
const RUN = `
@functools.cache
def compiled(source): return compile(shell.transform_cell(source), "", "exec")
def answer(sources):
    for name in shell.user_ns.keys() - shell.user_ns_hidden.keys(): del shell.user_ns[name]
    seen = []
    for source in sources:
        with contextlib.redirect_stdout(io.StringIO()) as printed: exec(compiled(source), shell.user_ns)
        seen.append([line for line in printed.getvalue().splitlines() if line.startswith("seen")])
    return [seen, shell.ev(${JSON.stringify(DUMP)})]`;

const review = (cells, kernel) => new Reviewer().review(cells, kernel);

const analysed = (notebooks) => answers("answer = analyse", notebooks);

async function answers(code, items) {
  const file = Deno.makeTempFileSync();
  Deno.writeTextFileSync(file, JSON.stringify(items));
  return JSON.parse(await python(inShell(code), PROJECT, file).finally(() => Deno.removeSync(file)));
}

/** The corpus has broken files too. */
function readable(path) {
  try {
    return parseNotebook(Deno.readFileSync(path));
  } catch (error) {
    assert.equal(error.code, "invalid_notebook");
  }
}

/** Runs cells from the top on a model, and gives it with the means to run more. */
function ranFromTheTop(allEffects) {
  const kernel = new Namespace();
  let count = 0;
  const run = (effects) => ({ identity: ++count, trace: play(effects, kernel, kernel.stamp(count)) });
  return { kernel, run, cells: allEffects.map((effects, at) => ({ id: `c${at}`, effects, run: run(effects) })) };
}

const SETUP = "import numpy as np, pandas as pd, heapq, tools\nx = [[1]]\ny = [2]";
const TRAINING = `
from torch import nn, optim
class Block(nn.Module):
  def __init__(self, n):
    super().__init__()
    self.a, self.b, self.norm = nn.Linear(n, n), nn.Linear(n, n), nn.LayerNorm(n)
  def forward(self, h): return h + self.b(self.a(self.norm(h)).relu())
class Net(nn.Module):
  def __init__(self):
    super().__init__()
    self.blocks = nn.Sequential(*[Block(8) for _ in range(4)])
  def forward(self, h): return self.blocks(h)
def train(model, batches):
  optimiser = optim.SGD(model.parameters())
  for h, target in batches:
    optimiser.zero_grad()
    nn.functional.mse_loss(model(h), target).backward()
    optimiser.step()
net = Net()`;
const MODELS = `
from sklearn import ensemble, linear_model, model_selection, pipeline, preprocessing
import matplotlib.pyplot as plt, seaborn as sns
np.random.seed(0)
scaler = preprocessing.StandardScaler()
pipe = pipeline.Pipeline([('scale', scaler), ('model', linear_model.Ridge())])
rng = np.random.default_rng(0)
fig, ax = plt.subplots()`;

/** A cell, and scratch code that does or does not make it stale. A third source runs before the cell. */
const MAKES_STALE = [
  ["net", "train(net, y)", TRAINING],
  ["x", "x[0][0] = 2"],
  ["x", "del x[0]"],
  ["x", "del x"],
  ["x", "x.a.b += 1"],
  ["x", "x.loc[0, 'a'] = 1"],
  ["x", "x.unheard_of()"],
  ["x", "tools.normalise(x)"],
  ["x", "heapq.heappush(x, 1)"],
  ["x", "np.add(y, y, out=x)"],
  ["x", "v = np.asarray(x).reshape(2); v[0] = 1"],
  ["x", "[row.clear() for row in x]"],
  ["x", "(lambda *rows: rows[0].pop())(x)"],
  ["x", "def f(a, b): b.pop()\nf(b=x, a=y)"],
  ["x", "from os import path as x"],
  ["x", "async with y as (x, *_): pass"],
  ["x", "x = !ls"],
  ["x", "%%capture x\npass"],
  ["x", "%%bash --out x\nls"],
  ["x", "%timeit -n 1 -r1 x.pop()"],
  ["x", "%run other.py"],
  ["x", "globals()['x'] = 1"],
  ["f'{x!r:>{3}}'", "x = 2"],
  ["!echo $x", "x = 2"],
  ["!echo {x[0]}", "x = 2"],
  ["%%time\nprint(x)", "x = 2"],
  ["y.query('a > @x')", "x = 2"],
  ["[x for x in x]", "x = 2"],
  ["class A:\n  x = x", "x = 2"],
  ["await f()", "x = 2", "async def f(): return x"],
  ["y.apply(f)", "x = 2", "def f(v): return g()\ndef g(): return g() or x"],
  ["print(a)", "x = 2", "class A:\n  def __repr__(self): return x\na = A()"],
  ["B().get()", "x = 2", "class A:\n  def get(self): return x\nclass B(A): pass"],
  ["f()", "x = 2", "def wrap(f): return lambda: f()\n@wrap\ndef f(): return x"],
  ["list(g)", "x = 2", "g = (v + x for v in y)"],
  ["g", "for v in g: pass", "def f(): yield 1\ng = f()"],
  ["ax", "ax.plot(y)", MODELS],
  ["fig", "x.plot(ax=ax)", MODELS],
  ["fig", "sns.histplot(x, ax=ax)", MODELS],
  ["lines", "lines.plot(y)", "lines = x.plot()"],
  ["rng", "x.sample(3, random_state=rng)", MODELS],
  ["scaler.mean_", "pipe.fit(x, y)", MODELS],
];
const LEAVES_FRESH = [
  ["x", "train(net, y)", TRAINING],
  ["x", "print(x, len(x), sorted(x), x.index(1), np.mean(x), pd.concat([x]))"],
  ["x", "x.dropna(inplace=False).groupby('a').agg('sum').plot.bar()"],
  ["x", "z = x.copy(); z['a'] = 1; z.append(2)"],
  ["x", "z = x[x.a > 0]; z['a'] = 1"],
  ["x", "z = x.shape[0]; z += 1"],
  ["x", "[x for x in y]"],
  ["x", "def f(): x.append(1)"],
  ["x", "def f(x): x.append(1)\nf([])"],
  ["x", "def f(a, b): b.pop()\nf(x, [])"],
  ["x", "class A:\n  x = 1\n  def f(self): x = 2\nA().f()"],
  ["x", "tools.Model().fit(x, y)"],
  ["x", "%timeit x = 2"],
  ["x", "%matplotlib inline\n!ls\nx?"],
  ["x", "x = (syntax error"],
  ["np.pi", "import numpy as np; np.zeros(3)"],
  ["def f(): return x", "x = 2"],
  ["[x for x in y]", "x = 2"],
  ["for i in y: t = i", "for i in x: pass"],
  ["a.get()", "b.put(1)", "class A:\n  def put(s, v): s.v = v\n  def get(s): return s.v\na = A(); b = A()"],
];

/** A cell, an edit of it, a cell below, and whether that is stale once the edit has run. All follow MODELS. */
const EDITS = [
  ["np.random.seed(1)", "np.random.seed(2)", "ensemble.RandomForestRegressor().fit(x, y)", true],
  ["np.random.seed(1)", "np.random.seed(2)", "model_selection.cross_val_score(ensemble.BaggingRegressor(), x)", true],
  ["np.random.seed(1)", "np.random.seed(2)", "ensemble.RandomForestRegressor(random_state=0).fit(x, y)", false],
  ["np.random.seed(1)", "np.random.seed(2)", "pipe.fit(x, y)", false],
  ["pass", "plt.rcParams.update({'font.size': 9})", "plt.plot(y)", true],
  ["pass", "plt.style.use('ggplot')", "x.hist()", true],
  ["pass", "sns.set_theme()", "plt.plot(y)", true],
  ["pass", "sns.set_theme()", "tips = sns.load_dataset('tips')", false],
  ["pass", "pd.set_option('display.precision', 2)", "x.head()", true],
  ["pass", "pd.options.display.max_rows = 9", "%%time\ndf = pd.read_csv('a.csv')", false],
  ["cols = ['a']; cut = 1", "cols = ['a']; cut = 2", "model = tools.Model(cols).fit(x[cols])", false],
  ["cols = ['a']", "cols = ['b']", "x[cols]", true],
  ["cols = []; cols.append(1)", "cols = []; cols.append(2)", "x[cols]", true],
  ["cols = ['a']; cut = 1", "cols = ['a']; cut = 2", "for name in cols: print(x[name])", false],
  ["cols = []; cut = 1", "cols = []; cut = 2", "alias = cols", true],
  ["def f(n=1): 1\ndef g(): 1", "def f(n=1): 1\ndef g(): 2", "df = f()", false],
  ["def f(n=1): 1", "def f(n=2): 1", "df = f()", true],
  ["k = 1\ndef f(n=k): 1", "k = 2\ndef f(n=k): 1", "df = f()", true],
];

Deno.test("an edit makes stale what depends on the part that changed", async () => {
  const effects = await analysed(EDITS.map(([before, after, cell]) => [SETUP, MODELS, before, cell, after]));
  const stale = effects.map((all) => {
    const { kernel, run, cells } = ranFromTheTop(all.slice(0, -1));
    cells[2] = { id: "c2", effects: all[4], run: run(all[4]) };
    return review(cells, kernel).has(3);
  });
  assert.deepEqual(EDITS.filter((one, at) => stale[at] !== one[3]), []);
});

Deno.test("shortening a huge source's strings keeps the code between them", () => {
  const code = `a = """\\""""\n${"b = 1\n".repeat(2_000)}c = """\\\\"""\nd = `;
  assert.equal(withoutData(`${code}'${"x".repeat(200_000)}'`).replace(/"[\w-]{36}"$/, ""), code);
});

Deno.test("a cell that has replaced what %run or a star import made is not fresh when run again", async () => {
  const cell = "df = df.dropna()";
  const [opaque, star] = (await analysed([["%run load.py", cell], ["from load import *", cell]])).map((effects) => {
    const { kernel, run, cells } = ranFromTheTop(effects);
    cells[1].run = run(effects[1]);
    const [finding, plan] = [review(cells, kernel).get(1), completePlan(cells, kernel, [1])];
    cells.forEach((cell) => cell.run = run(cell.effects));
    assert.equal(review(cells, kernel).size, 0);
    return { ...finding, plan };
  });
  assert.deepEqual([opaque.changed.includes("df"), opaque.plan, star.missing], [true, new Set([0, 1]), ["df"]]);
});

Deno.test("a review sees each kind of change, and passes over what changes nothing", async () => {
  const cases = [...MAKES_STALE, ...LEAVES_FRESH];
  const sources = cases.map(([cell, scratch, earlier = ""]) => [SETUP, earlier, cell, scratch]);
  const findings = (effects) => {
    const { kernel, run, cells } = ranFromTheTop(effects.slice(0, -1));
    run(effects.at(-1));
    return review(cells, kernel);
  };
  const stale = (await analysed(sources)).map((effects) => findings(effects).has(2));
  assert.deepEqual(cases.filter((one, at) => stale[at] !== MAKES_STALE.includes(one)), []);
  // A reply asks the kernel only if the guess finds something.
  assert.deepEqual(sources.filter((one, at) => stale[at] && findings(one.map(roughEffects)).size === 0), []);
});

// With no server in between, this affords far more seeds than tests/blackbox/stale_property_test.ts.
Deno.test("the plan for a generated notebook ends in the values and outputs of a run of all", async () => {
  // 1153 has a fresh cell that holds a list which is then defined again.
  const stories = [...seeds(400), 1153].map((seed) => ({ seed, ...story(seed) }));
  const written = stories.flatMap((
    { sources, rounds },
  ) => [...sources, ...rounds.flat().map(({ source = "" }) => source)]);
  const distinct = [...new Set(written)];
  const effects = new Map((await analysed([distinct]))[0].map((found, at) => [distinct[at], found]));
  const trials = stories.flatMap(({ seed, sources, rounds }) => {
    const [{ kernel, run }, reviewer, log] = [ranFromTheTop([]), new Reviewer(), []];
    let made = 0;
    const cellOf = (source) => ({ id: `c${made++}`, source, effects: effects.get(source) });
    const ran = (cell) => ({ ...cell, run: run(cell.effects), turn: log.push(cell.source) - 1 });
    const cells = sources.map(cellOf).map(ran);
    return rounds.map((changes) => {
      for (const { op, at, to, source, run } of changes) {
        if (op === "scratch") ran(cellOf(source));
        if (op === "update") cells[at] = cellOf(source);
        if (op === "insert") cells.splice(to, 0, cellOf(source));
        if (op === "delete") cells.splice(at, 1);
        if (op === "move") cells.splice(to, 0, ...cells.splice(at, 1));
        if (op === "run" || run) cells[at ?? to] = ran(cells[at ?? to]);
      }
      const findings = reviewer.review(cells, kernel);
      // What a reviewer keeps from earlier rounds must not change what it finds.
      const { onChange } = kernel;
      const names = (found) => [...found].map(([at, { changed, missing }]) => [at, changed.toSorted(), missing]);
      assert.deepEqual(names(findings), names(review(cells, kernel)), `Seed ${seed}`);
      kernel.onChange = onChange;
      const plan = completePlan(cells, kernel, cells.keys().filter((at) => !cells[at].run || findings.has(at)));
      for (const at of cells.keys()) if (plan.has(at)) cells[at] = ran(cells[at]);
      assert.equal(reviewer.review(cells, kernel).size, 0, `Seed ${seed}`);
      return { seed, log: [...log], cells: [...cells] };
    });
  });
  const results = await answers(RUN, trials.flatMap(({ log, cells }) => [log, cells.map(({ source }) => source)]));
  trials.forEach(({ seed, cells }, at) => {
    const [[seen, values], fresh] = results.slice(2 * at, 2 * at + 2);
    const kept = [cells.map(({ turn }) => seen[turn]), values];
    assert.deepEqual({ seed, found: kept }, { seed, found: fresh });
  });
});

Deno.test("real notebooks are fresh after a run from the top, and after the plan that follows any rerun", {
  ignore: NO_CORPUS,
}, async () => {
  const notebooks = corpusNotebooks().flatMap((path) => {
    const { language, cells } = readable(path) ?? {};
    return language === "python" ? [cells.filter(({ type }) => type === "code").map(({ source }) => source)] : [];
  });
  let [reruns, harmless] = [0, 0];
  for (const effects of await analysed(notebooks)) {
    for (const at of effects.keys()) {
      const { kernel, run, cells } = ranFromTheTop(effects);
      const stale = () => [...review(cells, kernel)].filter(([, { changed }]) => changed.length > 0).map(([at]) => at);
      assert.equal(review(cells, kernel).size, 0);
      cells[at].run = run(effects[at]);
      const plan = completePlan(cells, kernel, stale());
      for (const due of effects.keys()) if (plan.has(due)) cells[due].run = run(effects[due]);
      assert.deepEqual(stale(), []);
      reruns++;
      if (plan.size === 0) harmless++;
    }
  }
  assert.ok(harmless > reruns / 2, `Only ${harmless} of ${reruns} reruns left every cell fresh`);
});
