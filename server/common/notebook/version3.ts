/** Turns nbformat 3 into 4.5. */
import { Cell } from "./cell.ts";
import { parseExactJson } from "./exact_json.ts";
import { splitLines, stringOf } from "./format.ts";
import { isRecord, listOf, recordOf } from "../is_record.ts";
import { identifyCells } from "./identify.ts";
import { readJson } from "./json_spans.ts";
import { decode } from "../bytes.ts";

type Json = Record<string, unknown>;

const MIME_TYPES: Record<string, string> = {
  text: "text/plain",
  html: "text/html",
  latex: "text/latex",
  markdown: "text/markdown",
  svg: "image/svg+xml",
  png: "image/png",
  jpeg: "image/jpeg",
  pdf: "application/pdf",
  json: "application/json",
  javascript: "application/javascript",
};

const records = (value: unknown): Json[] => listOf(value).filter(isRecord);

/** The earliest files of version 3 store lines without their ends. */
function text(value: unknown): string {
  if (!Array.isArray(value)) return typeof value === "string" ? value : "";
  const lines = value.map((line) => stringOf(line ?? ""));
  return lines.join(/[\r\n]$/.test(lines[0]) ? "" : "\n");
}

export function upgradeVersion3(bytes: Uint8Array, previous: readonly Cell[]): Json {
  const { worksheets, metadata } = parseKeepingNumbers(bytes) as Json;
  const upgraded = records(worksheets).flatMap((sheet) => records(sheet.cells)).map(upgradeCell);
  const cells = identifyCells(upgraded.map((json) => new Cell("", bytes, json)), previous);
  // The signature vouches for the old bytes, and version 4 has no name.
  const { signature: _signature, name, ...kept } = recordOf(metadata);
  return {
    cells: cells.map(({ id, json }) => ({ ...json, id })),
    metadata: { ...(name ? { title: stringOf(name) } : {}), ...kept },
    nbformat: 4,
    nbformat_minor: 5,
  };
}

function parseKeepingNumbers(bytes: Uint8Array): unknown {
  try {
    return parseExactJson(decode(bytes));
  } catch {
    return readJson(bytes);
  }
}

function upgradeCell(cell: Json): Json {
  const metadata = recordOf(cell.metadata);
  switch (cell.cell_type) {
    case "code":
      return {
        cell_type: "code",
        execution_count: cell.prompt_number ?? null,
        metadata: { ...metadata, ...(cell.collapsed !== undefined && { collapsed: cell.collapsed }) },
        outputs: records(cell.outputs).map(upgradeOutput),
        source: splitLines(text(cell.input)),
      };
    case "heading": {
      const marks = "#".repeat(Math.min(6, Math.max(1, Number(stringOf(cell.level)) || 1)));
      return { cell_type: "markdown", metadata, source: [`${marks} ${text(cell.source).replace(/\r?\n/g, " ")}`] };
    }
    default:
      return {
        cell_type: cell.cell_type === "raw" ? "raw" : "markdown",
        metadata,
        source: splitLines(text(cell.source)),
      };
  }
}

function upgradeOutput({ output_type: type, prompt_number: count, metadata, ...rest }: Json): Json {
  if (type === "stream") return { output_type: type, name: rest.stream ?? "stdout", text: splitLines(text(rest.text)) };
  if (type === "pyerr") {
    return {
      output_type: "error",
      ename: rest.ename ?? "",
      evalue: rest.evalue ?? "",
      traceback: rest.traceback ?? [],
    };
  }
  const byMime = (bundle: Json, convert: (value: unknown, key: string) => unknown): Json =>
    Object.fromEntries(Object.entries(bundle).map(([key, value]) => [MIME_TYPES[key] ?? key, convert(value, key)]));
  return {
    ...(type === "pyout" ? { output_type: "execute_result", execution_count: count ?? null } : {
      output_type: "display_data",
    }),
    data: byMime(rest, upgradeData),
    metadata: byMime(recordOf(metadata), (value) => value),
  };
}

function upgradeData(value: unknown, key: string): unknown {
  if (/png|jpeg|pdf/.test(key)) return text(value);
  if (key !== "json" && key !== "application/json") return splitLines(text(value));
  try {
    return parseExactJson(text(value));
  } catch {
    return text(value);
  }
}
