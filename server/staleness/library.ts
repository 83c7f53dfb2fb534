/** What is known of Python's built-ins and common libraries, by name alone. */

function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export const KEYWORDS = words(`False None True and as assert async await break class continue def del elif else except
  finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`);

/** Built-ins that give something immutable, and keep nothing of their arguments. */
export const PLAIN_BUILTINS = words(`all any ascii bin bool bytes callable chr complex display divmod float format
  hasattr hash help hex id input int isinstance issubclass len oct ord print range repr round slice str`);

export const BUILTINS: ReadonlySet<string> = PLAIN_BUILTINS.union(words(`abs bytearray classmethod delattr dict dir
  enumerate eval exec filter frozenset get_ipython getattr globals iter list locals map max memoryview min next object
  open pow property reversed set setattr sorted staticmethod sum super tuple type vars zip __import__`));

export const IMMUTABLE_ATTRIBUTES = words("dtype dtypes empty ndim nbytes shape size __name__ __version__");

/** Functions whose result is, or is a view of, an argument or something in one. */
export const SHARING_FUNCTIONS = words(`as_tensor asanyarray asarray ascontiguousarray atleast_1d atleast_2d array_split
  broadcast_to cast choice diagonal expand_dims flip from_numpy frombuffer getattr heappop max memoryview min moveaxis
  next ravel reduce reshape split squeeze swapaxes transpose type vars`);

/** Functions whose result holds an argument or its items, as that of any class may. */
export const HOLDING_FUNCTIONS = words(`choices copy defaultdict deque dict frozenset list nlargest
  nsmallest partial sample set sorted tqdm tuple`);

/** Functions whose result is used up by reading it. */
export const ITERATOR =
  /^(?:builtins\.(?:enumerate|filter|iter|map|open|reversed|zip)|itertools\..*|csv\.(?:reader|DictReader)|.*\.finditer)$/;

export const CHANGES_FIRST_ARGUMENT = words(`copyto delattr fill_diagonal heapify heappop heappush heappushpop
  heapreplace iadd insort insort_left insort_right next place put putmask setattr setitem shuffle`);

/** Packages whose other functions leave their arguments alone. */
export const TIDY_PACKAGES = words(`IPython altair bokeh builtins collections copy csv datetime functools itertools
  joblib json logging math matplotlib numpy os pandas pathlib pickle plotly polars pprint pylab random re rich scipy
  seaborn shutil sklearn statistics statsmodels subprocess sympy sys time warnings`);

/** Functions that go by matplotlib's settings, and give a figure or a part of one. */
export const PLOTTING = /^(?:matplotlib\.|seaborn\.(?!load_dataset))/;
export const PLOTTING_METHODS = words("area bar barh box boxplot hist kde line pie plot scatter");
export const GENERATOR = /\.(?:Random|RandomState|Generator|default_rng)$/;

/** Packages whose classes are data, which a model leaves as it is. */
export const DATA_PACKAGES = words("builtins collections numpy pandas polars scipy xarray");
/** scikit-learn's classes that draw from NumPy's global generator unless they are given a `random_state`. */
export const RANDOM_MODEL = /Bagging|Boost|Forest|ICA|KMeans|MDS|Mixture|MLP|NMF|Random|SGD|Shuffle|Tree|TSNE/;

export const SEEDS = words("manual_seed seed set_random_seed set_seed");
/** Outside a `random` module, these draw from a global generator unless they are given a `random_state`. */
export const DRAWS = words("rand randint randn randperm rvs sample train_test_split");
/** And so do these. A PyTorch layer draws its first weights. */
export const DRAWING = /(?:^|\.)random\.|^sklearn\.(?:datasets\.make_|utils\.(?:resample|shuffle))|^torch\.nn\.[A-Z]/;
/** Functions that change how their package behaves from then on. */
export const SETTERS = words(`chdir rc rcdefaults set set_context set_option set_palette set_printoptions set_style
  set_theme use`);
export const DISPLAY_SETTING = /set_printoptions|\bdisplay\./;
export const SHOWING_BUILTINS = words("display format print repr str");

/** Methods that put their arguments into the receiver. */
export const STORING_METHODS = words("add append appendleft extend extendleft insert put setdefault update");

/** Methods that change the receiver, and neither what it holds nor their arguments. */
export const CHANGING_METHODS = words(`clear close discard fill fit fit_predict fit_transform partial_fit pop popitem
  popleft read readline readlines remove resize reverse rotate seek sort write writerow writerows`);

/** Methods that change nothing, and give the receiver, a view of it or something in it. */
export const SHARING_METHODS = words(`cpu detach flat get items iterrows itertuples keys most_common numpy pipe ravel
  reshape squeeze swapaxes to to_numpy transpose unsqueeze values view`);

/** Methods that change nothing without `inplace=True`, and give something new. */
export const PURE_METHODS = words(`abs agg aggregate alias all any apply applymap argmax argmin argsort assign astype
  between bfill capitalize cast cat center clip clone collect combine_first conj contains corr count cov cummax cummin
  cumprod cumsum date decision_function decode describe diff difference div dot drop drop_duplicates drop_nulls
  droplevel dropna duplicated encode endswith eq equals ewm exists expanding explode extract ffill fill_null fillna
  filter find findall first flatten format ge glob group group_by groupby groups gt head idxmax idxmin index info interp
  interpolate intersection inverse_transform isin item join kurt last lazy le len ljust lower lstrip lt map mask match
  max mean median melt memory_usage merge min mode mul ne nlargest nonzero notna notnull nsmallest nth nunique partition
  pct_change pivot pivot_table pow predict predict_log_proba predict_proba prod quantile query rank read_bytes read_text
  reindex rename rename_axis rename_categories repeat replace resample reset_index resolve rfind rjust rolling round
  rsplit rstrip sample score search searchsorted sel select select_dtypes sem set_axis set_index shift show size skew
  sort_index sort_values split splitlines stack startswith std strftime strip sub subs sum summary tail take title
  toarray tobytes todense tolist total_seconds trace transform tz_convert tz_localize union unique unstack upper
  value_counts var where with_columns with_suffix xs zfill`);

/** Whole families of such methods. */
export const PURE_METHOD = /^(?:to_|is|as_|has_|get_)/;
