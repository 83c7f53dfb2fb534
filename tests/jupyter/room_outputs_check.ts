/** Whoever runs a cell, JupyterLab's page, the room and the file end up with the same outputs. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { becomes } from "../browser/waiting.ts";
import { code } from "../support/notebooks.ts";
import { productTest } from "../support/product.ts";
import { gate, labNotebook, startLab } from "./lab_tab.ts";

const SEED = Number(Deno.env.get("NOTEBENCH_SEED") ?? 1);
const STEPS = Number(Deno.env.get("NOTEBENCH_LAB_STEPS") ?? 25);
const MOST_CELLS = 5;

const say = (text, more = "") => `print(${JSON.stringify(text)}, flush=True${more})`;
const warn = (text) => say(text, ", file=__import__('sys').stderr");

async function rerunsReplaceOutputs(box, { tab, agent }) {
  const stream = (text) => ({ output_type: "stream", name: "stdout", text });
  const path = box.write(
    "n.ipynb",
    labNotebook([
      code('x = 21; print("first", x)'),
      code("pass", { execution_count: 9, outputs: [stream("in two "), stream("pieces\n")] }),
    ]),
  );
  await tab.open(path);
  await tab.command(0, "run-cell");
  const replace = { op: "replace", cellId: "c0", oldText: "21", newText: "22" };
  await becomes(() => agent.call("read_notebook", { path }), /first 21/);
  await agent.edit(path, replace);
  await becomes(() => tab.isMarked(0), true);
  await agent.call("execute_cells", { path, cellIds: ["c0"] });
  await becomes(async () => (await tab.drawn())[0].outputs, ["first 22\n"]);
  await becomes(() => box.shown(path, 0), "first 22\n");
  await becomes(() => tab.isMarked(0), false);

  const rerun = (cellId, lines, options = {}) =>
    agent.call("edit_notebook", {
      path,
      operations: [{ op: "update", cellId, source: lines.join("\n") }],
      run: true,
      ...options,
    });
  const [, entry] = /entry=(\d+)/.exec(await rerun("c1", [say("one")]));
  await tab.shows(box, path, 1, ["one\n"]);
  await agent.call("notebook_history", { path, entry: Number(entry), restore: true });
  await tab.shows(box, path, 1, ["in two pieces\n"]);

  // A line that is redrawn, and then a display above a stream.
  await rerun("c0", [
    "shown = display('old', display_id=True)",
    say("log\n10% 😀", ", end=''"),
    gate(box, "redraw"),
    say("\r99% 😁", ", end=''"),
    gate(box, "update"),
    "shown.update('new')",
    warn("end"),
  ], { timeoutSeconds: 0 });
  const outputs = async () => (await tab.drawn())[0].outputs;
  await becomes(outputs, ["'old'", "log\n10% 😀"]);
  box.write("redraw", "");
  await becomes(outputs, ["'old'", "log\n99% 😁"]);
  await tab.type(0, " # typed meanwhile");
  box.write("update", "");
  await agent.call("wait_for_run", { path });
  await tab.shows(box, path, 0, ["'new'", "log\n99% 😁", "end\n"]);
  assert.equal(await tab.isMarked(0), true);

  // Both run one cell at once, and the later run's outputs are the ones that stay.
  const counting = (name) => ["x += 1", "print('begun', x, flush=True)", gate(box, name), "print('ended', x)"];
  await agent.call("read_notebook", { path });
  await rerun("c1", counting("agent-first"), { timeoutSeconds: 0 });
  await becomes(async () => (await tab.drawn())[1].outputs, ["begun 23\n"]);
  let ran = tab.command(1, "run-cell");
  await becomes(() => box.shown(path, 1), "");
  box.write("agent-first", "");
  assert.match(await agent.call("wait_for_run", { path }), /ended 23/);
  await ran;
  await tab.shows(box, path, 1, ["begun 24\nended 24\n"]);

  // The agent's outputs race with the end of the person's run in the tab, so one round shows little.
  for (let x = 25; x < 35; x += 2) {
    await tab.type(1, counting(`person-first-${x}`).join("\n"), { over: true });
    ran = tab.command(1, "run-cell");
    await becomes(() => box.shown(path, 1), `begun ${x}\n`);
    await agent.call("execute_cells", { path, cellIds: ["c1"], timeoutSeconds: 0 });
    box.write(`person-first-${x}`, "");
    await Promise.all([ran, agent.call("wait_for_run", { path })]);
    await tab.shows(box, path, 1, [`begun ${x + 1}\nended ${x + 1}\n`]);
  }
}

/** Lines of Python, each with what it does to the outputs so far, which are `[kind, text]`. */
const STATEMENTS = {
  out: (word) => [say(word), (outputs) => write(outputs, "out", `${word}\n`)],
  err: (word) => [warn(word), (outputs) => write(outputs, "err", `${word}\n`)],
  bar: (word) => [
    `${say("0", ", end=''")}; ${say(`\r${word}`)}`,
    (outputs) => write(outputs, "out", `${word}\n`),
  ],
  show: (word) => [`display(${JSON.stringify(word)});`, (outputs) => outputs.push(["display", `'${word}'`])],
  clear: () => ["__import__('IPython').display.clear_output()", (outputs) => outputs.splice(0)],
  // Long enough for the agent's outputs so far to be saved.
  pause: () => ["__import__('time').sleep(1.1)", () => {}],
};

function write(outputs, kind, text) {
  if (outputs.at(-1)?.[0] === kind) outputs.at(-1)[1] += text;
  else outputs.push([kind, text]);
}

const kinds = Object.keys(STATEMENTS).map((kind) => ({
  arbitrary: fc.constant(kind),
  weight: kind === "pause" ? 1 : 4,
}));
const programs = fc.array(fc.tuple(fc.oneof(...kinds), fc.constantFrom("a", "ab", "b", "汉😀")), {
  minLength: 1,
  maxLength: 4,
}).map((statements) => {
  const outputs = [];
  const lines = statements.map(([kind, word]) => STATEMENTS[kind](word));
  for (const [, effect] of lines) effect(outputs);
  return { source: lines.map(([line]) => line).join("\n"), outputs: outputs.map(([, text]) => text) };
});
const steps = fc.record({
  who: fc.constantFrom("agent", "agent", "person"),
  what: fc.constantFrom("rewrite", "rewrite", "rewrite", "edit", "run", "run", "clear", "insert", "delete", "move"),
  place: fc.nat(59),
  program: programs,
});

async function randomWorkAgrees(box, { tab, agent }) {
  const path = box.write("random.ipynb", labNotebook([code("pass"), code("pass")]));
  await tab.open(path);
  /** What each cell should hold. `next` is what its source would put out. */
  const cells = [0, 1].map(() => ({ source: "pass", outputs: [], next: [] }));
  const sides = {
    agent: {
      edit: (_at, cellId, source) => agent.edit(path, { op: "update", cellId, source }),
      run: (_at, cellId) => agent.call("execute_cells", { path, cellIds: [cellId] }),
      clear: (_at, cellId) => agent.edit(path, { op: "clear_outputs", cellId }),
      insert: (at, _cellId, source) => agent.edit(path, { op: "insert", index: at, source }),
      delete: (_at, cellId) => agent.edit(path, { op: "delete", cellId }),
      move: (at, cellId) => agent.edit(path, { op: "move", cellId, index: at - 1 }),
    },
    person: {
      edit: (at, _cellId, source) => tab.type(at, source, { over: true }),
      run: (at) => tab.command(at, "run-cell"),
      clear: (at) => tab.command(at, "clear-cell-output"),
      insert: (at, _cellId, source) => tab.command(at, "insert-cell-above").then(() => tab.type(at, source)),
      delete: (at) => tab.command(at, "delete-cell"),
      move: (at) => tab.command(at, "move-cell-up"),
    },
  };
  const sampled = await fc.sample(steps, { seed: SEED, numRuns: STEPS, unbiased: true });
  for (const [number, step] of sampled.entries()) {
    const { who, what, place, program: { source, outputs: next } } = step;
    const at = place % cells.length;
    const isPossible = { insert: cells.length < MOST_CELLS, delete: cells.length > 1, move: at > 0 }[what] ?? true;
    const actions = what === "rewrite" || !isPossible ? ["edit", "run"] : [what];
    try {
      await agent.call("read_notebook", { path });
      const { id } = box.cells(path)[at];
      for (const action of actions) {
        await sides[who][action](at, id, source);
        if (action === "edit") Object.assign(cells[at], { source, next });
        else if (action === "run") cells[at].outputs = cells[at].next;
        else if (action === "clear") cells[at].outputs = [];
        else if (action === "insert") cells.splice(at, 0, { source, outputs: [], next });
        else if (action === "delete") cells.splice(at, 1);
        else cells.splice(at - 1, 0, ...cells.splice(at, 1));
      }
      const content = (cells) => cells.map(({ source, outputs }) => ({ source, outputs }));
      await becomes(async () => content(await tab.drawn()), content(cells));
      assert.deepEqual(content(await tab.agreesWith(box, path)), content(cells));
      if (actions.includes("run")) await becomes(() => tab.isMarked(at), false);
    } catch (cause) {
      throw new Error(`Seed ${SEED}, step ${number}: ${who}, ${actions} at ${at}`, { cause });
    }
  }
}

productTest(
  "the page, the room and the file agree after reruns, and after random work from both sides",
  async (box) => {
    const lab = await startLab(box);
    await rerunsReplaceOutputs(box, lab);
    await randomWorkAgrees(box, lab);
  },
);
