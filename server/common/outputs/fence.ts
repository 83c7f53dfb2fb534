/** Puts text into Markdown so that it shows as it is. */

/** A code block whose fence is longer than any run of backticks in the text. */
export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}

/** A code span, in which a viewer keeps the spaces and reads no markup. */
export function inlineCode(code: string): string {
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  const pad = fence.length > 1 ? " " : "";
  return fence + pad + code + pad + fence;
}

export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*<[\]~]|&(?=#?\w+;)|\b_|_\b/g, "\\$&");
}
