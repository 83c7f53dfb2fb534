/** Puts text into Markdown so that it shows as it is. */
import { formulasInText } from "../html/formulas.ts";

const TEX_NAMES: Readonly<Record<string, string>> = { "|": "\\vert ", "\\|": "\\Vert ", "<": "\\lt " };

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
  return text.replace(/[\\`*<[\]~$]|&(?=#?\w+;)|\b_|_\b/g, "\\$&");
}

/** For the text of an HTML output, whose formulas stay formulas. */
export function escapeAroundFormulas(text: string, isData = false): string {
  let [markdown, done] = ["", 0];
  for (const { start, end, tex, isDisplay } of formulasInText(text, isData)) {
    const dollars = isDisplay ? "$$" : "$";
    // A table would take a bar for the end of its cell, and a viewer `<b` for a tag.
    const safe = tex.replace(/\\begin\{array\}\s*\{[lcr| ]*\}|\\\\|\\\||[|<]/g, (found) => TEX_NAMES[found] ?? found);
    markdown += escapeMarkdown(text.slice(done, start)) + dollars + safe + dollars;
    done = end;
  }
  return markdown + escapeMarkdown(text.slice(done));
}
