import { codeOr } from "../../server/common/html/outside_code.ts";
import { withoutCellStyles } from "../../server/common/outputs/styled_cells.ts";

const LONGEST = 400;
/** Comments, tags, figures, links' addresses, fences, rules, and marks of headings and emphasis. */
const MARKUP = /<!--.*?-->|<\/?[a-z][^>]*>|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|^```.*|^[#>|: -]+|[*`[|]/gm;

/** The start of a note's body as plain text, for where it is not rendered. */
export function excerptOf(body: string): string {
  return withoutCellStyles(body).slice(0, LONGEST).replace(MARKUP, "");
}

/** About `length` characters from the start of some Markdown. It cuts no table's row, and no diagram. */
export function openingOf(markdown: string, length: number): string {
  if (markdown.length <= length) return markdown;
  for (const { 0: piece, index } of markdown.matchAll(codeOr(/^\|.*/))) {
    if (index >= length) break;
    const isRow = piece.startsWith("|");
    if (isRow) length += piece.length - withoutCellStyles(piece).length;
    if (isRow || /^\s*[`~]{3,} *mermaid\b/.test(piece)) length = Math.max(length, index + piece.length);
  }
  return markdown.slice(0, length);
}
