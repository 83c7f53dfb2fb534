import { joinText, type Output } from "../notebook/format.ts";
import { commonEnds } from "../notebook/text_patch.ts";
import { safeCut } from "../notebook/stream_text.ts";
import type { OutputsPatch } from "./events.ts";

/** Outputs as they are sent, each stream's text in one string. */
export function joinStreams(outputs: readonly Output[]): Output[] {
  return outputs.map((output) =>
    output.output_type === "stream" && typeof output.text !== "string"
      ? { ...output, text: joinText(output.text) }
      : output
  );
}

/** What turns the outputs that a page has into the present ones, or undefined if they are the same. */
export function patchOutputs(sent: readonly Output[], now: readonly Output[]): OutputsPatch | undefined {
  for (const [keep, old] of sent.entries()) {
    const output = now[keep];
    if (output === old) continue;
    if (old.output_type !== "stream" || output?.output_type !== "stream" || old.name !== output.name) {
      return { keep, add: now.slice(keep) };
    }
    const [before, after] = [old.text as string, output.text as string];
    if (before === after) continue;
    // Comparing whole strings is far quicker than a character at a time, and finished lines rarely change.
    const lineStart = before.lastIndexOf("\n") + 1;
    const settled = after.slice(0, lineStart) === before.slice(0, lineStart) ? lineStart : 0;
    const at = safeCut(after, settled + commonEnds(before.slice(settled), after.slice(settled)).prefix);
    return { keep: keep + 1, stream: { at, text: after.slice(at) }, add: now.slice(keep + 1) };
  }
  return now.length > sent.length ? { keep: sent.length, add: now.slice(sent.length) } : undefined;
}
