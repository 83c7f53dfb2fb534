/** Reads a percent-format script as jupytext, VS Code, Spyder and our own export write it. */
import { Failure } from "../common/failure.ts";
import { recordOf } from "../common/is_record.ts";
import { type CellType, kernelMetadata, type Metadata } from "../common/notebook/format.ts";
import { type Marker, readMarker } from "./cell_marker.ts";
import { SCRIPT_EXTENSIONS } from "./formats.ts";
import { commentSign, ownCode, textMimicsCellStart, uncommented, uncommentInPython } from "./percent_format.ts";
import { PythonScanner } from "./python_lines.ts";
import { looksLikeMagic } from "./python_magics.ts";

export interface ReadCell extends Marker {
  readonly source: string;
}

export interface Script {
  readonly metadata: Metadata;
  readonly cells: readonly ReadCell[];
  readonly hasMarkers: boolean;
}

interface Dialect {
  readonly language: string;
  readonly sign: string;
  /** Without its dot. */
  readonly extension: string;
  /** Our own export escapes whatever could be misread, and jupytext most of it. A person escapes nothing. */
  readonly writer: "notebench" | "jupytext" | "person";
  readonly commentsMagics: boolean;
}

const USUAL_KERNELS: Record<string, string> = { python: "python3", r: "ir", javascript: "deno", typescript: "deno" };
/** Takes the YAML header off the lines, with the `#!` and encoding lines that may come before it. */
function takeHeader(lines: string[], parseYaml: (text: string) => unknown): { jupyter: Metadata; rest: string[] } {
  const jupytext: Metadata = {};
  if (lines[0]?.startsWith("#!")) jupytext.executable = lines.shift()!.slice(2);
  if (/^#.*coding[:=]\s*utf-?8/i.test(lines[0] ?? "")) jupytext.encoding = lines.shift();
  const sign = /^(#|\/\/|--|%|;;) ?---\s*$/.exec(lines[0] ?? "")?.[1];
  const end = lines.findIndex((line, at) =>
    at > 0 && (line.trimEnd() === lines[0].trimEnd() || !line.startsWith(sign!))
  );
  const isHeader = sign && end > 1 && lines[end].startsWith(sign);
  // A title between two rules is a person's comment.
  const header = isHeader && /^[\w-]+:/.test(uncommented(lines[1], sign))
    ? lines.splice(0, end + 1).slice(1, -1).map((line) => uncommented(line, sign))
    : [];
  let isJupyter = false;
  const { own = [], rest = [] } = Object.groupBy(header, (line) => {
    if (/^\S/.test(line)) isJupyter = /^jupyter\s*:/.test(line);
    return isJupyter ? "own" : "rest";
  });
  let jupyter: Metadata;
  try {
    jupyter = recordOf(recordOf(parseYaml(own.join("\n"))).jupyter);
  } catch (error) {
    const reason = (error as Error).message.split(/ at line|\n/)[0];
    throw new Failure("invalid_arguments", `The script's header is not valid YAML: ${reason}. Mend or remove it.`);
  }
  if (Object.keys(jupytext).length > 0) jupyter.jupytext = { ...recordOf(jupyter.jupytext), ...jupytext };
  return { jupyter, rest };
}

function markerIn(line: string, { sign, writer }: Dialect): Marker | undefined {
  const text = line.trim();
  if (!text.startsWith(sign)) return undefined;
  const comment = text.slice(sign.length).trimStart();
  if (/^(<codecell>|In\[[\d ]*\]:?)$/.test(comment)) return readMarker("");
  if (/^%%+(\s|$)/.test(comment)) return readMarker(comment.slice(2));
  if (writer !== "person") return undefined;
  // VS Code takes these too.
  if (/^%%\[(markdown|md|raw)\]/.test(comment)) return readMarker(comment.slice(2));
  return comment === "<markdowncell>" ? readMarker("[markdown]") : undefined;
}

/** The last line of a fenced block that opens here, in which `%%` may be a diagram's comment. */
function fenceEnd(lines: readonly string[], at: number, sign: string): number {
  const fence = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(uncommented(lines[at], sign))?.[1];
  if (!fence) return at;
  for (let end = at + 1; lines[end]?.startsWith(sign); end++) {
    if (uncommented(lines[end], sign).trim().startsWith(fence)) return end;
  }
  return at;
}

function splitCells(lines: readonly string[], dialect: Dialect): { marker?: Marker; lines: string[] }[] {
  const blocks: ReturnType<typeof splitCells> = [{ lines: [] }];
  let scanner = new PythonScanner();
  let fencedTo = -1;
  for (const [at, line] of lines.entries()) {
    const marker = scanner.inString || at <= fencedTo ? undefined : markerIn(line, dialect);
    if (marker) {
      blocks.push({ marker, lines: [] });
      scanner = new PythonScanner();
      continue;
    }
    const block = blocks.at(-1)!;
    block.lines.push(line);
    if (dialect.language === "python") scanner.read(line);
    const isText = block.marker && block.marker.type !== "code";
    if (isText && at > fencedTo && dialect.writer !== "notebench") fencedTo = fenceEnd(lines, at, dialect.sign);
  }
  return blocks;
}

/** Without the blank lines that part it from the next cell, of which PEP 8 wants two after a definition. */
function withoutGap(lines: string[], isLast: boolean, { writer }: Dialect): string[] {
  const blanks = lines.length - 1 - lines.findLastIndex((line) => writer === "person" ? line.trim() : line);
  if (writer === "person") return lines.slice(0, lines.length - blanks);
  const gap = writer === "notebench" ? Number(!isLast) : blanks === 2 && lines.length > 2 ? 2 : 1;
  return lines.slice(0, lines.length - Math.min(gap, blanks));
}

function isActive({ run_control, tags, active }: Metadata, extension: string): boolean {
  if (recordOf(run_control).frozen === true) return extension === "ipynb";
  const tag = (tags as string[] | undefined)?.find((one) => one.startsWith("active-"));
  return (tag ?? active) === undefined || String(tag ?? active).split(/[-.,]/).includes(extension);
}

/** Text is commented out, or in Python may be one long string. */
function textOf(lines: readonly string[], { sign, language, writer }: Dialect): string {
  const quoted = language === "python" && /^[rR]?("""|''')\n?(.*?)\n?\1$/s.exec(lines.join("\n").trim());
  if (quoted) return quoted[2];
  return lines.map((line) => line.startsWith(sign) ? uncommented(line, sign) : line)
    .map((line) => writer === "notebench" && textMimicsCellStart(line) ? line.replace("\\", "") : line).join("\n");
}

function codeOf(lines: readonly string[], { language, sign, writer, commentsMagics }: Dialect): string {
  if (writer === "notebench") return ownCode(lines, language);
  if (!commentsMagics || sign === "%") return lines.join("\n");
  const isMagic = (line: string): boolean => new RegExp(`^\\s*(?:${sign} ?)+%{1,3}[a-z]`, "i").test(line);
  const isEscaped = (line: string): boolean => {
    if (/#\s*noescape/.test(line)) return false;
    if (language !== "python") return isMagic(line);
    // A person's "# rm old files", "# why?" or "# ! careful" is a remark, and must not become a command.
    return looksLikeMagic(line) && (writer === "jupytext" || /^\s*(?:# ?)+(?:\w+\s*=\s*)?[%!]\S/.test(line));
  };
  const code = language === "python"
    ? uncommentInPython(lines, isEscaped)
    : lines.map((line) => isEscaped(line) ? uncommented(line, sign) : line);
  return code.join("\n");
}

function cellOf({ type, metadata }: Marker, lines: readonly string[], dialect: Dialect): ReadCell {
  const cell = (type: CellType, source: string, kept = metadata): ReadCell => ({ type, source, metadata: kept });
  const { active, language, magic_args, ...others } = metadata;
  if (dialect.writer === "notebench" && type === "code") {
    return active === "ipynb" ? cell(type, textOf(lines, dialect), others) : cell(type, codeOf(lines, dialect));
  }
  const runsInScript = isActive(metadata, dialect.extension);
  if (type === "raw" && active !== undefined && runsInScript) return cell(type, lines.join("\n"));
  if (type !== "code") return cell(type, textOf(lines, dialect));
  if (!isActive(metadata, "ipynb")) return cell("raw", runsInScript ? lines.join("\n") : textOf(lines, dialect));
  if (typeof language === "string" && language.toLowerCase() !== dialect.language) {
    const magic = `%%${language}${magic_args ? ` ${magic_args}` : ""}`;
    return cell(type, `${magic}\n${textOf(lines, dialect)}`, { ...others, ...active !== undefined && { active } });
  }
  return cell(type, runsInScript ? codeOf(lines, dialect) : textOf(lines, dialect));
}

/** `extension` has its dot. Fails for a script in another of jupytext's formats, whose cells this would misplace. */
export function readScript(text: string, extension: string, parseYaml: (text: string) => unknown): Script {
  const lines = text.replace(/^\ufeff/, "").replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/);
  const { jupyter: { jupytext: settings, ...metadata }, rest } = takeHeader(lines, parseYaml);
  const { text_representation, ...jupytext } = recordOf(settings);
  const { format_name: format = "percent", written_by } = recordOf(text_representation);
  if (format !== "percent" && format !== "hydrogen") {
    throw new Failure(
      "invalid_arguments",
      `The script is in jupytext's ${JSON.stringify(format)} format, and only the percent format is read. ` +
        "Convert it with `jupytext --to auto:percent`.",
    );
  }
  const kernelspec = recordOf(metadata.kernelspec);
  const stated = kernelspec.language ?? jupytext.main_language ??
    [...SCRIPT_EXTENSIONS].find(([, known]) => known.toLowerCase() === extension.toLowerCase())?.[0];
  if (typeof stated !== "string") {
    const endings = [...SCRIPT_EXTENSIONS.values()].join(", ");
    throw new Failure("invalid_arguments", `Cannot tell the script's language. Give a file that ends in ${endings}.`);
  }
  const language = stated.toLowerCase();
  const dialect: Dialect = {
    language,
    sign: commentSign(language),
    extension: extension.slice(1),
    writer: written_by === "notebench" ? written_by : text_representation ? "jupytext" : "person",
    commentsMagics: Boolean(jupytext.comment_magics ?? format === "percent"),
  };
  const blocks = splitCells(lines, dialect);
  const cells = blocks.flatMap(({ marker, lines }, at) => {
    const start = marker ? 0 : lines.findIndex((line) => line.trim());
    if (start < 0 || marker?.metadata.generated === true) return [];
    return cellOf(marker ?? readMarker(""), withoutGap(lines.slice(start), at === blocks.length - 1, dialect), dialect);
  });
  if (rest.length > 0) cells.unshift({ type: "raw", source: ["---", ...rest, "---"].join("\n"), metadata: {} });
  const label = language === "python" ? "Python 3" : stated;
  const usual = kernelMetadata({ name: USUAL_KERNELS[language] ?? language, label, language: stated });
  return {
    metadata: {
      ...usual,
      ...metadata,
      kernelspec: { ...usual.kernelspec, ...kernelspec },
      ...Object.keys(jupytext).length > 0 && { jupytext },
    },
    cells,
    hasMarkers: blocks.length > 1,
  };
}
