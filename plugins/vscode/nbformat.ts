/** Between VS Code's cells and nbformat's. */
import { Buffer } from "node:buffer";
import * as vscode from "vscode";
import { Failure } from "../../server/common/failure.ts";
import { isJsonMime, joinText, type Output } from "../../server/common/notebook/format.ts";
import type { CellJson } from "../../server/common/vscode/protocol.ts";

const { NotebookCellKind: Kind, NotebookCellOutputItem: Item } = vscode;

/** VS Code shows the first form of an output that it has a renderer for. */
const RICHEST_FIRST = [/^application\/vnd\./, /html$/, /javascript$/, /latex$/, /markdown$/, /^image\//, /json$/];

/** How PNG, JPEG, GIF and WebP begin. */
const BASE64_IMAGE = /^(iVBOR|\/9j\/|R0lGO|UklGR)/;
const LANGUAGE_IDS = new Map([["bash", "shellscript"], ["c#", "csharp"], ["f#", "fsharp"], ["c++", "cpp"]]);

interface Serializer {
  exportNotebook?(notebook: vscode.NotebookData): Promise<string>;
}

/** What a save would write, by the built-in serializer's own export, which is outside the typed API. */
export async function exportCells(cells: vscode.NotebookCellData[], language = "python"): Promise<CellJson[]> {
  const serializer = await vscode.extensions.getExtension<Serializer>("vscode.ipynb")?.activate();
  if (!serializer?.exportNotebook) {
    throw new Failure(
      "io_error",
      "This VS Code cannot export an open notebook. Enable its built-in .ipynb Support, or update the notebench " +
        "extension. Closing the notebook's tab lets tools use the file.",
    );
  }
  const metadata = { metadata: { language_info: { name: language } } };
  return JSON.parse(await serializer.exportNotebook({ cells, metadata })).cells;
}

/** VS Code takes an image that a file holds as a list of lines for text, and would save it encoded twice. */
export function isGarbled({ mime, data }: vscode.NotebookCellOutputItem): boolean {
  return mime.startsWith("image/") && BASE64_IMAGE.test(String.fromCharCode(...data.subarray(0, 8)));
}

/** The outputs for another cell, or for an export. */
export function copyOutputs({ outputs }: vscode.NotebookCell): vscode.NotebookCellOutput[] {
  const mended = (item: vscode.NotebookCellOutputItem): vscode.NotebookCellOutputItem =>
    isGarbled(item) ? itemFrom(item.mime, Buffer.from(item.data).toString()) : item;
  return outputs.map(({ items, metadata }) => new vscode.NotebookCellOutput(items.map(mended), metadata));
}

export function dataOf(cell: vscode.NotebookCell, withOutputs: boolean): vscode.NotebookCellData {
  const { kind, document, metadata, executionSummary } = cell;
  // Colab gives 0 to a cell that has not run, which VS Code keeps but does not show.
  const noCount = metadata.execution_count === 0 ? 0 : null;
  return {
    kind,
    value: document.getText(),
    languageId: document.languageId,
    // The count reaches the metadata only some time after a run.
    metadata: { ...metadata, execution_count: executionSummary?.executionOrder ?? noCount },
    outputs: withOutputs ? copyOutputs(cell) : [],
  };
}

/** VS Code's name for a kernel's language. */
export function languageId(name: string): string {
  return LANGUAGE_IDS.get(name.toLowerCase().replace(/^c\+\+\d+$/, "c++")) ?? name.toLowerCase();
}

/** The language of a code cell that names none. */
export function languageOf(notebook: vscode.NotebookDocument): string {
  const { language_info: info, kernelspec } = notebook.metadata.metadata ?? {};
  const named = languageId(String(info?.name || kernelspec?.language || "python"));
  const plain = notebook.getCells().find(({ kind, document, metadata }) =>
    kind === Kind.Code && document.languageId !== "raw" && !metadata.metadata?.vscode
  );
  return plain?.document.languageId ?? named;
}

/** The fields that the serializer keeps in a cell's metadata, and that an edit may change. */
export function metadataFrom({ id, metadata = {}, attachments }: CellJson): Record<string, unknown> {
  return { ...id !== undefined && { id }, metadata, ...attachments !== undefined && { attachments } };
}

export function cellFrom(json: CellJson, language: string): vscode.NotebookCellData {
  const source = joinText(json.source);
  const own = (json.metadata as { vscode?: { languageId?: string } } | undefined)?.vscode?.languageId;
  const cell = json.cell_type === "markdown"
    ? new vscode.NotebookCellData(Kind.Markup, source, "markdown")
    : new vscode.NotebookCellData(Kind.Code, source, json.cell_type === "code" ? own ?? language : "raw");
  cell.metadata = metadataFrom(json);
  if (json.cell_type !== "code") return cell;
  const count = typeof json.execution_count === "number" ? json.execution_count : null;
  cell.metadata.execution_count = count;
  cell.executionSummary = { executionOrder: count ?? undefined };
  cell.outputs = (json.outputs as Output[] | undefined ?? []).map(outputFrom);
  return cell;
}

/** The metadata is what the serializer needs to write the same output back. */
export function outputFrom(output: Output): vscode.NotebookCellOutput {
  const outputType = output.output_type;
  if (outputType === "stream") {
    const text = joinText(output.text);
    const item = output.name === "stderr" ? Item.stderr(text) : Item.stdout(text);
    return new vscode.NotebookCellOutput([item], { outputType });
  }
  if (outputType === "error") {
    const item = Item.error({ name: output.ename, message: output.evalue, stack: output.traceback?.join("\n") });
    return new vscode.NotebookCellOutput([item], { outputType, originalError: output });
  }
  const rank = (mime: string): number => RICHEST_FIRST.findIndex((form) => form.test(mime)) >>> 0;
  const items = Object.keys(output.data ?? {}).sort((a, b) => rank(a) - rank(b))
    .map((mime) => itemFrom(mime, output.data[mime]));
  const executionCount = outputType === "execute_result" ? output.execution_count : undefined;
  return new vscode.NotebookCellOutput(items, { outputType, executionCount, metadata: output.metadata });
}

function itemFrom(mime: string, value: unknown): vscode.NotebookCellOutputItem {
  if (isJsonMime(mime)) return Item.text(JSON.stringify(value), mime);
  const isBinary = mime.startsWith("image/") && mime !== "image/svg+xml";
  return isBinary ? new Item(Buffer.from(joinText(value), "base64"), mime) : Item.text(joinText(value), mime);
}
