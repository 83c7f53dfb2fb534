import type { CellContent, NotebookContent } from "../common/notebook/format.ts";
import { isRecord } from "../common/is_record.ts";
import { exportExtension } from "./formats.ts";
import { commentPythonMagics } from "./python_magics.ts";

const LANGUAGES_BY_COMMENT_SIGN = {
  "//": /^(?:javascript|typescript|c|c\+\+\d*|c#|csharp|f#|fsharp|java|kotlin|scala|groovy|go|rust|swift|stata|dart)$/,
  "--": /^(?:sql|haskell|lua)$/,
  "%": /^(?:matlab|octave|prolog|erlang)$/,
  ";;": /^(?:scheme|clojure|racket|common-lisp)$/,
};

/** Everything that some language or reader takes for a line end, since any of them would end a comment. */
// deno-lint-ignore no-control-regex
const LINE_END = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;
/** What follows the comment sign in a line that starts a cell, for jupytext and for editors. */
const CELL_START = /^\s*(?:%%+(?:\s|$)|<codecell>\s*$|In\[[\d ]*\]:?\s*$)/;
/** Cell magics whose body is ordinary code. */
const TRANSPARENT_MAGIC = /^\s*%%(?:time|timeit|capture|prun|debug)\b/;

/** The notebook in the percent format, as jupytext, VS Code, Spyder and PyCharm read it. */
export function exportScript(notebook: NotebookContent): string {
  const { language, cells } = notebook;
  const sign = Object.entries(LANGUAGES_BY_COMMENT_SIGN).find(([, names]) => names.test(language))?.[0] ?? "#";
  const blocks = [commented(header(notebook), sign), ...cells.map((cell) => cellLines(cell, language, sign))];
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
    "    text_representation:",
    `      extension: ${exportExtension("script", notebook)}`,
    "      format_name: percent",
    '      format_version: "1.3"',
    ...kernelFields.length > 0 ? ["  kernelspec:", ...kernelFields] : [],
    "---",
  ].join("\n");
}

function cellLines({ type, source, metadata }: CellContent, language: string, sign: string): string[] {
  const tags = Array.isArray(metadata.tags) && metadata.tags.length > 0 ? ` tags=${JSON.stringify(metadata.tags)}` : "";
  const marker = (options: string): string[] => commented(`%%${options}${tags}`, sign);
  const asComments = (): string[] => commented(source, sign, (line) => line.replace(/^\s*/, "$&\\"));
  if (type !== "code") return [...marker(type === "markdown" ? " [markdown]" : " [raw]"), ...asComments()];
  const code = codeLines(source, language, sign);
  // jupytext uncomments a cell that is active only in the notebook.
  return code ? [...marker(""), ...code] : [...marker(' active="ipynb"'), ...asComments()];
}

/** Nothing if the cell is not code in the notebook's language. */
function codeLines(source: string, language: string, sign: string): string[] | undefined {
  if (source === "") return [];
  if (sign !== "%" && /^\s*%%[a-z]/i.test(source) && !TRANSPARENT_MAGIC.test(source)) return undefined;
  const escapeCellStart = (line: string): string => {
    const text = line.trimStart();
    const startsCell = text.startsWith(sign) && CELL_START.test(text.slice(sign.length));
    return startsCell ? line.replace(sign, `${sign} ${sign}`) : line;
  };
  const lines = source.split(/\r\n?|\n/);
  if (language === "python") return commentPythonMagics(lines, escapeCellStart);
  return lines.map(escapeCellStart);
}

function commented(text: string, sign: string, escapeCellStart = (line: string): string => line): string[] {
  if (text === "") return [];
  return text.split(LINE_END).map((line) =>
    line === "" ? sign : `${sign} ${CELL_START.test(line) ? escapeCellStart(line) : line}`
  );
}
