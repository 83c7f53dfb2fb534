/** What counts as a failed cell. The cases follow papermill, which looks at the outputs that nbclient keeps. */
import assert from "node:assert/strict";
import { code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";

const SETUP = "import sys, traceback, ipywidgets\nfrom IPython.display import clear_output\nout = ipywidgets.Output()";
const FAILING = {
  "%run bad.py": "ValueError",
  "%run exit2.py": "SystemExit",
  "%%capture\n1/0": "ZeroDivisionError",
  "%%capture\n1 +": "SyntaxError",
  "%run bad.py\nclear_output(wait=True)": "ValueError",
  "%run bad.py\nwith out: clear_output()": "ValueError",
  "with out: 1/0\n%run bad.py": "ValueError",
  "%run bad.py\nsys.exit(0)": "ValueError",
  "sys.exit('no data')": "SystemExit",
};
const ANIMATION = "display(0)\nfor frame in (1, 2):\n  with out: clear_output(wait=True); display(frame)";
const PASSING = [
  "with out: 1/0",
  "with out:\n  with ipywidgets.Output(): pass\n  1/0",
  "ipywidgets.interact(lambda x: 1/0, x=1);",
  "try: 1/0\nexcept Exception: traceback.print_exc()",
  "%run bad.py\nclear_output()",
  "%run bad.py\nclear_output(wait=True)\nprint('second try')",
  "%%capture\nsys.exit(0)",
  ANIMATION,
  "sys.exit()",
];

function writeScripts(box) {
  box.write("bad.py", "raise ValueError('bad')");
  box.write("exit2.py", "raise SystemExit(2)");
}

for (const [kind, kernel] of [["the sidecar", "default"], ["ipykernel", "python3"]]) {
  productTest(`on ${kind}, a cell fails by the errors that it leaves, whatever the kernel replies`, async (box) => {
    writeScripts(box);
    const sources = [SETUP, ...Object.keys(FAILING), ...PASSING];
    const path = box.write("n.ipynb", notebook(sources.map((source) => code(source))));
    const agent = await box.agent();
    assert.match(
      await agent.call("restart_kernel", { path, kernel }),
      kernel === "default" ? /Python 3\.\d/ : /ipykernel/,
    );
    const text = await agent.call("execute_cells", { path, all: true, stopOnError: false });
    const ranges = /^No output: \[(.*)\]/m.exec(text)?.[1].split(", ").map((range) => range.split("-")) ?? [];
    const isSilent = (at) => ranges.some(([first, last = first]) => at >= first && at <= last);
    sources.forEach((source, at) => {
      assert.equal(
        isSilent(at) ? "ok" : new RegExp(`^\\[${at}\\] .*\\((\\w+)`, "m").exec(text)?.[1],
        source in FAILING ? "error" : "ok",
        source,
      );
      if (source in FAILING) {
        assert.ok(box.cells(path)[at].outputs.some(({ ename }) => ename === FAILING[source]), source);
      }
    });
    assert.equal(box.shown(path, sources.indexOf(ANIMATION)), "02");
    assert.match(
      await agent.call("execute_cells", { path, cellIds: ["c1", "c2"] }),
      /^Stopped: cell \[1\] id=c1 failed with ValueError: bad[^]*Not run: cell \[2\]/,
    );
    const exit = `c${sources.length - 1}`;
    await agent.edit(path, { op: "insert", source: "print('below')" });
    const below = box.cells(path).at(-1).id;
    assert.match(await agent.call("execute_cells", { path, cellIds: [exit, below] }), /^Ended: .*status 0[^]*Not run/);
    assert.match(await agent.run(path, "exit(3)", "1"), /^Stopped: .* failed with SystemExit: 3[^]*Not run/m);
    assert.match(await agent.run(path, "exit(keep_kernel=True)", "1"), / inserted \(ok[^]* inserted \(ok.*\n1$/);
    assert.match(await agent.run(path, "quit()", "1"), /^Ended: .*Variables are gone[^]*Not run/m);
  });
}

productTest("run and verify fail on an error that a magic only shows, and pass on sys.exit(0)", async (box) => {
  writeScripts(box);
  const path = box.write("n.ipynb", notebook([code("%run bad.py"), code("print('below')")]));
  for (const command of ["run", "verify"]) {
    const { code: status, stdout, stderr } = await box.cli(command, path);
    assert.equal(status, 1, command);
    assert.match(stdout + stderr, /ValueError: bad/);
  }
  assert.equal(box.shown(path, 1), "");

  for (const source of ["import sys; sys.exit(0)", "exit()"]) {
    box.write(path, notebook([code(source), code("open('below', 'w')")]));
    for (const command of ["run", "verify"]) assert.equal((await box.cli(command, path)).code, 0, command);
  }
  assert.throws(() => box.text("below"), Deno.errors.NotFound);
});
