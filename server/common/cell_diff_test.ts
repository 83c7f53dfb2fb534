import assert from "node:assert/strict";
import { code, notebook } from "../../tests/support/notebooks.ts";
import { diffCell } from "./cell_diff.ts";
import { parseNotebook } from "./notebook/parse.ts";

function charted(color, count) {
  const data = { "application/vnd.plotly.v1+json": { data: [{ type: "bar", y: [1, 2], marker: { color } }] } };
  const cell = code("plot()", {
    execution_count: count,
    outputs: [{ output_type: "display_data", metadata: {}, data }],
  });
  return parseNotebook(new TextEncoder().encode(JSON.stringify(notebook([cell])))).cells[0];
}

Deno.test("a chart that differs is a change, even where its summary reads the same", async () => {
  assert.equal((await diffCell(charted("red", 1), charted("blue", 2)))?.outputs, "");
  assert.equal(await diffCell(charted("red", 1), charted("red", 2)), undefined);
});
