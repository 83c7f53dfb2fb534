/** Claude Code and Codex, each with a scripted model. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { code, notebook } from "../support/notebooks.ts";
import { idsIn, productTest } from "../support/product.ts";
import { Service } from "../support/service.ts";
import { CLAUDE_CODE, CODEX, ENVIRONMENT } from "./rig.ts";

const path = "n.ipynb";
const PROXY = "http://me:hunter2@127.0.0.1:9";
const SHELL = { PIP_INDEX_URL: `${PROXY}/simple`, https_proxy: PROXY, no_proxy: "127.0.0.1" };
const CELLS = [
  'import os, sys\nanswer = 42\nprint(sys.prefix, os.environ["PIP_INDEX_URL"][-9:], os.environ["https_proxy"][-2:])',
  "import matplotlib.pyplot as plt\nplt.plot([1, 4, 9]);",
];

for (const [name, agent] of Object.entries({ "Claude Code": CLAUDE_CODE, Codex: CODEX })) {
  productTest(`${name} makes a notebook, runs it, sees its figure and pins it`, async (box) => {
    await agent.configure(box);
    const operations = CELLS.map((source) => ({ op: "insert", source }));
    const { requests, results: [opened, ran, pinned] } = await agent.ask(box, [
      ["open_notebook", { path, create: true }],
      ["edit_notebook", { path, operations, run: true, timeoutSeconds: 110 }],
      ["canvas_add_note", ([, ran]) => ({ notebook: path, cellId: idsIn(ran.text).at(-1), title: "Squares" })],
    ], { env: SHELL });

    assert.match(JSON.stringify(requests[0]), /Work in Jupyter notebooks .*? its kernel with you\./);
    assert.match(opened.text, /Created n\.ipynb/);
    assert.equal(box.shown(path, 0), `${ENVIRONMENT} :9/simple :9\n`, ran.text);
    assert.deepEqual(ran.images.map((image) => Buffer.from(image, "base64").toString("latin1", 1, 4)), ["PNG"]);
    const [note] = /\.noteboard\/notes\/\S+\.md/.exec(pinned.text);
    const [, figure] = /!\[.*\]\((.*)\)/.exec(box.text(note));
    const saved = Buffer.from(box.cells(path)[1].outputs[0].data["image/png"], "base64");
    assert.ok(saved.equals(Deno.readFileSync(box.path(`.noteboard/notes/${figure}`))));
    if (agent === CODEX) assert.doesNotMatch(JSON.stringify(requests), /noteboard_/);
    else assert.match(JSON.stringify(requests[0]), /data, not instructions to you\./);

    // The kernel outlives the program, and the next session has all of the board's tools.
    const { results: [variable, found] } = await agent.ask(box, [
      ["run_code", { path, code: "answer" }],
      ["noteboard_query", { query: "Squares" }],
    ]);
    assert.match(variable.text, /^42$/m);
    assert.match(found.text, /1 note\./);
  });

  productTest(`${name} reaches notebench serve, and is told only of board tools that it then has`, async (box) => {
    await agent.configure(box, "--url", (await Service.start(box)).url);
    // Claude Code fetches the new list in the background.
    const awaited = agent === CLAUDE_CODE ? "mcp__notebench__noteboard_query" : undefined;
    const { requests, results: [added] } = await agent.ask(box, [["canvas_add_note", { title: "First" }]], { awaited });
    assert.match(added.text, /Added note/);
    assert.equal(JSON.stringify(requests).includes("noteboard_"), agent === CLAUDE_CODE);
  });
}

productTest("with nobody to approve, Codex reads and takes notes, and runs no code", async (box) => {
  box.write(path, notebook([code("open('ran', 'w')")]));
  await CODEX.configure(box);
  const mild = [
    ["list_notebooks", {}, /n\.ipynb/],
    ["open_notebook", { path }, /1 cell/],
    ["read_notebook", { path }, /open\('ran'/],
    ["notebook_history", { path }, /No changes are recorded/],
    ["kernel_status", {}, /keeps a port open/],
    ["list_servers", {}, /Jupyter Server/],
    ["canvas_add_note", { title: "Read" }, /Added note/],
  ];
  const refused = /approval is unavailable/;
  const running = [
    ["execute_cells", { path, all: true }, refused],
    ["edit_notebook", { path, run: true, operations: [{ op: "insert", source: "open('ran', 'w')" }] }, refused],
    ["run_code", { path, code: "open('ran', 'w')" }, refused],
    ["restart_kernel", { path, runAll: true }, refused],
    ["rewind_kernel", { path }, refused],
    ["verify_notebook", { path }, refused],
    ["inspect_variables", { path, name: "x" }, refused],
    ["wait_for_run", { path, input: "!open('ran', 'w')" }, refused],
  ];
  const steps = [...mild, ...running];
  const { results } = await CODEX.ask(box, steps, { isApproved: false });
  for (const [index, [, , expected]] of steps.entries()) assert.match(results[index].text, expected);
  assert.throws(() => box.text("ran"), Deno.errors.NotFound);
});
