import { type CellContent, type NotebookContent, tagsOf } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";
import { exportExtension } from "./formats.ts";
import type { NoteOmission } from "./omissions.ts";
import { commentSign, mimicsCellStart, ownCode, textMimicsCellStart } from "./percent_format.ts";
import { planPython, type ScriptCell } from "./python_script.ts";

/** Everything that some language or reader takes for a line end, since any of them would end a comment. */
// deno-lint-ignore no-control-regex
const LINE_END = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;
/** Starts a cell that the notebook does not have. jupytext makes it a raw cell, and a reader may drop it. */
const GENERATED = '# %% active="py" generated=true';

/** The notebook in the percent format, as jupytext, VS Code, Spyder and PyCharm read it. */
export function exportScript(notebook: NotebookContent, omit: NoteOmission): string {
  const { language, cells } = notebook;
  const sign = commentSign(language);
  const runs = (cell: CellContent): boolean => runsInScript(cell, exportExtension("script", notebook));
  const escapeCellStart = (line: string): string =>
    mimicsCellStart(line, sign) ? line.replace(sign, `${sign} ${sign}`) : line;
  const inOtherLanguage = (cell: CellContent, index: number): ScriptCell => {
    if (!runs(cell)) return {};
    const isMagic = sign !== "%" && /^\s*%%[a-z]/i.test(cell.source);
    if (isMagic) omit(index, "code", "a cell magic");
    return isMagic ? {} : { own: cell.source.split(/\r\n?|\n/).map(escapeCellStart) };
  };
  const { opening, forms } = language === "python"
    ? planPython(cells, runs, escapeCellStart, omit)
    : { opening: [], forms: cells.map(inOtherLanguage) };
  const blocks = [
    commented(header(notebook), sign),
    ...generatedCell(opening),
    ...cells.flatMap((cell, at) => {
      const { own, generated = own } = forms[at];
      const readsBack = own && ownCode(own, language) === cell.source.replace(/\r\n?/g, "\n");
      return readsBack ? [cellLines(cell, own, sign)] : [cellLines(cell, undefined, sign), ...generatedCell(generated)];
    }),
  ];
  return blocks.map((lines) => `${lines.join("\n")}\n`).join("\n");
}

/** YAML, of which JSON values are a part. It saves jupytext from guessing the format and the kernel. */
function header(notebook: NotebookContent): string {
  const { kernelspec } = notebook.metadata;
  const kernelFields = ["display_name", "language", "name"].flatMap((key) =>
    isRecord(kernelspec) && typeof kernelspec[key] === "string"
      ? [`    ${key}: ${JSON.stringify(kernelspec[key])}`]
      : []
  );
  return [
    "---",
    "jupyter:",
    "  jupytext:",
    ...notebook.language === "python" || (isRecord(kernelspec) && kernelspec.language)
      ? []
      : [`    main_language: ${JSON.stringify(notebook.language.replace(/^r$/, "R"))}`],
    "    text_representation:",
    `      extension: ${exportExtension("script", notebook)}`,
    "      format_name: percent",
    '      format_version: "1.3"',
    // jupytext writes this section afresh, so the mark goes once the script is no longer escaped in our way.
    "      written_by: notebench",
    ...kernelFields.length > 0 ? ["  kernelspec:", ...kernelFields] : [],
    "---",
  ].join("\n");
}

/** jupytext's own tags say where a cell is active, and a run of the whole notebook skips one tag more. */
function runsInScript(cell: CellContent, extension: string): boolean {
  const leavesOut = (tag: string): boolean =>
    tag === "skip-execution" || (tag.startsWith("active-") && !tag.split("-").includes(extension.slice(1)));
  return cell.type === "code" && !tagsOf(cell).some(leavesOut);
}

function cellLines({ type, source, metadata }: CellContent, own: string[] | undefined, sign: string): string[] {
  const tags = Array.isArray(metadata.tags) && metadata.tags.length > 0 ? ` tags=${JSON.stringify(metadata.tags)}` : "";
  const marker = (options: string): string[] => commented(`%%${options}${tags}`, sign);
  if (own) return [...marker(""), ...source === "" ? [] : own];
  // jupytext uncomments a cell that is active only in the notebook.
  const options = type === "code" ? ' active="ipynb"' : type === "markdown" ? " [markdown]" : " [raw]";
  return [...marker(options), ...commented(source, sign, (line) => line.replace(/^\s*/, "$&\\"))];
}

function generatedCell(lines: readonly string[] = []): string[][] {
  return lines.some((line) => line.trim()) ? [[GENERATED, ...lines]] : [];
}

function commented(text: string, sign: string, escapeCellStart = (line: string): string => line): string[] {
  if (text === "") return [];
  return text.split(LINE_END).map((line) =>
    line === "" ? sign : `${sign} ${textMimicsCellStart(line) ? escapeCellStart(line) : line}`
  );
}
