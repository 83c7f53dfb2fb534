import assert from "node:assert/strict";
import { concat, decode, encode } from "../bytes.ts";
import { parseNotebook } from "./parse.ts";

const CELL = '{"cell_type": "raw", "source": ""}';
const textOf = (notebook) => decode(concat([...notebook.chunks()]));

Deno.test("setting a notebook's metadata leaves its other bytes, wherever the cells lie and however many", () => {
  const files = [
    ['{\r\n  "cells": CELLS,\r\n  "metadata": {\r\n    "z": 1.0\r\n  }\r\n}\r\n', '"z"', '"k": 1,\r\n    "z"'],
    [' {"metadata":{"k":{"old":[]},"z":NaN},"cells":CELLS}', '{"old":[]}', "1"],
    ['{\n "cells": CELLS,\n "nbformat": 4\n}', '"nbformat"', '"metadata": {\n  "k": 1\n },\n "nbformat"'],
    ['{"metadata": null, "cells": CELLS}', "null", '{"k":1}'],
  ];
  for (const [shape, old, wanted] of files) {
    for (const cells of ["[]", `[${CELL}]`, `[ ${CELL} ,${CELL}, ${CELL} ]`]) {
      const text = shape.replace("CELLS", cells);
      const changed = parseNotebook(encode(text)).apply([{ kind: "metadata", values: { k: 1 } }]);
      assert.deepEqual([textOf(changed), changed.metadata.k], [text.replace(old, wanted), 1]);
      const emptied = changed.apply(changed.cells.map(({ id }) => ({ kind: "remove", id })));
      assert.equal(textOf(emptied), shape.replace("CELLS", "[]").replace(old, wanted));
    }
  }
});
