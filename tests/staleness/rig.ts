/** A notebook that is driven through the tools, beside an oracle that runs the same cells from the top. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { code, notebook } from "../support/notebooks.ts";
import { ANALYSIS_PYTHON } from "../support/paths.ts";

export class Oracle {
  #runs = 0;

  constructor(readonly box, libraries = [], { python = ANALYSIS_PYTHON, seconds = 600 } = {}) {
    const args = [join(import.meta.dirname, "oracle.py"), ...libraries];
    const env = { IPYTHONDIR: join(box.folder, "ipython"), SECONDS: String(seconds) };
    const child = new Deno.Command(python, { args, env, stdin: "piped", stdout: "piped" }).spawn();
    this.writer = child.stdin.getWriter();
    this.lines = linesOf(child.stdout);
    box.cleanUps.push(async () => {
      await this.writer.close();
      await child.status;
    });
  }

  /** Runs the cells in a copy of the folder as it now is. Gives null if they end the process, or take too long. */
  async run(folder, cells) {
    const copy = join(this.box.folder, `oracle-${this.#runs++}`);
    cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith("__pycache__") });
    await this.writer.write(new TextEncoder().encode(`${JSON.stringify({ folder: copy, cells })}\n`));
    const results = JSON.parse((await this.lines.next()).value);
    Deno.removeSync(copy, { recursive: true });
    return results;
  }
}

async function* linesOf(stream) {
  let text = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (text + chunk).split("\n");
    text = lines.pop();
    yield* lines;
  }
}

export function analyst(box) {
  return box.agent({ env: { NOTEBENCH_PYTHON: ANALYSIS_PYTHON, NOTEBENCH_STRICT_OBSERVER: "1" } });
}

/** Its cells are c0, c1 and so on. */
export class Subject {
  constructor(readonly box, readonly agent, readonly folder) {
    this.path = `${folder}/n.ipynb`;
  }

  async begin(sources, files = {}) {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.box.write(this.path, notebook(sources.map((source) => code(source))));
    await this.call("open_notebook");
    return await this.call("execute_cells", { all: true, stopOnError: false, timeoutSeconds: 600 });
  }

  call(name, args = {}) {
    return this.agent.call(name, { path: this.path, ...args }, { timeout: 700_000 });
  }

  write(name, text) {
    this.box.write(`${this.folder}/${name}`, text);
  }

  update(cellId, source, run = false) {
    return this.call("edit_notebook", { operations: [{ op: "update", cellId, source }], run });
  }

  async cells() {
    const saved = this.box.cells(this.path);
    return (await this.agent.json("open_notebook", { path: this.path })).cells.map((cell, at) => ({
      ...cell,
      source: [saved[at].source].flat().join(""),
      text: saved[at].outputs.flatMap(({ name, text }) => name === "stdout" ? text : []).join(""),
      result: saved[at].outputs.flatMap(({ output_type, data }) =>
        output_type === "execute_result" ? data["text/plain"] ?? [] : []
      ).join(""),
      error: saved[at].outputs.find(({ ename }) => ename)?.ename ?? null,
    }));
  }

  /** Gives the reply, and the ids of the cells that ran, in order. */
  async runStale() {
    const last = Math.max(...this.box.cells(this.path).map(({ execution_count }) => execution_count));
    const reply = await this.call("execute_cells", { stale: true, stopOnError: false, timeoutSeconds: 600 });
    const listed = [...reply.matchAll(/^\[\d+\] code id=(\S+)/gm)].map(([, id]) => id);
    if (listed.length <= 5 && !/^(Same output as you saw|No output): /m.test(reply)) return { reply, ran: listed };
    // A long reply leads with what changed, and only counts the cells that have nothing new.
    const ran = this.box.cells(this.path).filter(({ execution_count: count }) => count > last);
    return { reply, ran: ran.sort((a, b) => a.execution_count - b.execution_count).map(({ id }) => id) };
  }

  async fromTheTop(oracle, extra = []) {
    return await oracle.run(this.box.path(this.folder), [...this.box.sources(this.path), ...extra]);
  }
}

/** The cells that are called fresh, and show something else than a run from the top does. */
export function falselyFresh(cells, expected) {
  assert.ok(expected.length >= cells.length);
  return cells.flatMap(({ id, state, source, text, error }, at) =>
    state === "fresh" && (text !== expected[at].text || error !== expected[at].error)
      ? { id, source, got: [text, error], expected: [expected[at].text, expected[at].error] }
      : []
  );
}
