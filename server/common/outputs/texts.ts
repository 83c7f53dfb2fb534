import { type Output, stringOf } from "../notebook/format.ts";
import { type Figure, renderOutput } from "./render.ts";

export interface OutputText {
  readonly type: string;
  readonly text: string;
  readonly isStderr?: boolean;
  readonly figure?: Figure;
}

/** Each output as whole lines. Offsets into a cell count its source and then these texts. */
export async function outputTexts(outputs: readonly Output[]): Promise<OutputText[]> {
  const texts: OutputText[] = [];
  let channel = "stdout";
  for (const output of outputs) {
    const { text, figure } = await renderOutput(output);
    const now = output.output_type === "stream" && output.name === "stderr" ? "stderr" : "stdout";
    const label = now === channel ? "" : now === "stderr" ? "[stderr]\n" : "[end of stderr]\n";
    channel = now;
    const lines = label + text + (text.endsWith("\n") ? "" : "\n");
    texts.push({ type: stringOf(output.output_type), text: lines, isStderr: now === "stderr", figure });
  }
  return texts;
}
