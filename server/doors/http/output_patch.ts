import { joinText, type MultilineText, type Output } from "../../common/notebook/format.ts";
import { commonEnds } from "../../common/notebook/text_patch.ts";
import { safeCut } from "../../common/notebook/stream_text.ts";
import type { OutputsPatch } from "./events.ts";

/** Outputs as they are sent, each stream's text in one string. */
function joinStreams(outputs: readonly Output[]): Output[] {
  return outputs.map((output) => output.output_type === "stream" ? { ...output, text: joinText(output.text) } : output);
}

/** A long stream keeps most of its pieces from one look to the next, and those are neither read nor copied. */
function patchText(sent: MultilineText, now: MultilineText): OutputsPatch["stream"] {
  const [before, after] = [sent, now].map((text) => Array.isArray(text) ? text : [text]);
  let [same, length] = [0, 0];
  while (typeof after[same] === "string" && before[same] === after[same]) length += after[same++].length;
  const text = joinText(after.slice(same));
  // Where its first piece has changed already, as at a new cut, the rest of the old text is of no interest.
  const old = joinText(before.slice(same, text.startsWith(joinText(before[same])) ? undefined : same + 1));
  if (old === text) return undefined;
  const at = safeCut(text, text.startsWith(old) ? old.length : commonEnds(old, text).prefix);
  return { at: length + at, text: text.slice(at) };
}

/** What turns the outputs that a page has into the present ones, or undefined if they are the same. */
export function patchOutputs(sent: readonly Output[], now: readonly Output[]): OutputsPatch<Output> | undefined {
  const from = (keep: number): OutputsPatch<Output> => ({ keep, add: joinStreams(now.slice(keep)) });
  for (const [keep, old] of sent.entries()) {
    const output = now[keep];
    if (output === old) continue;
    if (old.output_type !== "stream" || output?.output_type !== "stream" || old.name !== output.name) return from(keep);
    const stream = patchText(old.text, output.text);
    if (stream) return { ...from(keep + 1), stream };
  }
  return now.length > sent.length ? from(sent.length) : undefined;
}
