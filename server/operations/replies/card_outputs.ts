/** Makes outputs small enough, and free of secrets, for a card, which an application stores with its conversation. */
import type { CardCell } from "../../common/card.ts";
import type { Cell } from "../../common/notebook/cell.ts";
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import { type DisplayOutput, joinText, type Output } from "../../common/notebook/format.ts";
import { mergeStreams } from "../../common/notebook/merge_streams.ts";
import { fairShare } from "../../common/outputs/budget.ts";
import { clip } from "../../common/outputs/clip.ts";
import { bundleOf, chartLibraryOf, figureOf } from "../../common/outputs/mime.ts";
import { maskOutputs, secretsInCell } from "../../common/secrets/outputs.ts";
import type { LiveNotebook } from "../../live/live_notebook.ts";

type Outputs = CardCell["outputs"];

/** Lengths are in characters of JSON. */
const CARD_BUDGET = 2_000_000;
const STREAM_LIMIT = 20_000;

const lengthOf = (value: unknown): number => JSON.stringify(value ?? null).length;

/** A cell's outputs this instant. Their revision stays the same when they are saved. */
export function currentOutputs(
  { saver }: LiveNotebook,
  cell: Cell,
): { outputs: readonly Output[]; outputsRev: string; executionCount: number | null } {
  const unsaved = saver.unsaved(cell.id);
  const outputs = unsaved?.outputs() ?? cell.outputs;
  const outputsRev = unsaved ? fingerprint(outputs) : cell.outputsFingerprint;
  return { outputs, outputsRev, executionCount: (unsaved ?? cell).executionCount };
}

/** The two ends of a text. The mark between them is the same in every language. */
export function shortened(text: string, limit: number): string {
  const { head, tail, omitted } = clip(text, limit);
  return omitted === 0 ? text : `${head.trimEnd()}\n[…]\n${tail}`;
}

/** Masking drops colours and the sizes of images, so outputs without a secret are left as they are. */
async function withoutSecrets(outputs: Output[]): Promise<Output[]> {
  return (await secretsInCell({ source: "", outputs })).length > 0 ? await maskOutputs(outputs) : outputs;
}

function withShortText(output: Output): Output {
  return output?.output_type === "stream"
    ? { ...output, text: shortened(joinText(output.text), STREAM_LIMIT) }
    : output;
}

/** A chart without the copy of its library that may come beside it, a figure scaled down, or the ends of a text. */
async function smallerForm(output: Output): Promise<Output | undefined> {
  const bundle = bundleOf(output);
  const only = (mime: string, value: unknown): Output => ({ ...output as DisplayOutput, data: { [mime]: value } });
  const chart = Object.keys(bundle).find(chartLibraryOf);
  if (chart) return only(chart, bundle[chart]);
  const figure = figureOf(bundle);
  if (figure) {
    const { prepareImage } = await import("./images/figure.ts");
    return await prepareImage(figure).then(({ mime, base64 }) => only(mime, base64), () => undefined);
  }
  const isPlain = Object.keys(bundle).join() === "text/plain";
  return isPlain ? only("text/plain", shortened(joinText(bundle["text/plain"]), STREAM_LIMIT)) : undefined;
}

/** Small outputs are always kept, and large ones in their order while there is room. */
export async function fitOutputs(cells: readonly Outputs[]): Promise<Outputs[]> {
  const masked = await Array.fromAsync(cells, (outputs) => withoutSecrets(mergeStreams(outputs as Output[])));
  const measured = masked.map((outputs) =>
    outputs.map(withShortText).map((output) => ({ output, length: lengthOf(output) }))
  );
  const lengths = measured.flat().map(({ length }) => length);
  const small = fairShare(lengths, CARD_BUDGET / 2);
  let room = lengths.reduce((left, length) => length <= small ? left - length : left, CARD_BUDGET);
  const fitted: Outputs[] = [];
  for (const outputs of measured) {
    const kept: Outputs[number][] = [];
    for (const { output, length } of outputs) {
      // Scaling is slow, and its result would seldom fit in what is left of a card that is half full.
      const form = length <= Math.max(small, room) ? output : room > CARD_BUDGET / 2 && await smallerForm(output);
      const cost = length <= small ? 0 : form === output ? length : lengthOf(form);
      if (form && cost <= room) {
        kept.push(form);
        room -= cost;
      } else if (kept.at(-1)?.output_type !== "omitted") kept.push({ output_type: "omitted" });
    }
    fitted.push(kept);
  }
  return fitted;
}
