/**
 * Finds maths in the two steps that JupyterLab takes. First formulas are set aside, so that Markdown sees none of their
 * `|`, `_` or `\\`. Then they are found again in the text of the HTML, wherever in it they have come to lie.
 */
import { codeOr } from "./outside_code.ts";

export interface Formula {
  /** Where it lies in the text, with its delimiters. */
  start: number;
  end: number;
  tex: string;
  isDisplay: boolean;
}

interface Syntax {
  /** Has the group `opener`. What else it matches is passed over. */
  openers: RegExp;
  /** Matches closers, braces, escapes and, in the group `stop`, what no formula reaches across. */
  inside: RegExp;
}

const TAG = /<!--[^]{0,20000}?-->|<[a-z][\w-]*(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))+\s*\/?>/;

/** In Markdown, `\(` is an escaped bracket, so a formula starts with `\\(`. */
const MARKDOWN: Syntax = {
  openers: codeOr(TAG, /\\\$|\(\$\)/, /(?<opener>\$\$?|\\\\[([]|\\begin\{[a-z]*\*?\})/),
  inside: codeOr(/\\\\[)\]]|\\end\{[a-z]*\*?\}|\\[\\{}$]|\$\$?|[{}]/, /(?<stop>\n[ \t>]*\n|<\/[a-z]\w*>)/),
};
const TEXT: Syntax = {
  openers: /\\[\\$]|\(\$\)|(?<opener>\$\$?|\\[([]|\\begin\s*\{[^{}]{0,50}\}|\\(?:eq)?ref\s*\{[^{}]{0,200}\})/g,
  inside: /\\end\s*\{[^{}]{0,50}\}|\\[^]|\$\$?|[{}]/g,
};

export const LABEL = /\\label\b/;
export const DEFINITION =
  /\\(?:(?:re)?new(?:command|environment|tagform)|Declare\w+|[gex]?def|let|definecolor|Newextarrow|require)(?![a-zA-Z])/;

/** Each opener without a closer may cost a search to the end of the text. */
const MOST_UNCLOSED = 200;
/** As in JupyterLab, since emphasis next to a formula depends on the kind of character that stands for it. */
const PLACEHOLDER = /@@(\d+)@@/g;

/** The formulas in the text of some HTML, or in a `text/latex` output. A data frame's `a$b$c` is a value. */
export function formulasInText(text: string, isData = false): Formula[] {
  const standsApart = ({ start, end }: Formula): boolean => !/\w/.test((text[start - 1] ?? "") + (text[end] ?? ""));
  return findFormulas(text, TEXT).filter((formula) => !isData || standsApart(formula));
}

export function formulasInMarkdown(markdown: string): Formula[] {
  return findFormulas(markdown, MARKDOWN);
}

/** The formulas that other cells may depend on, as they are written. */
export function definingFormulas(markdown: string): string[] {
  const defines = (text: string): boolean => DEFINITION.test(text) || LABEL.test(text);
  if (!defines(markdown)) return [];
  return formulasInMarkdown(markdown).filter(({ tex }) => defines(tex)).map(({ start, end }) =>
    markdown.slice(start, end)
  );
}

/** Markdown with a placeholder for each formula, and a function that puts the formulas back in what is made of it. */
export function setFormulasAside(
  source: string,
): { markdown: string; restore(text: string, escape?: (formula: string) => string): string } {
  const text = source.replace(/\r\n?/g, "\n");
  const aside: string[] = [];
  const put = (part: string): string => `@@${aside.push(part) - 1}@@`;
  // Markdown would take the backslash from `\$`, and the second step would then see a delimiter.
  const between = (from: number, to?: number): string => text.slice(from, to).replace(/@@\d+@@|(?<!\\)\\\$/g, put);
  let [markdown, done] = ["", 0];
  for (const { start, end } of formulasInMarkdown(text)) {
    let formula = text.slice(start, end).replace(/^\\(\\[([][^]*)\\(\\[)\]])$/, "$1$2");
    const isInQuote = formula.includes("\n>") && /^ {0,3}>/.test(text.slice(text.lastIndexOf("\n", start) + 1));
    if (isInQuote) formula = formula.replace(/\n(?:> ?)+/g, "\n");
    markdown += between(done, start) + put(formula);
    done = end;
  }
  return {
    markdown: markdown + between(done),
    restore: (made, escape = String) => made.replace(PLACEHOLDER, (whole, index) => escape(aside[index] ?? whole)),
  };
}

function findFormulas(text: string, { openers, inside }: Syntax): Formula[] {
  const formulas: Formula[] = [];
  let unclosed = 0;
  openers.lastIndex = 0;
  for (let match; unclosed < MOST_UNCLOSED && (match = openers.exec(text));) {
    const { opener } = match.groups!;
    if (!opener) continue;
    const [start, from] = [match.index, openers.lastIndex];
    const isReference = /^\\(?:eq)?ref/.test(opener);
    const closer = opener.replace(/^\\begin\s*/, "\\end").replace("(", ")").replace("[", "]");
    const end = isReference ? from : endOfFormula(text, from, closer, inside);
    if (end === undefined) unclosed++;
    if (end === undefined || (opener === "$" && arePrices(text.slice(from, end - 1), text[end] ?? ""))) continue;
    const isBare = opener.endsWith("}");
    const tex = isBare ? text.slice(start, end) : text.slice(from, end - closer.length);
    formulas.push({ start, end, tex, isDisplay: !isReference && !/^\$$|\($/.test(opener) });
    openers.lastIndex = end;
  }
  return formulas;
}

/** A closer inside braces, as in `$\text{if $x$}$`, belongs to an inner formula. */
function endOfFormula(text: string, from: number, closer: string, inside: RegExp): number | undefined {
  let depth = 0;
  /** Where it ends if its braces never balance, so that it is shown as faulty and takes no other formula with it. */
  let unbalanced: number | undefined;
  inside.lastIndex = from;
  for (let match; (match = inside.exec(text));) {
    const token = match[0].replace(/^\\end\s+/, "\\end");
    // In `$a$$b$` two formulas meet, which Markdown sets aside as one.
    if (token === closer || (inside === TEXT.inside && closer === "$" && token === "$$")) {
      const end = closer === "$" ? match.index + 1 : inside.lastIndex;
      if (depth === 0) return end;
      unbalanced ??= end;
    } else if (token === "{") depth++;
    else if (token === "}") depth = Math.max(depth - 1, 0);
    else if (match.groups?.stop && !(closer.startsWith("\\end") && token.startsWith("\n"))) break;
  }
  return unbalanced;
}

/** JupyterLab typesets the middle of "$5 or $10", which nobody means. */
function arePrices(between: string, next: string): boolean {
  return /^\d[^\\^_{=]*$/.test(between) && (/\d/.test(next) || (/\s$/.test(between) && /[\w\\({]/.test(next)));
}
