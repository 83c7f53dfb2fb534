/**
 * Kinds of object: the code that makes `x`, and an expression that tells whether it is still that. Those that cannot come
 * back have no expression, and must be named instead.
 */
const FRAME = "pd.DataFrame({'a': [1, 2, 3], 'g': list('xxy')})";
const fitted = (model) => [`x = ${model}.fit(X, y)`, "x.predict(X).tolist()"];

export const SETUP = {
  core: `import abc, array, collections, dataclasses, datetime, decimal, enum, fractions, functools, io, itertools
import pathlib, queue, random, re, socket, sqlite3, subprocess, tempfile, threading, typing
from concurrent.futures import ThreadPoolExecutor
import duckdb, matplotlib.pyplot as plt, numpy as np, pandas as pd, polars as pl, pyarrow as pa, scipy.sparse
import statsmodels.api as sm, statsmodels.formula.api as smf
from sklearn import cluster, ensemble, feature_extraction, linear_model, model_selection, pipeline, preprocessing
X = np.arange(60.0).reshape(30, 2) % 7; y = np.arange(30) % 2
pathlib.Path('d.csv').write_text('a\\n1\\n2\\n');`,
  heavy: "import torch, xgboost",
};

export const OBJECTS = {
  core: {
    "nested containers with a cycle": ["x = {'a': [1, {2}], 'b': (3,)}; x['self'] = x", "x['a'], x['self'] is x"],
    "a long list of strings": ["x = [str(n) for n in range(300_000)]", "len(x), x[-1]"],
    "collections": [
      "x = [collections.Counter('aab'), collections.deque([1], 3), collections.defaultdict(lambda: 7), array.array('i', [1])]",
      "x[0], x[1], x[2]['k'], x[3]",
    ],
    "dates and exact numbers": [
      "x = [datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc), decimal.Decimal('1.10'), fractions.Fraction(1, 3)]",
      "x",
    ],
    "a path and a pattern": ["x = [pathlib.Path('d.csv'), re.compile('a+')]", "x"],
    "a random generator": ["x = random.Random(1); x.random()", "x.getstate()[1][:2]"],
    "an iterator over a list": ["x = iter([1, 2, 3]); next(x)", "x.__length_hint__()"],
    "a buffer in memory": ["x = io.BytesIO(b'abc'); x.read(1)", "x.tell(), x.getvalue()"],
    "a closed file": ["with open('d.csv') as x: pass", "x.closed, x.name"],
    "a closure": ["def make(n):\n    return lambda m=1: n + m + len(X)\nx = make(2)", "x()"],
    "a partial": ["x = functools.partial(max, 3)", "x(1)"],
    "a decorated function": ["@functools.lru_cache(5)\ndef x(n): return n", "x.cache_parameters(), x.__wrapped__(1)"],
    "a dataclass": [
      "@dataclasses.dataclass(frozen=True)\nclass D:\n    a: int\n    b: tuple = dataclasses.field(default_factory=tuple)\nx = D(1)",
      "x, dataclasses.asdict(x), x == D(1)",
    ],
    "a named tuple": ["class N(typing.NamedTuple):\n    a: int = 1\nx = N()", "x, x._replace(a=2), type(x) is N"],
    "an enum": [
      "class E(enum.Enum):\n    A = 1\n    def twice(self): return 2\nx = [E.A]",
      "x[0] is E(1), x[0].twice()",
    ],
    "a generic abstract class with slots": [
      "T = typing.TypeVar('T')\nclass B(abc.ABC, typing.Generic[T]):\n    __slots__ = ('a',)\n    @abc.abstractmethod\n" +
      "    def f(self): ...\n    @property\n    def p(self): return self.a\nclass C(B[int]):\n" +
      "    def f(self): return super().p\n    @classmethod\n    def of(cls): return cls()\nx = C.of(); x.a = 4",
      "x.f(), isinstance(x, B), B.__abstractmethods__",
    ],
    "an exception": ["class Oops(ValueError): pass\nx = Oops('no')", "repr(x), isinstance(x, Oops)"],
    "an object that does without its lock": [
      "class L:\n    def __init__(self): self.lock, self.n = threading.Lock(), 3\n" +
      "    def __getstate__(self): return {'n': self.n}\n" +
      "    def __setstate__(self, state): self.__init__(); self.n = state['n']\nx = L(); x.n = 4",
      "x.n, x.lock.locked()",
    ],
    "a generator": ["x = (n for n in range(3))"],
    "an open file": ["x = open('d.csv')"],
    "a socket": ["x = socket.socket()"],
    "a lock": ["x = threading.Lock()"],
    "a queue": ["x = queue.Queue()"],
    "a thread pool": ["x = ThreadPoolExecutor(1)"],
    "a process": ["x = subprocess.Popen(['true']); x.wait()"],
    "a temporary folder": ["x = tempfile.TemporaryDirectory()"],
    "a filled cache": ["x = functools.cache(lambda n: n); x(1)"],
    "an SQLite connection": ["x = sqlite3.connect('')"],
    "a DuckDB connection": ["x = duckdb.connect()"],
    "a DuckDB relation": ["x = duckdb.sql('select 1')"],

    "a large array": ["x = np.arange(1_000_000.0)", "x.sum(), x.flags.writeable"],
    "a Fortran array": ["x = np.asfortranarray(X)", "x.tolist(), x.flags.f_contiguous"],
    "an array and its views": [
      "x = [np.arange(9.0)]; x += [x[0][::-2], x[0].reshape(3, 3).T]",
      "x, [np.shares_memory(x[0], v) for v in x]",
    ],
    "a read-only array": ["x = np.ones(300_000); x.flags.writeable = False", "x.sum(), x.flags.writeable"],
    "a structured array": ["x = np.array([(1, 'ab', '2020-01-01')], 'i4,U2,M8[D]')", "x"],
    "an object array": ["x = np.array([{'a': 1}, None])", "x"],
    "a masked array": ["x = np.ma.masked_less(X, 2)", "x.sum(), x.mask.sum()"],
    "a NumPy scalar and generator": [
      "x = [np.float32(1.5), np.random.default_rng(1)]",
      "x[0], x[1].bit_generator.state",
    ],
    "a memory map": ["x = np.memmap('m.bin', 'u1', 'w+', shape=4)"],
    "a sparse matrix": ["x = scipy.sparse.csr_matrix(X)", "x.sum(), x.nnz"],

    "a pandas frame": [`x = ${FRAME}; x.attrs['unit'] = 'm'`, "x.to_dict(), x.dtypes.tolist(), x.attrs"],
    "a large frame of strings": [
      "x = pd.DataFrame({'s': [f'r{n}' for n in range(200_000)]})",
      "x.s.iloc[-1], x.s.dtype",
    ],
    "a frame and its slice": [
      `x = [${FRAME}]; x.append(x[0].iloc[:2])`,
      "(x[1].iloc.__setitem__((0, 0), 9), x[0].a.tolist())",
    ],
    "a series with time zones": [
      "x = pd.Series([1, 2], pd.date_range('2020', periods=2, tz='Asia/Tokyo'))",
      "x, x.index.freq",
    ],
    "categories and missing values": [
      "x = pd.DataFrame({'c': pd.Categorical(['b', None], ['b', 'a'], True), 'i': pd.array([1, None], 'Int64')})",
      "x, x.dtypes.tolist()",
    ],
    "a multi-index": [`x = ${FRAME}.set_index(['g', 'a']).index`, "x"],
    "a group-by": [`x = ${FRAME}.groupby('g')`, "x.sum()"],
    "a rolling window": [`x = ${FRAME}.a.rolling(2)`, "x.sum().tolist()"],
    "a styler": [`x = ${FRAME}.style.set_uuid('u').format('{}!').highlight_max()`, "x.to_html()"],
    "a chunked reader": ["x = pd.read_csv('d.csv', chunksize=1)"],

    "a polars frame": [
      "x = pl.DataFrame({'a': range(300_000)}).with_columns(g=pl.col('a') % 2)",
      "x.group_by('g').sum().sort('g')",
    ],
    "a chunked polars series": ["x = pl.concat([pl.Series(['a']), pl.Series(['b'])], rechunk=False)", "x.to_list()"],
    "a lazy polars frame": ["x = pl.scan_csv('d.csv').filter(pl.col('a') > 1)", "x.collect().rows()"],
    "a polars frame of uneven chunks": [
      "x = pl.concat([pl.DataFrame({'a': range(200_000)})] * 2, rechunk=False).with_columns(b=pl.Series(range(400_000)))",
      "x.sum().rows()",
    ],
    "a lazy query on such a frame": [
      "x = pl.concat([pl.DataFrame({'a': range(200_000)})] * 2, rechunk=False).with_columns(b=pl.Series(range(400_000))).lazy()",
    ],
    "a polars expression": ["x = pl.col('a').sum()", "str(x)"],
    "polars categories and lists": [
      "x = pl.DataFrame({'c': pl.Series(['u'], dtype=pl.Categorical), 'l': [[1]]})",
      "x.rows(), x.schema",
    ],

    "an Arrow table": ["x = pa.table({'a': np.arange(300_000)}, metadata={'k': 'v'})", "x.num_rows, x.schema.metadata"],
    "a sliced Arrow array": ["x = pa.chunked_array([['a', 'b'], [None]]).slice(1)", "x.to_pylist()"],
    "an Arrow batch": ["x = pa.record_batch({'d': pa.array(['a']).dictionary_encode()})", "x.to_pydict(), x.schema"],
    "an Arrow stream": ["x = pa.table({'a': [1]}).to_reader()"],

    "a linear model": fitted("linear_model.LogisticRegression()"),
    "a forest": fitted("ensemble.RandomForestClassifier(5, random_state=0, n_jobs=2)"),
    "gradient boosting on OpenMP": fitted("ensemble.HistGradientBoostingClassifier(max_iter=3)"),
    "k-means": fitted("cluster.KMeans(2, random_state=0)"),
    "a pipeline with a lambda": fitted(
      "pipeline.make_pipeline(preprocessing.FunctionTransformer(lambda v: v * 2), linear_model.Ridge())",
    ),
    "a grid search": fitted("model_selection.GridSearchCV(linear_model.Ridge(), {'alpha': [1, 2]}, cv=2)"),
    "a vectoriser": ["x = feature_extraction.text.TfidfVectorizer().fit(['aa bb'])", "x.transform(['bb']).toarray()"],

    "a least-squares fit": ["x = sm.OLS(y, X).fit()", "x.conf_int().round(6)"],
    "a formula's fit": [`x = smf.ols('a ~ g', ${FRAME}).fit()`, "x.predict(pd.DataFrame({'g': ['y']})).round(6)"],
    "a time-series fit": ["x = sm.tsa.ARIMA(X[:, 0], order=(1, 0, 0)).fit()", "x.forecast(2).round(4)"],

    "a figure": [
      "x, _ = plt.subplots(); x.axes[0].plot([1, 2]); plt.close()",
      "x.axes[0].lines[0].get_ydata(), x.savefig(io.BytesIO())",
    ],
    "axes with an image": ["x = plt.subplots()[1]; x.imshow(X); plt.close()", "x.images[0].get_array().sum()"],
    "a colour map": ["x = plt.get_cmap('viridis', 4)", "x(0.5)"],
  },
  heavy: {
    "an XGBoost classifier": fitted("xgboost.XGBClassifier(n_estimators=3)"),
    "an XGBoost booster": ["x = xgboost.train({}, xgboost.DMatrix(X, y), 2)", "x.inplace_predict(X).tolist()"],
    "an XGBoost matrix": ["x = xgboost.DMatrix(X, y)"],
    "a large tensor": ["x = torch.arange(1_000_000.0)", "(x @ x).item()"],
    "a tensor and its view": ["x = [torch.zeros(4, dtype=torch.bfloat16)]; x.append(x[0][1:])", "x[1].fill_(2), x[0]"],
    "a sparse tensor": ["x = torch.eye(2).to_sparse()", "x.to_dense()"],
    "a network with gradients": [
      "class Net(torch.nn.Module):\n    def __init__(self): super().__init__(); self.l = torch.nn.Linear(2, 1)\n" +
      "    def forward(self, v): return self.l(v)\nx = Net(); x(torch.ones(2)).backward()",
      "x(torch.ones(2)).item(), x.l.weight.grad",
    ],
    "an optimiser and its network": [
      "x = [torch.nn.Linear(2, 1)]; x.append(torch.optim.Adam(x[0].parameters())); x[0](torch.ones(2)).backward(); x[1].step()",
      "x[1].param_groups[0]['params'][0] is x[0].weight, x[1].state[x[0].weight]['exp_avg']",
    ],
    "a data loader": ["x = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(torch.arange(4)), 2)", "list(x)"],
    "a loss with its graph": ["x = (torch.ones(1, requires_grad=True) * 2).sum()"],
  },
};
