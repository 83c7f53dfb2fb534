import assert from "node:assert/strict";
import { PYTHON } from "./paths.ts";

export function code(source, fields = {}) {
  return {
    cell_type: "code",
    execution_count: null,
    metadata: {},
    outputs: [],
    source: source.match(/[^\n]*\n|[^\n]+/g) ?? [],
    ...fields,
  };
}

export function tagged(source, tag) {
  return code(source, { metadata: { tags: [tag] } });
}

/** The fields of a code cell that has run once, and printed this. */
export function printed(text) {
  return { execution_count: 1, outputs: [{ output_type: "stream", name: "stdout", text }] };
}

export function markdown(source, fields = {}) {
  return { cell_type: "markdown", metadata: {}, source: [source], ...fields };
}

/** From 4.5 on, cells that have no id are given c0, c1 and so on. */
export function notebook(cells, { minor = 5, metadata = {} } = {}) {
  const identified = minor < 5 ? cells : cells.map((cell, index) => ({ id: `c${index}`, ...cell }));
  return { cells: identified, metadata, nbformat: 4, nbformat_minor: minor };
}

export async function python(script, ...args) {
  const { success, stdout, stderr } = await new Deno.Command(PYTHON, { args: ["-c", script, ...args] }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

// nbformat.validate() repairs missing and duplicate ids, so the schema is asked directly.
const VALIDATE = `
import json, sys
from nbformat.validator import iter_validate
faults = {}
for path in sys.argv[1:]:
    notebook = json.load(open(path, encoding="utf-8-sig"))
    ids = [cell["id"] for cell in notebook["cells"] if "id" in cell]
    errors = [error.message[:300] for error in iter_validate(notebook)]
    if errors or len(ids) != len(set(ids)):
        faults[path] = errors or "duplicate ids"
print(json.dumps(faults))
`;

/** Checks files with Python's nbformat. */
export async function assertValid(...paths) {
  assert.ok(paths.length > 0);
  assert.deepEqual(JSON.parse(await python(VALIDATE, ...paths)), {});
}

/** Code that prints "started" and then waits for the test to create a file. */
export function gate(file = "go") {
  return `import os, time\nprint("started")\nwhile not os.path.exists(${JSON.stringify(file)}): time.sleep(0.01)\n`;
}
