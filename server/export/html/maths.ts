import katex from "katex";
import type { MarkedExtension, Tokens } from "marked";
import { escapeHtml } from "./text.ts";

const DISPLAY = /^(?:\$\$([^]+?)\$\$|\\\\\[([^]+?)\\\\\]|(\\begin\{([a-zA-Z]+\*?)\}[^]+?\\end\{\4\}))/;
/** A closing `$` before a digit is the start of a price. */
const INLINE = /^(?:\$(?!\$)((?:\\[^]|[^\\$]){1,2000})\$(?!\d)|\\\\\(([^]+?)\\\\\))/;

/** Turns TeX into MathML, which needs no fonts or scripts. Macros last from one formula to the next, as in Jupyter. */
export class Maths {
  readonly #macros: Record<string, string> = { "\\label": "\\@firstoftwo{}{#1}", "\\mbox": "\\text{#1}" };

  /** Nothing if KaTeX cannot read it. */
  render(tex: string, displayMode: boolean): string | undefined {
    const supported = tex
      .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
      .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}");
    try {
      const macros = this.#macros;
      return katex.renderToString(supported, {
        output: "mathml",
        displayMode,
        strict: false,
        macros,
        globalGroup: true,
      });
    } catch {
      return undefined;
    }
  }

  /** Jupyter's delimiters: `$`, `$$`, `\\(`, `\\[` and bare environments. */
  extension(): MarkedExtension {
    const renderer = ({ raw, tex, isDisplay }: Tokens.Generic): string =>
      this.render(tex, isDisplay) ?? `<code class="katex-error">${escapeHtml(raw.trim())}</code>`;
    return {
      extensions: [{
        // As a block too, or a line of a formula that starts with `-` or is a lone `=` would be read as Markdown.
        name: "mathsBlock",
        level: "block",
        start: (source) => blockStart(source),
        tokenizer: (source) => mathsToken("mathsBlock", DISPLAY, source),
        renderer,
      }, {
        name: "maths",
        level: "inline",
        start: (source) => /\$|\\\\[([]|\\begin\{/.exec(source)?.index,
        tokenizer: (source) => mathsToken("maths", DISPLAY, source) ?? mathsToken("maths", INLINE, source),
        renderer,
      }],
    };
  }
}

/** Where the paragraph's first display formula starts, if that is at the start of a line. */
function blockStart(source: string): number | undefined {
  const first = /\$\$|\\begin\{|\n\n/.exec(source);
  return first && first[0] !== "\n\n" && source[first.index - 1] === "\n" ? first.index : undefined;
}

function mathsToken(type: string, pattern: RegExp, source: string): Tokens.Generic | undefined {
  const match = pattern.exec(source);
  return match
    ? { type, raw: match[0], tex: match[1] ?? match[2] ?? match[3], isDisplay: pattern === DISPLAY }
    : undefined;
}
