import { type Output, stringOf } from "../notebook/format.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { maskedStreams } from "../secrets/outputs.ts";
import { withoutDataUris } from "./data_uri.ts";
import { SVG } from "./mime.ts";
import { type RenderedOutput, renderOutput } from "./render.ts";

export interface OutputText {
  readonly type: string;
  readonly text: string;
  readonly isStderr?: boolean;
  readonly figure?: RenderedOutput["figure"];
}

async function masked({ text, figure }: RenderedOutput): Promise<RenderedOutput> {
  const isDrawn = figure && "mime" in figure && figure.mime === SVG;
  return {
    text: await maskSecrets(text),
    figure: isDrawn ? { ...figure, data: await maskSecrets(figure.data) } : figure,
  };
}

/**
 * Each output as whole lines, with secrets masked while nothing has been clipped yet. Offsets into a cell count its
 * source and then these texts.
 */
export async function outputTexts(outputs: readonly Output[]): Promise<OutputText[]> {
  const texts: OutputText[] = [];
  let channel = "stdout";
  const streams = await maskedStreams(outputs);
  for (const [at, output] of outputs.entries()) {
    const stream = streams.get(at);
    const { text, figure }: RenderedOutput = stream === undefined
      ? await masked(await renderOutput(output))
      : { text: withoutDataUris(stream) };
    const now = output.output_type === "stream" && output.name === "stderr" ? "stderr" : "stdout";
    const label = now === channel ? "" : now === "stderr" ? "[stderr]\n" : "[end of stderr]\n";
    channel = now;
    const lines = label + text + (text.endsWith("\n") ? "" : "\n");
    texts.push({ type: stringOf(output.output_type), text: lines, isStderr: now === "stderr", figure });
  }
  return texts;
}
