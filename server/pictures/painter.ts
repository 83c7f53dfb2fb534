import type { Chart } from "../common/outputs/charts/spec.ts";

/** In pixels. Models scale anything larger down themselves, and some refuse it. */
export const MOST_SIDE = 1568;
export const SECONDS_FOR_ONE = 30;

/** The library refused the chart, as it would anywhere. Any other error is the fault of this machine. */
export class ChartFault extends Error {}

/** A program that draws charts, one at a time. */
export interface Painter<Picture> {
  /** Rejects with a short reason. */
  draw(chart: Chart): Promise<Picture>;
  /** Ends the program, whatever it is doing. */
  close(): Promise<void>;
}

/** A PNG, and the width in CSS pixels at which it has the size of the chart. */
export interface Raster {
  readonly base64: string;
  readonly width: number;
  /** What the picture lacks. */
  readonly flaw?: string;
}

/** The messages that a program writes, each without the mark that ends it. */
export async function* textsEndingIn(mark: string, stream: AsyncIterable<Uint8Array>): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const bytes of stream) {
    const texts = decoder.decode(bytes, { stream: true }).split(mark);
    texts[0] = unfinished + texts[0];
    unfinished = texts.pop()!;
    yield* texts;
  }
}
