import type { Output } from "../notebook/format.ts";
import { isRecord } from "../is_record.ts";
import { formatSize } from "../quantities.ts";
import { maskSecretsNow } from "../secrets/mask.ts";
import { oneLine } from "./clip.ts";
import { bundleOf, chartLibraryOf, storedLength, storedSize } from "./mime.ts";
import { renderBest, tellingTypes, typeOfKind } from "./output_types.ts";

const MOST_KINDS = 5;

type KindAndSize = [kind: string, size: number];

interface Tally {
  count: number;
  size: number;
}

/** The kinds and sizes of a cell's outputs, such as `stdout 1.2 KB, 2 × image/png 98 KB, error KeyError`. */
export function summarizeOutputs(outputs: readonly Output[]): string {
  const tallies = new Map<string, Tally>();
  for (const output of outputs) {
    const [kind, size] = kindAndSize(output);
    const tally = tallies.get(kind) ?? { count: 0, size: 0 };
    tallies.set(kind, { count: output?.output_type === "stream" ? 1 : tally.count + 1, size: tally.size + size });
  }
  const parts = [...tallies].map(([kind, { count, size }]) =>
    `${count > 1 ? `${count} × ` : ""}${kind}${size ? ` ${formatSize(size)}` : ""}`
  );
  if (parts.length <= MOST_KINDS) return parts.join(", ");
  // An error comes last and matters most.
  return [...parts.slice(0, MOST_KINDS - 2), `${parts.length - MOST_KINDS + 1} more kinds`, parts.at(-1)].join(", ");
}

function kindAndSize(output: Output): KindAndSize {
  if (!isRecord(output)) return ["invalid output", 0];
  if (output.output_type === "stream") return [label(output.name) || "stream", storedLength(output.text)];
  if (output.output_type === "error") return [`error ${label(output.ename)}`.trimEnd(), 0];
  const bundle = bundleOf(output);
  const sized = (mime: string | undefined): KindAndSize | undefined =>
    mime === undefined ? undefined : [label(mime) || "invalid output", storedSize(mime, bundle[mime])];
  return renderBest<KindAndSize>(bundle, {
    chart: (value) => value === undefined ? undefined : [`${chartLibraryOf(typeOfKind(bundle, "chart")!)} chart`, 0],
    widget: (value) => value === undefined ? undefined : ["widget", 0],
    image: () => sized(Object.keys(bundle).find((mime) => mime.startsWith("image/"))),
    html: () => sized(typeOfKind(bundle, "html")),
  }) ?? sized(tellingTypes(bundle)[0] ?? Object.keys(bundle).at(-1)) ??
    [label(output.output_type) || "invalid output", 0];
}

/** Code can put anything in the name of an exception or of a type. */
function label(name: unknown): string {
  return typeof name === "string" ? oneLine(maskSecretsNow(name), 60) : "";
}
