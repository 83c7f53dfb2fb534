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
print(json.dumps([[cell.cell_type, cell.source, cell.metadata.get("tags")] for cell in cells]))
`;

/** The cells that jupytext finds in the script. A Python script also has to compile. */
function readBack(notebook: NotebookContent): unknown[] {
  const input = exportScript(notebook);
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

Deno.test("exportScript fills a block that held only magics", () => {
  assert.deepEqual(
    readBack(notebookOf([code("if True:\n    !ls\n    !pwd\nelse:  # why\n    %time 1")])),
    essentials([code("if True:\n    !ls\n    !pwd\n    pass\nelse:  # why\n    %time 1\n    pass")]),
  );
});

Deno.test("exportScript lets no kind of line end carry text out of a comment", () => {
  const script = exportScript(notebookOf([markdown("a\rrun()\u2028run()")], "javascript"));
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
