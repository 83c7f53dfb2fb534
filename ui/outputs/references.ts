/** Outputs that the stream only refers to. One that has been fetched is kept for as long as its reference. */
import type { OutputReference, SentOutput } from "../../server/doors/http/events.ts";
import type { Output } from "../../server/common/notebook/format.ts";
import type { Api } from "../api/client.ts";

/** A larger image is likely to be scaled down to the column. */
const USUAL_IMAGE_HEIGHT = 600;

const fetched = new WeakMap<OutputReference, Output>();

export function isReference(output: SentOutput): output is OutputReference {
  return output?.output_type === "reference";
}

/** A guess in pixels, for before they are drawn. Were it none, a screen would seem to hold, and fetch, dozens of cells. */
export function roomForImages(outputs: readonly SentOutput[]): number {
  return outputs.filter(isReference).reduce((sum, { height }) => sum + Math.min(height, USUAL_IMAGE_HEIGHT), 0);
}

/** The output itself, unless it has yet to be fetched. */
export function atHand(output: SentOutput): Output | undefined {
  return isReference(output) ? fetched.get(output) : output;
}

export async function fetchOutput(api: Api, output: SentOutput, signal?: AbortSignal): Promise<Output> {
  if (isReference(output) && !fetched.has(output)) fetched.set(output, await api.output(output.key, signal));
  return atHand(output)!;
}

/** One at a time, so that what comes into view does not wait for them all. Undefined if all are at hand. */
export function fetchAll(api: Api, cells: readonly { outputs: readonly SentOutput[] }[]): Promise<void> | undefined {
  const lacking = cells.flatMap(({ outputs }) => outputs.filter((output) => !atHand(output)));
  if (lacking.length === 0) return undefined;
  return (async () => {
    for (const output of lacking) await fetchOutput(api, output);
  })();
}
