import { Marked } from "marked";
import markedFootnote from "marked-footnote";
import type { Maths } from "./maths.ts";
import { escapeHtml } from "./text.ts";

const NAMED_FENCE = /(?:```|~~~) *\w/;

/**
 * Markdown as Jupyter shows it: GFM with maths and footnotes. The result still has to be sanitised. `scope` keeps the
 * footnote ids of one cell apart from those of another.
 */
export async function markdownHtml(source: string, maths: Maths, scope: string): Promise<string> {
  const codeHtml = NAMED_FENCE.test(source) ? (await import("./highlight.ts")).codeHtml : plainCodeHtml;
  return await maths.whenReady(() => parse(source, maths, scope, codeHtml));
}

function plainCodeHtml(code: string, _language: string): string {
  return `<pre><code>${escapeHtml(code)}</code></pre>`;
}

function parse(source: string, maths: Maths, scope: string, codeHtml: typeof plainCodeHtml): string {
  const marked = new Marked(maths.extension(), markedFootnote({ prefixId: `footnote-${scope}-` }), {
    renderer: {
      code: ({ text, lang }) => codeHtml(text, lang?.split(/\s/)[0] ?? ""),
      heading({ tokens, depth }): string {
        const content = this.parser.parseInline(tokens);
        // Jupyter's rule, which the tables of contents in notebooks rely on.
        const id = content.replace(/<[^<>]*>/g, "").trim().replaceAll(" ", "-").replaceAll('"', "&quot;");
        return `<h${depth} id="${id}">${content}</h${depth}>\n`;
      },
    },
  });
  try {
    return marked.parse(source, { async: false });
  } catch {
    // Thousands of nested quotes or lists overflow the stack.
    return `<pre>${escapeHtml(source)}</pre>`;
  }
}
