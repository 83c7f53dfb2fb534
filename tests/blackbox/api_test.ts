import assert from "node:assert/strict";
import { heavyImage } from "../support/heavy_image.ts";
import { assertValid, code, notebook } from "../support/notebooks.ts";
import { productTest, until } from "../support/product.ts";
import { Service } from "../support/service.ts";

const PAGE = { "x-notebench-client": "page" };

/** The cells that a page would have after these events. */
function replay(events) {
  let [order, cells] = [[], new Map()];
  for (const event of events) {
    order = event.order ?? order;
    for (const { outputs: patch, ...update } of event.cells ?? []) {
      const cell = { outputs: [], ...cells.get(update.id), ...update };
      if (patch) {
        const kept = cell.outputs.slice(0, patch.keep);
        if (patch.stream) {
          kept.push({ ...kept.at(-1), text: kept.pop().text.slice(0, patch.stream.at) + patch.stream.text });
        }
        cell.outputs = [...kept, ...patch.add];
      }
      cells.set(update.id, cell);
    }
  }
  return order.map((id) => cells.get(id));
}

const shown = (cell) => cell.outputs.map(({ text, data }) => text ?? data["text/plain"]).flat().join("");

async function watched(box, cells) {
  const path = box.write("n.ipynb", notebook(cells));
  const service = await Service.start(box);
  const next = await service.events(`notebook=${path}`, PAGE);
  const page = (test) => next(() => test(replay(next.seen))).then(() => replay(next.seen));
  await page((now) => now.length === cells.length);
  return { path, service, next, page, api: (name, input) => service.api(name, { path, ...input }, PAGE) };
}

productTest("the event stream follows an agent's edits, streaming output, and changes on disk", async (box) => {
  const { path, next, page } = await watched(box, [code("a")]);
  const agent = await box.agent();
  await agent.start(
    path,
    "import os, time\nprint('started')\nprint('1%', end='')\nwhile not os.path.exists('go'): time.sleep(0.01)\nprint('\\r100%')\n7",
  );
  const [, running] = await page(([, cell]) => cell && shown(cell) === "started\n1%");
  assert.deepEqual([running.state, running.changed.by, running.run.by], ["running", "test-agent", "test-agent"]);
  box.write("go", "");
  const [, ran] = await page(([, cell]) => cell.state === "fresh" && "failed" in cell.run);
  assert.deepEqual([shown(ran), ran.executionCount, ran.run.failed], ["started\n100%\n7", 1, false]);
  assert.equal(JSON.stringify(next.seen).match(/"started[\\"]/g).length, 1);

  await agent.call("wait_for_run", { path });
  const good = box.text(path).replace('"a"', '"b"');
  box.write(path, good);
  assert.equal((await page(([cell]) => cell.source === "b"))[0].changed.by, "another program");
  box.write(path, "{");
  await next(({ problem }) => problem?.code === "invalid_notebook");
  box.write(path, good);
  await next(({ problem }) => problem === null);
  await agent.edit(path, { op: "clear_outputs" });
  await page(([, cell]) => cell.outputs.length === 0);
  await agent.call("manage_notebook", { path, action: "rename", to: "m.ipynb" });
  await next(({ movedTo }) => movedTo === "m.ipynb");
  await agent.call("manage_notebook", { path: "m.ipynb", action: "delete" });
  await next(({ problem }) => problem?.code === "not_found");
});

productTest("a reader that stalls holds up no run, is owed no backlog, and catches up", async (box) => {
  const redraws =
    "from IPython.display import clear_output\nfor i in range(400):\n  clear_output(); print(str(i % 10) * 1_000_000)\nprint('end')";
  const { api, next, page } = await watched(box, [code(redraws)]);
  assert.equal((await api("execute_cells", { all: true, timeoutSeconds: 600 })).state, "finished");
  const [cell] = await page(([cell]) => cell.state === "fresh");
  assert.equal(shown(cell), `${"9".repeat(1e6)}\nend\n`);
  assert.ok(JSON.stringify(next.seen).length < 40e6);
});

productTest("cells come first, large outputs after or by reference, and the watched set can change", async (box) => {
  const text = { output_type: "stream", name: "stdout", text: "x".repeat(700_000) };
  const images = [0, 1, 2, 3, 4, 5].map((n) => heavyImage(300, 200 + n));
  const { service, api, next, page } = await watched(
    box,
    images.map((image) => code("big", { outputs: [text, image] })),
  );
  assert.equal(replay(next.seen).at(-1).outputs.length, 0);
  const cells = await page((cells) => cells.every(({ outputs }) => outputs[0]?.text.length === 700_000));
  assert.deepEqual(cells.slice(0, 2).map(({ outputs }) => outputs[1]), images.slice(0, 2));
  const { key, ...reference } = cells[5].outputs[1];
  assert.deepEqual(reference, { output_type: "reference", width: 300, height: 205 });
  const ask = (key, headers = service.authorization) =>
    fetch(new URL(`api/output?key=${key}`, service.url), { headers });
  assert.deepEqual(await (await ask(key)).json(), images[5]);
  assert.equal((await (await ask(key, {})).json()).error.code, "unauthorized");
  assert.equal((await (await ask("other")).json()).error.code, "not_found");
  assert.ok(JSON.stringify(await api("open_notebook")).length < 10_000);
  await service.api("watch", { folders: ["."], notebooks: ["missing/n.ipynb"] }, PAGE);
  await next(({ problem }) => problem?.code === "not_found");
  await service.api("upload_file", { path: "up.ipynb", base64: btoa("\xff\x00") });
  await next(({ type }) => type === "folder");
  assert.deepEqual([...Deno.readFileSync(box.path("up.ipynb"))], [255, 0]);
  assert.equal(await service.status("api/upload_file", { path: "up.ipynb", base64: "" }), 409);
  await service.api("make_folder", { path: "z" });
  assert.deepEqual((await service.api("list_folder", {})).entries.map(({ path }) => path), [
    "z",
    "n.ipynb",
    "up.ipynb",
  ]);
});

productTest(
  "a burst of typing is one entry, and the person's undo and redo pass over the agent and runs",
  async (box) => {
    const { path, service, api, page } = await watched(box, [code("x"), code("y")]);
    let { rev } = (await api("read_notebook")).cells[0].cell;
    for (
      const source of ["x =", "x = 1", "x = 12"]
    ) ({ rev } = await api("save_source", { cellId: "c0", source, expectedRevision: rev }));
    assert.equal(
      await service.status("api/save_source", { path, cellId: "c0", source: "", expectedRevision: "old" }),
      409,
    );
    assert.match((await api("notebook_history", { entry: 1 })).cells[0].diff, /^@@ line 1 @@\n-x\n\+x = 12$/);
    await api("edit_notebook", { operations: [{ op: "insert", source: "z" }] });
    await api("execute_cells", { cellIds: ["c0"] });
    await (await box.agent()).edit(path, { op: "replace", cellId: "c1", oldText: "y", newText: "agent" });

    const steps = [
      [false, "x = 12,agent"],
      [false, "x,agent"],
      [false],
      [true, "x = 12,agent"],
      [true, "x = 12,agent,z"],
      [true],
      [false, "x = 12,agent"],
    ];
    for (const [redo, sources] of steps) {
      assert.equal((await api("undo_change", { redo })).done, sources !== undefined);
      if (sources) assert.equal(box.sources(path).join(), sources);
    }
    await api("edit_notebook", { operations: [{ op: "insert", source: "new" }] });
    assert.equal((await api("undo_change", { redo: true })).done, false);
    await page((cells) => cells.at(-1).source === "new");
  },
);

productTest("completion and help come from the kernel, and the agent learns the selection", async (box) => {
  const { path, api, next } = await watched(box, [code("def tally():\n  'Counts sheep.'")]);
  assert.deepEqual((await api("complete_code", { code: "tal", cursor: 3 })).matches, []);
  await api("execute_cells", { all: true });
  const { matches, start, end } = await api("complete_code", { code: "'😀'; tal", cursor: 9 });
  assert.deepEqual([matches[0].text, start, end], ["tally", 6, 9]);
  assert.match((await api("inspect_code", { code: "tally", cursor: 2 })).text, /Counts sheep/);

  const agent = await box.agent();
  await api("set_selection", { cellId: "c0" });
  assert.match(await agent.call("kernel_status"), new RegExp(`selected cell \\[0\\] id=c0 in ${path}`));
  next.close();
  await until(async () => !(await agent.call("kernel_status")).includes("selected"));
});

productTest("files inside the root are fetched, never as a page; read-only, just notebooks and images", async (box) => {
  const [writer, reader] = await Promise.all([Service.start(box), Service.start(box, ["--port", "0", "--read-only"])]);
  const get = ({ url, authorization }, path) =>
    fetch(new URL(`api/file?path=${path}`, url), { headers: authorization });
  for (const name of ["a.SVG", "a.html", ".env", "../out.png"]) box.write(name, "content");
  Deno.symlinkSync(box.path(".env"), box.path("env.png"));
  for (const [service, path, type] of [[reader, "a.SVG", /^image\/svg/], [writer, "a.html", /octet-stream$/]]) {
    const file = await get(service, path);
    assert.deepEqual([await file.text(), file.headers.get("content-security-policy")], ["content", "sandbox"]);
    assert.match(file.headers.get("content-type"), type);
  }
  const refusals = [
    [reader, ".env", "read_only"],
    [reader, "env.png", "read_only"],
    [writer, ".", "invalid_arguments"],
    [writer, "../out.png", "outside_root"],
    [writer, "no.png", "not_found"],
  ];
  for (const [service, path, code] of refusals) {
    assert.equal((await (await get(service, path)).json()).error.code, code);
  }
  assert.equal((await get(writer, ".env&optional")).status, 204);
});

productTest("a pasted cell keeps its metadata and outputs, unless they would make the file invalid", async (box) => {
  const { path, service, api } = await watched(box, [code("a")]);
  const outputs = [{ output_type: "stream", name: "stdout", text: "1\n2\n" }];
  const content = { metadata: { tags: ["t"] }, attachments: { a: { "image/png": "AA" } }, outputs, executionCount: 4 };
  await api("edit_cells", {
    operations: ["code", "markdown"].map((type) => ({ op: "insert", type, source: "b", content })),
  });
  const [, pasted, text] = box.cells(path);
  assert.deepEqual([pasted.outputs[0].text, pasted.execution_count, pasted.metadata], [
    ["1\n", "2\n"],
    4,
    content.metadata,
  ]);
  assert.deepEqual(text.attachments, content.attachments);
  await assertValid(box.path(path));
  const operations = [{ op: "insert", source: "", content: { outputs: [{ output_type: "constructor" }] } }];
  assert.equal(await service.status("api/edit_cells", { path, operations }), 400);
});

productTest("a folder is renamed with its notebooks' history, and deleted only when empty", async (box) => {
  const path = box.write("a/deep/n.ipynb", notebook([]));
  const service = await Service.start(box);
  const rename = { path: "a", action: "rename", to: "b" };
  await service.api("edit_notebook", { path, run: true, operations: [{ op: "insert", source: "1" }] });
  assert.equal(await service.status("api/manage_folder", rename), 423);
  await service.api("restart_kernel", { path, stop: true });
  await service.api("manage_folder", rename);
  await service.api("notebook_history", { path: "b/deep/n.ipynb", restore: true });
  assert.deepEqual(box.cells("b/deep/n.ipynb"), []);
  assert.equal(await service.status("api/manage_folder", { path: "b", action: "delete" }), 400);
  await service.api("make_folder", { path: "c" });
  assert.equal(await service.status("api/manage_folder", { path: "b", action: "rename", to: "c" }), 409);
  await service.api("manage_folder", { path: "c", action: "delete" });
  assert.deepEqual([...Deno.readDirSync(box.root)].map(({ name }) => name), ["b"]);
});

productTest("programs that do not name themselves must name the revision that they overwrite", async (box) => {
  const path = box.write("n.ipynb", notebook([code("a")]));
  const service = await Service.start(box);
  const { rev } = (await service.api("read_notebook", { path })).cells[0].cell;
  const update = (expectedRevision) =>
    service.status("api/edit_notebook", {
      path,
      operations: [{ op: "update", cellId: "c0", source: "b", expectedRevision }],
    });
  assert.deepEqual([await update(), await update(rev), await update(rev)], [409, 200, 409]);
});

productTest("large replies that nobody reads are capped, and small ones still go out", async (box) => {
  const outputs = [{ output_type: "stream", name: "stdout", text: "x".repeat(55e6) }];
  const path = box.write("n.ipynb", notebook([code("a", { outputs })]));
  const service = await Service.start(box);
  const unread = [await service.post("api/read_notebook", { path }), await service.post("api/read_notebook", { path })];
  assert.deepEqual([await service.status("api/read_notebook", { path }), await service.status("api/list_folder", {})], [
    423,
    200,
  ]);
  await Promise.all(unread.map((response) => response.text()));
  await until(async () => await service.status("api/read_notebook", { path }) === 200);
});
