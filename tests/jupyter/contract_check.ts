/** What every backend has to do alike. Each is started once, and each rule gets a notebook of its own. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { idsIn, Sandbox, until } from "../support/product.ts";
import { KERNEL_BACKENDS } from "./kernel_backends.ts";
import { Jupyter } from "./rig.ts";

async function onServer(box, options) {
  const jupyter = await Jupyter.start(options);
  box.cleanUps.push(() => jupyter.stop());
  const agent = await box.agent();
  await agent.call("connect_server", { url: jupyter.url, token: jupyter.token, name: "lab" });
  box.cleanUps.push(() => agent.call("disconnect_server", { server: "lab" }));
  return { agent, args: { server: "lab" }, root: jupyter.root, jupyter };
}

const BACKENDS = [
  { name: "sidecar", start: async (box) => ({ agent: await box.agent(), args: {}, root: box.root }) },
  { name: "Jupyter Server", start: (box) => onServer(box) },
  {
    name: "room",
    async start(box) {
      // A save of the server's own could rewrite a file while a rule reads it.
      const started = await onServer(box, { flavour: "lab", args: ["--YDocExtension.document_save_delay=3600"] });
      return { ...started, openRoom: (path) => started.jupyter.holdRoom(path) };
    },
  },
  ...KERNEL_BACKENDS,
];

const text = (value) => [value ?? []].flat().join("");

/** A notebook on a backend, through the agent and as its file has it. */
class Subject {
  constructor(readonly backend, readonly path) {}

  file(name = this.path) {
    return join(this.backend.root, name);
  }

  write(name, content) {
    Deno.mkdirSync(dirname(this.file(name)), { recursive: true });
    Deno.writeTextFileSync(this.file(name), content);
  }

  async open(...sources) {
    const cells = sources.map((source, at) => (
      {
        cell_type: "code",
        execution_count: null,
        id: `c${at}`,
        metadata: {},
        outputs: [],
        ...typeof source === "string" ? { source } : source,
      }
    ));
    this.write(this.path, JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1));
    await this.backend.openRoom?.(this.path);
    return await this.call("open_notebook", { kernel: this.backend.kernel });
  }

  get cells() {
    return JSON.parse(Deno.readTextFileSync(this.file())).cells;
  }

  get sources() {
    return this.cells.map(({ source }) => text(source));
  }

  shown(index) {
    return this.cells.at(index).outputs.map((output) => text(output.text ?? output.data?.["text/plain"])).join("");
  }

  call(name, args = {}) {
    return this.backend.agent.call(name, { path: this.path, ...this.backend.args, ...args });
  }

  try(name, args) {
    return this.backend.agent.try(name, { path: this.path, ...this.backend.args, ...args });
  }

  refused(code, name, args = {}) {
    return this.backend.agent.refused(code, name, { path: this.path, ...this.backend.args, ...args });
  }

  edit(...operations) {
    return this.call("edit_notebook", { operations });
  }

  run(source, args = {}) {
    return this.call("edit_notebook", { operations: [{ op: "insert", source }], run: true, ...args });
  }

  async waitFor(pattern, seen = "") {
    await until(async () =>
      pattern.test(seen) || pattern.test(seen += await this.call("wait_for_run", { timeoutSeconds: 0.05 }))
    );
  }
}

const RULES = {
  async "edits are saved, whole or not at all, and can be undone"(notebook) {
    await notebook.open("a = 1", "b = 2", "c = '中文 😀'");
    const reply = await notebook.edit(
      { op: "replace", cellId: "c2", oldText: "😀", newText: "😃 é" },
      { op: "move", cellId: "c2", index: 0 },
      { op: "set_type", cellId: "c0", type: "markdown" },
      { op: "set_tags", cellId: "c2", tags: ["kept"] },
      { op: "delete", cellId: "c1" },
      { op: "insert", source: "d = 4\ne = 5\n", after: "c2" },
    );
    assert.match(reply, notebook.backend.openRoom ? /^Changed the shared document/ : /^Saved/);
    assert.deepEqual(notebook.sources, ["c = '中文 😃 é'", "d = 4\ne = 5\n", "a = 1"]);
    const [moved, , retyped] = notebook.cells;
    assert.deepEqual([moved.id, moved.metadata.tags, retyped.id, retyped.cell_type], [
      "c2",
      ["kept"],
      "c0",
      "markdown",
    ]);
    assert.equal("outputs" in retyped, false);

    const operations = [{ op: "delete", cellId: "c0" }, { op: "delete", cellId: "none" }];
    await notebook.refused("not_found", "edit_notebook", { operations });
    assert.equal(notebook.cells.length, 3);
    assert.doesNotMatch(await notebook.call("notebook_history"), /another program/);
    await notebook.call("notebook_history", { restore: true });
    assert.deepEqual(notebook.sources, ["a = 1", "b = 2", "c = '中文 😀'"]);
    assert.deepEqual(
      notebook.cells.map(({ cell_type, metadata }) => [cell_type, metadata]),
      Array(3).fill(["code", {}]),
    );
  },

  async "another program's change is kept, and is a conflict only in the same cell"(notebook) {
    await notebook.open("x = 1", "y = 1");
    notebook.write(notebook.path, Deno.readTextFileSync(notebook.file()).replace("x = 1", "x = 2"));
    await notebook.edit({ op: "update", cellId: "c1", source: "y = 3" });
    assert.deepEqual(notebook.sources, ["x = 2", "y = 3"]);
    const operations = [{ op: "update", cellId: "c0", source: "x = 3" }];
    assert.match(await notebook.refused("revision_conflict", "edit_notebook", { operations }), /x = 2/);
  },

  async "calls sent at once all land, in order"(notebook) {
    await notebook.open("first");
    const sources = Array.from({ length: 8 }, (_, n) => `n = ${n}`);
    await Promise.all(sources.map((source) => notebook.edit({ op: "insert", source })));
    assert.deepEqual(notebook.sources, ["first", ...sources]);
  },

  async "files are listed, searched, copied, renamed, exported, deleted and brought back"(notebook) {
    const { path } = notebook;
    const [copy, moved] = [path.replace("n.ipynb", "copy.ipynb"), path.replace("n.ipynb", "deep/er/é #1.ipynb")];
    await notebook.open("needle = 1");
    await notebook.edit({ op: "insert", source: "more" });
    await notebook.call("manage_notebook", { action: "copy", to: copy });
    await notebook.refused("already_exists", "manage_notebook", { action: "rename", to: copy });
    await notebook.call("manage_notebook", { action: "rename", to: moved });
    assert.equal(existsSync(notebook.file()), false);
    assert.match(await notebook.call("list_notebooks", { path: dirname(path) }), /^2 notebooks[^]*copy\.ipynb[^]*é #1/);
    assert.match(await notebook.call("list_notebooks", { path: dirname(path), query: "NEEDLE" }), /^2 matching/);
    assert.match(await notebook.call("notebook_history", { path: moved }), /rename from n\.ipynb[^]*edit/);

    await notebook.call("export_notebook", { path: moved, format: "script" });
    assert.match(Deno.readTextFileSync(notebook.file(moved.replace(".ipynb", ".py"))), /needle = 1/);
    await notebook.refused("already_exists", "export_notebook", { path: moved, format: "script" });

    const before = Deno.readTextFileSync(notebook.file(moved));
    await notebook.call("manage_notebook", { path: moved, action: "delete" });
    await notebook.refused("not_found", "read_notebook", { path: moved });
    await notebook.call("notebook_history", { path: moved, restore: true });
    assert.equal(Deno.readTextFileSync(notebook.file(moved)), before);
    assert.match(await notebook.call("open_notebook", { path: moved, create: true }), /already exists/);
    await notebook.refused("outside_root", "open_notebook", { path: "../out.ipynb", create: true });
  },

  async "cells run, and their outputs are shown and saved"(notebook) {
    notebook.write(join(dirname(notebook.path), "data.csv"), "beside");
    notebook.write(join(dirname(notebook.path), "helper.py"), "NAME = 'helped'");
    await notebook.open("x = 41");
    await notebook.call("execute_cells", { all: true });
    assert.match(await notebook.run("print('a'); print('b'); x + 1"), /a\nb\n[^]*42/);
    assert.deepEqual([notebook.shown(1), notebook.cells[1].execution_count], ["a\nb\n42", 2]);

    await notebook.run("h = display('old', display_id=True)");
    await notebook.run("h.update('new')");
    assert.equal(notebook.shown(-2), "'new'");
    assert.match(await notebook.run("1/0"), /ZeroDivisionError/);
    assert.equal(notebook.cells.at(-1).outputs[0].output_type, "error");

    const saved = JSON.stringify(notebook.cells);
    assert.match(await notebook.call("run_code", { code: "x * 2" }), /82/);
    assert.match(await notebook.call("inspect_variables"), /\bx\b.*41/);
    assert.equal(JSON.stringify(notebook.cells), saved);
    assert.match(await notebook.call("run_code", { code: "x = 0" }), /Now stale: .*id=c0 \(x\), .* \(x\)\./);
    // The value is restored, and is what its reader had before, so only the one that failed runs.
    const ran = idsIn(await notebook.call("execute_cells", { stale: true }));
    assert.deepEqual(ran, [notebook.cells.at(-1).id]);
    assert.match(await notebook.call("run_code", { code: "x" }), /^41$/m);
    assert.doesNotMatch(await notebook.call("open_notebook"), /\(stale/);

    assert.match(await notebook.run("input('name: ')"), /name: /);
    assert.match(await notebook.call("wait_for_run", { input: "Ada" }), /'Ada'/);

    const sleeping = await notebook.run("import time; print('started', flush=True); time.sleep(999)", {
      timeoutSeconds: 0,
    });
    await notebook.waitFor(/^started$/m, sleeping);
    await notebook.call("interrupt_kernel");
    await notebook.call("wait_for_run");
    assert.equal(notebook.cells.at(-1).outputs.at(-1).ename, "KeyboardInterrupt");
    assert.match(await notebook.call("run_code", { code: "x" }), /41/);

    const beside = "import helper; open('data.csv').read() + ' ' + helper.NAME";
    const [cellId] = idsIn(await notebook.run(beside));
    assert.equal(notebook.shown(-1), "'beside helped'");
    await notebook.call("restart_kernel");
    assert.match(await notebook.call("run_code", { code: "x" }), /NameError/);
    await notebook.call("execute_cells", { cellIds: [cellId] });
    assert.deepEqual([notebook.shown(-1), notebook.cells.at(-1).execution_count], ["'beside helped'", 1]);

    assert.match((await notebook.try("run_code", { code: "import os; os._exit(1)" })).text, /kernel_died/);
    assert.match(await notebook.call("run_code", { code: "1 + 1" }), /New kernel[^]*2/);
    await notebook.call("restart_kernel", { stop: true });
  },

  async "a notebook is verified on a kernel apart"(notebook) {
    const outputs = [{
      output_type: "execute_result",
      execution_count: 1,
      metadata: {},
      data: { "text/plain": "'other'" },
    }];
    await notebook.open({ source: "'as stored'", execution_count: 1, outputs });
    assert.match(await notebook.call("verify_notebook"), /-'other'\n\+'as stored'/);
  },
};

for (const { name, start } of BACKENDS) {
  Deno.test(`contract: ${name}`, async (test) => {
    const box = new Sandbox();
    try {
      const backend = await start(box);
      for (const [at, [rule, check]] of Object.entries(RULES).entries()) {
        await test.step(rule, () => check(new Subject(backend, `rule ${at}/n.ipynb`)));
      }
    } finally {
      await box.close();
    }
  });
}
