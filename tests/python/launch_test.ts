import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { BASE_PYTHON, ScratchUser } from "./scratch_user.ts";

const isKnown = async (user: ScratchUser, request = {}): Promise<boolean> => {
  const { value, started } = await user.call("known", request);
  assert.deepEqual(started, []);
  return value;
};

Deno.test("the first launch starts only the kernel, in the notebook's folder and its own environment", async () => {
  using user = new ScratchUser();
  const python = await user.fullVenv("project/.venv");
  user.write("project/sub/data.txt", "beside the notebook");
  user.env.NOTEBENCH_TOKEN = "secret";
  const { value, started, progress } = await user.call(
    "run",
    { notebookPath: join(user.root, "sub/n.ipynb") },
    "import os, sys; print(sys.executable)",
    "print(open('data.txt').read())",
    "!python -c 'import sys; print(sys.prefix)'",
    "print(*map(os.getenv, ['VIRTUAL_ENV', 'NOTEBENCH_TOKEN', 'HOST_ONLY']))",
  );
  const venv = join(user.root, ".venv");
  assert.deepEqual(value, [python, "beside the notebook", venv, `${venv} None None`]);
  assert.deepEqual([started, progress], [[python], []]);
});

Deno.test("a Python kernelspec runs with its interpreter and its variables", async () => {
  using user = new ScratchUser();
  const python = await user.fullVenv("science");
  user.kernelspec("science", { argv: [python, "-m", "ipykernel_launcher"], env: { DATA: "${HOME}/data" } });
  const { value } = await user.call(
    "run",
    { kernel: "science" },
    "import os, sys; print(sys.executable)",
    "!echo $$DATA",
  );
  assert.deepEqual(value, [python, join(user.home, "data")]);
});

Deno.test("!python and !pip mean the kernel's interpreter even where its folder has neither", async () => {
  using user = new ScratchUser();
  const inner = await user.fullVenv("inner");
  const python = user.write("tools/python-wrapper", `#!/bin/sh\nexec "${inner}" "$@"\n`, 0o755);
  user.putOnPath(dirname(await user.bareVenv("unrelated")));
  const { value } = await user.call("run", { python }, "!python -c 'import sys; print(sys.executable)'", "!pip -V");
  assert.equal(value[0], inner);
  assert.ok(value[1].includes(join(user.home, "inner")), value[1]);
});

Deno.test("a program that is not a working Python is named, with what it said", async () => {
  using user = new ScratchUser();
  const python = user.write("bin/python", "#!/bin/sh\necho 'libpython is missing' >&2\nexit 3\n", 0o755);
  assert.match(await user.refusal("run", { python }), /status 3.*libpython is missing/);
});

Deno.test("an interpreter is known once it has run, and no longer once another takes its place", async () => {
  using user = new ScratchUser();
  await user.fullVenv("project/.venv");
  assert.equal(await isKnown(user), false);
  await user.call("run");
  assert.equal(await isKnown(user), true);
  assert.equal(await isKnown(user, { language: "r" }), false);

  Deno.removeSync(join(user.root, ".venv"), { recursive: true });
  await user.fullVenv("project/.venv");
  assert.equal(await isKnown(user), false);
});

Deno.test("a cloned folder cannot borrow the standing of a known interpreter", async () => {
  using user = new ScratchUser();
  const python = await user.fullVenv("trusted");
  user.env.VIRTUAL_ENV = dirname(dirname(python));
  await user.call("run");
  assert.equal(await isKnown(user), true);

  user.kernelspec("cloned", { argv: [python], env: { PYTHONPATH: user.root } }, "project/.venv/share/jupyter");
  const metadata = { kernelspec: { name: "cloned" } };
  assert.equal(await user.chosen({ metadata }), python);
  assert.equal(await isKnown(user, { metadata }), false);

  for (const [folder, target] of [["a", python], ["b", BASE_PYTHON]]) {
    user.link(`project/${folder}/.venv/bin/python`, target);
    assert.equal(await isKnown(user, { notebookPath: join(user.root, folder, "n.ipynb") }), false);
  }
});
