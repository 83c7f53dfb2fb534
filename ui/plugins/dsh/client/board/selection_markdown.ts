/// <reference lib="dom" />
/** Turns selected text back into Markdown, so that a note keeps its lists, tables, code and formulas. */
import { markdownOf } from "../routes.ts";

/** A copy of a part of these has lost what it was a part of. */
const CONTAINERS = "table, thead, tbody, tr, ul, ol";
/** Stands for a formula while the text around it is escaped. */
const FORMULA = /\uE000(\d+)\uE000/g;

export interface SelectionCopy {
  readonly html: string;
  readonly formulas: readonly string[];
}

export const elementOf = (node: Node): Element | null => node instanceof Element ? node : node.parentElement;

/** It has to be taken at once, since DSH may draw the message anew. */
export function copyOf(range: Range, text: string): SelectionCopy {
  // Nothing loads in a template's document.
  const holder = document.createElement("template").content.ownerDocument.createElement("div");
  const around = elementOf(range.commonAncestorContainer)!;
  if (around.closest("pre")) holder.appendChild(document.createElement("pre")).textContent = range.toString();
  // The person's own messages keep their line ends by style alone.
  else if (getComputedStyle(around).whiteSpace.startsWith("pre")) holder.innerText = text;
  else {
    let content: Node = range.cloneContents();
    for (let parent = around; parent.matches(CONTAINERS); parent = parent.parentElement!) {
      const wrapper = parent.cloneNode();
      wrapper.appendChild(content);
      content = wrapper;
    }
    holder.append(content);
  }
  const formulas = [...holder.querySelectorAll(".katex:has(annotation)")].map((formula, at) => {
    const fence = formula.closest(".katex-display") ? "$$" : "$";
    formula.replaceWith(`\uE000${at}\uE000`);
    return fence + formula.querySelector("annotation")!.textContent + fence;
  });
  return { html: holder.innerHTML, formulas };
}

export async function asMarkdown({ html, formulas }: SelectionCopy): Promise<string> {
  return (await markdownOf(html)).replace(FORMULA, (mark, at) => formulas[at] ?? mark);
}
