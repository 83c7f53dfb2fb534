/** `notebench run` and `export` beside other writers, signals, pipes and devices. */
import assert from "node:assert/strict";
import { code, gate, markdown, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";

const old = (source, fields) =>
  code(source, { execution_count: 7, outputs: [{ output_type: "stream", name: "stdout", text: "old" }], ...fields });
const text = (bytes) => new TextDecoder().decode(bytes);
const shownIn = (path) =>
  JSON.parse(Deno.readTextFileSync(path)).cells.map(({ outputs }) => outputs?.[0]?.text.join(""));

productTest("run in place leaves no earlier output in the cells that it did not reach", async (box) => {
  const spared = old("costly()", { metadata: { tags: ["skip-execution"] } });
  const path = box.write("n.ipynb", notebook([old("1/0"), old("print('new')"), spared]));
  assert.equal((await box.cli("run", path)).code, 1);
  assert.deepEqual([box.shown(path, 1), box.cells(path)[1].execution_count, box.shown(path, 2)], ["", null, "old"]);
  await (await box.agent()).call("notebook_history", { path, restore: true });
  assert.deepEqual([box.shown(path, 0), box.shown(path, 1)], ["old", "old"]);
});

productTest("run goes on in a copy when other code is checked out, and in the file when the same is", async (box) => {
  const first = `print("first")`;
  const during = async (cells) => {
    const path = box.write("n.ipynb", notebook([code(first), code(gate()), code("print('feature')")]));
    const child = box.spawn(["run", path]);
    await until(() => box.shown(path, 1) === "started\n");
    const written = box.text(box.write(path, notebook(cells)));
    box.write("go", "");
    const { code: status, stdout } = await child.output();
    Deno.removeSync(box.path("go"));
    return { status, isUntouched: box.text(path) === written, shown: shownIn(/Saved (.*)\.$/m.exec(text(stdout))[1]) };
  };
  const shown = ["first\n", "started\n", "feature\n"];
  assert.deepEqual(await during([old(first), old(gate()), old("print('main')")]), {
    status: 1,
    isUntouched: true,
    shown,
  });
  assert.deepEqual(
    await during([old(first), old(gate()), old("print('feature')"), markdown("typed meanwhile")]),
    { status: 0, isUntouched: false, shown: [...shown, undefined] },
  );
});

productTest("two runs with one --output each keep their parameters with their own results", async (box) => {
  const cells = [code("region = ''", { metadata: { tags: ["parameters"] } }), code(`${gate()}print(region)`)];
  const path = box.write("n.ipynb", notebook(cells));
  box.write("out.ipynb", notebook([code("")]));
  const children = [];
  for (const region of ["US", "EU"]) {
    children.push(box.spawn(["run", path, "--output", "out.ipynb", "-p", `region=${region}`]));
    await until(() => box.sources("out.ipynb")[1]?.includes(region) && box.shown("out.ipynb", -1) === "started\n");
  }
  box.write("go", "");
  const [us, eu] = await Promise.all(children.map((child) => child.output()));
  assert.deepEqual([us.code, eu.code, box.shown("out.ipynb", 2)], [1, 0, "started\nEU\n"]);
  assert.match(text(us.stderr), /^save_failed: Another program changed the code/m);
  assert.equal(shownIn(/Saved (.*)\.$/m.exec(text(us.stdout))[1])[2], "started\nUS\n");
});

productTest("an agent's outputs stay out of code that another program put in, but follow an edit", async (box) => {
  const agent = await box.agent();
  const sources = ["region = 'US'", `${gate()}print(region)`, "print('last')"];
  const during = async (change) => {
    const path = box.write("n.ipynb", notebook(sources.map((source) => code(source))));
    await agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
    await until(() => box.shown(path, 1) === "started\n");
    await change(path);
    box.write("go", "");
    const { text } = await agent.try("wait_for_run", { path });
    Deno.removeSync(box.path("go"));
    return [text, box.shown(path, 1), box.shown(path, 2)];
  };
  for (const at of [0, 1]) {
    const branch = notebook(sources.with(at, "region = 'EU'").map((source) => code(source)));
    const [reply, ...shown] = await during((path) => box.write(path, branch));
    assert.match(reply, new RegExp(`^save_failed: .*changed their code.*id=c${at}.*the rest was not run[^]*\nUS`));
    assert.deepEqual(shown, ["", ""]);
    assert.deepEqual(shownIn(/for 30 days, in (.*)/.exec(reply)[1]), [undefined, "started\nUS\n"]);
  }
  const [, ...shown] = await during(async (path) => {
    await agent.call("read_notebook", { path });
    await agent.edit(path, { op: "update", cellId: "c1", source: "typed meanwhile" });
  });
  assert.deepEqual(shown, ["started\nUS\n", "last\n"]);
});

productTest("what exit handlers show is saved in no cell, so verify passes what run saved", async (box) => {
  const handlers = "import atexit, os\nfor bye in (print, display, os.system): atexit.register(bye, 'echo bye')";
  const path = box.write("n.ipynb", notebook([code(handlers), code("print('last')")]));
  assert.equal((await box.cli("run", path)).code, 0);
  assert.equal(box.shown(path, 1), "last\n");
  assert.equal((await box.cli("verify", path)).code, 0);

  const agent = await box.agent();
  for (const kernel of ["python3", "default"]) {
    await agent.call("restart_kernel", { path, kernel, runAll: true });
    await agent.call("restart_kernel", { path, stop: true });
    assert.equal(box.shown(path, 1), "last\n");
  }
  await agent.run(path, handlers, "exit()");
  await until(async () => /exited/.test(await agent.call("kernel_status", { path })));
  await agent.call("restart_kernel", { path, stop: true });
  assert.equal(box.shown(path, -1), "");
});

productTest("run and verify exit with 143 when they are terminated", async (box) => {
  for (const command of ["run", "verify"]) {
    const path = box.write("n.ipynb", notebook([code(`open("${command}", "w").close()\nwhile True: pass`)]));
    const child = box.spawn([command, path]);
    await until(() => [...Deno.readDirSync(box.root)].some(({ name }) => name === command));
    child.kill("SIGTERM");
    assert.equal((await child.output()).code, 143);
  }
});

productTest("export refuses a name that would mislead, and replaces no pipe or device", async (box) => {
  const path = box.write("n.ipynb", notebook([markdown("long line\n".repeat(100_000))]));
  const agent = await box.agent();
  for (const args of [["r.pdf"], ["r.PDF", "--format", "html"], ["r.tex"], [".", "--overwrite"]]) {
    assert.equal((await box.cli("export", path, "--output", ...args)).code, 2, args.join(" "));
  }
  assert.match(await agent.refused("invalid_arguments", "export_notebook", { path, output: "r.pdf" }), /\.html/);
  assert.deepEqual(Array.from(Deno.readDirSync(box.root), ({ name }) => name), [path]);
  assert.equal((await box.cli("export", path, "--output", "r.tex", "--format", "markdown")).code, 0);

  await new Deno.Command("mkfifo", { args: ["pipe", "pipe.ipynb"], cwd: box.root }).output();
  const [read, wrote] = await Promise.all([
    new Deno.Command("cat", { args: [box.path("pipe")] }).output(),
    box.cli("export", path, "--output", "pipe", "--overwrite"),
  ]);
  assert.deepEqual([wrote.code, text(read.stdout) === box.text("r.tex")], [0, true]);
  await agent.refused("invalid_arguments", "export_notebook", { path, output: "pipe", overwrite: true });
  assert.equal((await box.cli("run", path, "--output", "pipe.ipynb")).code, 2);
  for (const name of ["pipe", "pipe.ipynb"]) assert.ok(Deno.statSync(box.path(name)).isFifo);

  const child = box.spawn(["export", path, "--output", "-"], { stderr: "null" });
  for await (const _start of child.stdout) break;
  assert.equal((await child.status).code, 0);
});

productTest("an export to a device that takes nothing fails", async (box) => {
  const { code, stderr } = await box.cli(
    "export",
    box.write("n.ipynb", notebook([markdown("a")])),
    "--output",
    "/dev/full",
  );
  assert.deepEqual([code, /No space left/.test(stderr)], [1, true]);
}, { ignore: Deno.build.os !== "linux" });

productTest("an editor that saves what it opened before a run costs that run no output", async (box) => {
  const agent = await box.agent();
  const sources = ["print('first')", "print('second')", `${gate()}print('third')`];
  const opened = (cells) => notebook([...cells.map((source) => code(source)), markdown("typed meanwhile")]);
  const during = async (saved) => {
    const path = box.write("n.ipynb", notebook(sources.map((source) => code(source))));
    await agent.call("execute_cells", { path, all: true, timeoutSeconds: 0 });
    await until(() => box.shown(path, 2) === "started\n");
    box.write(path, saved);
    box.write("go", "");
    const { isError } = await agent.try("wait_for_run", { path });
    Deno.removeSync(box.path("go"));
    assert.equal(box.sources(path)[3], "typed meanwhile");
    return [isError, ...sources.map((_, at) => box.shown(path, at))];
  };
  assert.deepEqual(await during(opened(sources)), [false, "first\n", "second\n", "started\nthird\n"]);
  assert.deepEqual(await during(opened(sources.with(0, "other = 1"))), [true, "", "", ""]);
});
