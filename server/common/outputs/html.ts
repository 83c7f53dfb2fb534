import { type ChildNode, type Document, type Element, isTag, isText } from "domhandler";
import { parseDocument } from "htmlparser2";
import { cellStyleOf } from "./cell_style.ts";
import { oneLine } from "./clip.ts";
import { exactCell, type FrameStyle, frameStyleOf, withPlainSpaces } from "./exact_text.ts";
import { escapeAroundFormulas, fenced, inlineCode } from "./fence.ts";
import { type Reader, tableAsMarkdown, type TableCell, type TableRow } from "./table.ts";

const UNSEEN = new Set(["script", "style", "head", "title", "template", "noscript", "button", "select", "svg"]);
const MEDIA = new Set(["img", "iframe", "video", "audio", "embed", "object"]);
const PARAGRAPHS = new Set(["p", "blockquote", "hr", "figure", "table"]);
const LINES = new Set(
  "div section article header footer main nav aside details summary figcaption caption center ul ol dl dt dd tr td th"
    .split(" "),
);
const EMPHASIS = new Map([["b", "**"], ["strong", "**"], ["i", "*"], ["em", "*"], ["s", "~~"], ["del", "~~"]]);
/** Deeper elements are left out, so that no page can overflow the stack. */
const MOST_DEPTH = 400;
/** The most text beside a table that still passes for its caption and shape. */
const CAPTION_LENGTH = 200;

/**
 * The text of HTML, with its tables, headings, lists and links as Markdown. `isTable` if there is little else. For a
 * person, a table's cells keep their inline colours, to which `applyStyles` may add.
 */
export function htmlAsMarkdown(
  html: string,
  reader: Reader,
  applyStyles?: (document: Document) => void,
): { text: string; isTable: boolean } {
  const writer = new MarkdownWriter(reader, html);
  const document = parseDocument(withPlainSpaces(html));
  applyStyles?.(document);
  writer.writeNodes(document.children, 0);
  const { text, tableLength } = writer;
  // Tables behind <details> belong to a viewer, such as scikit-learn's or xarray's, whose plain text says it better.
  return { text, isTable: tableLength > 0 && text.length - tableLength <= CAPTION_LENGTH && !/<details/i.test(html) };
}

class MarkdownWriter {
  text = "";
  tableLength = 0;
  /** The space or line ends owed before the next text. */
  #gap = "";
  /** The list or heading mark owed before the next text. */
  #mark = "";
  /** The emphasis owed before the next text. */
  #opening = "";
  /** The lists that are open: the number of the next item if they count, and the width of the last item's mark. */
  readonly #lists: { next?: number; width: number }[] = [];
  readonly #reader: Reader;
  readonly #html: string;

  constructor(reader: Reader, html: string) {
    this.#html = html;
    this.#reader = reader;
  }

  writeNodes(nodes: readonly ChildNode[], depth: number): void {
    if (depth > MOST_DEPTH) return;
    for (const node of nodes) {
      if (isText(node)) this.#writeWords(node.data);
      else if (isTag(node) && !isHidden(node)) this.#writeElement(node, depth + 1);
    }
  }

  #writeElement(element: Element, depth: number): void {
    const { name, attribs, children } = element;
    if (name === "br") return this.#breakLine();
    if (name === "pre") return this.#writeBlock(this.#preformatted(element, depth));
    if (name === "progress") return this.#writeWords(` [progress ${attribs.value ?? 0}/${attribs.max ?? 1}] `);
    if (MEDIA.has(name)) return this.#writeWords(mediaNote(element));
    if (this.#reader === "person" && name === "code") return this.#writeCode(rawText(element, depth));
    if (this.#reader === "person" && EMPHASIS.has(name) && children.every(isInline)) {
      return this.#writeEmphasis(element, depth);
    }
    // A table that holds tables is there for layout.
    if (name === "table" && !holdsTable(element, depth)) return this.#writeTable(element, depth);

    const headingLevel = Number(/^h([1-6])$/.exec(name)?.[1] ?? 0);
    const isList = name === "ul" || name === "ol";
    const gap = headingLevel || PARAGRAPHS.has(name) || (isList && this.#lists.length === 0)
      ? "\n\n"
      : LINES.has(name) || name === "li"
      ? "\n"
      : "";
    this.#owe(gap);
    if (headingLevel) this.#mark = `${"#".repeat(headingLevel)} `;
    if (name === "li") this.#mark = this.#itemMark();
    if (name === "sup") this.#write("^");
    if (isList) {
      this.#lists.push({ next: name === "ol" ? Number(/^\d+$/.exec(attribs.start)?.[0] ?? 1) : undefined, width: 0 });
    }
    this.writeNodes(children, depth);
    if (isList) this.#lists.pop();
    if (headingLevel || name === "li") this.#mark = "";
    if (name === "a" && /^https?:/.test(attribs.href) && !["", attribs.href].includes(rawText(element, depth).trim())) {
      this.#writeWords(` (${attribs.href})`);
    }
    this.#owe(gap);
  }

  #itemMark(): string {
    const list = this.#lists.at(-1) ?? { width: 0 };
    const mark = list.next === undefined ? "- " : `${list.next++}. `;
    list.width = mark.length;
    return " ".repeat(this.#lists.slice(0, -1).reduce((sum, { width }) => sum + width, 0)) + mark;
  }

  /** The marks have to touch the words, so spaces at either end go outside them. */
  #writeEmphasis({ name, children }: Element, depth: number): void {
    const [mark, owed, { length }] = [EMPHASIS.get(name)!, this.#opening, this.text];
    this.#opening += mark;
    this.writeNodes(children, depth);
    if (this.text.length > length) this.text += mark;
    else this.#opening = owed;
  }

  #writeCode(text: string): void {
    if (text.trim().includes("\n")) return this.#writeBlock(fenced(text));
    const code = text.trim();
    this.#write(code && inlineCode(code));
  }

  #writeTable(table: Element, depth: number): void {
    const rows: TableRow[] = [];
    const style = frameStyleOf(table.attribs, this.#html);
    for (const part of elementsIn(table)) {
      if (part.name === "caption") this.#writeElement(part, depth + 1);
      for (const row of part.name === "tr" ? [part] : elementsIn(part).filter(({ name }) => name === "tr")) {
        const cells = elementsIn(row).filter(({ name }) => name === "td" || name === "th");
        if (cells.length === 0) continue;
        rows.push({
          inHead: part.name === "thead",
          cells: cells.map((cell) => this.#readCell(cell, depth + 3, style)),
        });
      }
    }
    const markdown = tableAsMarkdown(rows, this.#reader);
    this.tableLength += markdown.length;
    this.#writeBlock(markdown);
  }

  #cellText(cell: Element, depth: number, style?: FrameStyle): string {
    if (style && cell.children.every(isText)) {
      const text = exactCell(rawText(cell, depth), style, cell.attribs.class);
      return this.#reader === "model"
        ? text
        : text.includes("  ")
        ? inlineCode(text)
        : escapeAroundFormulas(text, true);
    }
    const content = new MarkdownWriter(this.#reader, this.#html);
    content.writeNodes(cell.children, depth);
    return content.text;
  }

  #readCell(cell: Element, depth: number, style?: FrameStyle): TableCell {
    const { name, attribs } = cell;
    const span = (value: string | undefined): number => Math.max(1, Number.parseInt(value ?? "") || 1);
    return {
      text: this.#cellText(cell, depth, style),
      style: this.#reader === "person" ? cellStyleOf(cell, style === "styler") : "",
      // Julia marks its row numbers by class.
      isHeading: name === "th" || /\brow(?:Number|Label)\b/.test(attribs.class ?? ""),
      colSpan: Math.min(span(attribs.colspan), 1000),
      rowSpan: span(attribs.rowspan),
    };
  }

  #preformatted(element: Element, depth: number): string {
    const text = rawText(element, depth).replace(/^\n+/, "").trimEnd();
    return text && this.#reader === "person" ? fenced(text) : text;
  }

  #writeWords(text: string): void {
    const spaced = text.replace(/\s+/g, " ");
    const words = spaced.trim();
    if (spaced.startsWith(" ")) this.#owe(" ");
    this.#write(this.#reader === "person" ? escapeAroundFormulas(words) : words);
    if (spaced.endsWith(" ")) this.#owe(" ");
  }

  #writeBlock(text: string): void {
    this.#owe("\n\n");
    this.#write(text);
    this.#owe("\n\n");
  }

  #breakLine(): void {
    this.#owe(this.#gap === "\n" ? "\n\n" : "\n");
  }

  #owe(gap: string): void {
    if (gap.length > this.#gap.length || (gap === "\n" && this.#gap === " ")) this.#gap = gap;
  }

  #write(text: string): void {
    if (!text) return;
    // A Markdown viewer joins lines unless they end in two spaces.
    const gap = this.#gap === "\n" && this.#reader === "person" && !this.#mark ? "  \n" : this.#gap;
    this.text += (this.text && gap) + this.#mark + this.#opening + text;
    this.#gap = this.#mark = this.#opening = "";
  }
}

function isHidden({ name, attribs }: Element): boolean {
  return UNSEEN.has(name) || "hidden" in attribs || /display:\s*none/.test(attribs.style ?? "");
}

function isInline(node: ChildNode): boolean {
  return !isTag(node) || EMPHASIS.has(node.name) || ["a", "code", "span", "sub", "sup"].includes(node.name);
}

function elementsIn(parent: Element): Element[] {
  return parent.children.filter(isTag).filter((element) => !isHidden(element));
}

function holdsTable(parent: Element, depth: number): boolean {
  return depth <= MOST_DEPTH &&
    parent.children.some((child) => isTag(child) && (child.name === "table" || holdsTable(child, depth + 1)));
}

function rawText(node: ChildNode, depth: number): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || isHidden(node) || depth > MOST_DEPTH) return "";
  return node.name === "br" ? "\n" : node.children.map((child) => rawText(child, depth + 1)).join("");
}

function mediaNote(element: Element): string {
  const { name, attribs } = element;
  const source = attribs.src ?? attribs.data ?? elementsIn(element)[0]?.attribs.src ?? "";
  const detail = attribs.alt || attribs.title || (source.startsWith("data:") ? "" : source);
  return ` [${name === "img" ? "image" : name}${detail && `: ${oneLine(detail, 200)}`}] `;
}
