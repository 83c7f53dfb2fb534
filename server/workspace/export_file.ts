import { basename, dirname } from "node:path";
import { exportExtension, type ExportFormat } from "../export/formats.ts";
import { Failure } from "../failure.ts";
import type { NotebookContent } from "../notebook/format.ts";
import { encode } from "../notebook/json_spans.ts";
import type { Files } from "./files.ts";

const ASSET_LIMIT = 64_000_000;
const EXTENSION = /\.ipynb$/i;

export function defaultExportPath(path: string, format: ExportFormat, notebook: NotebookContent): string {
  return path.replace(EXTENSION, "") + exportExtension(format, notebook);
}

/** The notebook at `path` in another format, with the images that it names among the files embedded. */
export async function exportText(
  files: Files,
  path: string,
  notebook: NotebookContent,
  format: ExportFormat,
): Promise<string> {
  const { exportNotebook } = await import("../export/mod.ts");
  const readAsset = async (relativePath: string): Promise<Uint8Array | undefined> => {
    try {
      const asset = files.resolveIn(dirname(path), relativePath);
      const facts = await files.stat(asset);
      return facts?.kind === "file" && facts.size <= ASSET_LIMIT ? await files.read(asset) : undefined;
    } catch {
      return undefined;
    }
  };
  return await exportNotebook(notebook, format, { title: basename(path).replace(EXTENSION, ""), readAsset });
}

/** Writes to a key, and gives the size. `overwriteOption` is how the caller would ask to overwrite. */
export async function writeExport(
  files: Files,
  output: string,
  text: string,
  { overwrite, overwriteOption }: { overwrite?: boolean; overwriteOption: string },
): Promise<number> {
  const name = JSON.stringify(basename(output));
  if (EXTENSION.test(output)) {
    throw new Failure("invalid_arguments", `Cannot export to ${name}: that is a notebook's name. Choose another.`);
  }
  const bytes = encode(text);
  if (overwrite) await files.write(output, bytes);
  else if (!await files.create(output, bytes)) {
    throw new Failure(
      "already_exists",
      `${name} exists and was left alone. Choose another, or pass ${overwriteOption}.`,
    );
  }
  return bytes.length;
}

/** The format that an output's name suggests. */
export function formatFor(output = ""): ExportFormat {
  return /\.html?$/i.test(output) ? "html" : /\.(py|r|jl)$/i.test(output) ? "script" : "markdown";
}
