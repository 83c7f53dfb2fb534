import { Marked } from "marked";
import markedFootnote from "marked-footnote";
import { oneLine } from "../outputs/clip.ts";
import type { Diagram } from "./diagram.ts";
import { setFormulasAside } from "./formulas.ts";
import { escapeHtml } from "./text.ts";

const NAMED_FENCE = /(?:```|~~~) *\w/;

/**
 * Markdown as Jupyter shows it: GFM and footnotes, with formulas left as they were typed. The result still has to be
 * sanitised. `scope` keeps the footnote ids of one cell apart from those of another.
 */
export async function markdownHtml(
  source: string,
  scope: string,
  onBadDiagram?: (reason: string) => void,
): Promise<string> {
  const codeHtml = NAMED_FENCE.test(source) ? (await import("./highlight.ts")).codeHtml : plainCodeHtml;
  // The parser cannot wait, so a first pass finds the diagrams, and a second puts them in.
  const diagrams = new Map<string, string>();
  const blockHtml: typeof codeHtml = (code, language) => {
    if (language !== "mermaid" || !code.trim()) return codeHtml(code, language);
    if (!diagrams.has(code)) diagrams.set(code, "");
    return diagrams.get(code)!;
  };
  const html = parse(source, scope, blockHtml);
  if (diagrams.size === 0) return html;
  const { drawDiagram } = await import("./diagram.ts");
  for (const code of diagrams.keys()) {
    const diagram = await drawDiagram(code);
    if (diagram.svg === undefined) onBadDiagram?.(oneLine(diagram.failure, 200).replace(/\.$/, ""));
    diagrams.set(code, diagramHtml(diagram, code));
  }
  return parse(source, scope, blockHtml);
}

/** As an image, a diagram runs no script and fetches nothing, whatever its source has asked for. */
function diagramHtml(diagram: Diagram, code: string): string {
  if (diagram.svg === undefined) {
    // In `<code>`, a dollar sign that the message quotes starts no formula.
    const reason = `<code>${escapeHtml(oneLine(diagram.failure, 500))}</code>`;
    return `<div class="alert alert-danger"><p>This Mermaid diagram cannot be drawn. ${reason}</p>${
      plainCodeHtml(code, "")
    }</div>\n`;
  }
  const address = `data:image/svg+xml;base64,${new TextEncoder().encode(diagram.svg).toBase64()}`;
  const description = `Diagram: ${diagram.labels.replaceAll('"', "&quot;")}`;
  return `<p><img class="diagram" alt="${description}" width="${diagram.width}" src="${address}"></p>\n`;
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
