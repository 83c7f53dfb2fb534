/** Words a step's outputs for one client: logs folded, and set against what it has seen of that cell. */
import { fingerprint } from "../../common/notebook/fingerprint.ts";
import { hasError, type Output } from "../../common/notebook/format.ts";
import { foldLog } from "../../common/outputs/fold_log.ts";
import { withoutLibraryNoise } from "../../common/outputs/library_noise.ts";
import {
  changedLines,
  firstDifference,
  outputsKey,
  type SeenOutputs,
  type WholeOutputs,
  withoutBarTimes,
} from "../../common/outputs/likeness.ts";
import { type OutputText, outputTexts } from "../../common/outputs/texts.ts";
import type { ShownCell } from "../../live/shown_cell.ts";
import type { Reply } from "./reply.ts";

type ShownFigure = NonNullable<OutputText["figure"]>;

export interface WordedOutputs {
  readonly text: string;
  readonly isFolded: boolean;
  readonly figures: readonly ShownFigure[];
  /** For the step's heading. */
  readonly remark?: string;
  /** `seen` if the client has had just these outputs. */
  readonly news?: "changed" | "seen";
  /** What the client will know once it has been sent the text and the figures. */
  readonly whole?: WholeOutputs;
}

/** An old value up to this long is quoted whole. */
const SHORT_VALUE = 80;

/** A log of up to `longestUnfolded` characters is left whole. */
function shortText(texts: readonly OutputText[], longestUnfolded = 0): { text: string; isFolded: boolean } {
  const parts: { text: string; isLog: boolean }[] = [];
  withoutLibraryNoise(texts).forEach((text, at) => {
    const isLog = texts[at].type === "stream";
    if (isLog && parts.at(-1)?.isLog) parts.at(-1)!.text += text;
    else parts.push({ text, isLog });
  });
  const short = parts.map(({ text, isLog }) => isLog && text.length > longestUnfolded ? foldLog(text) : text);
  return { text: short.join("").slice(0, -1), isFolded: short.some((text, at) => text !== parts[at].text) };
}

export function figuresIn(texts: readonly OutputText[]): ShownFigure[] {
  return texts.flatMap(({ figure }) => figure ?? []);
}

/** Outputs that are only part of a step's, or that belong to no cell. */
export async function wordOutputs(outputs: readonly Output[], longestUnfolded?: number): Promise<WordedOutputs> {
  const texts = await outputTexts(outputs);
  return { ...shortText(texts, longestUnfolded), figures: figuresIn(texts) };
}

/** Unfolded, since a change may lie in the lines that a reply leaves out. */
function comparableText({ texts }: WholeOutputs): string {
  // A figure's caption has its size in bytes, which tells nothing of how it changed.
  return withoutBarTimes(withoutLibraryNoise(texts).join("").slice(0, -1))
    .replace(/^\[image\/\S+ [^\]]+\]/gm, "[figure]");
}

function haveSameFigures(...both: [WholeOutputs, WholeOutputs]): boolean {
  const [a, b] = both.map(({ texts }) => String(figuresIn(texts).map(fingerprint)));
  return a === b;
}

function describeChange(before: string, after: string): string {
  return before.length <= SHORT_VALUE && !before.includes("\n")
    ? `changed from ${before || "no output"}`
    : `changed, such as ${firstDifference(before, after)}`;
}

/** A cell's outputs beside those that the client has `seen`, or else beside the `previous` ones in the notebook. */
export async function wordRerun(
  outputs: readonly Output[],
  { seen, previous = [] }: { seen?: WholeOutputs; previous?: readonly Output[] },
): Promise<WordedOutputs> {
  // A failure is always given whole, and is nothing to compare a result with.
  if (hasError(outputs)) return wordOutputs(outputs);
  const whole = { outputs, texts: await outputTexts(outputs) };
  const plain = { ...shortText(whole.texts), figures: figuresIn(whole.texts), whole };
  const canCompare = previous.length > 0 && !hasError(previous);
  const old = seen ?? (canCompare && { outputs: previous, texts: await outputTexts(previous) });
  if (!old) return plain;
  const hasSameFigures = haveSameFigures(old, whole);
  if (seen && hasSameFigures && outputsKey(seen.outputs) === outputsKey(outputs)) return { ...plain, news: "seen" };

  const [before, after] = [old, whole].map(comparableText);
  if (before === after) return hasSameFigures ? plain : { ...plain, news: "changed", remark: "figure changed" };
  const keepsFigures = seen && hasSameFigures && plain.figures.length > 0;
  const lines = seen && changedLines(before, after, plain.isFolded ? plain.text.length : undefined);
  const remark = lines ? "changed; the other lines read as before" : describeChange(before, after);
  return {
    ...plain,
    ...lines && { text: lines, isFolded: false },
    figures: keepsFigures ? [] : plain.figures,
    remark: keepsFigures ? `figures as before, text ${remark}` : remark,
    news: "changed",
  };
}

/** Notes that a read or an outline has shown all of a cell's outputs, whose `texts` these are. */
export function noteSeen(seen: SeenOutputs, { cell, state, outputs }: ShownCell, texts: readonly OutputText[]): void {
  if (state !== "running" && !hasError(outputs)) seen.set(cell.id, { outputs, texts });
}

/** Adds a cell's figures, and calls `onSeen` if they all reach the model. */
export function addFigures(reply: Reply, origin: string, figures: readonly ShownFigure[], onSeen?: () => void): void {
  let left = figures.length;
  if (left === 0) onSeen?.();
  for (const figure of figures) reply.addFigure(figure, origin, () => --left === 0 && onSeen?.());
}
