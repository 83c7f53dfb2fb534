/// <reference lib="dom" />
/** Turns a selection back into Markdown, so that a note keeps its lists, tables, code and formulas. */
import { fenced } from "../../../../server/common/outputs/fence.ts";
import { terminalText } from "../../../../server/common/outputs/terminal_text.ts";
import { markdownOf } from "../routes.ts";
import type { SelectedRange } from "./selected_range.ts";
import { formulaOf, type Leaf, shownChildren } from "./shown_content.ts";

/** A copy of a part of these has lost what it was a part of. */
const CONTAINERS = "table, thead, tbody, tr, ul, ol";
const CELLS = "td, th";
const MEDIA = "img, iframe, video, audio";
/** Their names say nothing of how they are laid out. */
const UNTELLING = /^(?:div|span|button|slot)$|-/;
const BLOCKS = "div, p, figure, section, blockquote, li, tr, dt, dd, summary, br, hr, h1, h2, h3, h4, h5, h6";
/** Stands for a formula or a code block while the text around it is escaped. */
const STAND_IN = /\uE000(\d+)\uE000/g;

export interface SelectionCopy {
  /** Without Markdown's marks, except those of formulas. */
  readonly text: string;
  readonly html: string;
  readonly verbatim: readonly string[];
  /** Those that have more than white space, each with its selected span. */
  readonly leaves: readonly (Leaf & { readonly span: [number, number] })[];
}

function hasContent(node: Node): boolean {
  return node.textContent!.trim() !== "" || (node instanceof Element && node.matches(`${MEDIA}, :has(${MEDIA})`));
}

function isInline(element: Element): boolean {
  return /^(?:inline|contents)/.test(getComputedStyle(element).display);
}

/** Outputs, ours and DSH's, are set as code by style alone. */
function isCodeBlock(element: Element): boolean {
  if (element.matches("pre")) return true;
  const { whiteSpace, fontFamily } = getComputedStyle(element);
  return element.matches("div") && whiteSpace.startsWith("pre") && /mono/i.test(fontFamily);
}

function languageOf(block: Element): string {
  if (block.matches(".diff")) return "diff";
  // DSH shows it above the block, as text.
  return block.closest(".md-code-block")?.querySelector("[class*=infostring]")?.textContent ?? "";
}

function plainText(node: Node): string {
  if (!(node instanceof Element)) return node.textContent!.replace(/\s+/g, " ");
  const text = [...node.childNodes].map(plainText).join("");
  return node.matches(CELLS) ? `${text.trim()}\t` : node.matches(BLOCKS) ? `\n${text}\n` : text;
}

/** Without the elements that are merely around the selection, such as the list item that a phrase is from. */
function innermostHtml(element: Element): string {
  const [only, ...others] = [...element.childNodes].filter(hasContent);
  if (only instanceof Element && others.length === 0 && !only.matches(MEDIA)) return innermostHtml(only);
  while (element.matches(CONTAINERS) && element.parentElement!.matches(CONTAINERS)) element = element.parentElement!;
  return element.matches(CONTAINERS) ? element.outerHTML : element.innerHTML;
}

class Copier {
  readonly verbatim: { text: string; markdown: string }[] = [];
  readonly leaves: SelectionCopy["leaves"][number][] = [];
  /** Nothing loads in a template's document. */
  readonly #document = document.createElement("template").content.ownerDocument;
  readonly #range: SelectedRange;

  constructor(range: SelectedRange) {
    this.#range = range;
  }

  element(name: string, ...children: (Node | string)[]): Element {
    const element = this.#document.createElement(name);
    for (const child of children) element.append(child);
    return element;
  }

  copy(element: Element): Node | string {
    // A row that is selected in part keeps its columns.
    if (!this.#range.touches(element)) return element.matches(CELLS) ? this.#shellOf(element) : "";
    const formula = formulaOf(element);
    if (formula) return this.#standIn(this.#take({ node: element, text: formula }), formula);
    if (isCodeBlock(element)) {
      const drawn = this.#codeIn(element);
      const [text, code] = [drawn, this.#wholeOutput(element) ?? drawn].map((one) => one.replace(/^\n+|\s+$/g, ""));
      return code && this.element("p", this.#standIn(text, fenced(code, languageOf(element))));
    }
    const copy = this.#shellOf(element);
    const { whiteSpace, display, flexDirection } = getComputedStyle(element);
    const isRow = display.endsWith("flex") && flexDirection === "row";
    for (const child of shownChildren(element)) {
      if (child instanceof Element) {
        const part = this.copy(child);
        // Labels that stand side by side stay on one line.
        const isLabel = isRow && child.matches("span") && part instanceof Element;
        copy.append(...isLabel ? [this.element("span", ...part.childNodes), " "] : [part]);
        continue;
      }
      const text = this.#textOf(child);
      // The person's own messages keep their line ends by style alone.
      const lines = whiteSpace.startsWith("pre") ? text.split("\n") : [text];
      for (const [at, line] of lines.entries()) copy.append(...at > 0 ? [this.element("br")] : [], line);
    }
    return hasContent(copy) || copy.matches(`${CELLS}, br`) ? copy : copy.textContent;
  }

  #shellOf(element: Element): Element {
    if (UNTELLING.test(element.localName)) return this.element(isInline(element) ? "span" : "div");
    const shell = this.#document.importNode(element);
    // A figure's bytes would only be sent to be dropped.
    if (!/^https?:/.test(shell.getAttribute("src") ?? "")) shell.removeAttribute("src");
    if (shell instanceof HTMLOListElement) {
      shell.start += Math.max(0, [...element.children].findIndex((item) => this.#range.touches(item)));
    }
    return shell;
  }

  /** A long output is drawn only near where it has been scrolled to. */
  #wholeOutput(block: Element): string | undefined {
    if (!block.matches(".lines.long") || this.#range.endsIn(block)) return undefined;
    return terminalText(Reflect.get((block.getRootNode() as ShadowRoot).host, "text"));
  }

  #codeIn(node: Node): string {
    if (!(node instanceof Element)) return this.#textOf(node);
    if (!this.#range.touches(node)) return "";
    if (node.matches("br")) return "\n";
    if (node.matches(".lines.long > :empty")) return "…\n";
    const text = shownChildren(node).map((child) => this.#codeIn(child)).join("");
    return isInline(node) || text.endsWith("\n") ? text : `${text}\n`;
  }

  #textOf(node: Node): string {
    return this.#range.touches(node) ? this.#take({ node, text: node.textContent! }) : "";
  }

  #take(leaf: Leaf): string {
    const span = this.#range.spanIn(leaf);
    const text = leaf.text.slice(...span);
    if (text.trim()) this.leaves.push({ ...leaf, span });
    return text;
  }

  #standIn(text: string, markdown: string): string {
    return `\uE000${this.verbatim.push({ text, markdown }) - 1}\uE000`;
  }
}

/** It has to be taken at once, since DSH may draw the message anew. */
export function copyOf(range: SelectedRange, rows: readonly Element[]): SelectionCopy {
  const copier = new Copier(range);
  const whole = copier.element("div", ...rows.map((row) => copier.element("figure", copier.copy(row))));
  const { verbatim, leaves } = copier;
  const text = plainText(whole).replace(/\s+/g, (gap) => gap.includes("\n") ? "\n" : gap).trim();
  return {
    text: text.replace(STAND_IN, (mark, at) => verbatim[at]?.text ?? mark),
    html: innermostHtml(whole),
    verbatim: verbatim.map(({ markdown }) => markdown),
    leaves,
  };
}

export async function asMarkdown({ html, verbatim }: SelectionCopy): Promise<string> {
  return (await markdownOf(html)).replace(STAND_IN, (mark, at) => verbatim[at] ?? mark);
}
