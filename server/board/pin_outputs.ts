/** Which of a cell's outputs a pin stands for, and how to know them again after a run. */
import type { CellSource } from "../common/board/types.ts";
import type { Cell } from "../common/notebook/cell.ts";
import { fingerprint } from "../common/notebook/fingerprint.ts";
import { hasError, joinText, type MimeBundle, type Output } from "../common/notebook/format.ts";
import { mergeStreams } from "../common/notebook/merge_streams.ts";
import { bundleOf, chartLibraryOf, figureOf, SVG } from "../common/outputs/mime.ts";
import { isPlotHandle } from "../common/outputs/plot_handle.ts";
import { withoutRandomIds } from "../verify/noise.ts";

const PYTHON_WARNING = /^.*:\d+: \w*Warning: /;
const ADDRESS = / at 0x[\da-f]{6,16}>/gi;
const LIKENESS_LENGTH = 300;

/** The kind of a pin from before kinds were stored, whose note shows no figure. */
export const NO_FIGURE = "no figure";

/**
 * The outputs that a pin shows. A pin of a cell without any shows its source. A stream is one output, since each run
 * cuts it into other chunks. Warnings beside a figure or a value are not what was meant, and come only on some runs.
 */
export function pinnedOutputs(cell: Pick<Cell, "outputs">, output?: number): readonly Output[] {
  const outputs = mergeStreams(cell.outputs);
  if (output !== undefined) return outputs.slice(output, output + 1);
  if (!outputs.some((one) => "data" in one)) return outputs;
  const hasFigure = outputs.some((one) => figureOf(bundleOf(one)));
  return outputs.filter((one) => !isWarning(one) && !(hasFigure && isPlotHandle(one)));
}

function isWarning(output: Output): boolean {
  return output.output_type === "stream" && output.name === "stderr" && PYTHON_WARNING.test(joinText(output.text));
}

/** Each run gives objects other addresses, and the elements of a styled table or an SVG other ids. */
function withoutChance(bundle: MimeBundle): MimeBundle {
  return Object.fromEntries(
    Object.entries(bundle).map(([mime, value]) => {
      if (mime === "text/plain") return [mime, joinText(value).replace(ADDRESS, ">")];
      return [mime, mime === "text/html" || mime === SVG ? withoutRandomIds(joinText(value)) : value];
    }),
  );
}

/** The same after a run that gives the same results. */
function fingerprintOf(outputs: readonly Output[]): string {
  return fingerprint(
    outputs.map((output) =>
      output.output_type === "stream"
        ? { ...output, text: joinText(output.text) }
        : { ...output, data: withoutChance(bundleOf(output)), execution_count: null, metadata: null }
    ),
  );
}

function kindOf(output: Output): string {
  if (output.output_type === "stream") return isWarning(output) ? "warning" : output.name;
  if (output.output_type === "error") return "error";
  const bundle = bundleOf(output);
  if (figureOf(bundle)) return "figure";
  if (Object.keys(bundle).some(chartLibraryOf)) return "chart";
  if (isPlotHandle(output)) return "plot handle";
  return /<table\b/i.test(joinText(bundle["text/html"] ?? "")) ? "table" : "value";
}

/** What stays when the data changes: a table's column names, or the words around a printed number. */
function likenessOf(output: Output): string {
  const text = joinText((output.output_type === "stream" ? output.text : bundleOf(output)["text/plain"]) ?? "");
  const [line] = text.slice(0, LIKENESS_LENGTH).replace(ADDRESS, ">").trim().split("\n");
  return fingerprint(line.replace(/[^\p{L}]/gu, ""));
}

interface Traits {
  /** From 0, with a stream's chunks as one. */
  readonly output: number;
  readonly kind: string;
  readonly like: string;
  readonly shown: string;
}

const wholeFingerprints = new WeakMap<Cell, string>();
const knownTraits = new WeakMap<Cell, Traits[]>();

function traitsIn(cell: Cell): Traits[] {
  if (!knownTraits.has(cell)) {
    const traits = mergeStreams(cell.outputs)
      .map((one, output) => ({ output, kind: kindOf(one), like: likenessOf(one), shown: fingerprintOf([one]) }));
    knownTraits.set(cell, traits);
  }
  return knownTraits.get(cell)!;
}

/** The keys of a source that say which output it is. Without `output`, the pin is of the whole cell. */
export function identifyOutput(
  cell: Cell,
  output?: number,
): Pick<CellSource, "output" | "shown" | "kind" | "like" | "among"> {
  if (output === undefined) {
    const kind = hasError(cell.outputs) ? "error" : undefined;
    return { output, shown: shownBy(cell, {}), kind, like: undefined, among: undefined };
  }
  const all = traitsIn(cell);
  const peers = all.filter(({ kind }) => kind === all[output].kind).map(({ shown }) => shown);
  return { ...all[output], among: peers.length > 1 ? peers.join(" ") : undefined };
}

type Wanted = Pick<CellSource, "output" | "shown" | "kind" | "like" | "among">;

/**
 * The numbers of the outputs that could be the pinned one now. A new `print` or `plt.show()` changes its number, so
 * it is sought among those of its kind: by its content, by leaving out the others that were there, and by its looks.
 */
export function findOutput(cell: Cell, { output, shown, kind, like, among }: Wanted): number[] {
  const all = traitsIn(cell);
  const isOfKind = (one: Traits): boolean =>
    kind === NO_FIGURE ? !["figure", "plot handle", "warning"].includes(one.kind) : one.kind === (kind ?? one.kind);
  const peers = all.filter(isOfKind);
  const before = among?.split(" ") ?? [shown];
  const same = all.filter((one) => one.shown === shown);
  const inPlace = like === undefined
    ? all[output!]
    : peers.length === before.length
    ? peers.find((one, at) => before[at] === shown && one.output === output) ?? peers[before.indexOf(shown)]
    : undefined;
  // It may have had a twin, which has stayed as it was.
  const isUnchanged = same.length >= before.filter((one) => one === shown).length;
  const unknown = peers.filter((one) => !before.includes(one.shown));
  const alike = unknown.filter((one) => one.like === like);
  const found = isUnchanged ? same : alike.length > 0 ? alike : unknown.length > 0 ? unknown : same;
  if (inPlace && found.includes(inPlace)) return [inPlace.output];
  return (found === same ? same.slice(0, 1) : found).map(({ output }) => output);
}

/** The fingerprint of what the pin would show now. Undefined if its output cannot be told. */
export function shownBy(cell: Cell, wanted: Wanted): string | undefined {
  if (wanted.output !== undefined) {
    const found = findOutput(cell, wanted);
    return found.length === 1 ? traitsIn(cell)[found[0]].shown : undefined;
  }
  if (!wholeFingerprints.has(cell)) wholeFingerprints.set(cell, fingerprintOf(pinnedOutputs(cell)));
  return wholeFingerprints.get(cell);
}

/** Whether it is a pin of outputs, and not of a cell's source. */
export function hadOutputs({ shown }: Wanted): boolean {
  return shown !== undefined && shown !== fingerprintOf([]);
}
