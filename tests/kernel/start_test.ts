import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { venvProgram } from "../../scripts/python_env.ts";
import { BRIDGE_SOURCES } from "../../server/kernels/bridge/sources.ts";
import { SIDECAR_SOURCES } from "../../server/kernels/sidecar/sources.ts";
import { unpackSidecar } from "../../server/kernels/sidecar/unpack.ts";
import { PROJECT } from "../support/paths.ts";
import { BARE_PYTHON, OLD_PYTHON, Session } from "./session.ts";

const TRAP = "open('trap-sprung', 'w').close(); raise RuntimeError('trap')";

function temporaryFolder(): { path: string } & Disposable {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

async function python(...args: string[]): Promise<string> {
  const { success, stdout } = await new Deno.Command(BARE_PYTHON, { args, stderr: "inherit" }).output();
  assert.ok(success);
  return new TextDecoder().decode(stdout).trim();
}

/** An environment with neither IPython nor pip. */
async function emptyPython(folder: string): Promise<string> {
  await python("-m", "venv", "--without-pip", folder);
  return venvProgram(folder, "python");
}

Deno.test("the bundle carries every Python file", () => {
  // The probe and the observer are sent as code, and never unpacked.
  const files = globSync("**/*.py", { cwd: join(PROJECT, "kernel") }).filter((file) => !/_probe|_observer/.test(file));
  assert.deepEqual(Object.keys({ ...SIDECAR_SOURCES, ...BRIDGE_SOURCES }).sort(), files.sort());
});

Deno.test("sources that were deleted are unpacked again", async () => {
  using home = temporaryFolder();
  // Tests in other files share this process's environment.
  const script = `
    import { unpackSidecar } from "./server/kernels/sidecar/unpack.ts";
    const folder = await unpackSidecar();
    Deno.removeSync(folder + "/notebench_kernel", { recursive: true });
    Deno.truncateSync(folder + "/launch.py");
    console.log(await unpackSidecar());`;
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", script],
    cwd: PROJECT,
    env: { NOTEBENCH_HOME: home.path },
    stderr: "inherit",
  }).output();
  const folder = new TextDecoder().decode(stdout).trim();
  assert.notEqual(folder, await unpackSidecar());
  for (const [name, text] of Object.entries(SIDECAR_SOURCES)) {
    assert.equal(Deno.readTextFileSync(join(folder, name)), text);
  }
});

for (const [version, executable] of [["9", BARE_PYTHON], ["8", OLD_PYTHON]]) {
  Deno.test(`the notebook's folder is importable, yet nothing in it runs unasked (IPython ${version})`, async () => {
    const names = ["random", "json", "kernel", "launch", "IPython", "ipykernel", "sitecustomize", "ipython_config"];
    const traps = Object.fromEntries([...names, "notebench_kernel", "hashlib"].map((name) => [`${name}.py`, TRAP]));
    const files = { ...traps, "helper.py": "x = 1", "comm.py": "x = 2", "data.csv": "a,b" };
    await using session = await Session.open({ executable, files });
    assert.equal(
      await session.value("import helper, comm, random; helper.x, comm.x, open('data.csv').read()"),
      "(1, 2, 'a,b')",
    );
    assert.ok(!existsSync(join(session.folder, "trap-sprung")));
  });

  Deno.test(`a start imports nothing heavy (IPython ${version})`, async () => {
    await using session = await Session.open({ executable });
    const heavy = [
      "jedi",
      "prompt_toolkit",
      "matplotlib",
      ...version === "9" ? ["asyncio", "sqlite3", "hashlib", "socket", "zipfile"] : [],
    ];
    assert.equal(await session.value(`import sys; [m for m in ${JSON.stringify(heavy)} if m in sys.modules]`), "[]");
  });
}

Deno.test("relative entries of PYTHONPATH count only after the start", async () => {
  const files = { "sitecustomize.py": TRAP, "json.py": TRAP, "src/library.py": "x = 1" };
  await using session = await Session.open({ files, env: { PYTHONPATH: ":src", PYTHONSAFEPATH: "1" } });
  assert.ok(!existsSync(join(session.folder, "trap-sprung")));
  assert.equal(await session.value("import library, os; library.x, os.environ['PYTHONPATH']"), "(1, ':src')");
});

Deno.test("a kernel gets the environment that it is given and none of the host's", async () => {
  await using session = await Session.open({ env: { GIVEN: "yes" } });
  const names: string[] = JSON.parse(
    (await session.run("import json, os; print(json.dumps([*os.environ]))")).shown[0].slice(8),
  );
  const expected =
    /^(GIVEN|PATH|HOME|MPL\w+|TERM|\w*COLOR\w*|\w*PAGER|PYTHONIOENCODING|PYTHONUNBUFFERED|JPY_PARENT_PID|LC_CTYPE|__CF_\w+)$/;
  assert.deepEqual(names.filter((name) => !expected.test(name)), []);
  assert.equal(
    await session.value("import argparse; os.environ['GIVEN'], vars(argparse.ArgumentParser().parse_args())"),
    "('yes', {})",
  );
});

Deno.test("a kernel starts without a usable home folder, and says nothing of it", async () => {
  // Not even root can make a folder there.
  await using session = await Session.open({ executable: OLD_PYTHON, env: { HOME: "/dev/null/home" } });
  await session.shows("1 + 1", ["execute_result: 2"]);
  assert.deepEqual([...Deno.readDirSync(session.folder)], []);
});

Deno.test("the user's IPython configuration and start-up files apply", async () => {
  const profile = "../home/.ipython/profile_default";
  await using session = await Session.open({
    files: {
      [`${profile}/ipython_config.py`]: "c.InteractiveShell.ast_node_interactivity = 'all'\n" +
        "c.InteractiveShellApp.exec_lines.append('b = 2')\nc.InteractiveShellApp.extensions = ['autoreload']",
      [`${profile}/startup/10-a.py`]: "a = 1; print('in no cell')",
    },
  });
  await session.shows("%autoreload 2\na\nb", ["execute_result: 1", "execute_result: 2"]);
});

Deno.test("what a wrapper script prints does not disturb a start", async () => {
  using folder = temporaryFolder();
  const executable = join(folder.path, "python");
  Deno.writeTextFileSync(executable, `#!/bin/sh\nprintf Welcome\nexec "${BARE_PYTHON}" "$@"\n`, { mode: 0o755 });
  await using session = await Session.open({ executable });
  assert.equal(await session.value("1 + 1"), "2");
});

Deno.test("a kernel that cannot start says why", async () => {
  using folder = temporaryFolder();
  await assert.rejects(Session.open({ executable: join(folder.path, "missing") }), {
    code: "kernel_unavailable",
    message: /missing/,
  });
  await assert.rejects(Session.open({ executable: await emptyPython(folder.path) }), {
    code: "kernel_unavailable",
    message: /exited with status 1.*No module named 'IPython'/s,
  });
});

Deno.test("a supplement supplies IPython and pip, and %pip installs into the interpreter's own environment", async () => {
  using folder = temporaryFolder();
  const supplement = await python("-c", "import sysconfig; print(sysconfig.get_path('purelib'))");
  await using session = await Session.open({ executable: await emptyPython(folder.path), supplement });
  assert.equal(await session.value("import sys; sys.path[-1]"), `'${supplement}'`);
  // The supplement has a wcwidth too, which must not count as installed.
  await session.run(`
import zipfile
with zipfile.ZipFile("wcwidth-99-py3-none-any.whl", "w") as wheel:
    wheel.writestr("newcomer.py", "")
    wheel.writestr("wcwidth-99.dist-info/METADATA", "Metadata-Version: 2.1\\nName: wcwidth\\nVersion: 99\\n")
    wheel.writestr("wcwidth-99.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr("wcwidth-99.dist-info/RECORD", "")`);
  const install = await session.run("%pip install --no-index --disable-pip-version-check --find-links . wcwidth");
  assert.match(install.shown.join(), /Successfully installed wcwidth-99/);
  assert.equal(await session.value("import newcomer; newcomer.__file__.startswith(sys.prefix)"), "True");
  const another = await session.run(`!"${OLD_PYTHON}" -c "import pip._internal; print(pip.__file__)"`);
  assert.match(another.shown.join(), /ipython8/, "another Python keeps its own pip");
});
