/** Builders for the tests of exports. */
import type { CellContent, NotebookContent, Output } from "../common/notebook/format.ts";
import { TINY_PNG } from "../common/outputs/test_outputs.ts";
import type { ExportFormat } from "./formats.ts";
import { exportNotebook } from "./mod.ts";
import { selectCells } from "./selection.ts";

export const PNG_URI = `data:image/png;base64,${TINY_PNG}`;

const FILES = new Map([
  ["img/a b.png", Uint8Array.fromBase64(TINY_PNG)],
  [".env", new TextEncoder().encode("PASSWORD=1")],
]);

export function code(source: string, ...outputs: Output[]): CellContent {
  return { type: "code", source, outputs, metadata: {}, attachments: {}, executionCount: 1 };
}

/** The cell has the attachment `dot.png`. */
export function markdown(source: string): CellContent {
  return { ...code(source), type: "markdown", attachments: { "dot.png": { "image/png": TINY_PNG } } };
}

export function notebookOf(cells: CellContent[], language = "python"): NotebookContent {
  return { metadata: {}, language, cells };
}

/** Until it is disposed of, Plotly charts get no picture. The real environment is shared with other files' tests. */
export function withoutBrowser(): Disposable {
  const { get } = Deno.env;
  Deno.env.get = (name) => name === "NOTEBENCH_BROWSER" ? "none" : get(name);
  return { [Symbol.dispose]: () => void (Deno.env.get = get) };
}

/** The image `img/a b.png` and the text file `.env` lie beside the notebook. */
export async function exportCells(format: ExportFormat, ...cells: CellContent[]): Promise<string> {
  const parts = await exportNotebook({ ...notebookOf([]), cells: selectCells(cells, false, () => {}) }, format, {
    name: "</title> & more",
    omit() {},
    readAsset: (path) => Promise.resolve(FILES.get(path)),
  });
  return parts.join("");
}
