/** Every reply here is the real server's, so that a change of its wording fails a test and not a card. */
import assert from "node:assert/strict";
import { code, gate, notebook } from "../../../tests/support/notebooks.ts";
import { productTest } from "../../../tests/support/product.ts";
import { withHarnessAdvice, withoutImageNumbers, withWayToValues } from "./advice.ts";
import { canvasOf, notesOf, skippedIn } from "./board.ts";
import { cellsOf, CHART_SUMMARY, errorOf, FIGURE_CAPTION, outcomeOf, partsOf, staleIn, verdictOf } from "./notebook.ts";

const path = "n.ipynb";
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const TABLE = "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>x|y</td></tr></tbody></table>";

const shows = (data) => `display(${JSON.stringify(data)}, raw=True)\n`;
const insert = (source) => ({ op: "insert", source });
const marksIn = (tool, reply) => cellsOf(tool, reply).map(({ marks }) => marks.join());
const unnamed = (notes) => notes.map(({ title, excerpt, color, tags }) => [title, excerpt, color, tags]);

async function checkEdits(box, agent) {
  box.write(path, notebook(["gone", "rate = 1", "rate * 2", "last"].map((source) => code(source))));
  await agent.call("execute_cells", { path, cellIds: ["c1", "c2"] });
  const [read] = cellsOf("read_notebook", await agent.call("read_notebook", { path, from: 2 }));
  assert.deepEqual([read.source, partsOf(read.output)], [["rate * 2"], [{ text: "2" }]]);

  await agent.call("open_notebook", { path });
  const operations = [
    { op: "delete", cellId: "c0" },
    { op: "update", cellId: "c1", source: "rate = 2\nprint('- no diff\\nInterrupted. Retrying.')" },
    { op: "move", cellId: "c3", index: 0 },
  ];
  const reply = await agent.call("edit_notebook", { path, operations, run: true });
  assert.deepEqual(marksIn("edit_notebook", reply).sort(), ["deleted", "edited,ran", "moved"]);
  const { index, count, diff, output } = cellsOf("edit_notebook", reply).find(({ id }) => id === "c1");
  assert.deepEqual([index, count, diff.slice(1, 3)], [1, 3, ["-rate = 1", "+rate = 2"]]);
  assert.deepEqual([output, outcomeOf(reply)], [["- no diff", "Interrupted. Retrying."], undefined]);
  assert.deepEqual(staleIn(reply), [{ index: 2, id: "c2" }]);
}

async function checkOutputs(agent) {
  const rich = "print('before')\n" + shows({ "text/html": TABLE }) + shows({ "image/png": PNG }) +
    shows({ "application/vnd.plotly.v1+json": { data: [] } }) + shows({ "application/vnd.vegalite.v5+json": {} });
  const failing = "print('Note: start\\n' * 12)\nimport json\njson.loads('{')";
  const reply = await agent.run(path, rich, failing, "never");
  const [shown, failed] = cellsOf("edit_notebook", reply);
  assert.deepEqual(marksIn("edit_notebook", reply), ["inserted,ran", "inserted,failed", "inserted,notRun"]);
  assert.equal(outcomeOf(reply), "failed");
  assert.match(errorOf(failed), /^JSONDecodeError: /);
  assert.equal(failed.output.at(-1), errorOf(failed));
  const drawn = [FIGURE_CAPTION, CHART_SUMMARY];
  assert.deepEqual(drawn.map((pattern) => shown.output.filter((line) => pattern.test(line)).length), [1, 2]);
  assert.deepEqual(partsOf(shown.output).slice(0, 2), [{ text: "before" }, { rows: [["a"], ["x|y"]] }]);
  assert.match(shown.figures.join(), /^\.notebench\/figures\/[^,]+\.png$/);

  const scratch = withoutImageNumbers(await agent.call("run_code", { path, code: shows({ "image/png": PNG }) }));
  assert.doesNotMatch(scratch, /image 1/);
  assert.deepEqual(cellsOf("run_notebook_code", scratch).map(({ id, figures }) => [id, figures.length]), [[
    undefined,
    1,
  ]]);
  const cellIds = [failed.id, "c1"];
  assert.equal(outcomeOf(await agent.call("execute_cells", { path, cellIds, stopOnError: false })), "failed");
}

async function checkUnfinishedRuns(agent) {
  const operations = [gate("never"), "input()"].map(insert);
  const reply = await agent.call("edit_notebook", { path, operations, run: true, timeoutSeconds: 0 });
  assert.equal(outcomeOf(reply), "unfinished");
  for (let seen = reply; !/^started$/m.test(seen);) {
    seen = await agent.call("wait_for_run", { path, timeoutSeconds: 0.05 });
    assert.equal(outcomeOf(seen), "unfinished");
  }
  await agent.call("interrupt_kernel", { path });
  const cellIds = [cellsOf("edit_notebook", reply)[1].id];
  assert.equal(outcomeOf(await agent.call("execute_cells", { path, cellIds })), "waiting");
  assert.equal(outcomeOf(await agent.call("interrupt_kernel", { path })), "interrupted");
}

async function checkVerdicts(box, agent) {
  const verdict = async (args = {}) => verdictOf(await agent.call("verify_notebook", { path: "v.ipynb", ...args }));
  box.write("v.ipynb", notebook([code(gate("go"))]));
  assert.equal(await verdict({ timeoutSeconds: 0 }), "unfinished");
  assert.equal(await verdict({ stop: true }), "interrupted");
  box.write("go", "");
  assert.equal(await verdict(), "reproduces");
  const saved = { execution_count: 1, outputs: [{ output_type: "stream", name: "stdout", text: "1\n" }] };
  box.write("v.ipynb", notebook([code("print(2)", saved), code("1 / 0")]));
  const reply = await agent.call("verify_notebook", { path: "v.ipynb" });
  const [changed, failed] = cellsOf("verify_notebook", reply);
  assert.deepEqual([verdictOf(reply), marksIn("verify_notebook", reply)], ["differs", ["otherOutput", "failed"]]);
  assert.deepEqual([changed.id, changed.diff.slice(1)], ["c0", ["-1", "+2"]]);
  assert.match(failed.output.at(-1), /^ZeroDivisionError/);
}

async function checkBoard(agent) {
  const first = { title: 'A "b"', body: "One", tags: ["t"], color: "blue" };
  const added = await agent.call("canvas_add_note", first);
  const expected = [[first.title, "One", "blue", ["t"]]];
  assert.deepEqual([canvasOf(added), unnamed(notesOf(added, first))], ["Main", expected]);
  assert.deepEqual(unnamed(notesOf(await agent.call("noteboard_query"), {})), expected);
  const args = { notes: [first, { title: "C", body: "Two" }], deduplicate: true };
  const created = await agent.call("noteboard_create", args);
  assert.deepEqual([skippedIn(created), unnamed(notesOf(created, args))], [[0], [["C", "Two", undefined, []]]]);
}

async function checkAdvice(reader) {
  const refusals = [
    await reader.refused("outside_root", "read_notebook", { path: "../a.ipynb" }),
    await reader.refused("read_only", "open_notebook", { path: "a.ipynb", create: true }),
  ];
  for (const refusal of refusals) assert.doesNotMatch(withHarnessAdvice(refusal), / --\w/);
  assert.match(withWayToValues(await reader.call("inspect_variables", { path })), /Pass name/);
}

productTest("the DSH plugin understands the server's replies", async (box) => {
  const agent = await box.agent({ args: ["--tools=notebook,board"] });
  await checkEdits(box, agent);
  await checkOutputs(agent);
  await checkUnfinishedRuns(agent);
  await checkVerdicts(box, agent);
  await checkBoard(agent);
  await checkAdvice(await box.agent({ args: ["--read-only"] }));
});
