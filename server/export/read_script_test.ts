import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { parse } from "yaml";
import { corpusNotebooks, NO_CORPUS, PYTHON } from "../../tests/support/paths.ts";
import type { NotebookContent } from "../common/notebook/format.ts";
import { parseNotebook } from "../common/notebook/parse.ts";
import { attempt } from "../files/lenient.ts";
import { exportExtension } from "./formats.ts";
import { readScript } from "./read_script.ts";
import { exportScript } from "./script.ts";
import { code, notebookOf } from "./test_notebooks.ts";

const HEADER = `# ---
# title: Sales
# jupyter:
#   jupytext:
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Team
#     language: python
#     name: team
# ---

`;
const FORMS = `# %% [markdown]
# # A heading
#
# \`\`\`mermaid
# %% a diagram's comment
# \`\`\`

# %% [md]
"""
Text in a string
# %%
"""

# %% [raw] format="text/html"
# <b>raw</b>

# %% A title tags=["parameters", "a b"] slideshow={"slide_type": "slide"} n=1
def f():
    # %time g()
    return """
# %time in a string
"""


# %%% Deeper [markdown] tags=['single'] hide=True
# text

#%% {"tags": ["json"]}
# %matplotlib inline
# !ls \\
#   -l
# files = !ls
# # %time was a comment
# %time stays # noescape

# %% language="bash" magic_args="-s x"
# echo 1

# %% active="ipynb"
# only_in_notebook()

# %% tags=["active-py"]
only_in_script()

# %%

# In[3]:
a = 1

# <codecell>
# %%time
b = 2
`;
const JUPYTEXT = `
import json, sys, jupytext
layout = ("lines_to_next_cell", "cell_marker", "region_name", "jupytext")
print(json.dumps([
    [
        {"type": cell.cell_type, "source": cell.source, "metadata": {k: v for k, v in cell.metadata.items() if k not in layout}}
        for cell in jupytext.reads(text, ending[1:] + ":percent").cells
    ]
    for text, ending in json.load(sys.stdin.buffer)
]))
`;

const cellsOf = (text: string, ending = ".py"): ReturnType<typeof readScript>["cells"] =>
  readScript(text, ending, parse).cells;

Deno.test("readScript finds the cells that jupytext finds", () => {
  const scripts = [
    [`${HEADER}${FORMS}\n# %%\n# len?\n# ls -l\n`, ".py"],
    [`#!/usr/bin/env python\n# -*- coding: utf-8 -*-\nimport os\n\n${FORMS}`, ".py"],
    ["# %% [markdown]\n# Text\n\n# %%\n# %magic\nx <- 1\n", ".R"],
    ["// %% [markdown]\n// Text\n\n// %%\nlet x = 1;\n", ".ts"],
  ];
  const expected = JSON.parse(execFileSync(PYTHON, ["-c", JUPYTEXT], { input: JSON.stringify(scripts) }).toString());
  assert.deepEqual(scripts.map(([text, ending]) => cellsOf(text, ending)), expected);
  assert.deepEqual(cellsOf(`\ufeff${scripts[0][0].replaceAll("\n", "\r\n")}`), expected[0]);
  assert.deepEqual(readScript(HEADER, ".py", parse).metadata.kernelspec, {
    display_name: "Team",
    language: "python",
    name: "team",
  });
});

Deno.test("readScript makes no command of a person's remark, and takes VS Code's other markers", () => {
  const remarks = "# ---\n# My script\n# ---\n# rm old files\n# why?\n# ! careful";
  assert.deepEqual(
    cellsOf(`${remarks}\n#%%[markdown]\n# a\n\n\n\n# <markdowncell>\n# b\n# %% mean = sum / n\n`),
    [
      { type: "code", source: remarks, metadata: {} },
      { type: "markdown", source: "a", metadata: {} },
      { type: "markdown", source: "b", metadata: {} },
      { type: "code", source: "", metadata: { title: "mean = sum / n" } },
    ],
  );
  assert.throws(() => cellsOf(HEADER.replace("percent", "light")), /"light" format/);
});

/** A type that nbformat 4 lacks, such as "heading", is written as raw. */
const kindOf = (type: string): string => type === "code" || type === "markdown" ? type : "raw";
// deno-lint-ignore no-control-regex
const LINE_END = /\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]/g;

function assertComesBack(notebook: NotebookContent): void {
  const cells = cellsOf(exportScript(notebook, () => {}), exportExtension("script", notebook));
  const essentials = (
    { type, source, metadata: { tags } }: (typeof cells)[0] | NotebookContent["cells"][0],
  ) => [kindOf(type), source.replace(LINE_END, "\n"), tags ?? []];
  assert.deepEqual(cells.map(essentials), notebook.cells.map(essentials));
}

Deno.test("an exported script comes back as the same cells", async () => {
  const line = fc.array(
    fc.constantFrom(
      ...'#|# |// |%%|%% |\\|\\| |    |%time x|%matplotlib|!ls|x = |x?|ls|"""|"|(|)|In[1]:|```|if x:|[raw]'.split("|"),
      "from __future__ import annotations",
      "display(1)",
    ),
    { maxLength: 4 },
  ).map((parts) => parts.join(""));
  const cell = fc.record({
    type: fc.constantFrom("code", "code", "markdown", "raw"),
    source: fc.array(line, { maxLength: 4 }).map((lines) => lines.join("\n")),
    metadata: fc.record({ tags: fc.subarray(["a=b {", "skip-execution", "active-py"], { maxLength: 1 }) }),
  }).map((fields) => ({ ...code(""), ...fields }));
  await fc.assert(
    fc.property(
      fc.array(cell, { maxLength: 3 }),
      fc.constantFrom("python", "python", "r", "typescript"),
      (cells, language) => assertComesBack(notebookOf(cells, language)),
    ),
    { seed: 20, numRuns: 5_000 },
  );
});

Deno.test("the corpus comes back from its scripts as the same cells", { ignore: NO_CORPUS }, () => {
  // Some are there because they cannot be opened.
  const notebooks = corpusNotebooks().flatMap((path) => attempt(() => parseNotebook(Deno.readFileSync(path))) ?? []);
  assert.ok(notebooks.length > corpusNotebooks().length * 0.8);
  notebooks.forEach(assertComesBack);
});
