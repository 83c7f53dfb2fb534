import { codeOr } from "../../server/common/html/outside_code.ts";

export interface Heading {
  level: number;
  text: string;
  /** What a link to it has after the `#`, by Jupyter's rule. */
  slug: string;
}

const CODE_OR_HEADING = codeOr(
  /<!--[^]*?(?:-->|(?![^]))|\$\$[^$]{1,20000}\$\$/,
  /^ {0,3}(?<hashes>#{1,6})[ \t]+(?<hashed>.*)/,
  /^ {0,3}(?<underlined>[^\s>|#<*+-].*)\r?\n {0,3}(?<underline>=+|-+)[ \t]*$/,
  /<h(?<digit>[1-6])\b[^<>]*>(?<tagged>[^]{0,1000}?)<\/h\k<digit>>/,
);
const LONGEST_HEADING = 1000;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };

/** The headings of Markdown, found without parsing it, since an outline asks this of every cell. */
export function headingsOf(source: string): Heading[] {
  return [...source.matchAll(CODE_OR_HEADING)].flatMap(({ groups }) => {
    const { hashes, hashed, underline, underlined, digit, tagged } = groups!;
    const text = plainText((hashed ?? underlined ?? tagged ?? "").slice(0, LONGEST_HEADING));
    const level = hashes?.length ?? Number(digit ?? (underline?.startsWith("=") ? 1 : 2));
    return text ? [{ level, text, slug: text.replaceAll(" ", "-") }] : [];
  });
}

function plainText(markdown: string): string {
  return markdown.replace(/\s#+\s*$/, "").split(/`+([^`]+)`+/).map((part, index) => {
    const isCode = index % 2 === 1;
    return isCode ? part : part
      .replace(/!\[[^\]]*\]\([^)]*\)|<\/?[a-z][^<>]*>/gi, "")
      .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
      .replace(/(\*{1,3}|~~|\b_{1,3})(?=\S)(.+?)(?<=\S)\1(?!\w*_)/g, "$2")
      .replace(/\\([^\w\s])/g, "$1")
      .replace(/&(amp|lt|gt|quot|nbsp);/g, (_entity: string, name: string) => ENTITIES[name]);
  }).join("").trim();
}
