import assert from "node:assert/strict";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";

const named = (name) =>
  notebook([code("print(__session__)")], {
    metadata: {
      kernelspec: { display_name: "Theirs", language: "python", name },
      language_info: { name: "python", version: "3.9" },
    },
  });

productTest("run and verify say that a notebook's kernel is missing, and fix-kernel mends only that", async (box) => {
  box.env.JUPYTER_PATH = box.path("jupyter");
  const spec = (program) => ({
    argv: [program, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
    language: "python",
  });
  box.write("jupyter/kernels/gone/kernel.json", spec(box.path("removed/bin/python")));
  box.write("jupyter/kernels/here/kernel.json", spec(box.env.NOTEBENCH_PYTHON));

  for (const [name, command] of [["theirs", "verify"], ["gone", "run"]]) {
    const path = box.write("n.ipynb", named(name));
    const { code: status, stderr } = await box.cli(command, path);
    assert.equal(status, 0);
    assert.match(
      stderr,
      new RegExp(`names the kernel "${name}", which is not installed.*notebench fix-kernel n.ipynb`),
    );
  }
  assert.equal(box.shown("n.ipynb", 0), `${box.path("n.ipynb")}\n`);
  const [before, sound] = [box.text("n.ipynb"), box.text(box.write("sound.ipynb", named("Here")))];
  assert.match(
    (await box.cli("fix-kernel", "n.ipynb", "sound.ipynb")).stdout,
    /"python3" in place of "gone".*\n.*left alone/,
  );
  assert.equal(box.text("n.ipynb"), before.replace('"Theirs"', '"Python 3"').replace('"gone"', '"python3"'));
  assert.equal(box.text("sound.ipynb"), sound);
  await assertValid(box.path("n.ipynb"));
  for (const path of ["n.ipynb", "sound.ipynb"]) {
    assert.doesNotMatch((await box.cli("run", path)).stderr, /names the kernel/);
  }
});

productTest("an agent and the panel hear of a missing kernel, and mending it keeps the variables", async (box) => {
  const path = box.write("n.ipynb", named("theirs"));
  const service = await Service.start(box);
  const agent = await service.agent();
  const next = await service.events(`notebook=${path}`);
  assert.match(await agent.call("run_code", { path, code: "x = 42" }), /names the kernel "theirs".*fix_kernel/);
  await next(({ kernel }) => kernel?.missing === "theirs");
  assert.match(await agent.call("manage_notebook", { path, action: "fix_kernel" }), /now names the kernel "python3"/);
  await next(({ kernel }) => kernel && !kernel.missing);
  assert.equal(JSON.parse(box.text(path)).metadata.kernelspec.name, "python3");
  assert.equal(await agent.call("run_code", { path, code: "x" }).then((text) => text.split("\n").at(-1)), "42");
});
