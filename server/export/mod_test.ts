import assert from "node:assert/strict";
import * as fc from "fast-check";
import { corpusNotebooks, NO_CORPUS } from "../../tests/support/paths.ts";
import { Failure } from "../common/failure.ts";
import type { NotebookContent } from "../common/notebook/format.ts";
import { parseNotebook } from "../common/notebook/parse.ts";
import { chartToDraw } from "../common/outputs/charts/to_draw.ts";
import { bundleOf } from "../common/outputs/mime.ts";
import { renderOutput } from "../common/outputs/render.ts";
import { invalidOutputs } from "../common/outputs/test_outputs.ts";
import { EXPORT_FORMATS } from "./formats.ts";
import { exportNotebook } from "./mod.ts";
import { code, exportCells, withoutBrowser } from "./test_notebooks.ts";

Deno.test("exportNotebook keeps the cell whatever is wrong with its output", async () => {
  await fc.assert(
    fc.asyncProperty(invalidOutputs, async (output) => {
      // A chart starts a process, so tests/blackbox/chart_pictures_test.ts has those that are invalid.
      fc.pre(!chartToDraw(bundleOf(output)));
      for (const format of EXPORT_FORMATS) assert.match(await exportCells(format, code("kept", output)), /kept/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

function* readableCorpus(): Generator<[path: string, notebook: NotebookContent]> {
  for (const path of corpusNotebooks()) {
    try {
      yield [path, parseNotebook(Deno.readFileSync(path))];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
}

Deno.test("every readable notebook of the corpus renders and exports", { ignore: NO_CORPUS }, async () => {
  using _ = withoutBrowser();
  const notebooks = [...readableCorpus()];
  assert.ok(notebooks.length > corpusNotebooks().length * 0.8);
  for (const [path, notebook] of notebooks) {
    for (const output of notebook.cells.flatMap((cell) => cell.outputs)) {
      const { text } = await renderOutput(output);
      assert.ok(!text.includes("\x1b") && !text.includes("[unreadable output:"), path);
      assert.doesNotMatch(text, /[A-Za-z0-9+/]{200}/, path);
    }
    const hasSource = notebook.cells.some((cell) => cell.source.trim());
    for (const format of EXPORT_FORMATS) {
      const options = { name: "", omit() {}, readAsset: () => Promise.resolve(undefined) };
      const text = (await exportNotebook(notebook, format, options)).join("");
      assert.ok(text !== "" || !hasSource, path);
      if (format !== "html") continue;
      assert.doesNotMatch(
        text.split("</main>")[0],
        /<script(?! type="application\/json">)|<[^<>]*\ssrc="(?!data:)/,
        path,
      );
      if (!text.includes('<div class="frame"')) assert.doesNotMatch(text, /<script/, path);
    }
  }
});
