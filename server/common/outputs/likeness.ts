/** Tells whether a cell's outputs are what they were, and where they are not. */
import { fingerprint } from "../notebook/fingerprint.ts";
import { joinText, type Output } from "../notebook/format.ts";
import { mergeStreams } from "../notebook/merge_streams.ts";
import { joinLines } from "./clip.ts";
import { shownBundleOf } from "./mime.ts";
import type { OutputText } from "./texts.ts";

/** All of a cell's outputs, with their texts. */
export interface WholeOutputs {
  readonly outputs: readonly Output[];
  readonly texts: readonly OutputText[];
}

/** The outputs that a client was last shown of each cell, by id. */
export type SeenOutputs = Map<string, WholeOutputs>;

const QUOTE_LENGTH = 60;
/** As in tqdm's `[00:02<00:00, 42.55it/s`. They differ on every run, and are no result. */
export const BAR_TIMES = /\[\d[\d:]{0,9}:\d\d(?:<[\d:?]+)?, +(?:[\d.]+|\?)(?:[\w ]{0,20}\/s|s\/[\w ]{1,20})(?=[\],])/g;

/** The spaces go too, with which a bar covers a longer one before it. */
export function withoutBarTimes(text: string): string {
  return text.replace(BAR_TIMES, "[…").replace(/\[….*/g, (rest) => rest.trimEnd());
}

/** Covers what a text leaves out too, such as a table's middle rows or a masked secret, but not figures. */
export function outputsKey(outputs: readonly Output[]): string {
  return fingerprint(
    mergeStreams(outputs).map((output) =>
      output.output_type === "stream"
        ? `${output.name}:${withoutBarTimes(joinText(output.text))}`
        : Object.entries(shownBundleOf(output)).filter(([mime]) => !mime.startsWith("image/")).sort()
    ),
  );
}

/** The first words in which two texts differ, as `old → new`. */
export function firstDifference(before: string, after: string): string {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const line = now.findIndex((text, at) => text !== old[at]);
  const [a, b] = [old, now].map((lines) => lines[line < 0 ? now.length : line]?.match(/\S+/g) ?? []);
  const word = (a.length > b.length ? a : b).findIndex((_, at) => a[at] !== b[at]);
  if (word < 0) return "in its spacing";
  // Where the words do not pair up, one of each says too little.
  const end = a.length === b.length ? word + 1 : undefined;
  return [a, b].map((words) => joinLines(words.slice(word, end).join(" "), QUOTE_LENGTH) || "nothing").join(" → ");
}

/** Each line that differs below its old form, if the texts have as many lines and that takes fewer than `room` characters. */
export function changedLines(before: string, after: string, room: number = after.length / 2): string | undefined {
  const [old, now] = [before.split("\n"), after.split("\n")];
  if (old.length !== now.length) return undefined;
  const pairs = now.flatMap((line, at) =>
    line === old[at] ? [] : `line ${at + 1} was: ${old[at]}\nand is now: ${line}`
  );
  const text = pairs.join("\n");
  return pairs.length > 0 && text.length < room ? text : undefined;
}
