/** A `text/latex` output is prose with formulas in it. Markdown has no part in either. */
import { formulasInText } from "../html/formulas.ts";
import { escapeMarkdown } from "./fence.ts";

/** The environments that are a formula by themselves. Others, such as `tabular`, need a whole TeX. */
const MATHS_ENVIRONMENT =
  /^\\begin\s*\{(?:equation|(?:fl|x{1,2})?align(?:at|ed|edat)?|gather(?:ed)?|multline|eqnarray|split|displaymath|\w*(?:array|matrix|cases)|CD)\*?\}/;
/** What would start a heading, a list or a quote, or underline the line above. */
const BLOCK_MARK = /^(?:\d+(?=[.)])|(?=[#>+=|-]))/;

/** Markdown that shows the same, with formulas between dollars. Nothing if it has none, or is a piece of a document. */
export function latexAsMarkdown(latex: string): string | undefined {
  const formulas = formulasInText(latex);
  const isForeign = ({ start }: { start: number }): boolean =>
    latex.startsWith("\\begin", start) && !MATHS_ENVIRONMENT.test(latex.slice(start, start + 100));
  if (formulas.length === 0 || formulas.some(isForeign)) return undefined;
  let [markdown, done] = ["", 0];
  const addProse = (to?: number): void => {
    const escaped = escapeMarkdown(latex.slice(done, to).replace(/\\([\\$])/g, "$1"));
    const isMidLine = markdown !== "" && !markdown.endsWith("\n");
    markdown += escaped.split(/\r\n?|\n/)
      .map((line, at) => at === 0 && isMidLine ? line : line.trimStart().replace(BLOCK_MARK, "$&\\")).join("\n");
  };
  for (const { start, end, tex, isDisplay } of formulas) {
    addProse(start);
    // A blank line ends a formula in Markdown, and some viewers take none that has a space inside its dollars.
    const tight = tex.replace(/\n\s*\n/g, "\n").trim().replace(/(?<!\\)(?:\\\\)*\\$/, "$& {}");
    if (tight) markdown += isDisplay ? `\n\n$$${tight}$$\n\n` : `$${tight}$`;
    done = end;
  }
  addProse();
  return markdown.replace(/ ?\n{2,}/g, "\n\n").trim();
}
