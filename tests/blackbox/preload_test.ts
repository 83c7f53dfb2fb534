/** Imports that are done ahead. Each package here notes who loads it, so a test sees which process a cell gets. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { type Agent, isAlive, productTest, type Sandbox, until } from "../support/product.ts";

const path = "n.ipynb";

class Rig {
  agent!: Agent;
  readonly #box: Sandbox;
  readonly #site: string;

  constructor(box: Sandbox) {
    this.#box = box;
    this.#site = join(box.folder, "site-packages");
    Object.assign(box.env, { PYTHONPATH: this.#site });
  }

  /** `body` runs before the package notes that it is loaded. */
  install(name: string, body = ""): void {
    const file = join(this.#site, name, "__init__.py");
    const log = JSON.stringify(join(this.#box.folder, `${name}.log`));
    Deno.mkdirSync(dirname(file), { recursive: true });
    // As a folder, since a file that an import opens would count among its inputs.
    Deno.writeTextFileSync(file, `import os\n${body}\nos.makedirs(os.path.join(${log}, str(os.getpid())))\n`);
  }

  /** The processes that have loaded it. */
  loaders(name: string): number[] {
    const log = join(this.#box.folder, `${name}.log`);
    return existsSync(log) ? [...Deno.readDirSync(log)].map(({ name }) => Number(name)) : [];
  }

  /** Runs the cells once, so that their packages are familiar, and gives the outputs. */
  async learn(...sources: string[]): Promise<unknown> {
    this.#box.write(path, notebook(sources.map((source, index) => code(source, { id: `c${index}` }))));
    this.agent ??= await this.#box.agent();
    await this.agent.call("execute_cells", { path, all: true });
    return this.outputs();
  }

  outputs(): unknown {
    return this.#box.cells(path).map(({ outputs, execution_count }) => ({ outputs, execution_count }));
  }

  /** Gives the process that has loaded the package unasked after this. */
  async spareAfter(name: string, act = () => this.agent.call("restart_kernel", { path })): Promise<number> {
    const before = this.loaders(name);
    await act();
    await until(() => this.loaders(name).length > before.length);
    return this.loaders(name).find((pid) => !before.includes(pid))!;
  }

  /** Has another notebook load ahead. Any load that was due before this has then had its time. */
  async witness(): Promise<void> {
    const path = "witness.ipynb";
    if (this.loaders("witness").length === 0) {
      this.install("witness");
      this.#box.write(path, notebook([code("import witness")]));
      await this.agent.call("execute_cells", { path, all: true });
    }
    await this.spareAfter("witness", () => this.agent.call("restart_kernel", { path }));
  }

  runAll(): Promise<string> {
    return this.agent.call("execute_cells", { path, all: true });
  }

  async kernelPid(): Promise<number> {
    const text = await this.agent.call("run_code", { path, code: "print('pid', __import__('os').getpid())" });
    return Number(/^pid (\d+)/m.exec(text)![1]);
  }
}

productTest("a first cell gets its imports done ahead, and shows and depends on what they did", async (box) => {
  const rig = new Rig(box);
  rig.install("quiet", "MODE = os.environ.get('MODE')");
  rig.install(
    "loud",
    "import warnings, IPython.display\nprint('hello')\nwarnings.warn('old')\nos.write(1, b'native\\n')\n" +
      "IPython.display.display({'a': 1})",
  );
  const first = "'About'\nimport json, quiet as q\nfrom loud import os\nprint('own')";
  const expected = await rig.learn(first, "sorted(name for name in dir() if not name.startswith('_'))");
  const report = async (): Promise<unknown> => {
    await rig.agent.call("run_code", { path, code: "os.environ['MODE'] = 'b'" });
    await rig.agent.call("execute_cells", { path, cellIds: ["c0"] });
    return (await rig.agent.call("open_notebook", { path })).split("\n").filter((line) => line.startsWith("["));
  };
  const states = await report();

  const spare = await rig.spareAfter("loud");
  assert.doesNotMatch(await rig.runAll(), /kernel/i);
  assert.equal(await rig.kernelPid(), spare);
  assert.deepEqual(rig.outputs(), expected);
  assert.deepEqual(await report(), states);
});

productTest("the spare is thrown away when anything could have made its imports differ", async (box) => {
  const rig = new Rig(box);
  const body = (version: number) =>
    `VALUE = ${version}, os.environ.get('MODE')\ntry: import extra\nexcept ImportError: pass`;
  rig.install("lib", body(1));
  const cell = "import lib\nprint(lib.VALUE)";
  await rig.learn(cell);
  const changes: [() => unknown, string][] = [
    [() => rig.agent.call("run_code", { path, code: "import os; os.environ['MODE'] = 'a'" }), "(1, 'a')\n"],
    [() => rig.install("lib", body(22)), "(22, None)\n"],
    [() => rig.install("extra", "print('extra')"), "extra\n(22, None)\n"],
    [() => box.write("lib.py", "VALUE = 'mine'"), "mine\n"],
  ];
  for (const [change, shown] of changes) {
    const spare = await rig.spareAfter("lib");
    await change();
    await rig.runAll();
    assert.equal(box.shown(path, 0), shown);
    await until(() => !isAlive(spare));
  }

  Deno.removeSync(box.path("lib.py"));
  await rig.spareAfter("lib");
  await rig.agent.call("read_notebook", { path });
  const source = `import os\nos.environ['MODE'] = 'b'\n${cell}`;
  await rig.agent.call("edit_notebook", { path, operations: [{ op: "update", cellId: "c0", source }], run: true });
  assert.equal(box.shown(path, 0), "extra\n(22, 'b')\n");
});

productTest("the spare is thrown away when a file that an import looked for has come", async (box) => {
  const rig = new Rig(box);
  const settings = join(box.folder, "settings");
  rig.install("lib", `SEEN = os.path.exists(${JSON.stringify(settings)}), sorted(os.listdir('data'))`);
  box.write("data/a", "");
  await rig.learn("import lib\nprint(*lib.SEEN)");
  await rig.witness();
  const changes: [() => unknown, string][] = [
    [() => Deno.mkdirSync(settings), "True ['a']\n"],
    [() => box.write("data/b", ""), "True ['a', 'b']\n"],
  ];
  for (const [change, shown] of changes) {
    await rig.spareAfter("lib");
    await rig.witness();
    change();
    await rig.runAll();
    assert.equal(box.shown(path, 0), shown);
  }
});

productTest(
  "loading ahead stops before the project's code, an unfamiliar package, and one that is unfit",
  async (box) => {
    const rig = new Rig(box);
    rig.install("first");
    rig.install("strange");
    const unfit = {
      optional: "try: import plugin\nexcept BaseException: pass",
      crashing: "if os.path.exists('plugin.py'): os.abort()",
      starting: "os.system('true')",
      resolving: "import socket\nsocket.getaddrinfo('127.0.0.1', 0)",
      asking: "try: os.path.exists('plugin.py') and input()\nexcept Exception: pass",
      hooking: "get_ipython().events.register('pre_run_cell', lambda _: None)",
      pointing: "import warnings\nwarnings.warn('old', stacklevel=2)",
    };
    for (const [name, body] of Object.entries(unfit)) rig.install(name, body);
    await rig.learn(`import first, ${Object.keys(unfit).join(", ")}`);
    box.write("plugin.py", `import os\nos.mkdir(${JSON.stringify(join(box.folder, "ran"))})`);

    for (const name of ["strange", ...Object.keys(unfit)]) {
      const before = rig.loaders("first");
      await rig.agent.call("restart_kernel", { path, stop: true });
      box.write(path, notebook([code(`import first\nimport ${name}`)]));
      await rig.agent.call("open_notebook", { path });
      // The first spare meets the unfit import, and the second stops short of it.
      await until(() => rig.loaders("first").length === before.length + (name === "strange" ? 1 : 2));
    }
    assert.equal(existsSync(join(box.folder, "ran")), false);
    assert.deepEqual(rig.loaders("strange"), []);
    await rig.runAll();
    assert.ok(rig.loaders("first").includes(await rig.kernelPid()));
    assert.match(box.shown(path, 0), /^<ipython-input-1-\w+>:2: UserWarning: old\n +import pointing\n$/);
  },
);

productTest("a call that comes during the load waits only if it needs it, and can be interrupted", async (box) => {
  const rig = new Rig(box);
  const gate = join(box.folder, "gate");
  rig.install("first");
  rig.install("slow", `import time\nprint('waiting')\nwhile os.path.exists(${JSON.stringify(gate)}): time.sleep(0.01)`);
  await rig.learn("import first, slow\nprint('done')");
  Deno.mkdirSync(gate);

  const unwanted = await rig.spareAfter("first");
  assert.notEqual(await rig.kernelPid(), unwanted);
  await until(() => !isAlive(unwanted));

  const spare = await rig.spareAfter("first");
  await rig.agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
  Deno.removeSync(gate);
  assert.match(await rig.agent.call("wait_for_run", { path }), /^done$/m);
  assert.equal(await rig.kernelPid(), spare);

  Deno.mkdirSync(gate);
  const hung = await rig.spareAfter("first");
  await rig.agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
  await rig.agent.call("interrupt_kernel", { path });
  await until(() => !isAlive(hung));
  await rig.witness();
  await rig.agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
  await until(() => box.shown(path, 0) === "waiting\n");
  await rig.agent.call("interrupt_kernel", { path });
  await until(() => box.cells(path)[0].outputs.at(-1).ename === "KeyboardInterrupt");
});

productTest("nothing is loaded for a client that has turned it off, or that only reads", async (box) => {
  const rig = new Rig(box);
  rig.install("lib");
  await rig.learn("import lib");
  await rig.witness();
  const before = rig.loaders("lib");
  for (const options of [{ env: { NOTEBENCH_PRELOAD: "0" } }, { args: ["--read-only"] }]) {
    await rig.agent.call("restart_kernel", { path, stop: true });
    await (await box.agent(options)).call("open_notebook", { path });
    await rig.witness();
    assert.deepEqual(rig.loaders("lib"), before);
  }
});

productTest("each notebook has its own spare, and only the two that were last used keep one", async (box) => {
  const rig = new Rig(box);
  rig.install("lib", "FOLDER = os.path.basename(os.getcwd())");
  await rig.learn("import lib");
  const spares: number[] = [];
  for (const folder of ["a", "b", "c"]) {
    const path = box.write(`${folder}/n.ipynb`, notebook([code("import lib, os\nprint(lib.FOLDER, os.getpid())")]));
    spares.push(await rig.spareAfter("lib", () => rig.agent.call("open_notebook", { path })));
  }
  await until(() => !isAlive(spares[0]));
  for (const [folder, spare] of [["b", spares[1]], ["c", spares[2]]]) {
    await rig.agent.call("execute_cells", { path: `${folder}/n.ipynb`, all: true });
    assert.equal(box.shown(`${folder}/n.ipynb`, 0), `${folder} ${spare}\n`);
  }
});

productTest("saved variables come back on a kernel that has done their imports", async (box) => {
  const rig = new Rig(box);
  Object.assign(box.env, { NOTEBENCH_IDLE_SECONDS: "0.1" });
  rig.install("lib", "print('hello')");
  await rig.learn("total = 42", "import lib");
  const { pid } = await box.status();
  await rig.agent.close();
  await until(() => !isAlive(pid));

  rig.agent = await box.agent();
  const spare = await rig.spareAfter("lib", () => rig.agent.call("open_notebook", { path }));
  const text = await rig.agent.call("run_code", { path, code: "import lib\nprint(total)" });
  assert.match(text, /^42$/m);
  assert.doesNotMatch(text, /^hello$/m);
  assert.equal(await rig.kernelPid(), spare);
});
