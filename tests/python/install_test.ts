import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { venvProgram } from "../../scripts/python_env.ts";
import { PYTHON } from "../support/paths.ts";
import { FailingIndex, withoutIndexes } from "./failing_index.ts";
import { BASE_PYTHON, output, ScratchUser, sitePackages, UV } from "./scratch_user.ts";

const WHERE_IS_IPYTHON = "import IPython; print(IPython.__file__)";

function listing(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
}

function builds(user: ScratchUser): string[] {
  const shelves = join(user.notebenchHome, "python");
  return readdirSync(shelves).flatMap((shelf) => readdirSync(join(shelves, shelf)))
    .filter((name) => name.startsWith("build-"));
}

async function makeWheel(user: ScratchUser, name: string): Promise<string> {
  const info = `wheel/${name}-1.dist-info`;
  const module = user.write(`wheel/${name}.py`, "");
  user.write(`${info}/METADATA`, `Metadata-Version: 2.1\nName: ${name}\nVersion: 1\n`);
  user.write(`${info}/WHEEL`, "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
  user.write(`${info}/RECORD`, "");
  const wheel = `${name}-1-py3-none-any.whl`;
  await output(BASE_PYTHON, "-m", "zipfile", "--create", join(user.root, wheel), module, join(user.home, info));
  return wheel;
}

Deno.test("pip supplies IPython to a venv that lacks it, and the venv stays as it was", async () => {
  using user = new ScratchUser();
  const python = await user.bareVenv("project/.venv");
  const venv = join(user.root, ".venv");
  Deno.writeTextFileSync(join(sitePackages(venv), "only_here.py"), "");
  Object.assign(user.env, { PIP_REQUIRE_VIRTUALENV: "1", PIP_USER: "1" });
  const before = listing(venv);

  const first = await user.call("run", {}, "import sys; print(sys.executable)", WHERE_IS_IPYTHON);
  assert.equal(first.value[0], python);
  assert.ok(first.value[1].startsWith(user.notebenchHome));
  assert.match(first.progress[0], /has no IPython/);
  assert.match(first.progress.join("\n"), /Collecting ipython/);
  assert.deepEqual(listing(venv), before);

  assert.equal((await user.call("known")).value, true);
  const second = await user.call("run", {}, "import only_here; print('found')");
  assert.deepEqual([second.value, second.started, second.progress], [["found"], [python], []]);

  const sibling = await user.call("run", { python: await user.bareVenv("sibling") }, WHERE_IS_IPYTHON);
  assert.deepEqual([sibling.value, sibling.progress], [[first.value[1]], []]);

  Deno.removeSync(join(first.value[1], "../.."), { recursive: true });
  assert.equal((await user.call("known")).value, false);
});

for (const packages of [[], ["ipython"]]) {
  Deno.test(`%pip and !pip install into a uv environment ${packages[0] ? "with" : "without"} IPython`, async () => {
    using user = new ScratchUser();
    user.link("bin/uv", UV);
    const venv = join(user.root, ".venv");
    await output(UV, "venv", "--python", BASE_PYTHON, venv);
    if (packages[0]) await output(UV, "pip", "install", "--python", venv, ...packages);
    const { value } = await user.call(
      "run",
      {},
      `%pip install --no-index ${await makeWheel(user, "by_magic")}`,
      `!pip install --no-index ${await makeWheel(user, "by_shell")}`,
      "import by_magic, by_shell; print(by_magic.__file__, by_shell.__file__)",
    );
    const installed = ["by_magic.py", "by_shell.py"].map((name) => join(sitePackages(venv), name));
    assert.equal(value[2], installed.join(" "), value.join("\n"));
    assert.ok(!readdirSync(sitePackages(venv)).includes("pip"));
  });
}

for (const installer of ["uv", "pip"]) {
  Deno.test(`${installer} makes the managed environment, once`, async () => {
    using user = new ScratchUser();
    if (installer === "uv") user.link("bin/uv", UV);
    user.putOnPath(join(await user.bareVenv("plain"), ".."));
    const first = await user.call("run", {}, "import matplotlib, pandas, pip, sys; print(sys.executable)");
    assert.ok(first.value[0].startsWith(user.notebenchHome), first.value[0]);
    assert.match(first.progress[0], new RegExp(`Making a Python environment.*using ${installer}`));
    assert.ok(first.progress.length > 1);
    const second = await user.call("run");
    assert.deepEqual([second.started, second.progress], [first.value, []]);
  });

  Deno.test(`${installer} uses the index in pip.conf or PIP_*, and a failure gives the command to run`, async () => {
    using user = new ScratchUser();
    await using index = new FailingIndex();
    if (installer === "uv") user.link("bin/uv", UV);
    await user.bareVenv("project/.venv");
    user.write(
      ".pip/pip.conf",
      `[global]\nindex_url = ${index.url("/file")}\n[install]\nextra-index-url =\n  ${index.url("/extra")}\n`,
    );
    const env = withoutIndexes(user.env);
    const failure = await user.refusal("run", { env });
    assert.deepEqual(new Set(index.paths.map((path) => path.split("/")[1])), new Set(["extra", "file"]));
    assert.match(failure, /^kernel_unavailable: Cannot supply IPython.*\n {2}.*pip'? install .*'ipython>=8,<10'$/s);
    assert.doesNotMatch(failure, /hunter2/);
    assert.deepEqual(builds(user), []);

    await user.refusal("run", { env: { ...env, PIP_INDEX_URL: index.url("/variable") } });
    assert.ok(index.paths.some((path) => path.startsWith("/variable/")));
  });
}

Deno.test("the commands given when the managed environment fails make one that is then used", async () => {
  using user = new ScratchUser();
  await using index = new FailingIndex();
  user.link("bin/uv", UV);
  user.putOnPath(join(await user.bareVenv("plain"), ".."));
  const env = { ...withoutIndexes(user.env), PIP_CONFIG_FILE: "/dev/null", PIP_INDEX_URL: index.url("/simple") };
  const failure = await user.refusal("run", { env });
  await output("sh", "-ec", failure.split("\n").slice(-2).join("\n"));
  const { value } = await user.call("run", {}, "import sys; print(sys.executable)");
  assert.deepEqual(value, [venvProgram(join(user.root, ".venv"), "python")]);
});

Deno.test("with neither Python nor uv, the failure says what to install", async () => {
  using user = new ScratchUser();
  assert.match(await user.refusal("run"), /neither uv nor a Python 3\.10 or newer\.\nInstall Python/);
});

Deno.test("after an install is killed half way, two processes at once share one new install", async () => {
  using user = new ScratchUser();
  user.link("bin/uv", UV);
  await user.bareVenv("project/.venv");
  {
    await using index = new FailingIndex({ stall: true });
    const env = { ...withoutIndexes(user.env), PIP_CONFIG_FILE: "/dev/null", PIP_INDEX_URL: index.url("/simple") };
    const doomed = await user.spawn("run", { env }, []);
    await index.asked;
    doomed.kill("SIGKILL");
    await doomed.output();
  }
  assert.equal(builds(user).length, 1);

  const both = await Promise.all([1, 2].map(() => user.call("run", {}, WHERE_IS_IPYTHON)));
  assert.deepEqual(both[0].value, both[1].value);
  assert.equal(both.filter(({ progress }) => progress.some((line) => line.includes("has no IPython"))).length, 1);
  assert.equal(builds(user).length, 1);
});

Deno.test("IPython is supplied when the files show one that the interpreter does not see", async () => {
  using user = new ScratchUser();
  user.link("bin/uv", UV);
  Deno.removeSync(await user.fullVenv("project/.venv"));
  const python = user.write(
    "project/.venv/bin/python",
    `#!/bin/sh\nexec "${await user.bareVenv("bare")}" "$@"\n`,
    0o755,
  );
  const { value } = await user.call("run", {}, WHERE_IS_IPYTHON);
  assert.ok(value[0].startsWith(user.notebenchHome), value[0]);
  assert.deepEqual((await user.call("run")).started, [python]);
});

Deno.test("uv takes packages from pip's find-links alone when pip is set to no-index", async () => {
  using user = new ScratchUser();
  await using index = new FailingIndex();
  user.link("bin/uv", UV);
  await user.bareVenv("project/.venv");
  const wheels = join(user.home, "wheels");
  await output(PYTHON, "-m", "pip", "download", "--quiet", "--dest", wheels, "ipython>=8,<10", "pip");
  const env = {
    ...withoutIndexes(user.env),
    PIP_CONFIG_FILE: user.write("offline.conf", `[global]\nno-index = true\nindex-url = ${index.url("/simple")}\n`),
    PIP_FIND_LINKS: `/no/such/folder ${pathToFileURL(wheels)}`,
  };
  const { value } = await user.call("run", { env }, WHERE_IS_IPYTHON);
  assert.ok(value[0].startsWith(user.notebenchHome), value[0]);
  assert.deepEqual(index.paths, []);
});
