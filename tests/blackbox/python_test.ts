import assert from "node:assert/strict";
import { venvProgram } from "../../scripts/python_env.ts";
import { code, notebook, python } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

/** Deno needs its own cache, wherever the home folder is said to be. */
const DENO_DIR = JSON.parse(
  new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
).denoDir;

const MAKE_VENV = "import os, sys, venv; venv.create(sys.argv[1], symlinks=os.name != 'nt')";
const LIST_FILES =
  "import pathlib, sys; print(sorted(str(p) for p in pathlib.Path(sys.argv[1]).rglob('*') if '__pycache__' not in p.parts))";

productTest(
  "a project's .venv without IPython is used unchanged, with progress, and opening runs nothing",
  async (box) => {
    const venv = box.path(".venv");
    await python(MAKE_VENV, venv);
    const site =
      (await python("import sys, sysconfig; print(sysconfig.get_path('purelib', 'venv', {'base': sys.argv[1]}))", venv))
        .trim();
    Deno.writeTextFileSync(`${site}/thatpackage.py`, "");
    const before = await python(LIST_FILES, venv);
    const source =
      "import sys, thatpackage\nprint(sys.executable)\n!python -c \"import thatpackage; print('shell too')\"";
    const path = box.write("sub/n.ipynb", notebook([code(source)]));
    const agent = await box.agent({ env: { NOTEBENCH_PYTHON: "" } });
    assert.match(await agent.call("open_notebook", { path }), /Kernel: none/);

    const progress = [];
    const options = { onprogress: ({ message }) => progress.push(message), timeout: 300_000 };
    const reply = await agent.call("execute_cells", { path, all: true, timeoutSeconds: 280 }, options);
    assert.ok(reply.includes(`(${venvProgram(venv, "python")}`), reply);
    assert.match(box.shown(path, 0), /\.venv.(bin|Scripts).python\S*\r?\nshell too/);
    assert.match(progress.join("\n"), /IPython/i);
    assert.equal(await python(LIST_FILES, venv), before);

    await agent.call("restart_kernel", { path, stop: true });
    assert.match(await agent.call("open_notebook", { path }), /Kernel: (starting|idle)/);
  },
);

productTest("when IPython cannot be supplied, the reply gives the command to run", async (box) => {
  await python(MAKE_VENV, box.path(".venv"));
  const path = box.write("n.ipynb", notebook([code("1")]));
  const agent = await box.agent({ env: { NOTEBENCH_PYTHON: "", PIP_NO_INDEX: "1", PIP_FIND_LINKS: box.root } });
  assert.match(await agent.refused("kernel_unavailable", "execute_cells", { path, all: true }), /install .*ipython/i);
});

productTest("cells run and are saved where the home folder cannot be written", async (box) => {
  const path = box.write("n.ipynb", notebook([]));
  const agent = await box.agent({ env: { HOME: "/proc/no-home", DENO_DIR } });
  await agent.run(path, "import matplotlib.pyplot as plt; 6 * 7");
  assert.match(box.shown(path, 0), /42$/);
});
