import assert from "node:assert/strict";
import { cellsOf, errorOf, outcomeOf, partsOf } from "./reply.ts";

Deno.test("cellsOf joins a cell's diff to its run, and leaves out the words between and after", () => {
  const reply = [
    "Saved a.ipynb, revision=1f.",
    "[0] code id=gone rev=aa deleted",
    "[1] code id=b rev=bb edited, moved",
    "@@ line 1 @@",
    "-1",
    "+1 / 0",
    "Stopped: cell [1] id=b failed with ZeroDivisionError.",
    "[1] code id=b rev=bb count=7 (error, 1.5 s)",
    "- not a diff",
    "Not run: cell [2] id=c.",
  ].join("\n");
  const [gone, edited, ...rest] = cellsOf("edit_notebook", reply);
  assert.deepEqual([gone.marks, edited.marks, rest], [["deleted"], ["edited", "failed"], []]);
  assert.deepEqual([edited.diff, edited.output, edited.count], [["@@ line 1 @@", "-1", "+1 / 0"], ["- not a diff"], 7]);
  assert.equal(outcomeOf(reply), "failed");
});

Deno.test("outcomeOf is not misled by what a cell prints", () => {
  const reply = "Ran 1 cell.\n[0] code id=a rev=aa count=1 (ok)\nInterrupted. Retrying.\nStill running: 4 jobs";
  assert.equal(outcomeOf(reply), undefined);
});

Deno.test("errorOf gives the exception under a library's frames", () => {
  const frames = "File /lib/a.py:1, in f()\n--> 1 g()\n".repeat(7);
  const [cell] = cellsOf("execute_cells", `[0] code id=a rev=aa (error)\nNote: start\n${frames}\nKeyError: 'x'`);
  assert.equal(errorOf(cell), "KeyError: 'x'");
});

Deno.test("cellsOf parts a read cell's source from its output", () => {
  const [{ source, output }] = cellsOf("read_notebook", "\n[0] code id=a rev=aa (ran)\nx\n--- output\n1");
  assert.deepEqual([source, output], [["x"], ["1"]]);
});

Deno.test("partsOf finds a table between texts, with its escaped bars", () => {
  assert.deepEqual(partsOf(["before", "|  | a |", "|---|---|", "| 0 | x\\|y |", "| not a row"]), [
    { text: "before" },
    { rows: [["", "a"], ["0", "x|y"]] },
    { text: "| not a row" },
  ]);
});
