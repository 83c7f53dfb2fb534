import type { TextPatch } from "../notebook/text_patch.ts";

/** Past this many changed lines the texts have little in common, and aligning them would be slow. */
const MAX_EDIT_LENGTH = 500;

export function prefixLines(prefix: string, text: string): string {
  return text === "" ? "" : prefix + text.replace(/\n$/, "").replaceAll("\n", `\n${prefix}`);
}

/** A patch as a unified diff, without file headers. */
export async function showPatch({ line, before, after }: TextPatch): Promise<string> {
  const { structuredPatch } = await import("diff");
  // With a line end on both, a change to the last line is not cluttered by notes about its absence.
  const patch = structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", {
    context: 2,
    maxEditLength: MAX_EDIT_LENGTH,
  });
  if (!patch) return `@@ line ${line} @@\n${prefixLines("-", before)}\n${prefixLines("+", after)}`;
  return patch.hunks
    .map(({ newStart, lines }) => `@@ line ${newStart + line - 1} @@\n${lines.join("\n").replace(/\n $/, "")}`)
    .join("\n");
}
