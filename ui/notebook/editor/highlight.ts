/// <reference lib="dom" />
/** Syntax colours, which are the same in an editor and in a sketch of one. */
import type { Language } from "@codemirror/language";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { css } from "lit";

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.self], class: "syntax-keyword" },
  { tag: [tags.string, tags.monospace], class: "syntax-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape], class: "syntax-value" },
  { tag: [tags.comment, tags.quote], class: "syntax-comment" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className, tags.link, tags.url],
    class: "syntax-name",
  },
  { tag: [tags.meta, tags.processingInstruction, tags.typeName], class: "syntax-meta" },
  { tag: [tags.heading, tags.strong], class: "syntax-strong" },
  { tag: tags.emphasis, class: "syntax-emphasis" },
]);

export const highlightStyles = css`
  .syntax-keyword {
    color: light-dark(#a3246f, #f39bcb);
  }
  .syntax-string {
    color: light-dark(#18703a, #8fd6a4);
  }
  .syntax-value {
    color: light-dark(#9a4a00, #f0b477);
  }
  .syntax-comment {
    color: var(--nb-muted);
    font-style: italic;
  }
  .syntax-name {
    color: light-dark(#1558c0, #8ab8ff);
  }
  .syntax-meta {
    color: light-dark(#096a78, #6fd0dd);
  }
  .syntax-strong {
    font-weight: 700;
  }
  .syntax-emphasis {
    font-style: italic;
  }
`;

export function highlighted(code: string, language?: Language): HTMLElement {
  const block = document.createElement("div");
  const add = (textContent: string, className?: string): void =>
    block.append(className ? Object.assign(document.createElement("span"), { textContent, className }) : textContent);
  if (language) highlightCode(code, language.parser.parse(code), highlighter, add, () => add("\n"));
  else add(code);
  return block;
}
