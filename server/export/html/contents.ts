/** The headings of a page, and its table of contents. */
import { DomUtils, parseDocument } from "htmlparser2";

/** Sanitised HTML has no `<` or `>` inside an attribute. */
const HEADING = /<h([1-3])\b([^<>]*)>([^]*?)<\/h\1>/g;
const ID = /\sid="([^"]*)"/;

interface Heading {
  readonly level: number;
  readonly id: string;
  readonly html: string;
}

export class Contents {
  readonly #headings: Heading[] = [];
  readonly #ids = new Set<string>();

  /** Notes the headings in sanitised HTML. Gives it back with an id for each that has none, or that of an earlier one. */
  collect(html: string): string {
    return html.replace(HEADING, (whole, level: string, attributes: string, inner: string) => {
      if (!textOf(inner)) return whole;
      const wanted = ID.exec(attributes)?.[1] || "section";
      let id = wanted;
      for (let number = 2; this.#ids.has(id); number++) id = `${wanted}-${number}`;
      this.#ids.add(id);
      this.#headings.push({ level: Number(level), id, html: inner.replace(/<\/?(?:a|img|br)\b[^<>]*>/g, "") });
      return `<h${level} id="${id}"${attributes.replace(ID, "")}>${inner}</h${level}>`;
    });
  }

  /** Nothing for a page with fewer than two headings. */
  html(): string {
    if (this.#headings.length < 2) return "";
    const top = Math.min(...this.#headings.map(({ level }) => level));
    const items = this.#headings.map(({ level, id, html }) =>
      `<li class="level-${level - top}"><a href="#${id.replaceAll("%", "%25")}">${html}</a></li>\n`
    );
    return `<nav class="contents" aria-label="Table of contents"><p>Contents</p>\n<ol>\n${items.join("")}</ol></nav>\n`;
  }
}

function textOf(html: string): string {
  return DomUtils.textContent(parseDocument(html.replace(/<annotation\b[^]*?<\/annotation>/g, ""))).trim();
}

/** Splits prose that opens with a first-level heading into that heading and the rest. */
export function leadingTitle(prose: string): { html: string; text: string; rest: string } | undefined {
  const [whole, opening, html] = /^(<div class="prose">)\s*(<h1\b[^]*?<\/h1>)/.exec(prose) ?? [];
  const text = html && textOf(html);
  return text ? { html, text, rest: opening + prose.slice(whole!.length) } : undefined;
}
