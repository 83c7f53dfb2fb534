import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { notebook } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { productTest } from "../support/product.ts";

productTest("a kernelspec's variables and command are filled in as Jupyter does it", async (box) => {
  const template = "$$5 $$WHO $$$WHO ${WHO}s $ABSENT $1 $";
  const prefix = dirname(dirname(PYTHON));
  const argv = [
    join("{prefix}", relative(prefix, PYTHON)),
    "-m",
    "ipykernel_launcher",
    "-f",
    "{connection_file}",
    "--x={prefix}:{resource_dir}",
  ];
  box.write("jupyter/kernels/filled/kernel.json", { argv, language: "python", env: { TEXT: template } });
  const agent = await box.agent({ env: { JUPYTER_PATH: box.path("jupyter"), WHO: "me", 1: "one" } });
  const path = box.write("n.ipynb", notebook([]));
  await agent.call("open_notebook", { path, kernel: "filled" });
  await agent.run(
    path,
    `import os, string, sys\nprint(os.environ["TEXT"] == string.Template("${template}").safe_substitute(os.environ))`,
    "print(sys.executable, sys.orig_argv[-1])",
  );
  assert.equal(box.shown(path, 0), "True\n");
  assert.equal(box.shown(path, 1), `${PYTHON} --x=${prefix}:${box.path("jupyter/kernels/filled")}\n`);
});
