/** Secrets in outputs and cells as a notebook stores them. */
import { isRecord } from "../is_record.ts";
import { isJsonMime, joinText, type Output } from "../notebook/format.ts";
import { withoutDataUris } from "../outputs/data_uri.ts";
import { bundleOf, isBase64Type, shownBundleOf } from "../outputs/mime.ts";
import { terminalText } from "../outputs/terminal_text.ts";
import { maskJson, maskStream, secretsIn } from "./mask.ts";

/** The masked text of each stream among the outputs, by its position. Other outputs may come between its chunks. */
export async function maskedStreams(outputs: readonly Output[]): Promise<Map<number, string>> {
  const chunks = outputs.flatMap((output, at) =>
    output?.output_type === "stream" ? { at, name: output.name, text: terminalText(joinText(output.text)) } : []
  );
  const masked = new Map<number, string>();
  for (const stream of Map.groupBy(chunks, ({ name }) => name).values()) {
    const texts = await maskStream(stream.map(({ text }) => text));
    stream.forEach(({ at }, position) => masked.set(at, texts[position]));
  }
  return masked;
}

/** An output with each text in one piece and without colours, either of which could break a secret up. */
function joined(output: Output): Output {
  if (output?.output_type === "error") {
    return { ...output, traceback: [output.traceback].flat().map((frame) => terminalText(joinText(frame))) };
  }
  if (!isRecord(output) || !("data" in output)) return output;
  const entries = Object.entries(shownBundleOf(output)).map(([mime, value]) => [
    mime,
    isJsonMime(mime) || isBase64Type(mime) || isRecord(value) ? value : terminalText(joinText(value)),
  ]);
  return { ...output, data: Object.fromEntries(entries), metadata: {} };
}

/** Copies for showing as text, with no secret in any of their types. */
export async function maskOutputs(outputs: readonly Output[]): Promise<Output[]> {
  const streams = await maskedStreams(outputs);
  return await Array.fromAsync(
    outputs,
    (output, at) => streams.has(at) ? { ...output, text: streams.get(at)! } : maskJson(joined(output), isBase64Type),
  );
}

interface StoredCell {
  readonly source: string;
  readonly outputs: readonly Output[];
}

/** All text in the outputs, whether it shows or not, as a chart's data does not. Each stream is one text. */
export function textsIn(outputs: readonly Output[]): string[] {
  const streams = new Map<unknown, string>();
  const texts = outputs.flatMap((output) => {
    if (output?.output_type === "stream") {
      streams.set(output.name, (streams.get(output.name) ?? "") + joinText(output.text));
      return [];
    }
    if (output?.output_type === "error") return [output.evalue, output.traceback].flat().map(joinText);
    return Object.entries(bundleOf(output)).filter(([mime]) => !isBase64Type(mime))
      .map(([mime, value]) => isJsonMime(mime) ? JSON.stringify(value) ?? "" : joinText(value));
  });
  return [...texts.map(withoutDataUris), ...streams.values()].map(terminalText);
}

/** The names of the secrets that a cell holds. */
export async function secretsInCell({ source, outputs }: StoredCell): Promise<string[]> {
  const isStream = (output: Output): boolean => output?.output_type === "stream";
  const others = textsIn(outputs.filter((output) => !isStream(output)));
  const names = await secretsIn([withoutDataUris(source), ...others].join("\n"));
  for (const text of textsIn(outputs.filter(isStream))) names.push(...await secretsIn(text, true));
  return [...new Set(names)];
}

export interface CellSecrets {
  readonly cellId: string;
  readonly index: number;
  readonly names: readonly string[];
}

/** Of a notebook's cells. */
export async function secretsInCells(
  cells: readonly (StoredCell & { readonly id: string })[],
): Promise<CellSecrets[]> {
  const found = await Array.fromAsync(cells, async (cell, index) => {
    const names = await secretsInCell(cell);
    return { cellId: cell.id, index, names };
  });
  return found.filter(({ names }) => names.length > 0);
}
