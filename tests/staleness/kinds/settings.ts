/** The environment, options, seeds and logging. */
import { FRAME, PANDAS } from "./sources.ts";

export const SETTINGS = {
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
  "a cell seeds through another module": {
    cells: ["import pylab, numpy as np", "pylab.seed(0)", "print(np.random.rand())"],
    edit: { 1: "pylab.seed(1)" },
    ran: "c1 c2",
  },
  "a setting that scratch code made is not thrown away": {
    cells: ["import os", "print(os.getenv('TYPED'))"],
    scratch: "os.environ['TYPED'] = 'by hand'",
    rerun: "c1",
    caveats: { c1: "scratch setting" },
    ran: "",
  },
};
