/** A script export is run beside its notebook, and has to compute the same. */
import assert from "node:assert/strict";
import { code, markdown, notebook, tagged } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { productTest } from "../support/product.ts";

const NOTEBOOKS = {
  plain: [
    code("import math\nr = {}"),
    markdown("Text"),
    code(
      "# why\nfrom __future__ import (annotations,\n    division)\ndef f(x: Later): return x\nr['f'] = f.__annotations__",
    ),
    code("%matplotlib inline\n%time r['line'] = math.sqrt(16)\nroot = %time math.sqrt(9)\nr['root'] = root"),
    code("%%time\nr['cell'] = 2"),
    code("r['loop'] = []\nfor i in range(2):\n    %time r['loop'].append(i)\nif r:\n    %matplotlib inline"),
    code("display(r)"),
    tagged("r['skipped'] = True", "skip-execution"),
  ],
  withHandle: [code("handle = display('a', display_id='mine')\nhandle.update('b')\nr = {'id': handle.display_id}")],
  withIPython: [
    code("import asyncio, os\nr = {}\nword = 'two'"),
    code("%%capture caught\nprint('one')\n!echo {word}\nr['inner'] = 1"),
    code("r['caught'] = caught.stdout.split()\na, b = !echo a; \\\n  echo b\nr['shell'] = [a, b]"),
    code("def local(name):\n    found = !echo $name\n    return found\nr['local'] = local('three')"),
    code('%%writefile helper.py\n"""It\'s \\n quoted"""\n# %%\nVALUE = 4'),
    code("%run helper.py\n%env SETTING=5\nr['run'] = [VALUE, os.environ['SETTING'], open('helper.py').read()]"),
    code("%%bash --out said\necho six"),
    code("%%timeit -n1 -r2 step = 1\nr['timeit'] = r.get('timeit', 0) + step"),
    code("%%time\n%%capture\nr['nested'] = said"),
    code("%prun -q r['prun'] = 7\nfrom __future__ import annotations"),
    code("async def later():\n    return 8\nr['await'] = await later()"),
    code("    r['indented'] = 9"),
    tagged("r['before'] = 10\n1 / 0", "raises-exception"),
    code("mkdir inner"),
    code("%cd inner\nr['folder'] = os.path.basename(os.getcwd())\n%cd .."),
  ],
};

for (const [name, cells] of Object.entries(NOTEBOOKS)) {
  productTest(`a script computes what its notebook does: ${name}`, async (box) => {
    const last = code("import json\nwith open('result.json', 'w') as file: json.dump(r, file)");
    box.write("a/n.ipynb", notebook([...cells, last]));
    box.write("b/empty", "");
    const [ran, exported] = await Promise.all([
      box.cli("run", "a/n.ipynb", "--output", "a/ran.ipynb", "--allow-errors"),
      box.cli("export", "a/n.ipynb", "--output", "b/n.py"),
    ]);
    assert.deepEqual([ran.code, exported.code, exported.stderr], [0, 0, ""]);
    const env = { IPYTHONDIR: box.path("ipython") };
    const script = await new Deno.Command(PYTHON, { args: ["n.py"], cwd: box.path("b"), env }).output();
    assert.ok(script.success, new TextDecoder().decode(script.stderr) + box.text("b/n.py"));
    const expected = JSON.parse(box.text("a/result.json"));
    assert.deepEqual(JSON.parse(box.text("b/result.json")), expected);
    assert.equal(Object.keys(expected).length, { plain: 5, withHandle: 1, withIPython: 12 }[name]);
    assert.equal(box.text("b/n.py").includes("get_ipython"), name !== "plain");
  });
}
