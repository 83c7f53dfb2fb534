/// <reference lib="dom" />
/** Turns selected text back into Markdown, so that a note keeps its lists, tables, code and formulas. */
import { fenced } from "../../../../server/common/outputs/fence.ts";
import { markdownOf } from "../routes.ts";

/** A copy of a part of these has lost what it was a part of. */
const CONTAINERS = "table, thead, tbody, tr, ul, ol";
/** Stands for a formula or a code block while the text around it is escaped. */
const STAND_IN = /\uE000(\d+)\uE000/g;

export interface SelectionCopy {
  readonly html: string;
  readonly verbatim: readonly string[];
}

export const elementOf = (node: Node): Element | null => node instanceof Element ? node : node.parentElement;

/** The lists that the selection starts in have lost their earlier items, and must not count from the top again. */
function keepNumbers(copy: Element, { startContainer }: Range): void {
  const lists: HTMLOListElement[] = [];
  for (let node = copy.firstChild; node; node = node.firstChild) {
    if (node.nodeName === "OL") lists.unshift(node as HTMLOListElement);
  }
  let item = elementOf(startContainer)!.closest("ol > li");
  for (const list of lists) {
    if (!item) return;
    list.start += [...item.parentElement!.children].indexOf(item);
    item = item.parentElement!.closest("ol > li");
  }
}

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
    keepNumbers(holder, range);
  }
  const verbatim: string[] = [];
  const standIn = (markdown: string): string => `\uE000${verbatim.push(markdown) - 1}\uE000`;
  for (const formula of holder.querySelectorAll(".katex:has(annotation)")) {
    const fence = formula.closest(".katex-display") ? "$$" : "$";
    formula.replaceWith(standIn(fence + formula.querySelector("annotation")!.textContent + fence));
  }
  // DSH shows a block's language above it, as text.
  for (const block of holder.querySelectorAll(".md-code-block:has(pre)")) {
    const language = block.querySelector("[class*=infostring]")?.textContent ?? "";
    const code = block.querySelector("pre")!.textContent;
    block.replaceChildren(holder.ownerDocument.createElement("p"));
    block.firstChild!.textContent = standIn(fenced(code, language));
  }
  return { html: holder.innerHTML, verbatim };
}

export async function asMarkdown({ html, verbatim }: SelectionCopy): Promise<string> {
  return (await markdownOf(html)).replace(STAND_IN, (mark, at) => verbatim[at] ?? mark);
}
