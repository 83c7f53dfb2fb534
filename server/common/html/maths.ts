import type { MarkedExtension, Tokens } from "marked";
import { codeOr } from "./outside_code.ts";
import { escapeHtml } from "./text.ts";

const DISPLAY = /^(?:\$\$([^]+?)\$\$|\\\\\[([^]+?)\\\\\]|(\\begin\{([a-zA-Z]+\*?)\}[^]+?\\end\{\4\}))/;
/** Prices are not maths: a `$` closes nothing before a digit, nor after a space if the formula starts with a digit. */
const INLINE = /^(?:\$(?!\$|\d[^$]{0,2000}\s\$)((?:\\[^]|[^\\$`]){1,2000})\$(?!\d)|\\\\\(([^]{1,2000}?)\\\\\))/;
/** MathJax takes these between single dollars too, but KaTeX does not. */
const DISPLAY_ONLY = /\\begin\{(?:align|alignat|equation|gather|split)\*?\}/;
const CODE_OR_DISPLAY = codeOr(
  /(?<formula>\$\$(?:(?!\n\n)[^]){1,20000}?\$\$|\\begin\{(?<name>[a-z]+\*?)\}[^]{1,20000}?\\end\{\k<name>\})/,
);

/** Turns TeX into MathML, which needs no fonts or scripts. Macros last from one formula to the next, as in Jupyter. */
export class Maths {
  static #typeset?: typeof import("./typeset.ts").typeset;
  readonly #macros: Record<string, string> = { "\\label": "\\@firstoftwo{}{#1}", "\\mbox": "\\text{#1}" };
  #hasMetFormula = false;

  /** KaTeX is large, so it is loaded only once `parse` has met a formula, and `parse` then runs again. */
  async whenReady(parse: () => string): Promise<string> {
    this.#hasMetFormula = false;
    const html = parse();
    if (Maths.#typeset || !this.#hasMetFormula) return html;
    Maths.#typeset = (await import("./typeset.ts")).typeset;
    return parse();
  }

  #render(tex: string, isDisplay: boolean): string | undefined {
    this.#hasMetFormula = true;
    return Maths.#typeset?.(tex, isDisplay, this.#macros);
  }

  /** Jupyter's delimiters: `$`, `$$`, `\\(`, `\\[` and bare environments. */
  extension(): MarkedExtension {
    const renderer = ({ raw, tex, isDisplay }: Tokens.Generic): string =>
      this.#render(tex, isDisplay) ?? `<code class="katex-error">${escapeHtml(raw.trim())}</code>`;
    return {
      hooks: { preprocess: withFormulasOnOneLine },
      extensions: [{
        name: "maths",
        level: "inline",
        start: (source) => /\$|\\\\[([]|\\begin\{/.exec(source)?.index,
        tokenizer: (source) => mathsToken(DISPLAY, source) ?? mathsToken(INLINE, source),
        renderer,
      }],
    };
  }
}

/** Markdown would take a formula's line that starts with `-` for a list, and a lone `=` for a heading's underline. */
function withFormulasOnOneLine(markdown: string): string {
  return markdown.replace(CODE_OR_DISPLAY, (match: string, ...rest: unknown[]) => {
    const isFormula = (rest.at(-1) as Record<string, string>).formula !== undefined;
    const isInQuote = /\n>[^\n]*$/.test(match);
    return isFormula && !isInQuote ? match.replace(/(?<!\\)%.*\n|\n/g, " ") : match;
  });
}

function mathsToken(pattern: RegExp, source: string): Tokens.Generic | undefined {
  const match = pattern.exec(source);
  return match
    ? {
      type: "maths",
      raw: match[0],
      tex: match[1] ?? match[2] ?? match[3],
      isDisplay: pattern === DISPLAY || DISPLAY_ONLY.test(match[0]),
    }
    : undefined;
}
