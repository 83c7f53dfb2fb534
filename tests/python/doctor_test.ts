import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ScratchUser, sitePackages, UV } from "./scratch_user.ts";

Deno.test("doctor names the Python, why it is chosen, its IPython and the other kernels", async () => {
  using user = new ScratchUser();
  const python = await user.fullVenv("project/.venv");
  user.kernelspec("ir", { argv: ["R"], language: "R", display_name: "R" });
  const { value, report } = await user.call("doctor");
  assert.equal(value, 0, report);
  assert.ok(report.includes(`(${python})`), report);
  assert.match(report, /project's nearest environment.*IPython 9\.\d+.*ir: R .*No problems found/s);
});

Deno.test("doctor says what the first run will install, and installs nothing", async () => {
  using user = new ScratchUser();
  user.link("bin/uv", UV);
  const managed = await user.call("doctor");
  assert.match(managed.report, /first run will make an environment/);
  const python = await user.bareVenv("project/.venv");
  const supplied = await user.call("doctor");
  assert.match(supplied.report, /has no IPython\. The first run will use uv/);
  assert.deepEqual([managed.value, supplied.value], [0, 0]);
  assert.deepEqual([...managed.started, ...supplied.started], [python]);
  assert.ok(!existsSync(join(user.notebenchHome, "python", "managed")));
});

Deno.test("doctor fails on an IPython that cannot be imported, and gives the command that mends it", async () => {
  using user = new ScratchUser();
  await user.bareVenv("project/.venv");
  const packages = sitePackages(join(user.root, ".venv")).slice(user.home.length);
  user.write(`${packages}/IPython/__init__.py`, "import traitlets\n");
  const { value, report } = await user.call("doctor");
  assert.equal(value, 1);
  assert.match(report, /problem Cannot import IPython.*No module named 'traitlets'.*pip install/s);
});

Deno.test("doctor reports every problem: no Python, and a data folder that cannot be written", async () => {
  using user = new ScratchUser();
  user.write("notebench", "a file where the folder should be");
  const { value, report } = await user.call("doctor");
  assert.equal(value, 1);
  assert.match(report, /Install Python.*data folder .* is not writable.*Set NOTEBENCH_HOME/s);
});
