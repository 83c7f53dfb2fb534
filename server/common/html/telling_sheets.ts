import type { Document } from "domhandler";
import { DomUtils } from "htmlparser2";
import { TELLING_STYLE } from "../outputs/styled_cells.ts";

/**
 * The style sheets that set colours, which may be all that makes some text visible, and those of a pandas Styler. One
 * with variables is left out whole, since half of its colours would be worse than none.
 */
export function tellingSheets(document: Document): string[] {
  return DomUtils.getElementsByTagName("style", document).map((style) => DomUtils.textContent(style))
    .filter((sheet) => TELLING_STYLE.test(sheet) && !sheet.includes("var("));
}
