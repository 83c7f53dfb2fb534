import { joinText, type Output } from "../notebook/format.ts";
import { isRecord } from "../is_record.ts";
import { viewBundle } from "./bundle.ts";
import type { Chart } from "./charts/spec.ts";
import { chartToDraw } from "./charts/to_draw.ts";
import { oneLine } from "./clip.ts";
import { withoutDataUris } from "./data_uri.ts";
import { type Figure, shownBundleOf } from "./mime.ts";
import { terminalText } from "./terminal_text.ts";
import { plainTraceback } from "./traceback.ts";

export type { Figure } from "./mime.ts";
export { summarizeOutputs } from "./summary.ts";

export interface RenderedOutput {
  /** Not clipped, except for tables. A stream keeps its final line end and does not say which stream it is. */
  text: string;
  /** A chart has yet to be drawn, and so has no data. */
  figure?: Figure | (Chart & { data?: undefined });
}

/** The one compact form in which a model reads an output. Never throws, whatever an invalid notebook holds. */
export async function renderOutput(output: Output): Promise<RenderedOutput> {
  const { text, figure } = await view(output).catch((error: Error): RenderedOutput => ({
    text: `[unreadable output: ${oneLine(error.message, 200)}]`,
  }));
  return { text: withoutDataUris(text), ...figure && { figure } };
}

async function view(output: Output): Promise<RenderedOutput> {
  if (!isRecord(output)) return { text: "[invalid output]" };
  if (output.output_type === "stream") return { text: terminalText(joinText(output.text)) };
  if (output.output_type === "error") return { text: plainTraceback(output) };
  if (isRecord(output.data)) {
    const bundle = shownBundleOf(output);
    const { text, figure } = await viewBundle(bundle, "model");
    return { text, figure: figure ?? chartToDraw(bundle) };
  }
  return { text: `[unreadable output of type "${oneLine(joinText(output.output_type), 60)}"]` };
}
