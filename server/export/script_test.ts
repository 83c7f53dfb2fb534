import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { PYTHON } from "../../tests/support/paths.ts";
import type { CellContent, NotebookContent } from "../common/notebook/format.ts";
import { exportExtension } from "./formats.ts";
import { exportScript } from "./script.ts";
import { code, markdown, notebookOf } from "./test_notebooks.ts";

const READER = `
import json, sys, jupytext
text = sys.stdin.buffer.read().decode()
if sys.argv[1] == ".py":
    compile(text, "script", "exec")
cells = jupytext.reads(text, sys.argv[1]).cells
assert all(cell.cell_type == "raw" for cell in cells if cell.metadata.get("generated"))
print(json.dumps([[cell.cell_type, cell.source, cell.metadata.get("tags")] for cell in cells if not cell.metadata.get("generated")]))
`;

/** The cells that jupytext finds in the script, but for the generated ones. A Python script also has to compile. */
function readBack(notebook: NotebookContent): unknown[] {
  const input = exportScript(notebook, () => {});
  return JSON.parse(execFileSync(PYTHON, ["-c", READER, exportExtension("script", notebook)], { input }).toString());
}

function essentials(cells: CellContent[]): unknown[] {
  return cells.map(({ type, source, metadata }) => [type, source, metadata.tags ?? null]);
}

Deno.test("exportScript writes valid Python that jupytext reads back to the same cells", () => {
  const cells = [
    markdown('# Title 中文\n\nIt\'s """ text\n%time is a magic'),
    { ...code("a = 1"), metadata: { tags: ["parameters", "a b"] } },
    code("%matplotlib inline\n!ls -l \\\n  /tmp\nfiles = !ls\nlen?\ncd ..\nls = 1"),
    code("# %time old\n# !old\n# copy the data\n# why?\n# plain"),
    code('text = """\n%not magic\n# %%\n!nor this\n"""\nb = (5\n%a\n!= 2)'),
    code("for i in []:\n    %time i\n    print(i)"),
    code("%%time\nc = 1"),
    code("%%bash\necho 'a\n\nls"),
    code('unclosed = """'),
    code(""),
    code("from __future__ import annotations\nd = 1"),
    code("a, b = !ls\npip install x"),
    code("if True:\n    !ls\nelse:  # why\n    %matplotlib inline"),
    code("await f()"),
    { ...code("1 / 0"), metadata: { tags: ["skip-execution"] } },
    { ...code("raw text"), type: "raw" },
  ];
  assert.deepEqual(readBack(notebookOf(cells)), essentials(cells));
});

Deno.test("exportScript escapes lines that would start a cell", () => {
  assert.deepEqual(
    readBack(notebookOf([code("a = 1\n# %% [code]\n#%%\n# In[1]:"), markdown("a\n%% b")])),
    essentials([code("a = 1\n# # %% [code]\n# #%%\n# # In[1]:"), markdown("a\n\\%% b")]),
  );
});

Deno.test("exportScript adds no cell for code that runs as it is", () => {
  const sources = [
    '"""Notes"""\nfrom __future__ import annotations',
    "%matplotlib inline\n%load_ext autoreload\nlen?",
    '%%time\nprint("a = %d" % 1)\ncat = 1\ncat',
    "async def f():\n    await g()\nfor _ in []: print(_)",
    "import os",
  ];
  const script = exportScript(notebookOf(sources.map((source) => code(source))), () => assert.fail("left out"));
  assert.doesNotMatch(script, /active=/);
});

Deno.test("exportScript tells of a cell that reads an earlier result", () => {
  const told: number[] = [];
  exportScript(notebookOf([code("1"), code("x = _ + 1"), code("Out[1]"), code("'_'")]), (index) => told.push(index));
  assert.deepEqual(told, [1, 2]);
});

Deno.test("exportScript tells of a cell that uses the kernel itself", () => {
  const told: number[] = [];
  const sources = ["ip = get_ipython()", "ip.kernel.session", "svm.kernel", "get_ipython().kernel.do_shutdown(True)"];
  exportScript(notebookOf(sources.map((source) => code(source))), (index) => told.push(index));
  assert.deepEqual(told, [1, 3]);
});

Deno.test("exportScript lets no kind of line end carry text out of a comment", () => {
  const script = exportScript(notebookOf([markdown("a\rrun()\u2028run()")], "javascript"), () => {});
  assert.ok(script.endsWith("// %% [markdown]\n// a\n// run()\n// run()\n"));
});

Deno.test("exportScript comments in the notebook's language", () => {
  const cells = [markdown("Text"), code("x = 1\n!x")];
  for (const language of ["r", "julia", "javascript"]) {
    assert.deepEqual(readBack(notebookOf(cells, language)), essentials(cells));
  }
});

Deno.test("exportExtension takes only a plain extension from the notebook", () => {
  const stating = (file_extension: string): string =>
    exportExtension("script", { language: "stata", metadata: { language_info: { file_extension } }, cells: [] });
  assert.deepEqual([".do", "/../x", ".ipynb"].map(stating), [".do", ".txt", ".txt"]);
  assert.equal(exportExtension("script", notebookOf([], "r")), ".R");
});
