import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { BASE_PYTHON, ScratchUser, sitePackages } from "./scratch_user.ts";

const prefixOf = (python: string): string => dirname(dirname(python));

Deno.test("each rule for choosing a Python outranks the ones after it", async () => {
  using user = new ScratchUser();
  const [asked, given, named, near, far, active, conda, onPath] = await Promise.all(
    ["asked", "given", "named", "project/a/venv", "project/.venv", "active", "conda", "onPath"]
      .map((path) => user.fullVenv(path)),
  );
  const request = { notebookPath: join(user.root, "a/b/n.ipynb") };
  for (const python of [near, far]) Deno.renameSync(prefixOf(python), `${prefixOf(python)}-aside`);
  assert.equal(await user.chosen(request), "managed");
  user.putOnPath(dirname(await user.bareVenv("noIPython")), dirname(onPath));
  assert.equal(await user.chosen(request), `${onPath}3`);
  user.env.CONDA_PREFIX = prefixOf(conda);
  assert.equal(await user.chosen(request), conda);
  user.env.VIRTUAL_ENV = prefixOf(active);
  assert.equal(await user.chosen(request), active);
  for (const python of [far, near]) {
    Deno.renameSync(`${prefixOf(python)}-aside`, prefixOf(python));
    assert.equal(await user.chosen(request), python);
  }
  user.kernelspec("python3", { argv: [named] });
  user.kernelspec("science", { argv: [named] });
  assert.equal(await user.chosen({ ...request, metadata: { kernelspec: { name: "python3" } } }), near);
  assert.equal(await user.chosen({ ...request, metadata: { kernelspec: { name: "absent" } } }), near);
  const science = { ...request, metadata: { kernelspec: { name: "Science" } } };
  assert.equal(await user.chosen(science), named);
  assert.equal(await user.chosen({ ...science, python: given }), given);
  assert.equal(await user.chosen({ ...science, python: given, kernel: "../asked" }), asked);
});

Deno.test("an environment above the root, or one that lost its interpreter, is passed over", async () => {
  using user = new ScratchUser();
  await user.bareVenv(".venv");
  user.link("project/.venv/bin/python", "/no/such/python");
  assert.equal(await user.chosen(), "managed");
});

Deno.test("a bare --python is found on the client's PATH, and a missing one is named", async () => {
  using user = new ScratchUser();
  const python = user.link("bin/python-next", BASE_PYTHON);
  assert.equal(await user.chosen({ python: "python-next" }), python);
  assert.match(await user.refusal("run", { python: "python3" }), /"python3": there is no such program.*--python/);
  user.env.NOTEBENCH_PYTHON_SETTING = "the setting";
  assert.match(await user.refusal("run", { python: "python3" }), /Correct the setting, or/);
});

Deno.test("a pyenv shim is resolved from pyenv's files, without being run", async () => {
  using user = new ScratchUser();
  const [older, newer, global] = await Promise.all(
    ["3.12.9", "3.12.10", "3.11.1"].map((version) => user.fullVenv(`pyenv/versions/${version}`)),
  );
  user.putOnPath(dirname(user.write("pyenv/shims/python", "#!/bin/sh\nexport PYENV_ROOT=x\nexit 1\n", 0o755)));
  user.write("pyenv/version", "3.11.1\n");
  assert.equal(await user.chosen(), global);
  user.write("project/.python-version", "3.12\n");
  const { value, started } = await user.call("choose");
  assert.deepEqual([value, started], [newer, []]);
  user.env.PYENV_VERSION = "3.12.9";
  assert.equal(await user.chosen(), older);
});

Deno.test("a wrapper on PATH is asked once whether it has IPython", async () => {
  using user = new ScratchUser();
  const wrap = (folder: string, python: string): string =>
    user.write(`${folder}/python3`, `#!/bin/sh\nexec "${python}" "$@"\n`, 0o755);
  const wrappers = [wrap("a", await user.bareVenv("bare")), wrap("b", await user.fullVenv("full"))];
  user.putOnPath(...wrappers.map((wrapper) => dirname(wrapper)));
  const [first, second] = [await user.call("choose"), await user.call("choose")];
  assert.deepEqual([first.value, first.started], [wrappers[1], wrappers]);
  assert.deepEqual([second.value, second.started], [wrappers[1], []]);
});

Deno.test("code in another language is never given to Python", async () => {
  using user = new ScratchUser();
  const python = await user.fullVenv("project/.venv");
  user.kernelspec("stats", { argv: ["R", "--slave"], language: "R" });
  user.kernelspec("science", { argv: [python] });
  const requests = [
    { language: "rust", python },
    { language: "r", kernel: python },
    { language: "r", kernel: "science" },
    { metadata: { kernelspec: { name: "stats" } }, kernel: python },
    { metadata: { kernelspec: { name: "gophernotes" } } },
    { metadata: { kernelspec: { name: "python3", language: "julia" } } },
  ];
  for (const request of requests) {
    const { failure, started } = await user.attempt("run", request);
    assert.match(failure!, /^kernel_unavailable: .*Python is never given code in another language/);
    assert.deepEqual(started, []);
  }
  const named = { metadata: { kernelspec: { name: "stats" } }, python };
  assert.match(await user.refusal("run", named), /its program "R" is gone/);
  const r = user.write("bin/R", "", 0o755);
  for (const request of [named, { kernel: "stats" }, { language: "r", metadata: { kernelspec: { name: "r-4.1" } } }]) {
    assert.equal(await user.chosen(request), `as written: ${r}`);
  }
});

Deno.test("a Python kernelspec runs as written if it is picked or unusual, and one that lost its Python is passed over", async () => {
  using user = new ScratchUser();
  const python = await user.bareVenv("project/.venv");
  user.kernelspec("boxed", { argv: ["docker", "run", "image"] });
  user.kernelspec("stale", { argv: ["/no/such/python"] });
  const [docker, full] = [user.write("bin/docker", "", 0o755), await user.fullVenv("full")];
  const usual = ["-m", "ipykernel_launcher", "-f", "{connection_file}"];
  user.kernelspec("plain", { argv: [full, ...usual] });
  user.kernelspec("tuned", { argv: [full, ...usual, "--profile=lab"] });
  user.kernelspec("bare", { argv: [python, ...usual] });
  const expected = {
    boxed: [`as written: ${docker}`, `as written: ${docker}`],
    tuned: [`as written: ${full}`, `as written: ${full}`],
    plain: [full, `as written: ${full}`],
    bare: [python, python],
  };
  for (const [name, choices] of Object.entries(expected)) {
    const requests = [{ metadata: { kernelspec: { name } } }, { kernel: name }];
    assert.deepEqual(await Promise.all(requests.map((request) => user.chosen(request))), choices, name);
  }
  assert.equal(await user.chosen({ metadata: { kernelspec: { name: "stale" } } }), python);
  assert.match(await user.refusal("run", { kernel: "stale" }), /"\/no\/such\/python" is gone/);
});

Deno.test("a Python below 3.10 or an IPython below 8 is refused by version", async () => {
  using user = new ScratchUser();
  user.write("old/lib/python3.9/os.py", "");
  const old = user.write("old/bin/python3.9", "", 0o755);
  assert.match(await user.refusal("run", { python: old }), /is Python 3\.9, and notebench needs 3\.10/);
  const isListed = async (request) => (await user.call("list", request)).value.some(({ name }) => name === old);
  assert.equal(await isListed({ python: old }), true);
  const { PATH } = user.env;
  user.env.PATH = join(user.home, "old/bin");
  Deno.symlinkSync(old, join(user.home, "old/bin/python3"));
  assert.deepEqual((await user.call("list")).value.filter(({ label }) => label.includes("3.9")), []);
  user.env.PATH = PATH;

  await user.bareVenv("project/.venv");
  const ipython = join(sitePackages(join(user.root, ".venv")), "IPython").slice(user.home.length);
  user.write(`${ipython}/__init__.py`, "");
  user.write(`${ipython}/core/release.py`, "_version_major = 7\n_version_minor = 34\n_version_patch = 0\n");
  assert.match(await user.refusal("run"), /has IPython 7\.34\.0.*\n.*pip install .*'ipython>=8,<10'/);
});

Deno.test("a kernel is remembered for one notebook, follows a rename, and can be set back", async () => {
  using user = new ScratchUser();
  const [usual, other] = await Promise.all([user.bareVenv("project/.venv"), user.bareVenv("project/other")]);
  const renamed = { notebookPath: join(user.root, "renamed.ipynb") };
  assert.deepEqual((await user.call("remember", { kernel: "other" })).started, []);
  assert.equal(await user.chosen({ python: usual }), other);
  assert.equal(await user.chosen(renamed), usual);
  await user.call("move", {}, renamed.notebookPath);
  assert.deepEqual([await user.chosen(), await user.chosen(renamed)], [usual, other]);
  await user.call("remember", { ...renamed, kernel: "default" });
  assert.equal(await user.chosen(renamed), usual);
});

Deno.test("an unknown kernel, or a remembered one that is gone, fails with the choices", async () => {
  using user = new ScratchUser();
  const [usual] = await Promise.all([user.bareVenv("project/.venv"), user.bareVenv("project/other")]);
  const choices = /`kernel`: "\.venv\/bin\/python", .*"default"/;
  assert.match(await user.refusal("remember", { kernel: "typo" }), choices);
  assert.equal(await user.chosen(), usual);
  await user.call("remember", { kernel: "other" });
  Deno.removeSync(join(user.root, "other"), { recursive: true });
  assert.match(await user.refusal("run"), choices);
});

Deno.test("listKernels runs nothing, and each name that it gives chooses that kernel", async () => {
  using user = new ScratchUser();
  user.env.POETRY_CACHE_DIR = join(user.home, "poetry");
  const folders = {
    project: "project/.venv",
    pixi: "project/.pixi/envs/default",
    conda: "conda/envs/ml",
    poetry: "poetry/virtualenvs/app-x1",
    kernelspec: "science",
  };
  const pythons = await Promise.all(Object.values(folders).map((folder) => user.bareVenv(folder)));
  user.write(".conda/environments.txt", `${join(user.home, folders.conda)}\n/no/such/env\n`);
  user.kernelspec("science", { argv: [pythons.at(-1)], display_name: "Science" });
  user.write("jupyter/kernels/broken/kernel.json", "{");

  const { value, started } = await user.call("list");
  assert.deepEqual(started, []);
  const own = value.filter(({ name, origin }) => origin !== "kernelspec" || ["science", "broken"].includes(name));
  assert.deepEqual(own.map(({ origin }) => origin), Object.keys(folders));
  assert.match(own[0].label, /^Python 3\.\d+\.\d+ \(\.venv\)$/);
  assert.deepEqual(await Promise.all(own.map(({ name }) => user.chosen({ kernel: name }))), pythons);
});
