/**
 * A Markdown table has no place for a cell's colours, so they go on a `<span>` around its text. Other viewers colour
 * that text or ignore the span. Ours gives its style back to the cell.
 */
export const STYLED_CELL = "styled";
/** The sign of a style sheet that sets colours, or is a pandas Styler's. */
export const TELLING_STYLE = /color|background|#T_/i;

const SPAN = new RegExp(String.raw`<span class="${STYLED_CELL}" style="[^"<]*">((?:\\\||[^|\n])*?)</span>(?= \|)`, "g");

/** `style` has no quote, angle bracket or bar. */
export function styledCell(markdown: string, style?: string): string {
  return style ? `<span class="${STYLED_CELL}" style="${style}">${markdown}</span>` : markdown;
}

/** For measuring, searching or quoting Markdown by what it says. */
export function withoutCellStyles(markdown: string): string {
  return markdown.replace(SPAN, "$1");
}
