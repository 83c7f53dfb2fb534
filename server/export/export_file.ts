import { basename, dirname, extname } from "node:path";
import { type ExportChoices, exportExtension, type ExportFormat, type ExportOptions } from "./formats.ts";
import type { NoteOmission, Omission } from "./omissions.ts";
import { Failure } from "../common/failure.ts";
import type { CellContent, NotebookContent } from "../common/notebook/format.ts";
import type { Notebook } from "../common/notebook/notebook.ts";
import { bundleOf } from "../common/outputs/mime.ts";
import { shownModel } from "../common/widgets/models.ts";
import type { Files } from "../live/files.ts";

const ASSET_LIMIT = 64_000_000;
const EXTENSION = /\.ipynb$/i;

export function defaultExportPath(path: string, format: ExportFormat, notebook: NotebookContent): string {
  return path.replace(EXTENSION, "") + exportExtension(format, notebook);
}

const FOLDER_END = /[/\\]$/;

/** An output that ends in a slash is a folder, in which the export gets its usual name. */
export function exportTarget(output: string | undefined, usual: string): string {
  return output !== undefined && FOLDER_END.test(output) ? output + basename(usual) : output ?? usual;
}

/** The notebook at `path` in another format, with the images that it names among the files embedded. */
async function exportParts(
  files: Files,
  path: string,
  notebook: NotebookContent,
  format: ExportFormat,
  options: ExportChoices & Pick<ExportOptions, "omit">,
): Promise<string[]> {
  const { exportNotebook } = await import("./mod.ts");
  const readAsset = async (relativePath: string): Promise<Uint8Array | undefined> => {
    try {
      const asset = files.resolveIn(dirname(path), relativePath);
      const facts = await files.stat(asset);
      return facts?.kind === "file" && facts.size <= ASSET_LIMIT ? await files.read(asset) : undefined;
    } catch {
      return undefined;
    }
  };
  return await exportNotebook(notebook, format, { ...options, name: basename(path).replace(EXTENSION, ""), readAsset });
}

/** All of the cells, whatever their tags say. */
export async function exportText(
  files: Files,
  path: string,
  notebook: NotebookContent,
  format: ExportFormat,
): Promise<string> {
  return (await exportParts(files, path, notebook, format, { omit() {} })).join("");
}

export interface Exported {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Each of the notebook's cells, with only what the export holds of it. */
  readonly cells: readonly (Pick<CellContent, "source" | "outputs"> & { readonly id: string })[];
  readonly leftOut: Omission[];
}

/** `isClosed` knows the widgets that their kernel has closed, such as a finished inner progress bar. They show nothing. */
export async function exportFile(
  files: Files,
  path: string,
  notebook: Pick<Notebook, "cells" | "language" | "metadata">,
  format: ExportFormat,
  { hideCode = false, title }: ExportChoices,
  isClosed: (widgetId: string) => boolean = () => false,
): Promise<Exported> {
  const { metadata, language } = notebook;
  const isScript = format === "script";
  if (isScript && (hideCode || title)) {
    const asked = hideCode ? "hide its code" : "have a title";
    throw new Failure("invalid_arguments", `A script cannot ${asked}. Export to HTML or Markdown.`);
  }
  const leftOut: Omission[] = [];
  const omit: NoteOmission = (index, kind, reason) => void leftOut.push({ index, kind, reason });
  const cells = isScript ? notebook.cells : (await import("./selection.ts")).selectCells(notebook.cells, hideCode, omit)
    .map((cell) => ({ ...cell, outputs: cell.outputs.filter((one) => !isClosed(shownModel(bundleOf(one)) ?? "")) }));
  const heading = title?.trim() || (typeof metadata.title === "string" ? metadata.title.trim() : "");
  const options = { hideCode, title: heading, omit };
  return {
    bytes: encodeParts(await exportParts(files, path, { metadata, language, cells }, format, options)),
    cells: cells.map(({ source, outputs }, at) => ({
      id: notebook.cells[at].id,
      source,
      outputs: isScript ? [] : outputs,
    })),
    leftOut,
  };
}

/** For an export that may be large, of which this makes one copy. It empties `parts`. */
function encodeParts(parts: string[]): Uint8Array<ArrayBuffer> {
  parts.reverse();
  // This is the most that UTF-8 can need. The pages that are never written to take no memory.
  const buffer = new Uint8Array(3 * parts.reduce((sum, { length }) => sum + length, 0));
  const encoder = new TextEncoder();
  let size = 0;
  // Reading a part turns it into a copy of what it was made from, so each is let go of at once.
  while (parts.length > 0) size += encoder.encodeInto(parts.pop()!, buffer.subarray(size)).written;
  return buffer.subarray(0, size);
}

/** Writes to a key, as privately as the notebook `copyOf` is kept, and gives the size.
 * `overwriteOption` is how the caller would ask to overwrite. */
export async function writeExport(
  files: Files,
  output: string,
  bytes: Uint8Array,
  { overwrite, overwriteOption, copyOf }: { overwrite?: boolean; overwriteOption: string; copyOf: string },
): Promise<number> {
  const name = JSON.stringify(basename(output));
  requireTextName(output);
  await requireReplaceable(files, output);
  if (overwrite) await files.write(output, bytes, { copyOf });
  else if (!await files.create(output, bytes, { copyOf })) {
    throw new Failure(
      "already_exists",
      `${name} exists and was left alone. Choose another, or pass ${overwriteOption}.`,
    );
  }
  return bytes.length;
}

/** A save puts a new file in the place of the old, which would be the end of a device or a pipe. */
export async function requireReplaceable(files: Files, key: string): Promise<void> {
  const kind = (await files.stat(key))?.kind ?? "file";
  if (kind === "file") return;
  const what = kind === "folder" ? "a folder" : "a device, pipe or socket";
  throw new Failure(
    "invalid_arguments",
    `${JSON.stringify(basename(key))} is ${what}, and was left alone. Name a file.`,
  );
}

/** The format that an output's ending names, for a caller that was given none. */
export function formatFor(output = ""): ExportFormat {
  const ending = FOLDER_END.test(output) ? "" : extname(output);
  if (/^\.html?$/i.test(ending)) return "html";
  if (/^\.(py|r|jl|js|ts|sh)$/i.test(ending)) return "script";
  if (/^(\.(md|mdx|markdown|qmd|rmd|txt))?$/i.test(ending)) return "markdown";
  requireTextName(output);
  throw refusal(output, "its ending names no format. Use .md, .html or a script's ending, or give the format.");
}

/** No export is a valid file of these kinds, whichever format was asked for. */
function requireTextName(output: string): void {
  if (EXTENSION.test(output)) throw refusal(output, "that is a notebook's name. Choose another.");
  if (!/\.(pdf|docx?|pptx?|xlsx?|od[tps]|epub|png|jpe?g|zip|gz)$/i.test(output)) return;
  const next = /\.pdf$/i.test(output) ? "print that from a browser" : "convert that";
  throw refusal(output, `notebench writes only Markdown, HTML and scripts. Export to .html, and ${next}.`);
}

function refusal(output: string, reason: string): Failure {
  return new Failure("invalid_arguments", `Cannot export to ${JSON.stringify(basename(output))}: ${reason}`);
}
