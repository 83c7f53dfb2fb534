/** Changes to a library's own state, and what lies outside the process. */
import { FRAME, PANDAS } from "./sources.ts";

export const LIBRARIES = {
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
};
