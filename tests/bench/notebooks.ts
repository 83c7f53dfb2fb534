/** The benchmark's notebooks, written and read without any product's help. */
import { joinText, splitLines } from "../../server/common/notebook/format.ts";

export interface SavedCell {
  readonly source: string;
  readonly executionCount: number;
  /** Its printed text and plain results, joined. */
  readonly output: string;
}

interface StoredCell {
  readonly source: unknown;
  readonly execution_count?: number | null;
  readonly outputs?: { text?: unknown; data?: Record<string, unknown> }[];
}

export function cellId(index: number): string {
  return String(index).padStart(7, "0").padStart(8, "c");
}

export function ordinaryCells(count: number): string[] {
  return Array.from({ length: count }, (_, n) => `values_${n} = [${n} * k for k in range(10)]\nsum(values_${n})`);
}

/** `outputs` are by position. A cell that has none has not run. */
export function writeNotebook(path: string, sources: readonly string[], outputs: readonly object[][] = []): void {
  const cells = sources.map((source, index) => ({
    cell_type: "code",
    execution_count: outputs[index] ? index + 1 : null,
    id: cellId(index),
    metadata: {},
    outputs: outputs[index] ?? [],
    source: splitLines(source),
  }));
  const metadata = { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } };
  Deno.writeTextFileSync(path, `${JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`);
}

/** Empty while the file is missing or half written. */
export function savedCells(path: string): SavedCell[] {
  let cells: StoredCell[];
  try {
    cells = JSON.parse(Deno.readTextFileSync(path)).cells;
  } catch {
    return [];
  }
  return cells.map(({ source, execution_count, outputs = [] }) => ({
    source: joinText(source),
    executionCount: execution_count ?? 0,
    output: outputs.map(({ text, data }) => joinText(text ?? data?.["text/plain"])).join(""),
  }));
}
