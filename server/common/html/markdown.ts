import { Marked } from "marked";
import markedFootnote from "marked-footnote";
import { setFormulasAside } from "./formulas.ts";
import { escapeHtml } from "./text.ts";

const NAMED_FENCE = /(?:```|~~~) *\w/;

/**
 * Markdown as Jupyter shows it: GFM and footnotes, with formulas left as they were typed. The result still has to be
 * sanitised. `scope` keeps the footnote ids of one cell apart from those of another.
 */
export async function markdownHtml(source: string, scope: string): Promise<string> {
  const codeHtml = NAMED_FENCE.test(source) ? (await import("./highlight.ts")).codeHtml : plainCodeHtml;
  return parse(source, scope, codeHtml);
}

function plainCodeHtml(code: string, _language: string): string {
  return `<pre><code>${escapeHtml(code)}</code></pre>`;
}

function parse(source: string, scope: string, codeHtml: typeof plainCodeHtml): string {
  const { markdown, restore } = setFormulasAside(source);
  const marked = new Marked(markedFootnote({ prefixId: `footnote-${scope}-` }), {
    renderer: {
      // Code is highlighted with its formulas back in it, and must not get them a second time.
      code: ({ text, lang }) => codeHtml(restore(text), lang?.split(/\s/)[0] ?? "").replaceAll("@", "&#64;"),
      heading({ tokens, depth }): string {
        const content = this.parser.parseInline(tokens);
        // Jupyter's rule, which the tables of contents in notebooks rely on.
        const id = restore(content.replace(/<[^<>]*>/g, ""), escapeHtml).trim().replaceAll(" ", "-").replaceAll(
          '"',
          "&quot;",
        );
        return `<h${depth} id="${id}">${content}</h${depth}>\n`;
      },
    },
  });
  try {
    return restore(marked.parse(markdown, { async: false }), escapeHtml);
  } catch {
    // Thousands of nested quotes or lists overflow the stack.
    return `<pre>${escapeHtml(source)}</pre>`;
  }
}
