/** A notebook's `# /// script` block, with real installs. */
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { PINNED_ENV, venvFolder } from "../../scripts/python_env.ts";
import { blockOf, readBlock, withRequirements } from "../../server/common/notebook/script_block.ts";
import { isInRange } from "../../server/kernels/python/version_range.ts";
import { assertValid, code, notebook, python } from "../support/notebooks.ts";
import { PYTHON } from "../support/paths.ts";
import { productTest, until } from "../support/product.ts";
import { UV } from "./scratch_user.ts";

const block = (...lines) => ["/// script", ...lines, "///"].map((line) => `# ${line}`).join("\n");
const versionOf = async (name) => (await python(`import importlib.metadata as m; print(m.version("${name}"))`)).trim();

function withoutNamedPython(box) {
  Object.assign(box.env, PINNED_ENV, {
    NOTEBENCH_PYTHON: "",
    VIRTUAL_ENV: "",
    CONDA_PREFIX: "",
    PATH: dirname(UV) + delimiter + box.env.PATH,
    UV_CACHE_DIR: venvFolder("uv-cache"),
    UV_PYTHON_DOWNLOADS: "never",
  });
}

productTest("a block gets an environment at the first run, even on a kernel that was started early", async (box) => {
  withoutNamedPython(box);
  const shelves = join(box.home, "python", "declared");
  const cells = [block('dependencies = ["tenacity"]'), "import sys, tenacity; print(sys.prefix)"];
  const agent = await box.agent();
  await agent.call("open_notebook", { path: "first.ipynb", create: true });
  await agent.run("first.ipynb", "1");
  await agent.call("open_notebook", { path: box.write("cloned.ipynb", notebook(cells.map((one) => code(one)))) });
  await agent.call("open_notebook", { path: "n.ipynb", create: true });
  await until(async () => /idle/.test(await agent.call("kernel_status", { path: "n.ipynb" })));
  assert.match((await box.cli("deps", "cloned.ipynb")).stderr, /lacks: tenacity/);
  await agent.edit("n.ipynb", { op: "insert", source: cells[0] });
  await agent.call("open_notebook", { path: "n.ipynb" });
  assert.match(await agent.call("kernel_status", { path: "n.ipynb" }), /idle/);
  assert.equal(existsSync(shelves), false);

  await agent.run("n.ipynb", cells[1]);
  await until(async () => !/Still running/.test(await agent.call("wait_for_run", { path: "n.ipynb" })));
  const prefix = box.shown("n.ipynb", -1);
  assert.ok(prefix.startsWith(shelves), prefix);
  const again = await box.cli("run", "n.ipynb");
  assert.deepEqual([again.code, again.stderr, box.shown("n.ipynb", -1)], [0, "", prefix]);
  assert.equal(readdirSync(shelves).length, 1);
});

productTest("a Python that was named is told what it lacks, and a missing module names its package", async (box) => {
  const needs = block(`dependencies = ["pandas<1", "tqdm", "scikit-learn", "pywin32; os_name == 'other'"]`);
  box.write("packaging.py", "raise SystemError('a file beside the notebook was run')");
  const path = box.write("n.ipynb", notebook([code(needs), code("import sklearn.svm")]));
  const agent = await box.agent();
  const told = [
    (await box.cli("run", path)).stderr,
    Object.values(await box.cli("verify", path)).join("\n"),
    (await agent.try("execute_cells", { path, all: true })).text,
  ];
  for (const text of told) {
    assert.match(text, /lacks: pandas<1 \(it has [\d.]+\), scikit-learn\. Install with: %pip install 'pandas<1' sci/);
    assert.match(text, /sklearn is in the package scikit-learn/);
  }
  assert.doesNotMatch(box.text(path), /is in the package/);
});

productTest("deps lists and records what is needed, and verify --clean finds what is not declared", async (box) => {
  box.write("helper.py", "import tqdm");
  const sources = [
    "import os, helper\ntry:\n    import optional_absent\nexcept ImportError:\n    pass",
    "%%capture\nfrom dateutil.parser import parse",
    "print(__import__('attr').__name__)",
  ];
  const path = box.write("n.ipynb", notebook(sources.map((one) => code(one))));
  const listed = `python-dateutil==${await versionOf("python-dateutil")}\ntqdm==${await versionOf("tqdm")}\n`;
  assert.match((await box.cli("verify", "--clean", path)).stdout, /deps --write/);
  for (const _twice of [1, 2]) {
    const { code: status, stdout } = await box.cli("deps", path, "--write");
    assert.deepEqual([status, stdout, box.sources(path).slice(1)], [0, listed, sources]);
  }
  await assertValid(box.path(path));
  assert.equal((await box.cli("run", path)).code, 0);

  withoutNamedPython(box);
  const clean = () => box.cli("verify", "--clean", path, "--python", PYTHON);
  const failed = await clean();
  assert.deepEqual([failed.code, /attr is in the package attrs/.test(failed.stdout)], [1, true], failed.stdout);
  box.write(path, box.text(path).replace("dependencies = [", 'dependencies = [\\"attrs\\",'));
  assert.match((await clean()).stdout, /reproduces/);
  assert.deepEqual(readdirSync(join(box.home, "python", "clean")), []);

  box.write(path, notebook([code("%pip install -q -r r.txt 'absent-one>=2'\nimport cv2")]));
  const { code: status, stdout, stderr } = await box.cli("deps", path);
  assert.deepEqual([status, stdout], [1, "absent-one>=2  # not installed\n"]);
  assert.match(stderr, /^cv2 is imported.*opencv-python/m);
});

productTest("deps takes a name for the notebook's own only where Python would import it from there", async (box) => {
  box.write("tqdm/download.py", "import dateutil");
  box.write("scripts/clean.py", "import attr");
  box.write("shapes.py", "import dateutil");
  box.write("shapes/__init__.py", "import packaging");
  const path = box.write("n.ipynb", notebook([code("import tqdm, scripts.clean, shapes")]));
  const { code: status, stdout } = await box.cli("deps", path);
  assert.deepEqual([status, stdout.match(/^[\w-]+/gm)], [0, ["attrs", "packaging", "tqdm"]]);
});

Deno.test("adding to a block keeps what it has, and a block gives an installer no option", async () => {
  const read = (source) => readBlock(blockOf({ language: "python", cells: [{ type: "code", source }] }));
  const bodies = [["dependencies = ['a']"], ["dependencies = [ # why", " 'a',", "]"], ["dependencies = [", "'a'", "]"]];
  for (const body of bodies) {
    assert.deepEqual((await read(withRequirements(block(...body), ["b==1"]))).dependencies, ["b==1", "a"]);
  }
  assert.deepEqual((await read(withRequirements(block("[tool.x]").replaceAll("\n", "\r\n"), ["b"]))).dependencies, [
    "b",
  ]);
  await assert.rejects(read(block('dependencies = ["--index-url=x"]')), /does not start with a package's name/);
});

Deno.test("isInRange reads requires-python", () => {
  const holding = [">=3.11", ">=3.9, <3.12", "==3.11.*", "~=3.10", "~=3.11.2", "!=3.10.*", ">3.11"];
  const failing = [">=3.12", "<3.11", "==3.11", "~=3.10.0", "!=3.11.*", ">=3.11.8", ">=x"];
  assert.deepEqual([...holding, ...failing].filter((range) => isInRange("3.11.7", range)), holding);
});
